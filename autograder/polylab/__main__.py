"""Sets an assignment up from its zip. A first cell that finds no helper runs this file, from inside that zip."""

import importlib
import re
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import distributions
from pathlib import Path


def set_up(archive: Path, assignment: str) -> None:
    """Put the assignment's files in the working directory, and on Colab add the libraries that it lacks."""
    with zipfile.ZipFile(archive) as opened, tempfile.TemporaryDirectory() as scratch:
        opened.extractall(scratch)
        release = Path(scratch, assignment)
        if "google.colab" in sys.modules:
            # First, since the cell does not come here again once the helper is in place.
            _install_missing((release / "requirements.txt").read_text("utf-8"), Path(scratch))
        for path in filter(Path.is_file, release.rglob("*")):
            target = path.relative_to(release)
            if not target.exists():  # one that is there may hold the student's work
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(path.read_bytes())
    importlib.invalidate_caches()
    print(f"Unpacked {archive.name}.")


def _install_missing(requirements: str, scratch: Path) -> None:
    """Every installed library is held at its version, so pip would fail sooner than replace one."""
    installed = {_plain(one.name): one.version for one in reversed(list(distributions())) if one.name}
    wanted = {_plain(name) for name in re.findall(r"(?m)^[\w.-]+", requirements)}
    missing = sorted(wanted - installed.keys() - {"jupyterlab"})
    if not missing:
        return
    print(f"Installing {', '.join(missing)}...", flush=True)
    held = scratch / "installed.txt"
    held.write_text("".join(f"{name}==={version}\n" for name, version in installed.items()), "utf-8")
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--constraint", str(held), *missing]
    pip = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if pip.returncode:
        raise RuntimeError(f"{pip.stderr}\nCould not install {', '.join(missing)}. Run this cell again.")


def _plain(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


if __name__ == "<run_path>":  # as runpy names it, from ARCHIVE/ASSIGNMENT/polylab/__main__.py
    set_up(Path(__file__).parents[2], Path(__file__).parents[1].name)
