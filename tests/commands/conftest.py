import shutil

import pytest

import kit


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    root = kit.make_course(tmp_path_factory.mktemp("graded"))
    kit.polygrade(root, "release")
    answers = {
        "ada": kit.RIGHT | {"why": "Squares."},
        "bo": {"double": kit.RIGHT["double"], "why": "No idea."},
    }
    for student, given in answers.items():
        kit.submit(root, student, kit.filled(kit.released(root), given), timestamp="2027-01-01 10:00:00 UTC")
    kit.polygrade(root, "grade", "hw")
    return root


@pytest.fixture
def course(graded_once, tmp_path):
    """The plain course, released, with ada (all right) and bo (only `double`) graded."""
    return shutil.copytree(graded_once, tmp_path / "course")
