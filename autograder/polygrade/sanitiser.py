"""Decides which HTML from a student may reach a browser. No other module has a list of tags or attributes.

HTML is shown in two places, with different needs:

- Our own pages (feedback and the desk) get `clean_for_page`.
- Formgrader renders a graded notebook inside the instructor's Jupyter session, where a script could change marks.
  HTML outputs get `clean_for_formgrader`. Markdown is stored as its source, which cannot be cleaned, so what it
  renders to must pass `is_harmless`.
"""

import re

import nh3
from pygments.token import STANDARD_TYPES

MOST_TAGS = 10_000  # nh3 takes time quadratic in the depth of nesting, and cannot be interrupted

_MATH_TAGS = {
    *("math", "mi", "mn", "mo", "mtext", "mspace", "mrow", "mstyle", "mpadded", "mphantom", "menclose"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mmultiscripts", "mprescripts", "mtable", "mtr", "mtd"),
}
_MATH_ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathcolor", "mathvariant", "notation", "columnalign"),
    *("accent", "accentunder", "fence", "form", "largeop", "movablelimits", "separator", "stretchy"),
    *("width", "height", "depth", "linethickness", "lspace", "rspace", "minsize", "maxsize"),
}
PAGE_TAGS = nh3.ALLOWED_TAGS - {"map", "area"} | {"font", "tfoot"} | _MATH_TAGS
# No ids, and no classes but the highlighter's, so that nobody's text can pose as a score or cover one.
_PAGE_CLEANER = nh3.Cleaner(
    tags=PAGE_TAGS,
    attributes={
        **nh3.ALLOWED_ATTRIBUTES,
        **dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES),
        "font": {"color"},
        "*": {"style", "title"},
    },
    allowed_classes={"span": set(STANDARD_TYPES.values())},
    filter_style_properties={"color", "background-color", "font-style", "font-weight", "text-align"},
    url_schemes={"http", "https", "mailto", "attachment"},
)
_OUTPUT_CLEANER = nh3.Cleaner(url_schemes={"http", "https", "data"})

_MARKDOWN_TAGS = {
    *("a", "b", "blockquote", "br", "center", "code", "del", "div", "em", "font", "hr", "i", "img", "li"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "ol", "p", "pre", "s", "small", "span", "strong", "sub", "sup"),
    *("table", "tbody", "td", "th", "thead", "tr", "u", "ul"),
}
_MARKDOWN_ATTRIBUTES = {
    *("href", "src", "alt", "title", "class", "id", "width", "height", "align", "color", "start", "style"),
}
_ALIGNMENT = re.compile(r"text-align: ?\w+;?")  # the one style allowed, since markdown tables have it
_ATTRIBUTE_CLEANER = nh3.Cleaner(
    tags={"img"},
    attributes={"img": _MARKDOWN_ATTRIBUTES},
    url_schemes={"http", "https", "mailto"},
    attribute_filter=lambda _, name, value: value if name != "style" or _ALIGNMENT.fullmatch(value) else None,
)
# A spelling so plain that every HTML parser reads it in the same way, whatever surrounds it.
_ATTRIBUTE = re.compile(r'[a-zA-Z]+=(?:"[^"<>]*"|\w+)')
_PLAIN_TAG = re.compile(rf"</?([a-zA-Z0-9]+)((?: +{_ATTRIBUTE.pattern})*) */?>")


def clean_for_page(html: str) -> str:
    """Return the HTML with only text, mathematics, links and images left, in a few plain styles.

    The caller keeps the number of tags within MOST_TAGS, and replaces each image's address.
    """
    return _PAGE_CLEANER.clean(html)


def clean_for_formgrader(html: str) -> str:
    """Return an HTML output without scripts, styles, forms or frames. Embedded images stay."""
    return _OUTPUT_CLEANER.clean(html)


def is_harmless(html: str) -> bool:
    """Whether the HTML can be shown uncleaned: every `<` opens an allowed tag, whose attributes nh3 would keep."""
    tags = _PLAIN_TAG.findall(html)
    return len(tags) == html.count("<") and all(
        name.lower() in _MARKDOWN_TAGS and all(map(_is_kept, _ATTRIBUTE.findall(attributes)))
        for name, attributes in set(tags)
    )


def _is_kept(attribute: str) -> bool:
    # nh3 allows a scheme whole or not at all, and only images may be embedded.
    attribute = attribute.replace('="data:image/', '="#', 1)
    return _ATTRIBUTE_CLEANER.clean(f"<img {attribute}>") != "<img>"
