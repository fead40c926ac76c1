"""Commands that run no notebook start without the slow libraries."""

import subprocess
import sys

import pytest

import kit

NUMERICAL = {"numpy", "matplotlib", "pandas"}
RENDERERS = {"nh3", "latex2mathml", "PIL"}


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [("export", NUMERICAL | RENDERERS), ("report", NUMERICAL | RENDERERS), ("mark", NUMERICAL)],
)
def test_a_command_imports_no_slow_library_that_it_does_not_need(command, unwanted):
    code = (
        "import sys, polygrade.cli; polygrade.cli.prepare_process(); "
        f"import polygrade.commands.{command}; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "polygrade.totals.standings" in loaded.split()
    assert not unwanted & set(loaded.split())


def test_a_postponed_module_works_when_nbgrader_calls_it(tmp_path):
    (tmp_path / "work.zip").write_bytes(kit.zipped({"a.txt": "text"}))
    (tmp_path / "out").mkdir()
    code = (
        "import sys, polygrade.course; from nbgrader import utils; "
        "assert 'setuptools' not in sys.modules; utils.unzip('work.zip', '.')"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert (tmp_path / "a.txt").read_text() == "text"
