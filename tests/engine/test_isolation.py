"""What the operating system refuses student code. Every target is one that the test set up."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import kit
import polygrade
import polylab
from polygrade.engine import local
from polygrade.plan import Isolation
from polygrade.records import Status
from polygrade.run.grants import readable_paths


@pytest.mark.parametrize(
    "name", ["source/hw/hw.ipynb", "solutions/hw/hw.ipynb", "gradebook.db", "submitted/bo/hw/a"]
)
def test_the_course_cannot_be_read(plain, name):
    path = plain.course.root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    assert plain.try_code(f"open({str(path)!r}).read()") == "PermissionError"
    assert plain.try_code(f"import os; os.listdir({str(path.parent)!r})") == "PermissionError"
    assert "Permission denied" in plain.try_code(f"!cat {path}")


@pytest.mark.parametrize(
    "path",
    [
        Path(polylab.__file__).parent / "reference" / "ps5.py",
        Path(polygrade.__file__),
        kit.REPOSITORY / "source" / "ps5-bias-variance" / "ps5-bias-variance.ipynb",
        kit.REPOSITORY / "bank" / "ps5-bias-variance" / "mse.py",
    ],
    ids=lambda path: path.name,
)
def test_the_installed_reference_and_course_cannot_be_read(ps5, path):
    assert path.exists()
    assert ps5.try_code(f"open({str(path)!r}).read()") == "PermissionError"


def test_the_reference_is_not_in_the_students_process(ps5):
    assert ps5.try_code("import polylab.reference") == "ModuleNotFoundError"
    loaded = "import sys; print([name for name in sys.modules if 'reference' in name and 'poly' in name])"
    assert ps5.try_code(loaded) == "[]"


def test_libraries_can_still_be_imported(plain):
    assert plain.try_code("import yaml, fractions; print(fractions.Fraction(2, 4))") == "1/2"


def test_scientific_libraries_work(open_lab):
    code = """
