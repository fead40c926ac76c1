"""The last cell of every assignment: checks the student's notebook from a clean start.

A kernel cannot see the editor, so it cannot know that a file is the latest work. The report shows when the file was
saved and what it holds, and leaves that one question to the student.
"""

import os
import re
import sys
import tempfile
import time
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from polylab import grader_link, readiness
from polylab.clean_run import Failure, run_cells
from polylab.handout import Handout, read_handout
from polylab.student_notebook import UNREADABLE, Cell, SavedCopy, read_cells, read_copy, saved_copies

HIDDEN = "Hidden checks run after you hand in. They try other inputs, so test your code on some too."
NOT_FOUND = """\
NOT CHECKED. There is no saved copy of {name} in {folder}.
Save the notebook in that folder, beside `polylab`, and run this cell again."""
IF_LATEST = """\
READY ONLY IF the answers above are your latest. This cell cannot see changes that you have not saved.
Nothing is missing or failing in {name}, as saved {when}.
If you have changed anything since, save (Ctrl+S, or Cmd+S on a Mac) and run this cell again.
If not, the file to hand in is {path}"""
DOWNLOAD = "Choose File > Download > Download .ipynb, and hand in that file."
BY_HAND = f"""\
NOT CHECKED. Colab did not give this cell your notebook, so check it yourself:
  1. Choose Runtime > Restart session and run all.
  2. See that every check passes, and that no "YOUR ANSWER HERE" is left.
  3. {DOWNLOAD}"""


def self_check(notebook_name: str, *, cell_seconds: float = 10) -> None:
    """Run the saved notebook from a clean start, and print what it holds and whether it is ready.

    `notebook_name` is the file's name as released. A cell is stopped after `cell_seconds`.
    """
    if grader_link.mode() or os.environ.get("NBGRADER_EXECUTION"):
        print("The self-check is skipped during grading.")
        return
    # The helper's own place comes first, since the student's code may have changed the working directory.
    handout = read_handout(Path(__file__).parents[1]) or read_handout(Path.cwd())
    check = _check_on_colab if "google.colab" in sys.modules else _check_saved
    print(check(notebook_name, handout, cell_seconds))


def _check_saved(name: str, handout: Handout | None, cell_seconds: float) -> str:
    folder = handout.folder if handout else Path.cwd()
    copies, unreadable = saved_copies(folder, name)
    for path in unreadable:
        print(f"{path.name} cannot be read as a notebook. If it is your work, save it again.")
    if not copies:
        return NOT_FOUND.format(name=name, folder=folder)
    copy, *others = copies
    if _is_instructors(copy):
        return "The self-check runs in the students' version of this notebook."
    print(f"Running {copy.path.name}, as saved {_when(copy)}, from a clean start. It holds:", flush=True)
    left = _report(name, copy.cells, handout, cell_seconds)
    for other in others:
        rival = "has different answers" if other.work - copy.work else "has no answer that this one lacks"
        print(f"Not checked: {other.path.name}, saved {_when(other)}, which {rival}.\n")
    if rivals := [other.path.name for other in others if other.work - copy.work]:
        left.append(
            f"This cell cannot tell whether your latest work is in this file or in {', '.join(rivals)}. "
            "Move the copies that you do not want to another folder."
        )
    if left:
        opening = f"NOT READY: {copy.path.name}, as saved {_when(copy)}."
        return "\n  ".join([opening, *left]) + "\nWhen that is mended, save and run this cell again."
    return IF_LATEST.format(name=copy.path.name, when=_when(copy), path=copy.path)


def _check_on_colab(name: str, handout: Handout | None, cell_seconds: float) -> str:
    """There is no file on Colab, but its page can be asked for the notebook. That request is not documented."""
    try:
        from google.colab import _message

        cells = read_cells(_message.blocking_request("get_ipynb", timeout_sec=30)["ipynb"])
    except Exception:
        return BY_HAND
    print("Running the notebook, as it is on your screen, from a clean start. It holds:", flush=True)
    if left := _report(name, cells, handout, cell_seconds):
        return "\n  ".join(["NOT READY.", *left]) + "\nWhen that is mended, run this cell again."
    return f"READY. Nothing is missing or failing.\n{DOWNLOAD}"


def _report(name: str, cells: list[Cell], handout: Handout | None, cell_seconds: float) -> list[str]:
    """Run the cells and print what they hold. Returns what is left to do."""
    failures = _run(name, cells, handout, cell_seconds)
    paragraphs = [*readiness.contents(cells, failures), f"{readiness.tally(cells, failures)}\n{HIDDEN}"]
    print("", "\n\n".join(paragraphs), "", sep="\n")
    released = handout.notebooks.get(name, {}) if handout else {}
    return readiness.problems(cells, failures, released) + (
        _about_files(handout, failures) if handout else []
    )


def _run(name: str, cells: list[Cell], handout: Handout | None, cell_seconds: float) -> dict[int, Failure]:
    """As in grading: among the assignment's own files, and after its earlier notebooks, which may write some."""
    if not handout:
        return run_cells(_code(cells), Path.cwd(), cell_seconds)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        handout.copy_to(Path(scratch))
        for earlier in (
            takewhile(lambda one: one != name, handout.notebooks) if name in handout.notebooks else []
        ):
            with suppress(*UNREADABLE):
                run_cells(_code(read_copy(handout.folder / earlier).cells), Path(scratch), cell_seconds)
        return run_cells(_code(cells), Path(scratch), cell_seconds)


def _code(cells: list[Cell]) -> dict[int, str]:
    return {cell.number: cell.source for cell in cells if cell.runs}


def _about_files(handout: Handout, failures: dict[int, Failure]) -> list[str]:
    given = {name.partition("/")[0] for name in [*handout.files, *handout.notebooks]}
    messages = "\n".join(failure.message for failure in failures.values())
    needed = [
        f"{path.name} did not come with the assignment, so grading will not have it. "
        "Put what you need of it in the notebook."
        for path in sorted(handout.folder.iterdir())
        if path.name not in given and re.search(rf"['\"/\\]{re.escape(path.stem)}['\"./\\]", messages)
    ]
    changed = [
        f"{name} was changed, but grading uses the original. Put it back." for name in handout.changed()
    ]
    return needed + changed


def _is_instructors(copy: SavedCopy) -> bool:
    has_hidden_tests = any("BEGIN HIDDEN" in cell.source for cell in copy.cells)
    return grader_link.has_reference() and (has_hidden_tests or copy.path.parent.parent.name == "solutions")


def _when(copy: SavedCopy) -> str:
    """With its age, since the kernel's clock may be in another time zone."""
    seconds = max(0, int(time.time() - copy.saved))
    units = [("days", 86400), ("hours", 3600), ("minutes", 60)]
    unit, size = next((one for one in units if seconds >= 2 * one[1]), ("s", 1))
    return f"{seconds // size} {unit} ago ({time.strftime('%d %b, %H:%M:%S', time.localtime(copy.saved))})"
