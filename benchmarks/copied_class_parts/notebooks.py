"""A simulated student's own work, and the notebook that holds it."""

import json
import random
import re
import uuid
from dataclasses import dataclass
from pathlib import Path

from .coding import Code, Coder
from .grammar import Voice, popular
from .writing import Prose, Speller, Writer

# The nbgrader ids of the answers, in the order in which students reach them. Each has a rule of the same name.
ANSWERS = [
    "best-order",
    "mse",
    "plot-mse",
    "training-error",
    "predict-all",
    "squared-bias",
    "fit-variance",
    "total-error",
    "diagnosis",
    "trade-off",
]
PREDICTIONS = ["predict-fits", "predict-errors", "predict-decomposition"]
OWN_TESTS = ["mse-own-tests", "plot-mse-own-tests", "decomposition-own-tests"]
DOCSTRING = re.compile(r'(?s)\n    """.*?"""')
KERNELS = [
    "Python 3 (ipykernel)",
    "Python 3",
    "base",
    ".venv",
    "ml",
    "Python [conda env:base] *",
    "venv",
    "course",
]
VERSIONS = [
    "3.12.7",
    "3.11.9",
    "3.12.4",
    "3.11.7",
    "3.13.1",
    "3.12.2",
    "3.11.5",
    "3.13.5",
    "3.12.11",
    "3.11.13",
]


def rule_for(cell_id: str) -> str:
    return cell_id.replace("-", "_")


@dataclass(frozen=True)
class AddedCell:
    after: str
    id: str
    kind: str
    text: str


@dataclass(frozen=True)
class Session:
    """What the student's Jupyter last wrote into the file."""

    metadata: dict
    reruns: float | None  # how often cells were run again; None if the outputs were cleared
    seed: int


@dataclass(frozen=True)
class Submission:
    answers: dict[str, Code | Prose]  # a blank answer is absent
    ungraded: dict[str, str]
    added: list[AddedCell]
    session: Session | None  # the solution has none


class Handout:
    """The released notebook and the public solution."""

    def __init__(self, root: Path, assignment: str) -> None:
        self.file_name = f"{assignment}.ipynb"
        self.release, solution = (
            json.loads((root / folder / assignment / self.file_name).read_text("utf-8"))
            for folder in ("release", "solutions")
        )
        self.cells, self.solved = (
            {_grade_id(cell): cell for cell in notebook["cells"]} for notebook in (self.release, solution)
        )

    def text(self, cell_id: str) -> str:
        return "".join(self.cells[cell_id]["source"])

    def is_code(self, cell_id: str) -> bool:
        return self.cells[cell_id]["cell_type"] == "code"

    def signature(self, cell_id: str) -> str:
        return "".join(re.findall(r"(?m)^def .*", self.text(cell_id)))

    def question(self, cell_id: str) -> str:
        """The last paragraph above an answer."""
        above = self.release["cells"][self.release["cells"].index(self.cells[cell_id]) - 1]
        return " ".join("".join(above["source"]).strip().rpartition("\n\n")[2].split())

    def solution(self, cell_id: str) -> str:
        return DOCSTRING.sub("", "".join(self.solved[cell_id]["source"])).strip()

    def filled(self, submission: Submission) -> dict:
        """The notebook that the student hands in."""
        texts = submission.ungraded | {key: self._source(key, a) for key, a in submission.answers.items()}
        cells = []
        for released in self.release["cells"]:
            key = _grade_id(released)
            cells.append(released | ({"source": texts[key].splitlines(True)} if key in texts else {}))
            cells += [
                {"cell_type": cell.kind, "id": cell.id, "metadata": {}, "source": cell.text.splitlines(True)}
                for cell in submission.added
                if cell.after == key
            ]
        self._run([cell for cell in cells if cell["cell_type"] == "code"], submission.session)
        return self.release | {"cells": cells, "metadata": submission.session.metadata}

    def _source(self, cell_id: str, answer: Code | Prose) -> str:
        docstring = DOCSTRING.search(self.text(cell_id))
        if isinstance(answer, Code) and answer.has_docstring and docstring:
            return answer.text.replace(self.signature(cell_id), self.signature(cell_id) + docstring[0])
        return answer.text

    def _run(self, cells: list[dict], session: Session) -> None:
        """Nothing is really run: a cell gets a count, and the text that the solution's cell printed."""
        rng, count = random.Random(session.seed), 0
        for cell in cells:
            cell.update(execution_count=None, outputs=[])
            if session.reruns is not None and cell["source"]:
                count += 1 + (rng.randint(1, 9) if rng.random() < session.reruns else 0)
                outputs = self.solved.get(_grade_id(cell), {}).get("outputs", [])
                cell.update(
                    execution_count=count, outputs=[o for o in outputs if o["output_type"] == "stream"]
                )


