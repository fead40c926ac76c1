"""Writes files and zips."""

import os
import zipfile
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` if nothing goes wrong."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_files(folder: Path, files: Mapping[str, bytes], executable: Set[str] = frozenset()) -> None:
    """Write `files`, by their paths from `folder`, making folders as needed.

    Those named in `executable` are made so. So are scripts and programs, whose mode a zip or an LMS may have lost.
    """
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        if _runs(name, data, executable):
            path.chmod(path.stat().st_mode | 0o111)


def _runs(name: str, data: bytes, executable: Set[str]) -> bool:
    return name in executable or data.startswith((b"#!", b"\x7fELF"))


def write_zip(path: Path, files: Mapping[str, bytes], executable: Set[str] = frozenset()) -> None:
    """Write a zip, with modes as in `write_files`. It holds no dates, so the same files give the same zip."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if _runs(name, data, executable) else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)


def is_our_zip(path: Path) -> bool:
    """Whether `write_zip` made it. Other tools give each entry a date."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return {entry.date_time for entry in archive.infolist()} == {zipfile.ZipInfo().date_time}
    return False
