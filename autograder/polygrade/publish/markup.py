"""Turns anyone's markdown, mathematics, code and HTML into HTML that is safe to put in a page."""

import re
from collections.abc import Callable
from functools import lru_cache

import mistune
from latex2mathml.converter import convert as latex_to_mathml
from markupsafe import Markup, escape
from nbconvert.filters.markdown_mistune import MathBlockParser, MathInlineParser
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from polygrade.publish.cell_text import LONGEST_TEXT, shorten
from polygrade.sanitiser import MOST_TAGS, PAGE_TAGS, clean_for_page

# Finds the data URL of the image at an address, if we hold it.
Images = Callable[[str], str | None]

LONGEST_CACHED = 10_000

_TAG_START = re.compile(r"<(?=/?([a-zA-Z][\w:-]*+))")
_DATA_URL = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]+")
_IMAGE_SOURCE = re.compile(r'(<img(?: [a-z]+="[^"]*")*?) src="([^"]*)"')
_FORMATTER = HtmlFormatter(nowrap=True)
_PYTHON = PythonLexer()


def as_text(text: str) -> Markup:
    return Markup("<pre>{}</pre>").format(shorten(text))


def as_code(source: str) -> Markup:
    """Return Python source as highlighted HTML."""
    return as_text(source) if len(source) > LONGEST_TEXT else Markup(_convert(_highlight, source))


def as_markdown(source: str, images: Images) -> Markup:
    """Return markdown as safe HTML, read as Jupyter reads it, with mathematics as MathML.

    A picture is embedded if it was pasted in or `images` finds it. Any other leaves only its description.
    """
    return _with_images(_markdown, source, images)


def as_html(html: str, images: Images) -> Markup:
    """Return HTML made safe, with pictures treated as in `as_markdown`."""
    return _with_images(_clean, html, images)


def as_comment(text: str) -> Markup:
    """Return a marker's markdown and mathematics as safe HTML. Tags are shown as text, and line breaks are kept."""
    if len(text) > LONGEST_TEXT:
        return as_text(text)
    return Markup(_embed(_convert(_comment, text), lambda address: None))


def _with_images(convert: Callable[[str], str], source: str, images: Images) -> Markup:
    """Pasted images are set aside first, so that they neither count as text nor fill the cache."""
    pasted: dict[str, str] = {}

    def set_aside(match: re.Match[str]) -> str:
        address = f"attachment:pasted-image-{len(pasted)}"
        pasted[address] = match[0]
        return address

    source = _DATA_URL.sub(set_aside, source)
    if len(source) > LONGEST_TEXT:
        return as_text(source)
    return Markup(_embed(_convert(convert, source), lambda address: pasted.get(address) or images(address)))


def _embed(html: str, images: Images) -> str:
    """Each image becomes a data URL. One that we do not hold leaves only its description."""

    def replace(match: re.Match[str]) -> str:
        url = images(Markup(match[2]).unescape())
        return f'{match[1]} src="{url}"' if url and _DATA_URL.fullmatch(url) else match[1]

    return _IMAGE_SOURCE.sub(replace, html)


def _convert(convert: Callable[[str], str], text: str) -> str:
    return _remembered(convert, text) if len(text) <= LONGEST_CACHED else convert(text)


@lru_cache(maxsize=1024)
def _remembered(convert: Callable[[str], str], text: str) -> str:
    """The instructor's cells are the same for every student, so they never leave this cache."""
    return convert(text)


def _highlight(source: str) -> str:
    return f"<pre>{highlight(source, _PYTHON, _FORMATTER)}</pre>"


def _clean(html: str, otherwise: str = "") -> str:
    return clean_for_page(html) if html.count("<") <= MOST_TAGS else as_text(otherwise)


def _markdown(source: str) -> str:
    return _clean(str(_CELL_PARSER(source)), otherwise=source)


def _comment(text: str) -> str:
    return _clean(str(_COMMENT_PARSER(text)), otherwise=text)


def _mathml(latex: str, display: str) -> str:
    try:
        return latex_to_mathml(latex, display=display)
    except Exception:  # the converter has no common base class for its errors
        return f"<code>{escape(latex)}</code>"


class _Renderer(mistune.HTMLRenderer):
    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        # The converter knows `align*` under that name only.
        return _mathml(
            re.sub(r"\\(begin|end)\{(?:align|aligned|eqnarray\*?)\}", r"\\\1{align*}", body), "block"
        )

    def latex_environment(self, name: str, body: str) -> str:
        is_wrapper = name.rstrip("*") in ("equation", "displaymath")
        return self.block_math(body if is_wrapper else rf"\begin{{{name}}}{body}\end{{{name}}}")

    def block_code(self, code: str, info: str | None = None) -> str:
        return _highlight(code) if info in ("python", "py", "ipython") else super().block_code(code)


class _CellRenderer(_Renderer):
    """Passes HTML through, as Jupyter does. `_clean` runs on the result."""

    def inline_html(self, html: str) -> str:
        return super().inline_html(_forbidden_tags_as_text(html))

    def block_html(self, html: str) -> str:
        return super().block_html(_forbidden_tags_as_text(html))


def _forbidden_tags_as_text(html: str) -> str:
    """The sanitiser would drop them, and with them part of an answer. It may drop style sheets."""
    return _TAG_START.sub(lambda tag: "<" if tag[1].lower() in (*PAGE_TAGS, "style") else "&lt;", html)


def _parser(*, is_comment: bool) -> mistune.Markdown:
    renderer = _Renderer if is_comment else _CellRenderer
    return mistune.Markdown(
        renderer(escape=is_comment, allow_harmful_protocols=True),  # addresses are the sanitiser's job
        MathBlockParser(),
        MathInlineParser(hard_wrap=is_comment),
        [mistune.plugins.import_plugin(name) for name in ("strikethrough", "table", "url")],
    )


_CELL_PARSER = _parser(is_comment=False)
_COMMENT_PARSER = _parser(is_comment=True)
