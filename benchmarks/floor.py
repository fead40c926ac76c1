"""The floor: each submission's cells, hidden tests included, in a bare fork of a warm IPython, on one core.

No isolation, limits, repair, scoring or storing. Figures are drawn as Jupyter draws them. Run in a course
folder, as `floor.py ASSIGNMENT`; it writes the seconds that the forks took, without start-up, to floor.txt.
"""

import gc
import json
import os
import sys
import time
from pathlib import Path

os.environ.update(OPENBLAS_NUM_THREADS="1", NBGRADER_EXECUTION="autograde", POLYLAB_MODE="grade")

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


class Shell(InteractiveShell):
    def enable_gui(self, gui: str | None = None) -> None:
        """There is no event loop."""


def code_cells(path: Path) -> list[tuple[dict, str]]:
    cells = json.loads(path.read_text())["cells"]
    return [
        (cell["metadata"].get("nbgrader", {}), "".join(cell["source"]))
        for cell in cells
        if cell["cell_type"] == "code"
    ]


def main(assignment: str) -> None:
    (master,) = Path("source", assignment).glob("*.ipynb")
    tests = {
        meta["grade_id"]: source
        for meta, source in code_cells(master)
        if meta.get("grade") and not meta["solution"]
    }
    paths = sorted(Path("submitted").glob(f"*/{assignment}/*.ipynb"))
    notebooks = [
        [tests.get(meta.get("grade_id"), source) for meta, source in code_cells(path)] for path in paths
    ]
    shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}), xmode="Minimal")
    sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    shell.enable_matplotlib("inline")
    for source in notebooks[0]:  # loads every library, font and cache that the notebook needs
        shell.run_cell(source)
    shell.reset()
    gc.freeze()
    start = time.perf_counter()
    for cells in notebooks:
        if not os.fork():
            for source in cells:
                shell.run_cell(source, store_history=True)
            os._exit(0)
        os.wait()
    Path("floor.txt").write_text(str(time.perf_counter() - start))


if __name__ == "__main__":
    main(sys.argv[1])
