"""Fills in the templates of the feedback pages and the class report."""

import re
from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter

from polygrade.publish.wording import moment, plural, points, result_kind, result_words


def breakable(name: str) -> Markup:
    """Lets a long grade id wrap at its underscores."""
    return Markup("_<wbr>").join(name.split("_"))


def with_code(hint: str) -> Markup:
    """Hints are plain text, but for names in backticks."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(hint))))


def render(template: str, /, **values: Any) -> bytes:
    """Return a template from templates/, filled with the values, as UTF-8. Values are escaped unless Markup."""
    return _environment().get_template(template).render(values).encode(errors="replace")


def syntax_colours(style: str = "default") -> Markup:
    """Return the CSS that colours highlighted code in this Pygments style."""
    return Markup(
        "".join(rule.partition("/*")[0] for rule in HtmlFormatter(style=style).get_token_style_defs("pre"))
    )


def template_environment(*packages: str) -> Environment:
    """Return a Jinja environment that escapes values, and looks for templates in these packages in turn."""
    return Environment(
        loader=ChoiceLoader([*map(PackageLoader, packages)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


@cache
def _environment() -> Environment:
    environment = template_environment("polygrade.publish")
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
