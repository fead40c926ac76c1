"""The same marking in a spreadsheet: a row for each group of identical answers."""

import csv
import hashlib
import re
import secrets
from dataclasses import dataclass
from pathlib import Path

from polygrade.course.ownership import writing
from polygrade.desk.answers import find_answer
from polygrade.desk.desk import Desk
from polygrade.desk.mark_sheet import Conflict, Decision, Group, MarkSheet
from polygrade.desk.rubric import as_number, as_words, own_words
from polygrade.errors import UserError
from polygrade.publish.cell_text import joined, shorten
from polygrade.repair.parse import without_pictures
from polygrade.store.marks import MarkState
from polygrade.tables import as_text, from_text, number, read_table

COLUMNS = (
    *("question", "answer", "items", "score", "comment"),
    *("out_of", "rubric", "status", "marker", "remarks", "students", "check"),
)
_READ = ("question", "items", "score", "comment", "check")
FORMAT_VERSION = 1
_CHECK = re.compile(rf"v{FORMAT_VERSION}-(\w{{16}})-(\w{{8}})-(\d+)-(\w{{6}})-(\w{{6}})-(\w{{6}})")
CELL_CHARS = 30_000  # Excel holds 32,767


@dataclass(frozen=True)
class Imported:
    rows: int
    students: int


