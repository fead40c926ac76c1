"""The files that came with an assignment. Grading has these and the notebook, and nothing else of the student's."""

import hashlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

HANDOUT_LIST = "polylab/handout.json"  # written by `polygrade release`


@dataclass(frozen=True)
class Handout:
    folder: Path
    notebooks: dict[str, dict[str, str]]  # in the order of grading, each with its `graded_headings`
    files: dict[str, str | None]  # with a digest, where grading would not use a changed one

    def copy_to(self, target: Path) -> None:
        for name in [*self.notebooks, *self.files]:
            if (self.folder / name).is_file():
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(self.folder / name, target / name)

    def changed(self) -> list[str]:
        fixed = [name for name, original in self.files.items() if original and (self.folder / name).is_file()]
        return [name for name in fixed if digest((self.folder / name).read_bytes()) != self.files[name]]


def read_handout(folder: Path) -> Handout | None:
    """None unless this is the folder of a release by polygrade."""
    if not (folder / HANDOUT_LIST).is_file():
        return None
    listed = json.loads((folder / HANDOUT_LIST).read_bytes())
    return Handout(folder, listed["notebooks"], listed["files"])


def digest(data: bytes) -> str:
    """Return a file's SHA-256. Line endings are ignored, since Git on Windows changes them."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
