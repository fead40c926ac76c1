"""Lists a zip or a folder that students filled, saying which entries must not be read."""

import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

# What editors, systems and package managers leave among a student's work.
CLUTTER = {
    *("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".Trash"),
    *(".git", ".hg", ".svn", ".idea", ".vscode", ".vs"),
    *(".ipynb_checkpoints", ".virtual_documents", ".jupyter", ".ipython", ".cache", ".local", ".config"),
    *("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".tox"),
    *(".venv", ".conda", ".pixi", "site-packages", "node_modules"),
}
# A folder with one of the marks is a virtual environment, whatever its name. Its parts are then skipped.
ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
ENVIRONMENT_PARTS = {
    *ENVIRONMENT_MARKS,
    *("bin", "lib", "lib64", "include", "share", "etc", "man", "ssl"),
    *("Lib", "Scripts", "Include", "Library", "DLLs"),
}
MAX_NAME_BYTES = 255
MAX_PATH_BYTES = 1024
UTF8_FLAG = 0x800
# What zipfile raises for a damaged, encrypted or exotic archive.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError, ValueError)


@dataclass(frozen=True)
class Entry:
    """One file in a folder or a zip. Call `read` only if it has no `refusal`."""

    name: str  # relative, with forward slashes
    size: int  # `read` never returns more from a zip, whatever the zip claims
    refusal: str  # why it must not be read, or ""
    read: Callable[[], bytes]


@contextmanager
def read_tree(source: Path | BinaryIO) -> Iterator[list[Entry]]:
    """Give the files in a folder or a zip, sorted by name, without checkpoints and other clutter.

    They can be read only within the block. Raises OSError, or one of ZIP_ERRORS for a bad zip.
    """
    if isinstance(source, Path) and source.is_dir():
        yield sorted(_folder_entries(source), key=lambda entry: entry.name)
    else:
        with zipfile.ZipFile(source) as archive:
            yield sorted(_zip_entries(archive), key=lambda entry: entry.name)


def _is_clutter(part: str) -> bool:
    return part in CLUTTER or part.startswith("._")


def _folder_entries(root: Path) -> Iterator[Entry]:
    pending = [""]
    while pending:
        folder = pending.pop()
        with os.scandir(root / folder) as listing:
            items = list(listing)
            is_environment = any(item.name in ENVIRONMENT_MARKS for item in items)
            for item in items:
                if _is_clutter(item.name) or (is_environment and item.name in ENVIRONMENT_PARTS):
                    continue
                name, status = folder + item.name, item.stat(follow_symlinks=False)
                refusal = _refusal(name, status.st_mode)
                if stat.S_ISDIR(status.st_mode) and not refusal:
                    pending.append(f"{name}/")
                else:
                    yield Entry(name, status.st_size, refusal, Path(item.path).read_bytes)


def _zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    named = [(_name_in_zip(info), info) for info in archive.infolist()]
    environments = {folder for name, _ in named for folder, part in _steps(name) if part in ENVIRONMENT_MARKS}
    for name, info in named:
        if not name.endswith("/") and not any(
            _is_clutter(part) or (folder in environments and part in ENVIRONMENT_PARTS)
            for folder, part in _steps(name)
        ):
            refusal = _refusal(name, stat.S_IFLNK if stat.S_ISLNK(info.external_attr >> 16) else stat.S_IFREG)
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                refusal = "is compressed by a method whose expansion cannot be limited"
            yield Entry(name, info.file_size, refusal, partial(_read_member, archive, info))


def _name_in_zip(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & UTF8_FLAG:  # macOS writes UTF-8 names without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/").removeprefix("./")


def _steps(name: str) -> Iterator[tuple[str, str]]:
    """Each part of a path, with the folder that it is in."""
    parts = name[:MAX_PATH_BYTES].split("/")
    return (("/".join(parts[:depth]), part) for depth, part in enumerate(parts))


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    with archive.open(info) as member:
        return member.read(info.file_size)


def _refusal(name: str, mode: int) -> str:
    parts = name.split("/")
    if stat.S_ISLNK(mode):
        return "is a symbolic link"
    if ".." in parts or PureWindowsPath(name).anchor:
        return "climbs out of its folder"
    if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
        return "is not an ordinary file"
    encoded = os.fsencode(name)
    if len(encoded) > MAX_PATH_BYTES or max(map(len, encoded.split(b"/"))) > MAX_NAME_BYTES:
        return "has too long a name"
    return "has no proper name" if {"", "."} & set(parts) else ""