def _grade_id(cell: dict) -> str:
    return cell["metadata"].get("nbgrader", {}).get("grade_id", cell["id"])


class Student:
    def __init__(self, seed: str) -> None:
        rng = self.rng = random.Random(seed)
        self.mistakes = rng.choice([0, 0, 0.01, 0.03, 0.06, 0.2])
        voice, speller = Voice(rng, self.mistakes), Speller(rng)
        self.coder, self.writer = Coder(rng, voice, speller), Writer(rng, voice, speller)

    def work(self, handout: Handout) -> Submission:
        """What the student hands in unaided."""
        rng = self.rng
        reached = (
            ANSWERS[: rng.randrange(len(ANSWERS))] if rng.random() < 0.02 + self.mistakes / 3 else ANSWERS
        )
        answers: dict[str, Code | Prose] = {
            key: self.coder.answer(rule_for(key), handout.signature(key))
            if handout.is_code(key)
            else self.writer.answer(rule_for(key), handout.question(key))
            for key in reached
            if rng.random() >= 0.003 + self.mistakes / 6
        }
        predicts, tests = rng.choice([0, 0, 0.5, 0.95, 0.95]), rng.choice([0, 0, 0, 0.4, 0.85])
        ungraded = {
            key: self.writer.sentence(rule_for(key)) for key in PREDICTIONS if rng.random() < predicts
        }
        for key in OWN_TESTS:
            if key in handout.cells and reached == ANSWERS and rng.random() < tests:
                ungraded[key] = (handout.text(key) + "\n") * (rng.random() < 0.7) + self.coder.scratch(
                    rule_for(key)
                )
        return Submission(answers, ungraded, self._added_cells(), self._session(handout))

    def _added_cells(self) -> list[AddedCell]:
        rng, cells = self.rng, []
        long_ids = rng.random() < 0.65  # JupyterLab's; other editors write eight digits
        for _ in range(rng.choice([0, 0, 0, 0, 1, 1, 1, 2, 3, 5])):
            cell_id = str(uuid.UUID(int=rng.getrandbits(128), version=4))[: 36 if long_ids else 8]
            is_note = rng.random() < 0.1
            text = self.writer.sentence("note") if is_note else self.coder.scratch("scratch")
            cells.append(AddedCell(rng.choice(ANSWERS), cell_id, "markdown" if is_note else "code", text))
        return cells

    def _session(self, handout: Handout) -> Session:
        rng, metadata = self.rng, handout.release["metadata"]
        if rng.random() < 0.15:
            metadata = metadata | {"colab": {"provenance": []}}
        else:
            metadata = metadata | {
                "kernelspec": metadata["kernelspec"] | {"display_name": popular(rng, KERNELS, 1.8)},
                "language_info": {"name": "python", "version": popular(rng, VERSIONS, 1)},
            }
        return Session(metadata, rng.choice([0, 0, 0, 0.1, 0.2, 0.4, 0.4, None]), rng.getrandbits(32))
