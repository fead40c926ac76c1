"""What holds for every assignment: it releases, nothing drifts or leaks, and a sample of its bank is marked right."""

import json
import re
import shutil
import zipfile
from dataclasses import replace

import pytest

from kit import REPOSITORY
from polygrade.authoring.audit import Auditor, bank_faults
from polygrade.authoring.bank import read_bank
from polygrade.authoring.release import release_assignment
from polygrade.course.folder import Course
from polygrade.course.materials import make_plan, read_materials
from polygrade.plan import Role

ASSIGNMENTS = sorted(path.name for path in (REPOSITORY / "source").iterdir())


@pytest.fixture(params=ASSIGNMENTS)
def assignment(request):
    return request.param


@pytest.fixture
def course(tmp_path):
    for name in ("source", "data", "reference"):
        shutil.copytree(REPOSITORY / name, tmp_path / name)
    shutil.copy(REPOSITORY / "nbgrader_config.py", tmp_path)
    return Course.open(tmp_path)


def outline(path):
    """A solution's text and the kinds of its outputs. Pixels and last digits differ between machines."""
    cells = json.loads(path.read_text())["cells"]
    kinds = [
        [(one["output_type"], sorted(one.get("data", ()))) for one in cell.get("outputs", ())]
        for cell in cells
    ]
    return [cell["source"] for cell in cells], kinds


def test_it_releases_without_drift_or_leak(course, assignment, engine):
    """`release_assignment` refuses unless the solution earns full marks and the blank none."""
    release = release_assignment(course, assignment, engine)
    assert (release.automatic, release.written) == (15, 5)
    name = f"{assignment}/{assignment}.ipynb"
    advice = "source/ has changed: run `make release`"
    assert (course.root / "release" / name).read_text() == (REPOSITORY / "release" / name).read_text(), advice
    sources, kinds = outline(course.root / "solutions" / name)
    assert (sources, kinds) == outline(REPOSITORY / "solutions" / name), advice
    assert "error" not in {kind for outputs in kinds for kind, _ in outputs}

    with zipfile.ZipFile(release.zip_path) as archive:
        files = {name: archive.read(name).decode(errors="ignore") for name in archive.namelist()}
    assert not [name for name in files if "reference" in name]
    handed_out = "\n".join(
        [*files.values(), *("".join(cell["source"]) for cell in json.loads(files[name])["cells"])]
    )
    master = "\n".join(
        "".join(cell["source"]) for cell in json.loads((REPOSITORY / "source" / name).read_text())["cells"]
    )
    regions = re.findall(
        r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME).*?\n(.*?)\n[^\n]*END \1", master, re.DOTALL
    )
    assert {kind for kind, _ in regions} == {"SOLUTION", "HIDDEN TESTS", "MARK SCHEME"}
    for kind, text in regions:
        longest = max(map(str.strip, text.splitlines()), key=len)
        assert text.strip() not in handed_out and (kind == "HIDDEN TESTS" or longest not in handed_out)
    assert "judged_by" not in files[name] and "hidden_rng" not in files[name]


def test_the_bank_is_full_and_a_sample_of_it_is_marked_right(course, assignment, engine):
    """The whole of it, with the mutants, is `polygrade audit --seeds 20`."""
    plan = make_plan(course, assignment, read_materials(course, assignment), isolated=True)
    bank = read_bank(REPOSITORY, assignment)
    for cell in plan.notebooks[0].cells:
        if (
            cell.role is Role.ANSWER
            and cell.cell_type == "code"
            and re.search(r"^(def|class) ", cell.solution, re.M)
        ):
            kinds = [answer.right for answer in bank if answer.cell == cell.name]
            assert kinds.count(True) >= 3 and kinds.count(False) >= 4, cell.name
    auditor = Auditor(engine, replace(plan, seed=99), jobs=1)
    assert not list(bank_faults(auditor.try_bank([answer for answer in bank if not answer.right][::40])))
    assert not list(auditor.try_seeds([answer for answer in bank if answer.right][::4], 1))
