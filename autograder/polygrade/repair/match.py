"""Decides which of a student's cells is which cell of the master: by id, then content, then position."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from enum import StrEnum

from rapidfuzz import fuzz, process

from polygrade.plan import MasterCell, Role
from polygrade.python_code import defined_names
from polygrade.repair.parse import StudentCell, without_pictures

SIMILAR = 80  # per cent
_FENCE = re.compile(r"^\s*```.*$\n?", re.MULTILINE)


class FoundBy(StrEnum):
    """How an answer was found when it was not in its own cell. Notes quote the value."""

    CONTENT = "content"
    POSITION = "position"


@dataclass
class Matching:
    """Positions in the master, mapped to positions in the student's notebook."""

    main: dict[int, int] = field(default_factory=dict)
    copies: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    found_by: dict[int, FoundBy] = field(default_factory=dict)
    dropped: set[int] = field(default_factory=set)


def normalised(text: str) -> str:
    """Return the text in a form for comparing: runs of white space become one space, and pasted pictures go."""
    return " ".join(without_pictures(text).split())


def as_code(cell: StudentCell) -> str:
    """The cell's text as code, without the fences that it may have gained as markdown."""
    return cell.source if cell.cell_type == "code" else _FENCE.sub("", cell.source)


def is_blank(cell: StudentCell, master: MasterCell) -> bool:
    return normalised(cell.source) in ("", normalised(master.released)) or cell.untouched


def instructor_text_share(master: list[MasterCell], cells: list[StudentCell]) -> float:
    """The share of the instructor's text that is in the notebook. Ids alone recur in other assignments."""
    texts = {normalised(cell.source) for cell in cells}
    given = [normalised(cell.released) for cell in master if cell.role is not Role.ANSWER]
    found = [
        text
        for text in given
        if text in texts or process.extractOne(text, texts, scorer=fuzz.ratio, score_cutoff=SIMILAR)
    ]
    return sum(map(len, found)) / max(1, sum(map(len, given)))


def match_cells(master: list[MasterCell], cells: list[StudentCell]) -> Matching:
    """Return which of the student's cells stands for each of the master's."""
    return _Matcher(master, cells).run()