def export_marks(desk: Desk, path: Path) -> int:
    """Write every answer with its mark and comment to a CSV file, similar answers together.

    Returns the number of rows. Raises UserError if another file is in the way.
    """
    rows = []
    for question in desk.questions:
        with desk.open(question.key) as sheet:
            groups = _like_together(sheet.groups)
        rows += [_row(desk, sheet, group, first=group is groups[0]) for group in groups]
    # Excel needs the byte-order mark to read UTF-8.
    with (
        writing(desk.course, path, lambda _: False) as draft,
        draft.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        writer = csv.DictWriter(file, COLUMNS)
        writer.writeheader()
        writer.writerows(rows)
    return len(rows)


def import_marks(desk: Desk, path: Path) -> Imported:
    """Save the edited rows of a file from `export_marks`, and return how many there were.

    If any row is faulty, or its answer or mark has changed since, nothing is saved and UserError lists the rows.
    """
    table = read_table(
        path,
        lambda cells: set(_READ) <= set(map(_heading, cells)),
        "not a sheet from `polygrade mark --export`.",
    )
    headings, author = [_heading(cell) for cell in table.rows[0]], f"spreadsheet {path.name}"
    with desk.database.begin() as connection:
        sheets = {question.key: desk.sheet(connection, question) for question in desk.questions}
        groups = {(key, group.version): group for key, sheet in sheets.items() for group in sheet.groups}
        changes: dict[tuple[str, str], MarkState] = {}
        faults = []
        for at, cells in zip(table.numbers[1:], table.rows[1:], strict=True):
            row = dict.fromkeys(_READ, "") | dict(zip(headings, map(from_text, cells), strict=False))
            try:
                for key, state in _change(row, sheets, groups, author).items():
                    if changes.setdefault(key, state) != state:
                        raise UserError("Another row gives the same answer another mark.")
            except UserError as error:
                faults.append(f"  row {at} ({row['question']}, {row.get('students', '')[:40]}): {error}")
        if faults:
            advice = "Mend or delete these rows, or export again, and import once more"
            raise UserError("\n".join([f"nothing was imported from {path}. {advice}:", *faults]))
        for (question, version), state in changes.items():
            sheets[question].mark(groups[question, version], state, secrets.token_hex(8))
    return Imported(len(changes), sum(len(groups[key].slots) for key in changes))


def _like_together(groups: list[Group]) -> list[Group]:
    left, ordered = sorted(groups, key=lambda group: -len(group.slots)), list[Group]()
    while left:
        nearness = [group.signature.overlap(ordered[-1].signature) for group in left] if ordered else [0.0]
        ordered.append(left.pop(nearness.index(max(nearness))))
    return ordered


def _row(desk: Desk, sheet: MarkSheet, group: Group, *, first: bool) -> dict[str, str]:
    question, state = sheet.question, group.state
    cells = desk.answers.cells(group.slots[0].student, question.notebook)
    answer = find_answer(cells, question.cell)
    text = "\n\n".join(without_pictures(joined(cell["source"])) for cell in answer.cells)
    places = [str(place) for place, item in enumerate(sheet.items, start=1) if item.id in state.ticked]
    marked = state.score is not None and not group.pending
    typed = {
        "items": (" ".join(places) or "none") if marked and (state.ticked or state.missed) else "",
        "score": number(state.score or 0) if marked else "",
        "comment": own_words(state.comment, state.remarks),
    }
    rubric = [f"{place}: ({item.points:g}) {item.text}" for place, item in enumerate(sheet.items, start=1)]
    check = [
        f"v{FORMAT_VERSION}",
        group.version,
        sheet.rubric_version,
        len(group.slots),
        *_digests(typed).values(),
    ]
    row = typed | {
        "question": question.key,
        "answer": shorten(text, CELL_CHARS) if group.pending or marked else "",
        "out_of": number(sheet.maximum),
        "rubric": "\n".join([*rubric, question.guidance]).strip() if first else "",
        "status": _status(group),
        "marker": state.author,
        "remarks": state.remarks,
        "students": shorten(" ".join(sorted(slot.student for slot in group.slots)), CELL_CHARS),
        "check": "-".join(map(str, check)),
    }
    return {name: as_text(value) for name, value in row.items()}


def _status(group: Group) -> str:
    state = group.state
    if state.passed_on is not None:
        return f"passed on by {state.passed_on}"
    if state.score is None:
        return "to mark" if group.pending else "blank"
    return f"to confirm: it had {state.score:g}" if group.pending else "marked"


def _change(
    row: dict[str, str], sheets: dict[str, MarkSheet], groups: dict[tuple[str, str], Group], author: str
) -> dict[tuple[str, str], MarkState]:
    """The new state that a row asks for, by its group's key. Nothing, if the row is as it was exported."""
    question, check = row["question"].strip(), _CHECK.fullmatch(row["check"].strip().lower())
    if not check or question not in sheets:
        raise UserError("Its question or check is not as it was exported.")
    version, rubric_version, size, *exported = check.groups()
    edited = {name for (name, now), was in zip(_digests(row).items(), exported, strict=True) if now != was}
    if not edited:
        return {}
    sheet, group = sheets[question], groups.get((question, version))
    if rubric_version != sheet.rubric_version:
        raise Conflict("The rubric has changed since the export.")
    # A score that is still the exported one gives way to new items.
    score = (
        as_number(row["score"])
        if row["score"].strip() and ("score" in edited or "items" not in edited)
        else None
    )
    state = sheet.decide(Decision(_ticked(row["items"], sheet), score, as_words(row["comment"])), author)
    if group and len(group.slots) >= int(size):
        return {(question, version): state}
    if any(
        one.state == state
        and row.get("students", "").split()[:1] == [min(slot.student for slot in one.slots)]
        for one in sheet.groups
    ):
        return {}  # imported already
    raise Conflict("The answer or its mark has changed since the export.")


def _ticked(typed: str, sheet: MarkSheet) -> list[int] | None:
    words = re.findall(r"\w+", typed.lower())
    if words in (["none"], ["0"], ["all"]):
        return [item.id for item in sheet.items if words == ["all"] and item.points > 0]
    ids = {str(place): item.id for place, item in enumerate(sheet.items, start=1)}
    if not set(words) <= ids.keys() or re.search(r"\d *[-/] *\d", typed):
        raise UserError(
            f"{typed!r} is not a list of items from 1 to {len(ids)}, such as `1 2`, nor `all` or `none`."
        )
    return [ids[word] for word in words] or None


def _digests(row: dict[str, str]) -> dict[str, str]:
    """Of what a marker types, however a spreadsheet has respelt it."""
    score = re.sub(r"\.0*$|(?<=\.\d)0+$|(?<=\.\d\d)0+$", "", row["score"].strip().replace(",", "."))
    texts = {
        "items": " ".join(re.findall(r"\w+", row["items"].lower())),
        "score": score,
        "comment": " ".join(row["comment"].split()),
    }
    return {name: hashlib.sha256(text.encode()).hexdigest()[:6] for name, text in texts.items()}


def _heading(cell: str) -> str:
    return cell.strip().strip('"').strip().lower()
