"""A simulated term, and its totals worked out by hand with nothing of polygrade's.

Times here are on the wall clock of New York, which goes forward during the term.
"""

import csv
import itertools
import json
import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from fractions import Fraction

from lms.samples import SOLUTION, collect, configure, notebook, polygrade, write

NAMES = ["ps1-a", "ps2-b", "ps3-c", "ps4-d", "ps5-e"]
DUE = dict(zip(NAMES, (datetime(2031, 2, 22, 23, 59) + timedelta(weeks=n) for n in range(5)), strict=True))
WEIGHTS = dict(zip(NAMES, (10, 15, 20, 25, 30), strict=True))
IN_PAIRS, WITH_ESSAY, VOIDED, CREDITED, STILL_OPEN = ["ps3-c", "ps4-d"], "ps3-c", "ps2-b", "ps4-d", "ps5-e"
SLIP_DAYS, CUTOFF_DAYS, PERCENT = 3, 4, 10
ANSWERS = {"a, b = 1, 2": (4, 6), "a, b = 1, 0": (4, 0), "a, b = 0, 2": (0, 6), "a, b = 0, 0": (0, 0)}
ESSAYS = {"A full account.": 5, "Half of it.": 2}
DAY = timedelta(days=1)


@dataclass
class SimulatedTerm:
    students: list
    partner: dict
    attempts: dict = field(default_factory=dict)  # by (student, assignment): [(time, answer, essay)]
    exceptions: dict = field(default_factory=dict)  # by (student, assignment): {heading: value}
    slip_days: dict = field(default_factory=dict)


def simulate(size, seed=14):
    rng = random.Random(seed)
    students = [f"s{number:04}" for number in range(size)]
    paired = rng.sample(students, size * 4 // 10 * 2)
    term = SimulatedTerm(students, {one: paired[at ^ 1] for at, one in enumerate(paired)})
    term.slip_days = {one: rng.choice([0, 6]) for one in students if rng.random() < 0.05}
    for name, student in itertools.product(NAMES, students):
        due, partner = DUE[name], term.partner.get(student) if name in IN_PAIRS else None
        if rng.random() < 0.2:
            term.exceptions[student, name] = rng.choice(
                [
                    {"extension": rng.randint(1, 3)},
                    {"extension": due + timedelta(days=rng.randint(0, 2), hours=13)},
                    {"excused": "yes"},
                    {"submitted": due + timedelta(hours=rng.choice([-2, 11]))},
                ]
            )
        if rng.random() < 0.05 or (partner, name) in term.attempts:
            continue
        seconds = [-90_000, -40_000, -60, 20, 61, 45_000, 86_420, 86_470, 220_000, 330_000, 400_000, 700_000]
        offsets = sorted(rng.sample(seconds, rng.choice([1, 1, 1, 2]), counts=[9, 9, 3, 3, *[1] * 8]))
        term.attempts[student, name] = [
            (
                due + timedelta(seconds=offset),
                rng.choice([*ANSWERS]),
                rng.choice([*ESSAYS]) * (name == WITH_ESSAY),
            )
            for offset in dict.fromkeys(offsets)
        ]
    return term


def run(term, grade):
    """Take the term through polygrade's commands, in the working directory. `grade` takes an assignment."""
    for name in NAMES:
        write(f"source/{name}/sums.ipynb", notebook(SOLUTION, "Because." * (name == WITH_ESSAY)))
    configure(
        "Deadlines.timezone = 'America/New_York'",
        f"Deadlines.due = { {name[:3]: f'{due:%Y-%m-%d %H:%M}' for name, due in DUE.items()} }",
        f"Deadlines.percent_per_day = {PERCENT}",
        f"Deadlines.slip_days = {SLIP_DAYS}",
        f"Deadlines.cutoff = {CUTOFF_DAYS}",
        f"Deadlines.missing_is_zero = {[name for name in NAMES if name != STILL_OPEN]}",
        "Term.exceptions = 'exceptions.csv'",
        f"Term.groups = {dict.fromkeys(IN_PAIRS, 'pairs.csv')}",
        f"Term.void = { {VOIDED: ['second']} }",
        f"Term.credit = { {CREDITED: ['first']} }",
        f"Term.weights = {WEIGHTS}",
        "Term.drop_lowest = 1",
    )
    rows = [{"student": who, "assignment": name[:3]} | own for (who, name), own in term.exceptions.items()]
    rows += [{"student": f"{who}@example.edu", "slip days": days} for who, days in term.slip_days.items()]
    _write_csv(
        "exceptions.csv", ["student", "assignment", "extension", "excused", "submitted", "slip days"], rows
    )
    pairs = [{"student": one, "group": min(one, other)} for one, other in term.partner.items()]
    _write_csv("pairs.csv", ["student", "group"], pairs)
    roster = "username,email\n" + "".join(f"{one},{one}@example.edu\n" for one in term.students)
    for name in NAMES:
        files = {
            f"PS_{student}_attempt_{time:%Y-%m-%d-%H-%M-%S}_sums.ipynb": notebook(answer, essay)
            for student in term.students
            for time, answer, essay in term.attempts.get((student, name), [])
        }
        collect(files, roster, assignment=name)
        grade(name)
    polygrade("mark", "--export", "marks.csv", assignment=WITH_ESSAY)
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        answers = list(csv.DictReader(file))
    marked = [row | {"score": ESSAYS[row["answer"]]} for row in answers]
    _write_csv("marks.csv", list(answers[0]), marked)
    polygrade("mark", "--import", "marks.csv", assignment=WITH_ESSAY)


def _write_csv(path, headings, rows):
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, headings)
        writer.writeheader()
        writer.writerows(rows)


