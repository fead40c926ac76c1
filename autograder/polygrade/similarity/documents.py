"""Reads what each student wrote, by question, out of submissions in whatever state they came."""

import re
from collections import defaultdict
from collections.abc import Iterable

from polygrade.plan import Plan, Role
from polygrade.repair.locate import Located
from polygrade.repair.parse import parse_notebook, without_pictures
from polygrade.repair.rebuild import Rebuilt, solved
from polygrade.similarity.artefacts import artefacts
from polygrade.similarity.records import Document, Origin, Piece

OTHER_CELLS, OWN_MODULES = "other cells", "other Python files"
MAX_ANSWER_CHARS = 20_000  # the rest of a longer answer, which is mostly pasted data, is not compared
# nbgrader's header asks for these, and naming a collaborator is no evidence against anyone.
_DECLARATION = re.compile(r"(?m)^(NAME|COLLABORATORS) *=.*")


class Reader:
    """Turns submissions into documents, leaving out whatever the instructor handed out."""

    def __init__(self, plan: Plan, releases: Iterable[str]) -> None:
        """`releases` are the texts of any other notebooks that were handed out for the assignment."""
        self.plan = plan
        notebooks = [text.encode() for text in {*releases, *(master.released for master in plan.notebooks)}]
        cells = {
            Piece(cell.cell_type == "code", cell.source) for one in notebooks for cell in parse_notebook(one)
        }
        modules = {_module(data) for name, data in plan.files.items() if name.endswith(".py")}
        self.given = sorted(cells | modules)
        self._given_texts = {piece.text.strip() for piece in self.given}
        self._given_artefacts = {
            artefact for notebook in notebooks for artefact in artefacts(notebook, set())
        }

    def solutions(self) -> Document:
        return Document(
            "the solutions", Origin.SOLUTIONS, self._answers(map(solved, self.plan.notebooks), {})
        )

    def document(self, name: str, origin: Origin, located: Located) -> Document:
        notebooks = located.notebooks.values()
        added = {cell.source for notebook in notebooks for cell in notebook.cells if not cell.master}
        own = {text for text in added if not text.strip() or text.strip() not in self._given_texts}
        found = {artefact for original in located.originals.values() for artefact in artefacts(original, own)}
        return Document(
            name, origin, self._answers(notebooks, located.files), frozenset(found - self._given_artefacts)
        )

    def _answers(self, notebooks: Iterable[Rebuilt], files: dict[str, bytes]) -> dict[str, tuple[Piece, ...]]:
        answers = defaultdict(list)
        for notebook in notebooks:
            prefix = f"{notebook.master.name}/" if len(self.plan.notebooks) > 1 else ""
            task = ""  # what follows a task is its answer
            for cell in notebook.cells:
                if cell.master:
                    task = cell.name if cell.master.is_task else ""
                if cell.by_student:
                    question = cell.name if cell.master and cell.master.role is Role.ANSWER else task
                    answers[prefix + (question or OTHER_CELLS)].append(
                        Piece(cell.cell_type == "code", cell.source)
                    )
        for name, data in files.items():
            if name.endswith(".py"):
                answers[name if name in self.plan.editable else OWN_MODULES].append(_module(data))
        return {question: kept for question, pieces in answers.items() if (kept := self._own(pieces))}

    def _own(self, pieces: list[Piece]) -> tuple[Piece, ...]:
        kept, room = [], MAX_ANSWER_CHARS
        for is_code, source in pieces:
            text = _DECLARATION.sub("", without_pictures(source)).strip("\n")[:room]
            if text.strip() and source.strip() not in self._given_texts:
                kept.append(Piece(is_code, text))
                room -= len(text)
        return tuple(kept)


def _module(data: bytes) -> Piece:
    return Piece(True, data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n"))
