"""Joins the people in a download to the rows of a roster."""

from dataclasses import dataclass

from polygrade.errors import UserError
from polygrade.lms.people import LASTING, Person, fold, name_variants, pair
from polygrade.lms.roster import Roster, Row
from polygrade.lms.systems import Lms


@dataclass(frozen=True)
class Joined:
    """Both mappings are by `Upload.submitter`, or by position in the roster for those with no upload."""

    people: dict[str | int, Person]
    rows: dict[str | int, Row]
    unmatched: list[str]  # a line for each submitter who has no row
    absent: list[Person]


def join(
    submitters: dict[str, Person],
    roster: Roster | None,
    known: dict[str, Person],
    assignment: str,
    matches: list[str],
) -> Joined:
    """`matches` are the instructor's own decisions, each `SUBMITTER=STUDENT`. `known` holds earlier ones."""
    if roster is None:
        if matches:
            raise UserError("--match needs --roster.")
        return Joined(dict(submitters.items()), {}, [], [])
    on_roster = roster.people
    recalled = dict(submitters)
    for key, student in pair(submitters, known, assignment, by_name=False).items():
        lasting = {kind: value for kind, value in known[student].ids.items() if kind in LASTING}
        recalled[key] = Person("", lasting).updated(submitters[key])

    decided = dict(_decision(match, submitters, on_roster) for match in matches)
    if len(set(decided.values())) < len(matches):
        raise UserError("--match names somebody twice.")
    found = pair(recalled, on_roster, assignment)
    positions = {key: place for key, place in found.items() if place not in decided.values()} | decided
    not_on_roster = {key: someone for key, someone in submitters.items() if key not in positions}

    namesakes: dict[str, list[int]] = {}
    free = set(on_roster) - set(positions.values())
    for position in sorted(free):
        for spelling in name_variants(on_roster[position]):
            namesakes.setdefault(spelling, []).append(position)
    unmatched, in_doubt = [], set()
    for someone in not_on_roster.values():
        candidates = sorted({place for name in name_variants(someone) for place in namesakes.get(name, [])})
        candidates = [place for place in candidates if pair({0: someone}, {0: on_roster[place]}, assignment)]
        in_doubt.update(candidates)
        who = " or ".join(str(on_roster[place]) for place in candidates)
        unmatched.append(f"{someone}: may be {who}; settle it with --match" if who else str(someone))
    if not positions and not in_doubt:
        raise no_match(roster)

    absent = sorted(free - in_doubt)
    rows: dict[str | int, Row] = {key: roster.rows[place] for key, place in positions.items()}
    rows |= {place: roster.rows[place] for place in absent}
    people: dict[str | int, Person] = {
        key: someone.updated(rows[key].person) if key in rows else someone
        for key, someone in submitters.items()
    }
    people |= {place: on_roster[place] for place in absent}
    return Joined(people, rows, unmatched, [on_roster[place] for place in absent])


def no_match(roster: Roster) -> UserError:
    advice = {
        Lms.MOODLE: "Each assignment has its own worksheet.",
        Lms.BRIGHTSPACE: "Export it with First Name and Last Name.",
    }.get(roster.lms, "Is it this course's?")
    return UserError(f"nobody who handed in work is in {roster.path}. {advice}")


def _decision(match: str, submitters: dict[str, Person], on_roster: dict[int, Person]) -> tuple[str, int]:
    left, _, right = match.partition("=")
    keys = [key for key, someone in submitters.items() if fold(left) in map(fold, someone.ids.values())]
    places = [place for place, someone in on_roster.items() if fold(right) in map(fold, someone.ids.values())]
    if len(keys) != 1 or len(places) != 1:
        raise UserError(
            f"--match {match}: give the id of one submitter, =, and an id of one row of the roster."
        )
    return keys[0], places[0]