def by_hand(term, student):
    """Each assignment's total ("excused", or None if unsettled), the slip days left, and the term's percentage."""
    left, totals, shares = term.slip_days.get(student, SLIP_DAYS), {}, {}
    for name in NAMES:
        maximum = 15 if name == WITH_ESSAY else 10
        if term.exceptions.get((student, name), {}).get("excused"):
            totals[name] = "excused"
            continue
        if (graded := _graded_attempt(term, student, name)) is None:
            totals[name] = shares[name] = (
                None if name == STILL_OPEN or _has_extension(term, student, name) else 0
            )
            continue
        days, answer, essay = graded
        first, second = ANSWERS[answer]
        points = (4 if name == CREDITED else first) + second + ESSAYS.get(essay, 0)
        if name == VOIDED:
            points = max(points, Fraction(first, 4) * 10)
        if days > CUTOFF_DAYS:
            points = days = 0
        while days and left:
            days, left = days - 1, left - 1
        totals[name] = max(0, points - Fraction(days * PERCENT * maximum, 100))
        shares[name] = Fraction(totals[name]) / maximum
    if None in shares.values():
        return totals, left, None
    choices = itertools.combinations(shares, max(1, len(shares) - 1))
    best = max(
        Fraction(sum(shares[n] * WEIGHTS[n] for n in kept), sum(WEIGHTS[n] for n in kept)) for kept in choices
    )
    return totals, left, 100 * best


def _members(term, student, name):
    return [student, term.partner[student]] if name in IN_PAIRS and student in term.partner else [student]


def _has_extension(term, student, name):
    """One that has yet to run out."""
    return _deadline(term, student, name) > max(DUE[name], datetime.now())


def _deadline(term, student, name):
    granted = [
        term.exceptions.get((one, name), {}).get("extension", 0) for one in _members(term, student, name)
    ]
    return max(one if isinstance(one, datetime) else DUE[name] + one * DAY for one in granted)


def _graded_attempt(term, student, name):
    """The days late, answer and essay of the last attempt before the cut-off, or else of the last."""
    members, found = _members(term, student, name), []
    attempts = [attempt for one in members for attempt in term.attempts.get((one, name), [])]
    stated = [
        own["submitted"] for one in members if "submitted" in (own := term.exceptions.get((one, name), {}))
    ]
    for attempt in attempts:
        time = min(other[0] for other in attempts if other[1:] == attempt[1:])
        time = min(stated) if stated and attempt is attempts[-1] else time
        end, days = _deadline(term, student, name) + timedelta(seconds=59), 0
        while time > end:
            end, days = end + DAY, days + 1
        found.append((days, *attempt[1:]))
    return next((one for one in reversed(found) if one[0] <= CUTOFF_DAYS), found[-1] if found else None)


def differences(term, path):
    """The students whose row in the term's export is not what `by_hand` gives, with both."""

    def cell(value):
        return "" if value is None else value if isinstance(value, str) else f"{round(float(value), 4):.4f}"

    with open(path, encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    wrong = {}
    for student in {*term.students, *rows}:
        totals, left, percent = by_hand(term, student)
        ours = [cell(value) for value in (*totals.values(), left, percent)]
        columns = [one for one in rows[student] if one.startswith("ps")] + ["slip_days_left", "total_percent"]
        theirs = [rows[student][one] for one in columns]
        theirs = [cell(json.loads(one) if one[:1].isdigit() else one) for one in theirs]
        if ours != theirs or bool(rows[student]["why_no_total"]) != (percent is None):
            wrong[student] = ours, theirs
    return wrong
