"""Builds the image, once for each set of libraries and version of polygrade."""

import re
import subprocess
import sys
import tempfile
from functools import cache
from importlib.metadata import distributions, requires
from pathlib import Path

import polygrade
from polygrade.errors import UserError
from polygrade.folders import write_files

_HERE = Path(__file__).parent


@cache
def libraries() -> dict[str, str]:
    """The version of each library here that came from an index, by its normal name."""
    found: dict[str, str] = {}
    for library in distributions():
        name = re.sub(r"[-_.]+", "-", library.metadata["Name"] or "").lower()
        from_conda = (library.read_text("INSTALLER") or "").strip() == "conda"
        if name not in ("", polygrade.__name__) and (from_conda or not library.read_text("direct_url.json")):
            found.setdefault(name, library.version.partition("+")[0])  # no index has a build such as +cpu
    return found


def recipe() -> dict[str, bytes]:
    """The files from which the image is built. The references stay out, with the judge."""
    from polygrade.course.materials import own_code

    required = [line for line in requires("polygrade") or [] if "extra ==" not in line]
    pins = [f"{name}=={version}" for name, version in sorted(libraries().items())]
    return {
        **{name: (_HERE / name).read_bytes() for name in ("Containerfile", "install.py")},
        "required.txt": "\n".join(required).encode(),
        "versions.txt": "\n".join(pins).encode(),
        **{f"lib/{name}": data for name, data in own_code().items() if "/reference/" not in name},
    }


def ensure_image(runtime: str) -> str:
    """The image's name. If it must be built first, the runtime's progress goes to stderr."""
    from polygrade.course.materials import digest

    files, python = recipe(), "{}.{}".format(*sys.version_info)
    name = f"localhost/polygrade:{python}-{digest(files)[:16]}"
    if subprocess.run([runtime, "image", "inspect", name], capture_output=True).returncode == 0:
        return name
    print(
        "polygrade: building the container in which students' code will run. This needs the network and some "
        "minutes, and is done again only when your libraries or polygrade change.",
        file=sys.stderr,
        flush=True,
    )
    with tempfile.TemporaryDirectory(prefix="polygrade-") as folder:
        write_files(Path(folder), files)
        options = ["--file", "Containerfile", "--build-arg", f"PYTHON={python}", "--tag", name]
        done = subprocess.run(
            [runtime, "build", *options, "."], cwd=folder, stdin=subprocess.DEVNULL, stdout=2
        )
    if done.returncode:
        raise UserError(
            f"{Path(runtime).stem} could not build the container, for the reason above. "
            "Check the network and the free disk space, and try again."
        )
    return name
