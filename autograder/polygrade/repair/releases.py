"""Work on an earlier release: which one it is on, and what has changed since. Those changes are not damage."""

from collections.abc import Sequence
from dataclasses import replace

from polygrade.plan import MasterCell, MasterNotebook, Role
from polygrade.repair.match import normalised
from polygrade.repair.parse import StudentCell
from polygrade.repair.rebuild import Rebuilt, instructors_cell, rebuild

Release = dict[str, list[StudentCell]]  # the notebooks as students got them, by name


def closest(releases: Sequence[Release], handed_in: Release) -> list[int]:
    """Return the positions of the releases that the work is most like: several, if it fits them equally."""
    costs = [0] * len(releases)
    for name, cells in handed_in.items():
        with_checksums = any("checksum" in cell.settings for cell in cells)  # which Colab removes
        given = [_lasting_parts(release.get(name, []), with_checksums) for release in releases]
        found = _lasting_parts(cells, with_checksums) & set().union(*given)
        costs = [cost + len(found ^ parts) for cost, parts in zip(costs, given, strict=True)]
    return [position for position, cost in enumerate(costs) if cost == min(costs)]


def rebuild_from(release: list[StudentCell], master: MasterNotebook, cells: list[StudentCell]) -> Rebuilt:
    """Like `rebuild`, for a student who was given `release`. The master's newer cells are put in without remark."""
    new = added_since(release, master, cells)
    had = replace(master, cells=[cell for cell in master.cells if cell.name not in new])
    rebuilt = rebuild(had, _brought_up_to_date(release, master, cells))
    coming, merged = iter(master.cells), []
    for cell in [*rebuilt.cells, None]:
        if cell is None or cell.master:
            for own in coming:
                if cell and own is cell.master:
                    break
                # A new stub must not overwrite anything of that name which the student has defined.
                merged.append(instructors_cell(own, runs=own.role is not Role.ANSWER))
        merged += [cell] if cell else []
    return replace(rebuilt, master=master, cells=merged)


def text_share(release: list[StudentCell], cells: list[StudentCell]) -> float:
    """The share of a release's own text that is in the notebook, which may have much less of the master's."""
    given, found = _lasting_parts(release, False), _lasting_parts(cells, False)
    return sum(map(len, given & found)) / max(1, sum(map(len, given)))


def added_since(release: list[StudentCell], master: MasterNotebook, cells: list[StudentCell]) -> set[str]:
    """The names of the master's cells that are neither in the release nor among the student's `cells`."""
    had = {own.name for old in release if (own := _counterpart(old, master))} | {cell.name for cell in cells}
    return {cell.name for cell in master.cells if cell.name and cell.name not in had}


def is_corrected(test: str, release: list[StudentCell], now: list[StudentCell]) -> bool:
    """Whether a test of the release, its question or the code above it has changed."""
    return all(any(cell.name == test for cell in cells) for cells in (release, now)) and (
        _surroundings(test, release) != _surroundings(test, now)
    )


def _surroundings(test: str, cells: list[StudentCell]) -> list[str]:
    place = next(at for at, cell in enumerate(cells) if cell.name == test)
    answer = max((at for at in range(place) if cells[at].settings.get("solution")), default=place)
    start = max((at for at in range(answer) if cells[at].settings.get("grade")), default=0)
    above = [
        cell
        for at, cell in enumerate(cells[:place])
        if not cell.settings.get("grade") and (at >= start or cell.cell_type == "code")
    ]
    return [normalised(cell.source) for cell in [*above, cells[place]]]


def _lasting_parts(cells: list[StudentCell], with_checksums: bool) -> set[str]:
    """What of a release stays in a notebook while it is worked on."""
    texts = {normalised(cell.source) for cell in cells if not cell.settings.get("solution")}
    return texts | {f"checksum {cell.settings.get('checksum')}" for cell in cells if with_checksums}


def _counterpart(old: StudentCell, master: MasterNotebook) -> MasterCell | None:
    by_name = (cell for cell in master.cells if old.name and cell.name == old.name)
    by_id = (cell for cell in master.cells if old.cell_id and cell.cell_id == old.cell_id)
    return next(by_name, None) or next(by_id, None)


def _brought_up_to_date(
    release: list[StudentCell], master: MasterNotebook, cells: list[StudentCell]
) -> list[StudentCell]:
    """With the master's text in each cell that the student left as it was released."""
    current = {normalised(cell.released) for cell in master.cells}
    outdated = {text: old for old in release if (text := normalised(old.source)) not in current}
    updated = []
    for cell in cells:
        if (old := outdated.get(normalised(cell.source))) is None:
            updated.append(cell)
        elif own := _counterpart(cell, master) or _counterpart(old, master):
            updated.append(replace(cell, source=own.released, cell_type=own.cell_type))
        elif not old.was_locked:
            updated.append(cell)
    return updated
