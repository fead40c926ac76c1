"""What a release's helper must lack. The bank's "calls the helper" answers cover what it holds."""

import pytest

from kit import REPOSITORY
from polygrade.course.helper import used_modules


@pytest.mark.parametrize("assignment", ["ps3-gradient-descent", "ps4-overfitting"])
def test_a_set_that_asks_for_make_data_carries_no_sampler(assignment):
    root = REPOSITORY / "autograder"
    helper = {path.relative_to(root).as_posix(): path.read_bytes() for path in root.glob("polylab/**/*.py")}
    modules, _ = used_modules(
        helper, (REPOSITORY / "release" / assignment / f"{assignment}.ipynb").read_text()
    )
    assert "polylab.regression.descent" in modules and "polylab.regression.sampling" not in modules
