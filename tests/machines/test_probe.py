"""Nothing is graded until the isolation has been tried, and a machine that has none is told what to install."""

import pytest

import kit
from machines.kernels import cannot_isolate_itself
from polygrade.errors import UserError
from polygrade.run import probe


@pytest.fixture
def course(tmp_path):
    root = kit.make_course(tmp_path / "course")
    kit.submit(root, "ada", kit.filled((root / "source/hw/hw.ipynb").read_text(), kit.RIGHT))
    return root


def test_a_kernel_that_accepts_the_rules_and_enforces_none_grades_nobody(course, tmp_path, monkeypatch):
    (patches := tmp_path / "patches").mkdir()
    (patches / "sitecustomize.py").write_text(
        "import py_landlock, pyseccomp\n"
        "from polygrade.kernel.isolation import users\n"
        "py_landlock.Landlock.apply = pyseccomp.SyscallFilter.load = lambda self: None\n"
        "users.view.enter = users.os.setresuid = lambda *arguments: None\n"
        "from polygrade.kernel.isolation import calls\n"
        "calls.restrict_notebook = lambda gaps, proxy: {}"
    )
    monkeypatch.setenv("PYTHONPATH", str(patches))
    assert f"a probe could {', '.join(probe.REFUSED)}. Nothing was graded" in kit.refusal(
        course, "grade", "hw"
    )
    assert kit.stored_grades(course) == {}


def test_a_secret_that_the_probe_can_read_is_named(course):
    def run(trial):
        assert trial["files"] == [str(course / "nbgrader_config.py")]
        return {"actions": [], "read": trial["files"], "own_files_error": "", "gaps": {}}

    with pytest.raises(UserError, match=f"student code could read {course}. .*chmod o-rwx"):
        probe.check_isolation("permissions", run, {course}, [])


def test_doctor_reports_what_the_probe_tried_and_needs_no_course(tmp_path, capsys):
    kit.polygrade(tmp_path, "doctor")
    report = capsys.readouterr().out
    assert all(f"A probe failed to {deed}.\n" in report for deed in probe.REFUSED)
    assert "Student code is isolated by " in report and report.endswith("ready to grade.\n")


def test_without_isolation_grade_says_what_to_install_and_stops_unless_told_to_go_on(
    course, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch:
        cannot_isolate_itself(patch, tmp_path)
        assert "not Linux, so it takes a container. Install Podman (`sudo apt" in kit.refusal(
            course, "doctor"
        )
        assert "uses it by itself. Or pass --no-sandbox" in kit.refusal(course, "grade", "hw")
        (docker := tmp_path / "docker").write_text("#!/bin/sh\necho Is the daemon running? >&2; exit 1")
        docker.chmod(0o755)
        assert "`docker info` fails (Is the daemon running?). Start Docker." in kit.refusal(
            course, "grade", "hw"
        )
        assert not (course / "autograded").exists()
        kit.polygrade(course, "grade", "hw", "--no-sandbox")
    assert kit.stored_grades(course)["ada", "hw", "root-test"][0] == 2
