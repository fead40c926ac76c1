"""A worker's scratch folder: the instructor's files, put back as they were after every pass."""

import os
import stat
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager, suppress
from pathlib import Path

from polygrade.folders import write_files
from polygrade.kernel.process import remove

Listing = dict[str, tuple[int, int, int, int]]  # path: bytes on disk, size, times of last change and write
MAX_ENTRIES = 200_000


class TooManyEntries(Exception):
    """The folder has too many entries to list, or hides some."""


class Scratch:
    def __init__(
        self, folder: Path, files: Mapping[str, bytes], executable: Set[str], owner: int | None
    ) -> None:
        """`files` are named from `folder`: under work/, where notebooks run, or under home/."""
        self.folder, self.work, self.home = folder, folder / "work", folder / "home"
        self._files, self._executable, self._owner = files, executable, owner
        self._original: dict[str, Listing] = {}
        for directory in (self.work, self.home):
            directory.mkdir()
        self._mode = stat.S_IMODE(self.work.stat().st_mode)
        if owner is not None:
            os.chown(folder, -1, owner)
            folder.chmod(0o710)
        self.reset()

    @contextmanager
    def holding(self, own: Mapping[str, bytes]) -> Iterator[None]:
        """Put the student's `own` files over the instructor's. Afterwards only the instructor's are left."""
        self._write({f"work/{name}": data for name, data in own.items()})
        yield
        self.reset()

    def reset(self) -> None:
        # Otherwise a notebook could signal to the next through these folders' modes and times.
        if self._owner is not None:
            for directory in (self.work, self.home):
                os.chown(directory, self._owner, self._owner)
                directory.chmod(self._mode)
                os.utime(directory)
        try:
            now = self._by_entry()
        except TooManyEntries:
            now = {}
        # Data sets may be large, so a top-level file or folder that nothing touched stays.
        intact = {entry for entry, listing in self._original.items() if now.get(entry) == listing}
        entries = [
            f"{directory.name}/{name}"
            for directory in (self.work, self.home)
            for name in os.listdir(directory)
        ]
        remove([str(self.folder / entry) for entry in entries if entry not in intact])
        if missing := {name: data for name, data in self._files.items() if _entry(name) not in intact}:
            self._write(missing)
            for name in missing:  # so that a write shows, even within one tick of the file system's clock
                os.utime(self.folder / name, (time.time() - 60,) * 2)
            self._original = self._by_entry()

    def close(self) -> None:
        """Shut its owner out, who may be lent to another worker. The host removes the folder as it ends."""
        with suppress(FileNotFoundError):
            self.folder.chmod(0o700)

    def listing(self, most: int = MAX_ENTRIES, recent: Listing | None = None) -> Listing:
        """Every entry. Files in a `recent` listing are not measured again. Raises TooManyEntries past `most`."""
        found: Listing = {}
        pending = [self.work.name, self.home.name]
        try:
            while pending:
                folder = pending.pop()
                with os.scandir(f"{self.folder}/{folder}") as entries:
                    for entry in entries:
                        name = f"{folder}/{entry.name}"
                        if recent and name in recent and entry.is_file(follow_symlinks=False):
                            found[name] = recent[name]
                            continue
                        try:
                            about = entry.stat(follow_symlinks=False)
                        except FileNotFoundError:
                            continue
                        found[name] = (
                            about.st_blocks * 512,
                            about.st_size,
                            about.st_ctime_ns,
                            about.st_mtime_ns,
                        )
                        if stat.S_ISDIR(about.st_mode):
                            pending.append(name)
                        if len(found) > most:
                            raise TooManyEntries
                if len(found) > most:
                    raise TooManyEntries
        except (FileNotFoundError, NotADirectoryError):
            return self.listing(most)  # a folder went while it was being listed
        except OSError as error:
            raise TooManyEntries from error
        return found

    def _write(self, files: Mapping[str, bytes]) -> None:
        write_files(self.folder, files, self._executable)
        if self._owner is not None:
            for path in {up for name in files for up in (Path(name), *Path(name).parents[:-1])}:
                os.chown(self.folder / path, self._owner, self._owner)

    def _by_entry(self) -> dict[str, Listing]:
        entries: dict[str, Listing] = defaultdict(dict)
        for name, about in self.listing().items():
            entries[_entry(name)][name] = about
        return entries


def _entry(name: str) -> str:
    """The entry of work/ or home/ in which a path lies."""
    return "/".join(name.split("/", 2)[:2])
