"""`polygrade doctor`"""

from argparse import ArgumentParser, Namespace

from polygrade import __version__
from polygrade.course.settings import Limits
from polygrade.errors import UserError
from polygrade.grading.engine import cannot_isolate, start_engine
from polygrade.kernel import isolation
from polygrade.plan import Isolation, LimitValues, Plan


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none, and needs no course."""


def run(arguments: Namespace) -> None:
    if cause := cannot_isolate():
        raise UserError(f"student code cannot be isolated here: {cause}")
    if passed_over := isolation.choose()[1]:
        print(f"{passed_over[0].upper()}{passed_over[1:]}.", flush=True)
    with start_engine() as engine:
        print(*engine.examine(_empty_plan()), "This machine is ready to grade.", sep="\n")


def _empty_plan() -> Plan:
    return Plan(
        version=__version__,
        assignment="",
        notebooks=[],
        files={},
        shared_files={},
        hidden_files={},
        executable=frozenset(),
        editable=frozenset(),
        references={},
        seed=0,
        limits=LimitValues(**Limits().trait_values(config=True)),
        isolation=Isolation(enabled=True),
    )