class _Matcher:
    def __init__(self, master: list[MasterCell], cells: list[StudentCell]) -> None:
        self.master, self.cells = master, cells
        self.released = [normalised(cell.released) for cell in master]
        self.texts = [normalised(cell.source) for cell in cells]
        self.result = Matching()
        self.free = dict.fromkeys(range(len(cells)))  # an ordered set

    def run(self) -> Matching:
        self._by_id()
        self._by_equal_text()
        self._answers_by_definition()
        self._by_similar_text()
        self._answers_by_position()
        self._drop_leftovers()
        return self.result

    def _take(self, place: int, position: int) -> None:
        if (replaced := self.result.main.get(place)) is not None:
            self.result.dropped.add(replaced)
        self.result.main[place] = position
        self.free.pop(position, None)

    def _unmatched(self) -> list[int]:
        return [place for place in range(len(self.master)) if place not in self.result.main]

    def _unanswered(self) -> list[int]:
        main = self.result.main
        return [
            place
            for place, cell in enumerate(self.master)
            if cell.role is Role.ANSWER and (place not in main or is_blank(self.cells[main[place]], cell))
        ]

    def _by_id(self) -> None:
        names = {cell.name: place for place, cell in enumerate(self.master) if cell.name}
        ids = {cell.cell_id: place for place, cell in enumerate(self.master) if cell.cell_id}
        claims = defaultdict(list)
        for position, cell in enumerate(self.cells):
            place = names.get(cell.name, ids.get(cell.cell_id))
            if place is not None:
                claims[place].append(position)
        for place, positions in claims.items():
            master = self.master[place]
            if master.role is Role.ANSWER:
                main = min(positions, key=lambda position: is_blank(self.cells[position], master))
            else:
                main = max(
                    positions, key=lambda position: fuzz.ratio(self.texts[position], self.released[place])
                )
            self._take(place, main)
            for position in positions:
                if position != main:
                    self.result.copies[place].append(position)
                    if is_blank(self.cells[position], master):
                        self.result.dropped.add(position)
                        del self.free[position]

    def _by_equal_text(self) -> None:
        if not self.free or not self._unmatched():
            return
        # Cells that are already matched stay in both sequences, to hold repeated texts in their places.
        placed = {position: place for place, position in self.result.main.items()}
        ours = [place if place in self.result.main else text for place, text in enumerate(self.released)]
        theirs = [placed.get(position, text) for position, text in enumerate(self.texts)]
        for start, other, size in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks():
            for offset in range(size):
                if other + offset in self.free:
                    self._take(start + offset, other + offset)
        for place in self._unmatched():  # moved
            equal = [position for position in self.free if self.texts[position] == self.released[place]]
            if equal and self.master[place].role is not Role.ANSWER:
                self._take(place, equal[0])

    def _answers_by_definition(self) -> None:
        wanted = [place for place in self._unanswered() if self.master[place].defines]
        defined = (
            {position: defined_names(as_code(self.cells[position])) for position in self.free}
            if wanted
            else {}
        )
        for place in wanted:
            names = self.master[place].defines
            # A name that other cells define too identifies this answer only where the answer belongs.
            shared = any(names <= other.defines for other in self.master if other is not self.master[place])
            nearby = [position for position in self._gap(place) if names & defined[position]]
            anywhere = [] if shared else [position for position in self.free if names <= defined[position]]
            found = [
                position
                for position in nearby or anywhere
                if not is_blank(self.cells[position], self.master[place])
            ]
            code = [position for position in found if self.cells[position].cell_type == "code"]
            # Code in a markdown cell counts only for an answer cell that is gone.
            found = code or (found if place not in self.result.main else [])
            if found:
                self._take(place, found[0])
                self.result.found_by[place] = FoundBy.CONTENT

    def _by_similar_text(self) -> None:
        for place in self._unmatched():
            master = self.master[place]
            if master.role is Role.ANSWER:
                continue
            # An edited cell that is not locked counts as the student's own, so it must be in its place.
            positions = self._gap(place) if master.role is Role.OPEN else self.free
            options = {position: self.texts[position] for position in positions}
            if best := process.extractOne(
                self.released[place], options, scorer=fuzz.ratio, score_cutoff=SIMILAR
            ):
                self._take(place, best[2])

    def _answers_by_position(self) -> None:
        for place in self._unanswered():
            master, present = self.master[place], place in self.result.main
            if present and not master.written:
                continue  # any code around it runs anyway
            near = [position for position in self._gap(place) if self.texts[position]]
            alike = [position for position in near if self.cells[position].cell_type == master.cell_type]
            if found := alike or ([] if present else near):
                self._take(place, found[0])
                self.result.found_by[place] = FoundBy.POSITION

    def _gap(self, place: int) -> list[int]:
        """The free cells between the matches of this place's neighbours."""
        main = self.result.main
        before = next((main[other] for other in range(place - 1, -1, -1) if other in main), -1)
        later = (main[other] for other in range(place + 1, len(self.master)) if main.get(other, -1) > before)
        after = min(later, default=len(self.cells))
        return [position for position in self.free if before < position < after]

    def _drop_leftovers(self) -> None:
        """Copies of the instructor's cells, and locked cells that the master no longer has."""
        known = {
            text for text, cell in zip(self.released, self.master, strict=True) if cell.role is not Role.OPEN
        }
        names = {cell.name for cell in self.master}
        for position in self.free:
            cell = self.cells[position]
            if self.texts[position] in known or (
                cell.was_locked and cell.untouched and cell.name not in names
            ):
                self.result.dropped.add(position)
