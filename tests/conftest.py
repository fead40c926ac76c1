import os
import sys
from pathlib import Path

import pytest

from polygrade.cli import skip_slow_imports

skip_slow_imports()
# Stock nbgrader looks for `alembic` and `python` on PATH.
os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
os.environ.setdefault("MPLBACKEND", "agg")


@pytest.fixture(scope="session")
def engine():
    from polygrade.engine.local import start_engine

    with start_engine() as engine:
        yield engine


@pytest.fixture(scope="session")
def open_lab(engine, tmp_path_factory):
    """Opens a course for grading single notebooks in process."""
    from contextlib import ExitStack

    from kit import Lab

    with ExitStack() as cleanup:
        yield lambda make, *args, **kwargs: cleanup.enter_context(
            Lab.open(engine, make(tmp_path_factory.mktemp("course"), *args, **kwargs))
        )


@pytest.fixture(scope="session")
def plain(open_lab):
    """A small course of plain asserts, with tight limits."""
    from kit import TIGHT_LIMITS, make_course

    return open_lab(make_course, settings=TIGHT_LIMITS)


@pytest.fixture(scope="session")
def ps5(open_lab):
    from kit import our_course

    return open_lab(our_course, "ps5-bias-variance")
