"""What the feedback pages and the class report share: templates, number formats and writing."""

import re
from datetime import datetime
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter

from polygrade.records import Mark, Outcome


def points(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}"


def plural(count: float, noun: str) -> str:
    return f"{round(count, 2):,g} {noun}{'' if count == 1 else 's'}"


def moment(time: datetime) -> str:
    return f"{time.day} {time:%b %Y, %H:%M %Z}"


def breakable(name: str) -> Markup:
    """Lets a long grade id wrap at its underscores."""
    return Markup("_<wbr>").join(name.split("_"))


def with_code(hint: str) -> Markup:
    """Hints are plain text, but for names in backticks."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(hint))))


def result_kind(mark: Mark) -> str:
    """How a mark is counted and coloured: waiting, full, part, blank or none."""
    if mark.awaits_marking:
        return "waiting"
    if mark.relief:
        return "full" if mark.score >= mark.max_score else "blank"
    if mark.max_score == 0 and not mark.written and mark.manual_score is None:
        return "full" if mark.outcome == Outcome.PASSED else "none"
    if mark.score >= mark.max_score:
        return "full"
    if mark.score > 0:
        return "part"
    return "blank" if mark.outcome == Outcome.UNANSWERED else "none"


def result_words(mark: Mark) -> str:
    if mark.awaits_marking:
        return "not marked yet"
    return mark.relief or (mark.outcome if mark.manual_score is None else "marked")


def render(template: str, /, **values: Any) -> bytes:
    return _environment().get_template(template).render(values).encode(errors="replace")


def syntax_colours(style: str = "default") -> Markup:
    return Markup(
        "".join(rule.partition("/*")[0] for rule in HtmlFormatter(style=style).get_token_style_defs("pre"))
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("polygrade.publish"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        breakable=breakable,
        points=points,
        plural=plural,
        moment=moment,
        with_code=with_code,
        result_kind=result_kind,
        result_words=result_words,
    )
    environment.globals["syntax_colours"] = syntax_colours()
    return environment
