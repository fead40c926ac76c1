"""Gives a process a file system of its own that holds only some of the machine's paths. It takes root."""

import ctypes
import os
import sys
from pathlib import Path

from polygrade.kernel.isolation import linux

# From linux/sched.h and linux/mount.h.
_NEW_MOUNTS = 0x20000
_READ_ONLY, _REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 1, 1 << 5, 1 << 12, 1 << 14, 1 << 18
_KEPT_FLAGS = 0b1110  # nosuid, nodev and noexec, which a remount may not drop


def is_possible() -> bool:
    return not linux.failure_of(_leave_the_machines_mounts)


def enter(readable: list[str], own: str) -> None:
    """See only `readable`, as `grants` gives them, and the folder `own`. Nothing outside this process changes."""
    here, umask = os.getcwd(), os.umask(0o022)
    _leave_the_machines_mounts()
    root = Path(own, "view")
    root.mkdir()
    _mount("tmpfs", root, 0, kind=b"tmpfs", options=b"mode=755")
    shown = {
        Path(path) for path in [*readable, os.devnull] if os.path.exists(path) and not path.endswith("/")
    }
    shown = {path for path in shown if shown.isdisjoint(path.parents)}
    _lay_out(root, {folder for path in [*shown, Path(own), *_links_to_python()] for folder in path.parents})
    for path in shown:
        place = _inside(root, path)
        place.mkdir(exist_ok=True) if path.is_dir() else place.touch()
        _mount(path, place, _BIND | _RECURSIVE)
        _mount(path, place, _BIND | _REMOUNT | _READ_ONLY | os.statvfs(place).f_flag & _KEPT_FLAGS)
    _inside(root, Path(own)).mkdir(exist_ok=True)
    _mount(own, _inside(root, Path(own)), _BIND)
    os.chroot(root)
    os.chdir(here)
    os.umask(umask)


def _leave_the_machines_mounts() -> None:
    linux.call("unshare", _NEW_MOUNTS)
    _mount("none", "/", _RECURSIVE | _PRIVATE)


def _lay_out(root: Path, folders: set[Path]) -> None:
    """Make the folders, empty but for their links, such as /lib."""
    for folder in sorted(folders):
        _inside(root, folder).mkdir(exist_ok=True)
        with os.scandir(folder) as entries:
            for link in (Path(entry) for entry in entries if entry.is_symlink()):
                _inside(root, link).symlink_to(os.path.realpath(link))


def _links_to_python() -> list[Path]:
    """The links on the way to the libraries, each named without any other."""
    paths = [Path(os.path.abspath(path)) for path in (sys.executable, *sys.path)]
    steps = {step for path in paths for step in (path, *path.parents)}
    return [step.parent.resolve() / step.name for step in steps if step.is_symlink()]


def _inside(root: Path, path: Path) -> Path:
    return root / path.relative_to("/")


def _mount(
    source: str | Path,
    target: str | Path,
    flags: int,
    kind: bytes | None = None,
    options: bytes | None = None,
) -> None:
    linux.call("mount", os.fsencode(source), os.fsencode(target), kind, ctypes.c_ulong(flags), options)
