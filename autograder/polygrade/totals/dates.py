"""Times as people type them in a spreadsheet, and as it rewrites them."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo

from dateutil import parser

from polygrade.errors import UserError

END_OF_DAY = time(23, 59, 59, 999_999)
_IN_FIGURES = re.compile(r"(?<![\d./:-])(\d\d?)([/.-])\s?(\d\d?)\2\s?(\d{4}|\d\d)(?!\d)")
_FORM = "Write it as YYYY-MM-DD HH:MM."


def order_shown(cells: Iterable[str]) -> bool | None:
    """Whether the day comes first in these dates, if those that can be read in one way only all agree."""
    orders = {_order(match) for cell in cells if (match := _IN_FIGURES.search(cell))} - {None}
    return orders.pop() if len(orders) == 1 else None


def has_clock_time(text: str) -> bool:
    return bool(re.search(r"\d:\d\d|\d\s?[AaPp]\.?[Mm]\b", text))


def read_time(text: str, zone: tzinfo | None, day_first: bool | None) -> datetime:
    """With its zone, which is `zone` unless it names one. A date alone means the end of that day."""
    figures = _IN_FIGURES.search(text)
    order = _order(figures) if figures else False
    if order is None and day_first is None and figures and int(figures[1]) != int(figures[3]):
        raise UserError(
            f"{text!r} could have the day or the month first. Write it as YYYY-MM-DD, or set Term.day_first."
        )
    day_first = bool(day_first if order is None else order)
    named: list[str] = []

    def stated_zone(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is None:
            named.extend(filter(None, [name]))
            return None
        # dateutil reads GMT+1 as POSIX does, as an hour behind. People mean ahead.
        return timezone(timedelta(seconds=-offset if re.search(r"(UTC|GMT)[+-]", text) else offset))

    try:
        # Read twice, to tell what it leaves out.
        moment, other = (
            parser.parse(text, default=default, dayfirst=day_first, tzinfos=stated_zone)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    except (ValueError, OverflowError):
        raise UserError(f"{text!r} is not a time. {_FORM}") from None
    if moment != other or not 1990 < moment.year < 2200:
        raise UserError(f"{text!r} lacks a day, a month or a year. {_FORM}")
    if not has_clock_time(text) and moment.time() == time():
        moment = datetime.combine(moment, END_OF_DAY, moment.tzinfo)
    if not moment.tzinfo and not zone:
        raise UserError(f"the time {text!r} needs Deadlines.timezone.")
    moment = moment if moment.tzinfo else moment.replace(tzinfo=zone)
    if named and named[0] != moment.tzname():
        raise UserError(f"{text!r} is not in Deadlines.timezone on that day. Give an offset, such as -05:00.")
    return moment.astimezone(UTC)


def _order(figures: re.Match[str]) -> bool | None:
    if int(figures[3]) > 12:
        return False
    return True if int(figures[1]) > 12 or figures[2] == "." else None
