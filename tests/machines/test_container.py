"""The hand-over to a container, with a script in the runtime's place. tests/machines/vm.sh tries real ones."""

import os
import sys
from contextlib import closing
from importlib.metadata import version

import pytest

import kit
from machines.kernels import cannot_isolate_itself
from polygrade.errors import UserError
from polygrade.grading.engine import Engine
from polygrade.plan import Isolation
from polygrade.run.container import client, image, install

# Its "image" is a copy of the recipe's folder, and its "container" is the image's own code, run here.
RUNTIME = f"""#!/bin/sh
PATH=/usr/bin:/bin; here=$(dirname "$0"); echo "$@" >> "$here/calls"
case $1 in
    image) test -d "$here/image";;
    build) cp -r . "$here/image";;
    run) echo $$ > "$here/pid"; PYTHONPATH="$here/image/lib" exec {sys.executable} -P -m polygrade.run.container;;
esac
"""


@pytest.fixture
def runtime(tmp_path, monkeypatch):
    (folder := tmp_path / "programs").mkdir()
    (folder / "podman").write_text(RUNTIME)
    (folder / "podman").chmod(0o755)
    cannot_isolate_itself(monkeypatch, folder)
    return folder


def test_a_container_gives_the_same_results_and_its_end_is_reported(ps5, runtime):
    answers = kit.model_answers(ps5.master)
    notebook = ps5.notebook(answers | {"diagnosis": "diagnosis = open('mine.csv').read()"})
    with closing(Engine(None)) as engine, kit.Lab.open(engine, ps5.course.root) as contained:
        result = contained.grade(notebook)
        assert result == ps5.grade(notebook) and result.points and any(score.held for score in result.scores)
        assert "in a Podman container with no network" in engine.examine(contained.grader.plan)[0]
        os.kill(int((runtime / "pid").read_text()), 9)
        with pytest.raises(UserError, match="the podman container has ended .*finished work is kept"):
            contained.grade(notebook)
    image.ensure_image(str(runtime / "podman"))
    calls = [
        line for line in (runtime / "calls").read_text().splitlines() if line.startswith(("build", "run"))
    ]
    assert [line.split()[0] for line in calls] == ["build", "run"]
    assert "--network none" in calls[1] and "--mount" not in calls[1]
    assert f"numpy=={version('numpy')}" in (runtime / "image/versions.txt").read_text().split()
    assert not [path for path in runtime.rglob("*") if "reference" in path.parts]


def test_a_failed_build_stops_the_command(runtime, tmp_path):
    (runtime / "podman").write_text('#!/bin/sh\ntest "$1" = info')
    assert "podman could not build the container" in kit.refusal(tmp_path, "doctor")


def test_only_what_is_opened_to_students_is_mounted_and_never_the_course(tmp_path):
    for name in ("term/course/source", "term/sets, large"):
        (tmp_path / name).mkdir(parents=True)
    term = tmp_path.resolve() / "term"
    options = client._mounts(Isolation(True, secret=(str(term / "course"),), readable=(str(term),)))
    assert options[:-2] == ["--mount", f'type=bind,"src={term}/sets, large","dst={term}/sets, large",ro']


def test_a_library_that_linux_cannot_have_costs_no_other(monkeypatch):
    installed = []

    def pip(*arguments):
        return "pywin32==311" not in arguments and not installed.extend(arguments[2:])

    monkeypatch.setattr(install, "pip", pip)
    install.install_what_exists(["numpy==2.0", "pandas==2.2", "pywin32==311", "scipy==1.13", "six==1.17"])
    assert installed == ["numpy==2.0", "pandas==2.2", "scipy==1.13", "six==1.17"]
