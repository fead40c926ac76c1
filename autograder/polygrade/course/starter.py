"""The course that comes with polygrade."""

import re
import secrets
import shutil
from pathlib import Path

import polygrade
from polygrade.errors import UserError

CONFIG_FILE = "nbgrader_config.py"
_FOLDERS = ("source", "data", "bank")
_IGNORED = (
    ".polygrade/",
    "gradebook.db*",
    "submitted/",
    "collected/",
    "autograded/",
    "feedback/",
    "reports/",
    "exports/",
)


def copy_course(folder: Path) -> None:
    """Copy the course into a new or empty folder, with a seed of its own."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} already holds files; name a new or empty folder.")
    package = Path(polygrade.__file__).parent
    # In a wheel the course is inside the package; in a checkout it is at the top.
    origin = package / "starter" if (package / "starter").is_dir() else package.parents[1]
    settings = (origin / CONFIG_FILE).read_text("utf-8")
    for name in _FOLDERS:
        clutter = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
        shutil.copytree(origin / name, folder / name, ignore=clutter, copy_function=shutil.copyfile)
    seeded = re.sub(r"(?m)^(c\.Polygrade\.seed = )\d+", rf"\g<1>{secrets.randbits(96)}", settings)
    (folder / CONFIG_FILE).write_text(seeded, "utf-8")
    (folder / ".gitignore").write_text("\n".join(["# Students' work and marks", *_IGNORED, ""]), "utf-8")
