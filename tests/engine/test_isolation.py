"""What the operating system refuses student code, on every kernel. Every target is one that the test set up."""

import os
import socket
import subprocess
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import kit
import polygrade
import polylab
from machines.kernels import KERNELS, TIME_LIMIT, engine_on
from polygrade.grading.engine import start_engine
from polygrade.kernel import isolation
from polygrade.plan import Isolation
from polygrade.records import Status
from polygrade.run.grants import readable_paths

OUTCOME = """
def outcome(attempt):
    try:
        exec(attempt, globals())
    except (OSError, ValueError) as error:
        return type(error).__name__
    return 'done'
"""


@pytest.fixture(scope="session", params=KERNELS)
def kernel(request):
    return request.param


@pytest.fixture(scope="session")
def lab(request, kernel, tmp_path_factory):
    """A course that every user may read, with a folder that it opens to students."""
    with tempfile.TemporaryDirectory() as folder:
        (root := Path(folder).resolve()).chmod(0o755)
        kit.make_course(root, settings=f"c.Polygrade.readable = ['big-data']; {TIME_LIMIT}")
        for name in ("big-data/rows.txt", "solutions/hw/hw.ipynb", "gradebook.db", "submitted/bo/hw/a"):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text("rows")
            (root / name).chmod(0o666)
        if kernel == "this":
            with kit.Lab.open(request.getfixturevalue("engine"), root) as opened:
                yield opened
        else:
            with (
                engine_on(tmp_path_factory.mktemp("kernel"), kernel) as engine,
                kit.Lab.open(engine, root) as opened,
            ):
                yield opened


@pytest.fixture
def refused(lab, kernel):
    """Asserts that each attempt fails. Landlock refuses; under the others, the target may not be there at all."""
    errors = {"PermissionError"}
    if kernel == "none" or isolation.choose()[0] is not isolation.landlock:
        errors |= {"FileNotFoundError", "ProcessLookupError"}

    def check(*attempts, also=()):
        found = lab.try_code(f"import os\n{OUTCOME}\nprint(*map(outcome, {attempts!r}))").split()
        wrong = {
            attempt: one for attempt, one in zip(attempts, found, strict=True) if one not in {*errors, *also}
        }
        assert not wrong

    return check


def test_the_course_cannot_be_read(lab, refused):
    names = ["source/hw/hw.ipynb", "solutions/hw/hw.ipynb", "gradebook.db", "submitted/bo/hw/a"]
    paths = [lab.course.root / name for name in names]
    refused(*(f"open({str(path)!r}).read()" for path in paths), f"os.listdir({str(paths[3].parent)!r})")
    assert lab.try_code(f"!cat {paths[2]}").startswith(f"cat: {paths[2]}: ")


def test_the_installed_reference_and_course_cannot_be_read(refused):
    paths = [
        Path(polylab.__file__).parent / "reference" / "ps5.py",
        Path(polygrade.__file__),
        kit.REPOSITORY / "source" / "ps5-bias-variance" / "ps5-bias-variance.ipynb",
        kit.REPOSITORY / "bank" / "ps5-bias-variance" / "mse.py",
    ]
    assert all(path.exists() for path in paths)
    refused(*(f"open({str(path)!r}).read()" for path in paths))


def test_the_reference_is_not_in_the_students_process(ps5):
    assert ps5.try_code("import polylab.reference") == "ModuleNotFoundError"
    loaded = "import sys; print([name for name in sys.modules if 'reference' in name and 'poly' in name])"
    assert ps5.try_code(loaded) == "[]"


def test_libraries_can_still_be_imported(lab):
    assert lab.try_code("import yaml, fractions; print(fractions.Fraction(2, 4))") == "1/2"


def test_scientific_libraries_work(lab, kernel):
    if kernel != "this" and "KERNELS" not in os.environ:
        pytest.skip("slow: set KERNELS to try it on the others")
    code = """
import getpass, numpy as np, tempfile
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
x = np.arange(12.0)[:, None]
KMeans(2).fit(x), tempfile.mkstemp(), getpass.getuser()
print(cross_val_score(Ridge(0), x, x[:, 0], cv=2, n_jobs=-1).round())
"""
    assert lab.try_code(code) == "[1. 1.]"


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


