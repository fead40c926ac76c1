"""`polygrade audit`"""

from argparse import ArgumentParser, Namespace
from itertools import groupby

from polygrade.authoring.audit import Auditor, Trial, bank_faults
from polygrade.authoring.bank import Answer, read_bank, read_equivalents
from polygrade.authoring.mutants import Mutant
from polygrade.commands.options import add_jobs, count
from polygrade.course.folder import Course
from polygrade.course.materials import make_plan, read_materials
from polygrade.errors import UserError
from polygrade.grading.engine import cannot_isolate, require_runnable, start_engine
from polygrade.publish.wording import plural


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignments", nargs="*", metavar="ASSIGNMENT", help="by default, all of them")
    parser.add_argument("--only", choices=["mutants", "bank"], help="leave the other out")
    parser.add_argument(
        "--seeds", type=count, default=0, metavar="N", help="try the right answers on N more seeds"
    )
    parser.add_argument("--answer", metavar="ID", help="only the answer cell with this id")
    add_jobs(parser)


def run(arguments: Namespace) -> None:
    course, faults = Course.open(), 0
    # An audit runs only the course's own code, so it can go on where nothing can isolate.
    isolated = course.settings.sandbox and not cannot_isolate()
    require_runnable(isolated=isolated)
    with start_engine() as engine:
        for assignment in course.find_assignments(arguments.assignments):
            bank, equivalents = read_bank(course.root, assignment), read_equivalents(course.root, assignment)
            if only := arguments.answer:
                bank = [one for one in bank if one.cell == only]
                equivalents = {key: reason for key, reason in equivalents.items() if key[0] == only}
            plan = make_plan(course, assignment, read_materials(course, assignment), isolated=isolated)
            auditor = Auditor(engine, plan, arguments.jobs)
            print(assignment, flush=True)
            if arguments.only != "bank":
                faults += _report_mutants(auditor.try_mutants(only), equivalents)
            if arguments.only != "mutants" and bank:
                faults += _report_bank(auditor, bank, arguments.seeds)
    if faults:
        raise UserError(f"the audit found {plural(faults, 'fault')}, marked with ! above.")


def _report_mutants(trials: list[Trial], equivalents: dict[tuple[str, str, str], str]) -> int:
    results = [(trial.subject, bool(trial.failed)) for trial in trials if isinstance(trial.subject, Mutant)]
    unexplained = 0
    for cell, group in groupby(results, key=lambda result: result[0].cell):
        of_cell = list(group)
        survivors = [mutant for mutant, caught in of_cell if not caught]
        print(f"  {cell}: {_share(len(of_cell) - len(survivors), len(of_cell))}")
        for mutant in survivors:
            reason = equivalents.get((cell, mutant.was, mutant.now))
            unexplained += reason is None
            print(f"    equivalent: {reason}" if reason else "  ! survived")
            print(f"      - {mutant.was}\n      + {mutant.now}")
    caught = sum(caught for _, caught in results)
    print(f"  all mutants: {_share(caught, len(results))}, {len(results) - caught - unexplained} equivalent")
    stale = equivalents.keys() - {
        (mutant.cell, mutant.was, mutant.now) for mutant, caught in results if not caught
    }
    for cell, was, now in sorted(stale):
        print(f"  ! listed as equivalent, but not a survivor: {cell}: {was}  ->  {now}")
    return unexplained + len(stale)


def _report_bank(auditor: Auditor, bank: list[Answer], seeds: int) -> int:
    trials = auditor.try_bank(bank)
    faults = [*bank_faults(trials), *auditor.try_seeds(bank, seeds)]
    right, wrong = (sum(answer.coded and answer.right == kind for answer in bank) for kind in (True, False))
    more = f", the right ones on {seeds} more seeds" if seeds else ""
    print(f"  bank: {right} right and {wrong} wrong answers{more}; {len(faults) or 'none'} marked wrongly")
    if wrong:
        warned = sum(
            trial.warned for trial in trials if isinstance(trial.subject, Answer) and not trial.subject.right
        )
        print(f"  wrong answers, by the visible checks alone: {_share(warned, wrong)}")
    for fault in faults:
        print(f"  ! {fault}")
    return len(faults)


def _share(caught: int, total: int) -> str:
    return f"{caught} of {total} caught ({caught / max(1, total):.0%})"
