"""What every reader of a download returns."""

from dataclasses import dataclass, field

from polygrade.lms.people import Person
from polygrade.repair.archive import ZIP_ERRORS, Entry

Files = list[tuple[str, Entry]]  # each entry with its path below some folder


@dataclass
class Upload:
    """One attempt in a download. The other fields become those of `Attempt`."""

    submitter: str  # the same for one person's uploads, within this download
    person: Person
    files: Files = field(default_factory=list)
    time: str = ""
    sequence: int = 0
    late: bool | None = None
    reply_prefix: str = ""
    problems: list[str] = field(default_factory=list)
    downloaded: float = 0
    group: str = ""
    draft: bool = False


def peek(entry: Entry, max_bytes: int) -> bytes:
    """A file that describes an upload; empty if it is refused, too large or damaged."""
    try:
        return b"" if entry.refusal or entry.size > max_bytes else entry.read()
    except ZIP_ERRORS:
        return b""
