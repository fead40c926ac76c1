import pytest

from lms.conftest import sums as sums
from totals.quick import grade_quickly


@pytest.fixture
def grade(engine):
    """Grades an assignment of the course in the working directory."""
    return lambda assignment="ps1-sums": grade_quickly(engine, assignment)