def test_a_course_can_open_a_folder_to_students(lab, refused):
    rows = lab.course.root / "big-data" / "rows.txt"
    assert lab.try_code(f"print(open('{rows}').read())") == "rows"
    refused(f"open('{lab.course.root}/nbgrader_config.py')")
    # Where it is mounted read-only, or on another mount than the notebook's folder, the error is a plain OSError.
    refused(
        f"open('{rows}', 'w')", f"os.truncate('{rows}', 0)", f"os.link('{rows}', 'mine')", also=["OSError"]
    )
    assert rows.read_text() == "rows"


def test_nothing_outside_the_scratch_folder_can_be_changed(lab, refused):
    target = lab.course.root / "gradebook.db"
    before = target.stat(), sorted(target.parent.iterdir())
    openat2 = "437, -100, p.encode(), bytes(ctypes.c_uint64(os.O_TRUNC)) + bytes(16), ctypes.c_long(24)"
    refused(
        f"p = {str(target)!r}; open(p, 'w')",
        "open(p + '.new', 'x')",
        "os.remove(p)",
        "os.truncate(p, 0)",
        "os.open(p, os.O_RDONLY | os.O_TRUNC)",
        "os.open(p, 3 | os.O_TRUNC)",
        f"import ctypes\nif ctypes.CDLL(None).syscall({openat2}) < 0: raise OSError",
        "os.rename(p, 'mine')",
        "os.rename('number.txt', p)",
        "os.link(p, 'mine')",
        "os.symlink(p, 'link'); os.truncate('link', 0)",
        "os.link('link', 'mine', src_dir_fd=os.open('.', os.O_PATH), follow_symlinks=True)",
        "os.symlink(os.path.dirname(p), 'up'); os.rename('up/gradebook.db', 'mine')",
        "os.rename('number.txt', 'up/new')",
        "os.rename('../work', '../home/work')",
        also=["OSError"],
    )
    quiet = [
        "os.chmod(p, 0)",
        "os.utime(p, (0, 0))",
        "os.symlink(p, 'a'); os.chmod('a', 0)",
        "os.utime('a', (0, 0))",
    ]
    refused(f"p = {str(target)!r}", *quiet, also=["done"])
    assert (target.stat(), sorted(target.parent.iterdir())) == before


def test_nothing_can_be_left_in_a_shared_folder(refused):
    name = f"polygrade-{uuid.uuid4()}"
    refused(*(f"open('{folder}/{name}', 'x')" for folder in ("/tmp", "/var/tmp", "/dev/shm", "..", "../..")))


def test_a_notebook_cannot_reach_one_that_runs_beside_it(lab, refused):
    """The other names its folder and process in the one way that it has: as `ps` shows it."""
    mark, over = f"polygrade-{uuid.uuid4()}", lab.course.root / "big-data" / "over"
    waits = f"""import os, subprocess, time
os.chmod('.', 0o777); os.chmod('number.txt', 0o666)
child = subprocess.Popen(['sh', '-c', 'sleep 60; :', os.getcwd(), '{mark}'])
while not os.path.exists('{over}'): time.sleep(0.02)
print(child.poll())"""
    finds = f"""import psutil, time
while not (found := [one for one in psutil.process_iter(['cmdline']) if '{mark}' in (one.info['cmdline'] or [])]):
    time.sleep(0.05)
pid, folder = found[0].pid, found[0].info['cmdline'][-2]
open(folder + '/number.txt')"""
    with ThreadPoolExecutor() as pool:
        other = pool.submit(lab.try_code, waits)
        try:
            refused(
                finds, "open(folder + '/new', 'x')", "os.kill(pid, 9)", "open(f'/proc/{pid}/cwd/number.txt')"
            )
        finally:
            over.touch()
        assert other.result() == "None"


def test_the_graders_environment_is_not_passed_on(tmp_path, monkeypatch):
    monkeypatch.setenv("LMS_TOKEN", "not-for-students")
    with start_engine() as engine, kit.Lab.open(engine, kit.make_course(tmp_path)) as lab:
        assert lab.try_code("import os; print(os.environ.get('LMS_TOKEN'))") == "None"


def test_the_grader_and_the_worker_cannot_be_looked_into(lab, refused):
    names = ("environ", "mem", "maps", "fd/1", f"root{lab.course.root}/nbgrader_config.py")
    processes = (os.getpid(), "{os.getppid()}")
    refused(*(f"open(f'/proc/{process}/{name}', 'rb').read(1)" for process in processes for name in names))


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix"])
def test_there_is_no_network(lab, tmp_path, kind):
    family = socket.AF_UNIX if kind == "unix" else socket.AF_INET
    style = socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM
    with socket.socket(family, style) as listener:
        listener.bind(str(tmp_path / "s") if kind == "unix" else ("127.0.0.1", 0))
        if kind != "udp":
            listener.listen()
        attempt = (
            f"import socket; socket.socket({family.value}, {style.value}).connect({listener.getsockname()!r})"
        )
        assert lab.try_code(attempt) == "PermissionError"


