"""Every release, with its model answers, in environments that lack polygrade. Slow, so each needs a variable.

STUDENT_PYTHON  any Python; a new environment of it gets the release's requirements.txt and nothing else
COLAB_PYTHON    a Python, not in a venv, with the versions in googlecolab/backend-info and without plotchecker
"""

import json
import os
import shutil
import subprocess

import pytest

import kit
from pages.student import COLAB, code_of, kernel

ASSIGNMENTS = sorted(path.name for path in (kit.REPOSITORY / "source").iterdir())


def needs(variable):
    return pytest.mark.skipif(variable not in os.environ, reason=f"set {variable}")


@pytest.fixture(scope="module", params=ASSIGNMENTS)
def release(request, tmp_path_factory):
    """The release's zip, and its notebook with the model answers."""
    name = request.param
    root = kit.our_course(tmp_path_factory.mktemp("course"), name)
    kit.polygrade(root, "release", name)
    solved = json.loads((root / "solutions" / name / f"{name}.ipynb").read_bytes())
    labelled = [(cell["metadata"].get("nbgrader", {}), cell["source"]) for cell in solved["cells"]]
    answers = {labels["grade_id"]: source for labels, source in labelled if labels.get("solution")}
    return root / "release" / f"{name}.zip", kit.filled(kit.released(root, name), answers)


def environment(variable, folder, *options):
    subprocess.run([os.environ[variable], "-m", "venv", *options, folder], check=True)
    return folder / "bin/python"


def pip(python, *words):
    return subprocess.run([python, "-m", "pip", *words], check=True, capture_output=True, text=True).stdout


def run_all(run, notebook):
    """What the last cell prints, when no cell has failed."""
    *cells, last = code_of(notebook)
    patient = "".join(last).replace('.ipynb")', '.ipynb", cell_seconds=120)')  # the machine may be busy
    printed = [run(source) for source in [*cells, patient]]
    assert not [text for text in printed if text.startswith("! ") or "\n! " in text or "Warning" in text]
    return printed[-1]


@needs("STUDENT_PYTHON")
def test_from_its_own_requirements(release, tmp_path):
    archive, notebook = release
    shutil.unpack_archive(archive, tmp_path)
    folder, python = tmp_path / archive.stem, environment("STUDENT_PYTHON", tmp_path / "venv")
    pip(python, "install", "-r", folder / "requirements.txt")
    (folder / f"{archive.stem}.ipynb").write_text(json.dumps(notebook))
    with kernel(folder, python) as run:
        assert "\nREADY ONLY IF" in (report := run_all(run, notebook)), report


@needs("COLAB_PYTHON")
def test_from_the_zip_with_the_versions_on_colab(release, tmp_path):
    archive, notebook = release
    python = environment("COLAB_PYTHON", tmp_path / "venv", "--system-site-packages", "--without-pip")
    before = set(pip(python, "freeze").splitlines())
    (content := tmp_path / "content").mkdir()
    shutil.copy(archive, content)
    with kernel(content, python) as run:
        run(f"{COLAB}\nimport json; on_screen = json.loads({json.dumps({'ipynb': notebook})!r})")
        assert "\nREADY. " in (report := run_all(run, notebook)), report
    assert {line.partition("=")[0] for line in before ^ set(pip(python, "freeze").splitlines())} <= {
        "plotchecker"
    }
