"""The course that comes with polygrade."""

import re
import secrets
import shutil
from pathlib import Path

import polygrade
from polygrade.errors import UserError

CONFIG_FILE = "nbgrader_config.py"
_FOLDERS = ("source", "data", "bank", "reference")
_IGNORED = (
    ".polygrade/",
    "gradebook.db*",
    "submitted/",
    "collected/",
    "autograded/",
    "feedback/",
    "reports/",
    "exports/",
    "exceptions.csv",
)


def copy_course(folder: Path, *, blank: bool = False) -> None:
    """Copy the course into `folder`, with a seed of its own. A `blank` one has only a template.

    Raises UserError unless the folder is new or empty.
    """
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} already holds files; name a new or empty folder.")
    package = Path(polygrade.__file__).parent
    # In a wheel the course is inside the package; in a checkout it is at the top.
    origin = package / "starter" if (package / "starter").is_dir() else package.parents[1]
    settings = (origin / CONFIG_FILE).read_text("utf-8")
    sources = {name: origin / name for name in _FOLDERS}
    if blank:
        sources = {"source": Path(__file__).with_name("blank")}
        course_id = re.sub(r"\W+", "-", folder.resolve().name, flags=re.ASCII).strip("-") or "course"
        settings = re.sub(r"(?m)^(c\.CourseDirectory\.course_id = ).*", rf'\1"{course_id}"', settings)
        settings = re.sub(r"(?m)^#.*\nc\.Limits\..*\n\n", "", settings)
    for name, source in sources.items():
        clutter = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
        shutil.copytree(source, folder / name, ignore=clutter, copy_function=shutil.copyfile)
    seeded = re.sub(r"(?m)^(c\.Polygrade\.seed = )\d+", rf"\g<1>{secrets.randbits(96)}", settings)
    (folder / CONFIG_FILE).write_text(seeded, "utf-8")
    (folder / ".gitignore").write_text("\n".join(["# Students' work and marks", *_IGNORED, ""]), "utf-8")
