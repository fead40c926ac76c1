"""Makes a student's text and outputs safe to store in a graded notebook, which Formgrader shows as HTML."""

import re
from typing import Any

from nbconvert.filters import markdown2html_mistune

from polygrade.repair.parse import without_pictures
from polygrade.sanitiser import clean_for_formgrader, is_harmless

_SHOWN_AS_DATA = ("text/plain", "text/latex", "image/png", "image/jpeg", "image/gif", "image/svg+xml")
_TEX_LINK = re.compile(r"\\href\b")  # which MathJax makes live, whatever its address
_MAY_BE_ACTIVE = re.compile(rf"<|\][(:]|{_TEX_LINK.pattern}")  # a tag, or a link
MAX_RENDERED_CHARS = 50_000


def safe_markdown(source: str) -> str:
    """The text itself if all its HTML is plainly harmless, and otherwise the text in a code block."""
    if not _MAY_BE_ACTIVE.search(source):
        return source
    text = without_pictures(source)
    if len(text) <= MAX_RENDERED_CHARS and not _TEX_LINK.search(text):
        html = markdown2html_mistune(text.replace("attachment:", "#"))  # as Formgrader renders it
        if is_harmless(html):
            return source
    return as_code_block(source)


def as_code_block(source: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
    return f"{fence}\n{source}\n{fence}"


def safe_output(output: dict[str, Any]) -> dict[str, Any]:
    """Return an output with only its text, pictures and cleaned HTML."""
    if "data" not in output:
        return output
    forms = output["data"]
    kept = {mime: forms[mime] for mime in _SHOWN_AS_DATA if mime in forms}
    if _TEX_LINK.search(kept.get("text/latex", "")):
        del kept["text/latex"]
    if "text/html" in forms and not _TEX_LINK.search(forms["text/html"]):
        kept["text/html"] = clean_for_formgrader(forms["text/html"])
    if "text/markdown" in forms:
        kept["text/markdown"] = safe_markdown(forms["text/markdown"])
    return output | {"data": kept}


def safe_attachments(attachments: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    """Only pictures in base 64, which is all that can safely be spliced into an <img>."""
    return {
        name: forms
        for name, forms in attachments.items()
        if forms
        and all(
            re.fullmatch(r"image/[\w.+-]+", mime) and re.fullmatch(r"[\w+/=\s]*", data)
            for mime, data in forms.items()
        )
    }
