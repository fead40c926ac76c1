import shutil

import pytest

from kit import our_course, polygrade
from pages.ps5 import PS5


@pytest.fixture(scope="session")
def released_ps5(tmp_path_factory):
    folder = our_course(tmp_path_factory.mktemp("released"), PS5)
    polygrade(folder, "release", PS5)
    return folder


@pytest.fixture
def ps5_course(released_ps5, tmp_path):
    return shutil.copytree(released_ps5, tmp_path / "course")


@pytest.fixture
def handout(released_ps5, tmp_path):
    """A student's copy of the release."""
    return shutil.copytree(released_ps5 / "release" / PS5, tmp_path / "handout")
