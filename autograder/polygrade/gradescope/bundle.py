"""Builds the autograder zip: the engine's own code, the assignment's plan, and two scripts."""

import pickle
import re
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path

import polygrade
from polygrade.course.helper import libraries
from polygrade.course.materials import own_code
from polygrade.folders import write_zip
from polygrade.plan import Isolation, Plan

SPARE_SECONDS = 30  # to say that the time ran out, before Gradescope ends the run without a word
_HERE = Path(__file__).parent


def notebook_seconds(plan: Plan, minutes: int) -> float:
    """Return a notebook's time limit under a Gradescope timeout of `minutes`.

    It is at most a fifth of the timeout, since the solution and the submission each run twice, after a start-up.
    """
    return min(plan.limits.notebook_seconds, minutes * 60 / 5)


def write_bundle(plan: Plan, path: Path, *, memory_mb: int, visibility: str, minutes: int) -> None:
    """Write the plan's autograder zip to `path`.

    `memory_mb` limits a notebook. `minutes` is the timeout set on Gradescope, and `visibility` is Gradescope's word
    for when students see their scores.
    """
    limits = replace(plan.limits, memory_mb=memory_mb, notebook_seconds=notebook_seconds(plan, minutes))
    plan = replace(plan, limits=limits, isolation=Isolation(enabled=True))
    files = {
        name: (_HERE / name).read_bytes().replace(b"\r\n", b"\n") for name in ("setup.sh", "run_autograder")
    }
    files["seconds"] = str(minutes * 60 - SPARE_SECONDS).encode()
    files["requirements.txt"] = "".join(f"{line}\n" for line in _requirements(plan)).encode()
    # Read only by the copy of polygrade beside it, and out of student code's reach.
    files["plan.pickle"] = pickle.dumps(
        {"version": polygrade.__version__, "plan": plan, "visibility": visibility}
    )
    files |= {f"lib/{name}": data for name, data in own_code().items()}
    write_zip(path, files)


def _requirements(plan: Plan) -> list[str]:
    """polygrade's own, and what the course's code imports, at the versions here if the image's Python can take them."""
    own = [line for line in requires("polygrade") or [] if "extra ==" not in line]
    wanted = {re.split(r"[^\w.-]", line)[0]: line for line in own}
    code = [cell.solution for master in plan.notebooks for cell in master.cells if cell.cell_type == "code"]
    code += [data.decode(errors="replace") for name, data in plan.references.items() if name.endswith(".py")]
    wanted |= {name: name for name in libraries(code + plan.modules(), plan.files)}
    return sorted(_pinned(name, line) for name, line in wanted.items())


def _pinned(name: str, otherwise: str) -> str:
    try:
        return f"{name}<={version(name).partition('+')[0]}"  # a build's tag, as in 2.11.0+cpu, is not allowed
    except PackageNotFoundError:  # needed only on Linux
        return otherwise