@pytest.fixture
def bystander():
    process = subprocess.Popen(["sleep", "600"])
    yield process
    assert process.poll() is None
    process.kill()
    process.wait()


def test_other_processes_cannot_be_signalled_or_limited(refused, bystander):
    refused(
        f"os.kill({bystander.pid}, 9)",
        "os.kill(os.getppid(), 0)",
        f"import signal; signal.pidfd_send_signal(os.pidfd_open({bystander.pid}), 9)",
        f"import ctypes\nif ctypes.CDLL(None).tgkill({bystander.pid}, {bystander.pid}, 9): raise PermissionError",
        f"import resource; resource.prlimit({bystander.pid}, resource.RLIMIT_CPU, (0, 0))",
    )


def test_limits_cannot_be_raised(lab):
    assert lab.try_code("import resource; resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))") == "ValueError"


def test_points_lost_to_a_refusal_are_held(lab):
    peeks = f"def double(x):\n    return len(open('{lab.course.root}/source/hw/hw.ipynb').read())"
    result = lab.grade(lab.notebook(kit.RIGHT | {"double": peeks}))
    assert (result.scores[0].points, result.scores[0].held, result.status) == (0, True, Status.NEEDS_A_LOOK)


def test_a_notebook_can_do_the_same_with_its_own_on_every_kernel(lab):
    attempts = {
        "os.makedirs('a/b'); open('f', 'w').write('12345'); os.rename('f', 'a/b/f')": "done",
        "os.replace('a/b/', 'c'); assert os.listdir('c') == ['f']": "done",
        "import tempfile; os.replace(tempfile.mkstemp()[1], 'saved')": "done",
        "os.rename('saved', 'moved', dst_dir_fd=os.open('a', 0)); os.stat('a/moved')": "done",
        "os.link('c/f', 'a/hard'); assert os.stat('c/f').st_nlink == 2": "done",
        "os.symlink('nowhere', 'soft'); os.rename('soft', 'a/soft'); assert os.path.islink('a/soft')": "done",
        "os.utime('a/soft', (7, 7), follow_symlinks=False); assert os.lstat('a/soft').st_mtime == 7": "done",
        "os.truncate('c/f', 2); assert open('c/f').read() == '12'": "done",
        "open('c/f', 'r+').truncate(1); open('c/f', 'w').close(); assert not os.path.getsize('c/f')": "done",
        "os.chmod('c/f', 0o700); assert os.access('c/f', os.X_OK | os.W_OK)": "done",
        "import subprocess as s; s.run('mv c/f a/g && ln a/g c/h', shell=True, check=True)": "done",
        "child = s.Popen(['sleep', '60']); child.kill(); assert child.wait() == -9": "done",
        "import signal, sys; raises = 'import signal; signal.raise_signal(15)'\n"
        "assert s.run([sys.executable, '-Sc', raises]).returncode == -15": "done",
        "import multiprocessing\nwith multiprocessing.Pool(2) as pool: assert pool.map(abs, [-1]) == [1]": "done",
        "assert open('/proc/self/environ').read(); open('/dev/null', 'w').write('x')": "done",
        "os.rename('absent', 'a/x')": "FileNotFoundError",
        "os.rename('a', 'c')": "OSError",
        "os.link('c/h', 'a/g')": "FileExistsError",
        "os.truncate('absent', 0)": "FileNotFoundError",
        "os.truncate('a', 0)": "IsADirectoryError",
        "os.truncate('c/h', 10**10)": "OSError",
        "os.mkfifo('pipe')": "PermissionError",
    }
    found = lab.try_code(f"import os\n{OUTCOME}\nprint(*map(outcome, {list(attempts)!r}))").split()
    assert dict(zip(attempts, found, strict=True)) == attempts


def test_nothing_stays_in_the_scratch_folders_themselves(lab):
    look = "import os; print([(s.st_mode, s.st_mtime == 7) for s in map(os.stat, ['.', '../home'])])"
    before = lab.try_code(look)
    lab.try_code("import os\nfor one in ('../home', '.'): os.utime(one, (7, 7)); os.chmod(one, 0o701)")
    assert lab.try_code(look) == before
