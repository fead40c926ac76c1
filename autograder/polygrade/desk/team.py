"""The markers and the secrets in their links, which outlast the server so that open pages can carry on."""

import json
import secrets

from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.folders import written_whole

FORMAT_VERSION = 1
INSTRUCTOR = "instructor"
MAX_NAME_CHARS = 40


class Team:
    """An assignment's markers, each with a secret token. The instructor is always one of them."""

    def __init__(self, course: Course, assignment: str) -> None:
        """Load the stored team, or start one. Raises UserError if a later polygrade stored it."""
        self._path = course.workspace / f"{assignment}.markers.json"
        stored = json.loads(self._path.read_text("utf-8")) if self._path.exists() else {}
        if stored.get("version", FORMAT_VERSION) > FORMAT_VERSION:
            raise UserError(f"{self._path} was written by a later polygrade; upgrade to open it.")
        self.tokens: dict[str, str] = stored.get("tokens", {})  # by name
        self.add(INSTRUCTOR)

    def name_of(self, token: str) -> str | None:
        """Return the marker who has this token, or None."""
        given = token.encode(errors="replace")
        return next(
            (name for name, own in self.tokens.items() if secrets.compare_digest(own.encode(), given)), None
        )

    def add(self, name: str) -> None:
        """Add a marker and save the team. An existing one keeps their token. Raises UserError for a bad name."""
        name = " ".join(name.split())
        if not name or len(name) > MAX_NAME_CHARS or not name.isprintable():
            raise UserError(f"A marker's name has 1 to {MAX_NAME_CHARS} characters.")
        self.tokens.setdefault(name, secrets.token_urlsafe(24))
        self._save()

    def remove(self, name: str) -> None:
        """Their link stops working, and their marks stay."""
        if name == INSTRUCTOR:
            raise UserError("The instructor cannot be removed.")
        self.tokens.pop(name, None)
        self._save()

    def _save(self) -> None:
        with written_whole(self._path) as draft:
            draft.touch(0o600)
            draft.write_text(json.dumps({"version": FORMAT_VERSION, "tokens": self.tokens}), "utf-8")
