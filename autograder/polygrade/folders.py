"""Writes a set of files as a folder or a zip."""

import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def replace_folder(folder: Path, files: Mapping[str, bytes], staging: Path) -> None:
    """Leave `folder` whole or absent, never half written. `staging` is a place of the caller's own."""
    shutil.rmtree(staging, ignore_errors=True)
    (staging / "new").mkdir(parents=True)
    write_files(staging / "new", files)
    folder.parent.mkdir(parents=True, exist_ok=True)
    if folder.exists():
        shutil.move(folder, staging / "old")
    shutil.move(staging / "new", folder)
    shutil.rmtree(staging, ignore_errors=True)


def write_zip(path: Path, files: Mapping[str, bytes]) -> None:
    """The same files give the same zip. Those that start with `#!` are executable."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    with zipfile.ZipFile(partial, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    partial.replace(path)
