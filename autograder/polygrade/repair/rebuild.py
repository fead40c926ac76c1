"""Rebuilds a submission on the master: the student's answers and extra cells, the instructor's everything else."""

import textwrap
from collections import defaultdict
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from polygrade.plan import MasterCell, MasterNotebook, Role
from polygrade.python_code import defined_names, imports
from polygrade.records import Note, Status
from polygrade.repair.match import FoundBy, Matching, as_code, is_blank, match_cells, normalised
from polygrade.repair.parse import StudentCell
from polygrade.repair.stray_words import added_lines, could_answer_two, has_words


@dataclass(frozen=True)
class Cell:
    """A cell of the rebuilt notebook."""

    cell_type: str
    source: str  # nothing hidden
    master: MasterCell | None = None  # None for a cell that the student added
    by_student: bool = True  # whether the text is the student's
    runs: bool = True
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """nbgrader's grade_id, or ""."""
        return self.master.name if self.master else ""


@dataclass(frozen=True)
class Rebuilt:
    """A notebook that is ready to run: the master with a student's work in it, and notes on any repairs."""

    master: MasterNotebook
    cells: list[Cell]
    notes: list[Note]
    # The blank written answers for which the student's words may stand elsewhere, so that a marker must look.
    unsure: frozenset[str] = frozenset()

    @property
    def running(self) -> list[int]:
        """The positions of the cells that run. Jupyter passes over an empty one, but a test needs a verdict."""
        return [
            position
            for position, cell in enumerate(self.cells)
            if cell.cell_type == "code" and cell.runs and self.master.is_python
            if cell.source.strip()
            or (cell.master and (cell.master.role is Role.TEST or cell.master.hides_text))
        ]

    @property
    def answers(self) -> list[str]:
        """The text of each answer that is not blank."""
        return [
            cell.source
            for cell in self.cells
            if cell.master and cell.master.role is Role.ANSWER and cell.by_student
        ]

    @property
    def blank_answers(self) -> list[str]:
        """The names of the answer cells that were certainly left blank."""
        blank = [cell.master for cell in self.cells if cell.master and not cell.by_student]
        return [
            master.name for master in blank if master.role is Role.ANSWER and master.name not in self.unsure
        ]

    @property
    def unwritten(self) -> list[MasterCell]:
        """The answers for a marker whose own cells are blank."""
        blank = [cell.master for cell in self.cells if cell.master and not cell.by_student]
        return [master for master in blank if master.role is Role.ANSWER and master.written]

    def sent_to_marker(self, names: list[str], where: str) -> "Rebuilt":
        """With these blank answers sent to a marker, who is told `where` the student's words may be."""
        cause = "a written answer may stand elsewhere"
        notes = [
            Note(
                Status.NEEDS_A_LOOK,
                f"{name} may be answered {where}, and awaits a marker",
                cause,
                cell=name,
                waits_for=(f"{self.master.name}/{name}",),
            )
            for name in names
        ]
        return replace(self, notes=[*self.notes, *notes], unsure=self.unsure | set(names))


def with_answers(master: MasterNotebook, answers: dict[str, str]) -> Rebuilt:
    """The master with these answers, by cell name, and stubs for the rest."""
    cells = [
        Cell(cell.cell_type, answers[cell.name], cell) if cell.name in answers else instructors_cell(cell)
        for cell in master.cells
    ]
    return Rebuilt(master, cells, [])


def model_answers(master: MasterNotebook) -> dict[str, str]:
    """Return the source of each of the instructor's answers, by cell id."""
    return {cell.name: cell.solution for cell in master.cells if cell.role is Role.ANSWER}


def solved(master: MasterNotebook) -> Rebuilt:
    """Return the master with the instructor's own answers in it."""
    return with_answers(master, model_answers(master))


def rebuild(master: MasterNotebook, cells: list[StudentCell]) -> Rebuilt:
    """Return the master with a student's answers and extra cells in it. Locked cells and tests are restored."""
    return _Builder(master, cells, match_cells(master.cells, cells)).run()


def instructors_cell(master: MasterCell, *, runs: bool = True) -> Cell:
    """Return a master's cell as it was released."""
    runs = runs and "skip-execution" not in master.metadata.get("tags", ())
    return Cell(master.cell_type, master.released, master, False, runs, master.attachments)