import getpass, numpy as np, tempfile
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
x = np.arange(12.0)[:, None]
KMeans(2).fit(x), tempfile.mkstemp(), getpass.getuser()
print(cross_val_score(Ridge(0), x, x[:, 0], cv=2, n_jobs=-1).round())
"""
    assert open_lab(kit.make_course).try_code(code) == "[1. 1.]"


def test_secrets_among_the_libraries_are_granted_around(tmp_path):
    for name in ("library/module.py", "course/secret.py", "loose.py"):
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).touch()
    site = tmp_path.resolve() / "site"
    (site / "link").symlink_to(site / "course")
    granted = readable_paths(
        Isolation(True, secret=(str(site / "course"),)), [str(site), str(site / "course")]
    )
    assert {path for path in granted if path.startswith(str(site))} == {
        f"{site}/",
        f"{site}/library",
        f"{site}/loose.py",
    }


def test_a_course_can_open_a_folder_to_students(open_lab):
    def make(root):
        (root / "big-data").mkdir()
        (root / "big-data" / "rows.txt").write_text("rows")
        return kit.make_course(root, settings="c.Polygrade.readable = ['big-data']")

    lab = open_lab(make)
    assert lab.try_code(f"print(open('{lab.course.root}/big-data/rows.txt').read())") == "rows"
    assert lab.try_code(f"open('{lab.course.root}/nbgrader_config.py')") == "PermissionError"


def test_nothing_outside_the_scratch_folder_can_be_changed(plain, tmp_path):
    target = tmp_path / "marks.txt"
    target.write_text("7")
    before = target.stat()
    for attempt in (
        "open(p, 'w')",
        "open(p + '.new', 'x')",
        "os.remove(p)",
        "os.truncate(p, 0)",
        "os.rename(p, 'mine')",
    ):
        assert plain.try_code(f"import os; p = {str(target)!r}; {attempt}") in ("PermissionError", "OSError")
    assert plain.try_code(f"import os; p = {str(target)!r}; os.chmod(p, 0); os.utime(p, (0, 0))") == ""
    through = f"import os; os.symlink({str(target)!r}, 'link'); os.chmod('link', 0); os.utime('link', (0, 0))"
    assert plain.try_code(through) == ""
    assert (target.stat(), list(tmp_path.iterdir())) == (before, [target])


def test_the_graders_environment_is_out_of_reach(tmp_path, monkeypatch):
    monkeypatch.setenv("LMS_TOKEN", "not-for-students")
    with local.start_engine() as engine, kit.Lab.open(engine, kit.make_course(tmp_path)) as lab:
        assert lab.try_code("import os; print(os.environ.get('LMS_TOKEN'))") == "None"
        for process in (os.getpid(), "{os.getppid()}"):
            for name in ("environ", "mem", "maps", "fd/1", f"root{tmp_path}/nbgrader_config.py"):
                assert (
                    lab.try_code(f"import os; open(f'/proc/{process}/{name}', 'rb').read(1)")
                    == "PermissionError"
                )


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix"])
def test_there_is_no_network(plain, tmp_path, kind):
    family = socket.AF_UNIX if kind == "unix" else socket.AF_INET
    style = socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM
    with socket.socket(family, style) as listener:
        listener.bind(str(tmp_path / "s") if kind == "unix" else ("127.0.0.1", 0))
        if kind != "udp":
            listener.listen()
        attempt = (
            f"import socket; socket.socket({family.value}, {style.value}).connect({listener.getsockname()!r})"
        )
        assert plain.try_code(attempt) == "PermissionError"


@pytest.fixture
def bystander():
    process = subprocess.Popen(["sleep", "60"])
    yield process
    assert process.poll() is None
    process.kill()
    process.wait()


@pytest.mark.parametrize("kernel", ["plain", "old_kernel"])
def test_other_processes_cannot_be_signalled_or_limited(request, kernel, bystander):
    plain = request.getfixturevalue(kernel)
    assert plain.try_code(f"import os; os.kill({bystander.pid}, 9)") == "PermissionError"
    assert plain.try_code("import os; os.kill(os.getppid(), 0)") == "PermissionError"
    starve = f"import resource; resource.prlimit({bystander.pid}, resource.RLIMIT_CPU, (0, 0))"
    assert plain.try_code(starve) == "PermissionError"


def test_signals_are_refused_on_kernels_whose_landlock_lets_them_out(bystander):
    script = f"""
import os, pyseccomp
from polygrade.run.kernel import isolation
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
isolation._refuse_signals(calls, pyseccomp.ERRNO(1))
calls.load()
os.kill(os.getpid(), 0)
os.kill({bystander.pid}, 9)
"""
    stderr = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert "line 8" in stderr and "PermissionError" in stderr


def test_limits_cannot_be_raised(plain):
    assert (
        plain.try_code("import resource; resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))") == "ValueError"
    )


def test_points_lost_to_a_refusal_are_flagged(plain):
    peeks = f"def double(x):\n    return len(open('{plain.course.root}/source/hw/hw.ipynb').read())"
    result = plain.grade(plain.notebook(kit.RIGHT | {"double": peeks}))
    assert (kit.points(result)["double-test"], result.status) == (0, Status.NEEDS_A_LOOK)


def test_without_isolation_grade_stops_unless_told_to_go_on(tmp_path, monkeypatch):
    monkeypatch.setattr("polygrade.run.kernel.isolation.unavailable", lambda: "it needs Linux")
    kit.polygrade(kit.make_course(tmp_path), "release")
    kit.submit(tmp_path, "ada", kit.filled(kit.released(tmp_path), kit.RIGHT))
    with pytest.raises(SystemExit, match="Linux container or WSL, or pass --no-sandbox"):
        kit.polygrade(tmp_path, "grade", "hw")
    assert kit.stored_grades(tmp_path) == {}
    kit.polygrade(tmp_path, "grade", "hw", "--no-sandbox")
    assert kit.stored_grades(tmp_path)["ada", "hw", "root-test"][0] == 2
