"""Works out what student code may read: the libraries, around whatever of the course lies among them."""

import os
import site
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import polygrade
import polylab
from polygrade.plan import Isolation

SYSTEM = (
    "/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local/lib /usr/local/share/fonts "
    "/etc/alternatives /etc/fonts /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/os-release "
    "/dev/zero /dev/random /dev/urandom "
    # scikit-learn needs these. Other processes' memory, files and variables stay closed all the same.
    "/proc /sys/devices/system/cpu /sys/fs/cgroup"
)
PREFIX_PARTS = ("bin", "lib", "lib64", "share", "pyvenv.cfg")
_PREFIXES = {Path(sys.prefix), Path(sys.base_prefix)}


def readable_paths(isolation: Isolation, search_path: list[str]) -> list[str]:
    """Paths for a back end's `confine`, given the kernel's sys.path. One that ends in a slash may only be listed."""
    libraries, secret = _libraries(), secret_paths(isolation)
    # A virtual environment may lie inside the course; other entries of sys.path there are the course's own.
    libraries |= {
        path
        for path in _existing(search_path)
        if not _within(path, secret) and not Path(tempfile.gettempdir()).is_relative_to(path)
    }
    roots = {path for path in libraries if not _within(path.parent, libraries)} | _existing(
        isolation.readable
    )
    return sorted({grant for root in roots for grant in around(root, secret)})


def secret_paths(isolation: Isolation) -> set[Path]:
    """What student code must never read: the course, every copy of our packages, and Jupyter's keys."""
    packages = [Path(module.__file__ or "").parent for module in (polygrade, polylab)]
    keys = [prefix / "share" / "jupyter" / "runtime" for prefix in _PREFIXES]
    return _existing(
        [*isolation.secret, *packages, *_other_installs(_libraries()), *_checkout(packages[0]), *keys]
    )


def _libraries() -> set[Path]:
    parts = [prefix / part for prefix in _PREFIXES for part in PREFIX_PARTS]
    return _existing([*SYSTEM.split(), *parts, site.getusersitepackages()])


def around(path: Path, secret: set[Path]) -> Iterator[str]:
    """Yield the paths that grant all of `path` except the secrets in it.

    Access can only be granted, and by whole subtrees. So a folder with a secret in it is yielded with a final
    slash, meaning that it may only be listed, and its other children one by one.
    """
    if path in secret:
        return
    if not any(hidden.is_relative_to(path) for hidden in secret):
        yield str(path)
        return
    yield f"{path}/"
    inside = {hidden for hidden in secret if hidden.is_relative_to(path)}
    for child in path.iterdir():
        if not child.is_symlink():  # its target is granted, or not, under its own name
            yield from around(child, inside)


def _checkout(package: Path) -> list[Path]:
    """An editable install runs from a checkout, which holds the course."""
    return [package.parents[1]] if (package.parents[1] / "source").is_dir() else []


def _other_installs(libraries: set[Path]) -> Iterator[Path]:
    for library in libraries:
        if library.name.startswith("lib"):
            for package in ("polygrade", "polylab"):
                yield from library.glob(f"python*/*-packages/{package}")


def _existing(paths: Iterable[str | Path]) -> set[Path]:
    return {Path(path).resolve() for path in paths if os.path.exists(path)}


def _within(path: Path, folders: set[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)