def _may_be_elsewhere(answer: MasterCell, cells: list[Cell], header: int) -> bool:
    """Whether the student wrote words that belong to no other answer, or anything at all next to this one."""
    place = next(position for position, cell in enumerate(cells) if cell.master is answer)
    in_a_task = False  # what follows a task is its answer, which a marker reads anyway
    for position, cell in enumerate(cells):
        in_a_task = cell.master.is_task if cell.master else in_a_task
        if in_a_task or not cell.by_student or (position < header and not cell.master):
            continue
        text = added_lines(cell.source, cell.master.released) if cell.master else cell.source
        between = cells[min(place, position) + 1 : max(place, position)]
        if cell.master and cell.master.role is Role.ANSWER:
            adjacent = not any(one.master and one.master.role is Role.ANSWER for one in between)
            if adjacent and could_answer_two(cell.cell_type, text):
                return True
            continue
        # Given code that is left open, such as `NAME = ""`, is there to be filled in.
        could_be_it = (answer.cell_type == "code" and not cell.master) or not any(
            one.master for one in between
        )
        if has_words(cell.cell_type, text, in_quotes=not cell.master) or (could_be_it and text.strip()):
            return True
    return False


class _Builder:
    def __init__(self, master: MasterNotebook, cells: list[StudentCell], matching: Matching) -> None:
        self.notebook, self.master, self.cells, self.matching = master, master.cells, cells, matching
        self.notes: list[Note] = []
        self.restored: list[str] = []
        self.in_order = self._cells_in_order()
        self.stripped = not any(cell.name for cell in cells) and any(cell.name for cell in self.master)
        self.extras = self._place_extras()
        self.typed: list[Cell] = []  # what the student added to locked cells
        self.answer = ""  # the name of the answer that is being rebuilt
        self.typed_in: str = ""  # text that the student added to the locked cell just passed

    def run(self) -> Rebuilt:
        if self.stripped:
            self._note("the cells had lost nbgrader's metadata, and were matched by id, content and position")
        cells: list[Cell] = []
        for place, master in enumerate(self.master):
            self.answer = master.name if master.role is Role.ANSWER else ""
            built = self._answer(place, master) if self.answer else self._given(place, master)
            cells += [*self._extras_before(place), *built]
        cells += self._extras_before(len(self.master))
        if self.restored:
            self._note(f"restored from the master: {', '.join(self.restored)}")
        rebuilt = Rebuilt(self.notebook, cells, self.notes)
        # Without written questions, nothing typed into a locked cell can be an answer.
        if not any(cell.written for cell in self.master):
            return replace(
                rebuilt, cells=[cell for cell in cells if not any(cell is one for one in self.typed)]
            )
        return rebuilt.sent_to_marker(
            [one.name for one in rebuilt.unwritten if _may_be_elsewhere(one, cells, self.notebook.header)],
            "in another cell",
        )

    def _note(self, text: str, status: Status = Status.REPAIRED) -> None:
        self.notes.append(Note(status, text, cell=self.answer))

    def _extras_before(self, place: int) -> list[Cell]:
        extras = (self.cells[position] for position in self.extras[place])
        return [
            Cell(cell.cell_type, cell.source, runs=not cell.skipped, attachments=cell.attachments)
            for cell in extras
        ]

    def _given(self, place: int, master: MasterCell) -> list[Cell]:
        position, self.typed_in = self.matching.main.get(place), ""
        cell = None if position is None else self.cells[position]
        edited = (
            cell is not None and normalised(cell.source) != normalised(master.released) and not cell.untouched
        )
        if cell and master.role is Role.OPEN and (edited or cell.cell_type != master.cell_type):
            return [
                Cell(cell.cell_type, cell.source, master, runs=not cell.skipped, attachments=cell.attachments)
            ]
        if master.role is Role.OPEN:
            return [instructors_cell(master)]
        changes = {
            "missing": cell is None,
            "edited": edited,
            "retyped": cell and cell.cell_type != master.cell_type,
            "tagged to be skipped": cell and cell.skipped and instructors_cell(master).runs,
            "moved": cell and place not in self.in_order,
            "duplicated": self.matching.copies.get(place),
        }
        if found := [change for change, happened in changes.items() if happened]:
            self.restored.append(f"{master.name} ({', '.join(found)})")
        return (
            [*self._salvage(cell, master), instructors_cell(master)]
            if cell and edited
            else [instructors_cell(master)]
        )

    def _salvage(self, cell: StudentCell, master: MasterCell) -> list[Cell]:
        """Keep what a student added to a locked cell where editors ignore locks: imports, or a written answer."""
        kept, text = [], added_lines(cell.source, master.released)
        if master.cell_type == "code":
            added = [line for line in imports(as_code(cell)) if line not in imports(master.released)]
            kept = [Cell("code", "\n".join(added))] if added else []
            text = text if has_words("code", textwrap.dedent(text)) else ""
        elif cell.source.startswith(master.released.strip()):
            self.typed_in = text = cell.source.removeprefix(master.released.strip()).strip()
        if text:
            kept.append(
                Cell("raw" if master.cell_type == "code" else "markdown", text, attachments=cell.attachments)
            )
            self.typed.append(kept[-1])
        return kept

    def _answer(self, place: int, master: MasterCell) -> list[Cell]:
        position, typed_in, self.typed_in = self.matching.main.get(place), self.typed_in, ""
        cell = None if position is None else self.cells[position]
        if cell is None or is_blank(cell, master):
            if typed_in and master.written:
                self._note(f"the answer {master.name} was typed into its question", Status.NEEDS_A_LOOK)
                return [Cell(master.cell_type, typed_in, master)]
            if cell is None:
                self._note(f"no cell was found for the answer {master.name}", Status.NEEDS_A_LOOK)
            # A stub that the student deleted must not overwrite what they defined elsewhere.
            return [instructors_cell(master, runs=bool(cell and cell.source.strip()))]
        source, attachments = as_code(cell) if master.cell_type == "code" else cell.source, cell.attachments
        if cell.cell_type != master.cell_type:
            self._note(
                f"the answer {master.name} was a {cell.cell_type} cell, and is {master.cell_type} again"
            )
        if place not in self.in_order:
            self._note(f"the answer {master.name} was moved, and is back in its place")
        if how := self.matching.found_by.get(place):
            self._note_found(place, master, how)
        for copy in self._changed_copies(place, master, cell):
            source, attachments = f"{source}\n\n{copy.source}", attachments | copy.attachments
        return [Cell(master.cell_type, source, master, attachments=attachments)]

    def _note_found(self, place: int, master: MasterCell, how: FoundBy) -> None:
        rivals = [*self.extras[place], *self.extras[place + 1]]
        doubtful = how is FoundBy.POSITION and (
            not self.stripped
            or any(self.cells[position].cell_type == master.cell_type for position in rivals)
        )
        if doubtful and master.points is not None:
            self._note(f"the answer {master.name} was matched by position only", Status.NEEDS_A_LOOK)
        elif not self.stripped:
            self._note(f"the answer {master.name} was found in another cell, by its {how}")

    def _changed_copies(self, place: int, master: MasterCell, cell: StudentCell) -> list[StudentCell]:
        """Report copies of an answer. Code stays where it stands, to run in turn; prose is returned, to be joined."""
        copies = self.matching.copies.get(place, [])
        left = [position for position in copies if any(position in extras for extras in self.extras.values())]
        different = [self.cells[position] for position in left if self.cells[position].source != cell.source]
        if master.cell_type != "code":
            for extras in self.extras.values():
                extras[:] = [position for position in extras if position not in left]
        if any(master.defines & defined_names(copy.source) for copy in different):
            text = f"the answer {master.name} has differing copies; the last one above each test counts"
            self._note(text, Status.NEEDS_A_LOOK)
        elif copies:
            self._note(f"the answer {master.name} was duplicated; every copy with work in it is kept")
        return different if master.cell_type != "code" else []

    def _cells_in_order(self) -> set[int]:
        """The places of the matched cells that were not moved."""
        found = sorted(self.matching.main, key=self.matching.main.__getitem__)
        blocks = SequenceMatcher(None, found, sorted(found), autojunk=False).get_matching_blocks()
        return {place for start, _, size in blocks for place in found[start : start + size]}

    def _place_extras(self) -> dict[int, list[int]]:
        """For each place in the master, the student's own cells that go before it.

        They follow the cell that they followed, unless that would put them after an answer that they preceded.
        """
        main = self.matching.main
        anchors = {
            position: place
            for place, position in main.items()
            if place in self.in_order or self.master[place].role is Role.ANSWER
        }
        taken = {*main.values(), *self.matching.dropped}
        extras: dict[int, list[int]] = defaultdict(list)
        waiting: list[int] = []
        slot = self._past_deleted(0)
        for position in range(len(self.cells) + 1):
            place = len(self.master) if position == len(self.cells) else anchors.get(position)
            if place is not None:
                extras[min(slot, place)] += waiting
                waiting, slot = [], self._past_deleted(place + 1)
            elif position not in taken:
                waiting.append(position)
        return extras

    def _past_deleted(self, place: int) -> int:
        """A given cell that was deleted comes back above the student's cells, which may be its replacement."""
        while place < len(self.master) and place not in self.matching.main:
            if self.master[place].role not in (Role.OPEN, Role.LOCKED):
                break
            place += 1
        return place
