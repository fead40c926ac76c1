"""Times as LMSs spell them and as nbgrader stores them."""

import re
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from polygrade.course.folder import CONFIG_FILE, Course
from polygrade.course.settings import Deadlines
from polygrade.errors import UserError


def time_zone(course: Course) -> tzinfo | None:
    """Return the zone in Deadlines.timezone, or None if it is not set. Raises UserError for an unknown one."""
    name = course.section(Deadlines).timezone
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UserError(
            f"{CONFIG_FILE}: Deadlines.timezone {name!r} is no time zone; use a name like America/New_York."
        ) from None


def parse_lms_time(text: str) -> str:
    """`Tuesday, 4 March 2031, 9:35 PM` in ISO 8601; empty for what is in doubt, such as 04/03/2031."""
    has_clear_date = re.search(r"^\d{4}-\d\d-\d\d|[A-Za-z]{3}.*\b\d{4}\b", text)
    if not has_clear_date or not re.search(r"\d:\d\d", text) or re.search(r"\d[./]\d+[./]\d", text):
        return ""
    try:
        return parser.parse(text).isoformat()
    except (ValueError, OverflowError):
        return ""


def nbgrader_timestamp(moment: datetime | None) -> str:
    """The text of timestamp.txt. A time whose zone is unknown is written as the LMS gave it."""
    if moment is None:
        return ""
    return f"{moment.astimezone(UTC) if moment.tzinfo else moment:%Y-%m-%d %H:%M:%S.%f %Z}".strip()
