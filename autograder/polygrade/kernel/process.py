"""What a kernel process asks of the operating system, isolated or not."""

import ctypes
import os
import subprocess
import sys
from contextlib import suppress

MAX_OPEN_FILES = 256
_PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """Keep every descendant within reach, even one whose parent has exited."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def limit(memory: int, file_size: int) -> None:
    """Cap this process and its descendants, in bytes."""
    import resource  # which Windows lacks

    for kind, value in (
        (resource.RLIMIT_DATA, memory),
        (resource.RLIMIT_FSIZE, file_size),
        (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # already lower, or not supported: the grader's meter still applies
            resource.setrlimit(kind, (value, value))


def remove(paths: list[str]) -> None:
    """Remove trees of any depth and any permissions, which shutil.rmtree cannot. Links are not followed."""
    folders = [path for path in paths if os.path.isdir(path) and not os.path.islink(path)]
    for path in set(paths) - set(folders):
        os.unlink(path)
    for start in range(0, len(folders), 500):
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, *folders[start : start + 500]], stderr=subprocess.DEVNULL)
