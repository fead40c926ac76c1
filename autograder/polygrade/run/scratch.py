"""A worker's scratch folder: the instructor's files, put back as they were after every notebook."""

import os
import stat
import subprocess
from collections.abc import Mapping
from pathlib import Path

from polygrade.folders import write_files

Listing = dict[str, tuple[int, int, int]]  # path: bytes on disk, size, time of last change


class Overfull(Exception):
    """The folder has too many entries to list, or hides some."""


class Scratch:
    def __init__(self, folder: Path, files: Mapping[str, bytes], max_files: int, owner: int | None) -> None:
        self.work, self.home = folder / "work", folder / "home"
        self._files, self._owner = files, owner
        for place in (self.work, self.home):
            place.mkdir(parents=True)
        self._max_entries = float("inf")
        self.add(files)
        self._pristine = self.listing()
        # Room for as many files as a student may hand in, and as many again to be written.
        self._max_entries = len(self._pristine) + 2 * max_files

    def add(self, files: Mapping[str, bytes]) -> None:
        write_files(self.work, files)
        if self._owner is not None:
            for path in [str(self.work), str(self.home), *self.listing()]:
                os.chown(path, self._owner, self._owner, follow_symlinks=False)

    def listing(self) -> Listing:
        found: Listing = {}
        pending = [str(self.work), str(self.home)]
        try:
            while pending:
                with os.scandir(pending.pop()) as entries:
                    for entry in entries:
                        try:
                            status = entry.stat(follow_symlinks=False)
                        except FileNotFoundError:
                            continue
                        found[entry.path] = (status.st_blocks * 512, status.st_size, status.st_ctime_ns)
                        if stat.S_ISDIR(status.st_mode):
                            pending.append(entry.path)
                        if len(found) > self._max_entries:
                            raise Overfull
        except (FileNotFoundError, NotADirectoryError):
            return self.listing()  # a folder went while it was being listed
        except OSError as error:
            raise Overfull from error
        return found

    def reset(self) -> Listing:
        try:
            now = self.listing()
        except Overfull:
            now = {}
        if now != self._pristine or not now:
            # Data sets may be large, so a top-level file that nothing touched stays.
            entries = [str(path) for place in (self.work, self.home) for path in place.iterdir()]
            intact = {
                path
                for path in entries
                if now.get(path) == self._pristine.get(path, ()) and os.path.isfile(path)
            }
            remove([path for path in entries if path not in intact])
            self.add(
                {name: data for name, data in self._files.items() if str(self.work / name) not in intact}
            )
            self._pristine = self.listing()
        return self._pristine


def remove(paths: list[str]) -> None:
    """Remove trees of any depth and any permissions, which shutil.rmtree cannot. Links are not followed."""
    folders = [path for path in paths if os.path.isdir(path) and not os.path.islink(path)]
    for path in set(paths) - set(folders):
        os.unlink(path)
    for start in range(0, len(folders), 500):
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, *folders[start : start + 500]], stderr=subprocess.DEVNULL)
