import os
import sys
from pathlib import Path

import pytest

from polygrade.startup import prepare_process

pytest_plugins = ["browsing"]

prepare_process()
# Stock nbgrader looks for `alembic` and `python` on PATH.
os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
os.environ.setdefault("MPLBACKEND", "agg")


@pytest.fixture(scope="session")
def engine():
    from polygrade.grading.engine import start_engine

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


@pytest.fixture(scope="session")
def old_kernel(tmp_path_factory):
    """The plain course, on a Landlock that says it is of ABI 4 and so lets signals out."""
    from kit import Lab, make_course
    from polygrade.grading.engine import start_engine

    patches = tmp_path_factory.mktemp("abi")
    (patches / "sitecustomize.py").write_text(
        "import py_landlock.landlock as module\nmodule.get_abi_version = lambda: 4"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(patches))
        with start_engine() as engine:
            patch.undo()
            with Lab.open(engine, make_course(tmp_path_factory.mktemp("course"))) as lab:
                yield lab
