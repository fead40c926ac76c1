import pytest

from lms.quick import quick_grading
from lms.samples import ASSIGNMENT, SOLUTION, configure, notebook, write


@pytest.fixture
def sums(tmp_path, monkeypatch):
    """Works inside a new course with two assignments."""
    monkeypatch.chdir(tmp_path)
    for assignment in (ASSIGNMENT, "ps2-more"):
        write(f"source/{assignment}/sums.ipynb", notebook(SOLUTION))
    configure()
    return tmp_path


@pytest.fixture(scope="session")
def grade(engine):
    with quick_grading(engine) as grade:
        yield grade
