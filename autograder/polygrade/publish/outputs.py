"""A code cell's outputs as safe HTML."""

import base64
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from markupsafe import Markup
from nbconvert.filters.ansi import ansi2html
from PIL import Image

from polygrade.publish.cell_text import joined, shorten
from polygrade.publish.markup import Images, as_html, as_markdown

LONGEST_OUTPUT = 10_000  # characters of one printed text
MOST_OUTPUTS = 100  # of one cell
IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
WIDGET_TYPE = "application/vnd.jupyter.widget-view+json"

_SHOWS_SOMETHING = re.compile(r"<img[^>]* src=|(?:^|>)\s*+[^<\s]")


def data_url(bundle: dict[str, Any]) -> str | None:
    """The image in a MIME bundle, if any. An SVG shown through <img> runs no script and fetches nothing."""
    for kind in IMAGE_TYPES:
        if kind in bundle:
            content = joined(bundle[kind])
            if kind == "image/svg+xml" and "<" in content:
                content = base64.b64encode(content.encode(errors="replace")).decode()
            return f"data:{kind};base64,{''.join(content.split())}"
    return None


def render_outputs(outputs: list[dict[str, Any]], images: Images) -> list[Markup]:
    merged = list(_merge_streams(outputs))
    shown = [_render(output, images) for output in merged[:MOST_OUTPUTS]]
    if len(merged) > MOST_OUTPUTS:
        shown.append(remark(f"{len(merged) - MOST_OUTPUTS:,} more outputs are left out."))
    return [html for html in shown if html]


def remark(text: str) -> Markup:
    return Markup('<p class="remark">{}</p>').format(text)


def _merge_streams(outputs: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for stream, group in groupby(outputs, key=lambda output: output.get("name")):
        if stream is None:
            yield from group
        else:
            yield {"output_type": "stream", "name": stream, "text": "".join(joined(o["text"]) for o in group)}


def _render(output: dict[str, Any], images: Images) -> Markup:
    if output["output_type"] == "stream":
        return _terminal(output["text"], "stderr" if output["name"] == "stderr" else "stdout")
    if output["output_type"] == "error":
        return _terminal("\n".join(output["traceback"]) or f"{output['ename']}: {output['evalue']}", "error")
    return _richest(output["data"], images)


def _richest(bundle: dict[str, Any], images: Images) -> Markup:
    if url := data_url(bundle):
        return Markup('<img src="{}" alt="{}">').format(
            url, _description(joined(bundle.get("image/png", "")))
        )
    if WIDGET_TYPE in bundle:
        return remark("Interactive controls work only in Jupyter.")
    for kind, convert in (
        ("text/html", as_html),
        ("text/markdown", as_markdown),
        ("text/latex", as_markdown),
    ):
        html = convert(joined(bundle[kind]), images) if kind in bundle else Markup()
        if _SHOWS_SOMETHING.search(html):  # not so when it was all script
            return Markup('<div class="prose">{}</div>').format(html)
    return _terminal(joined(bundle.get("text/plain", "")), "stdout")


def _description(png: str) -> str:
    """What the grader wrote of a figure into the start of its PNG."""
    with suppress(Exception):  # the student's code may have made this file
        start = base64.b64decode("".join(png.split())[:4096])
        return str(Image.open(io.BytesIO(start), formats=["PNG"]).info["Description"])[:400]
    return "Figure"


def _terminal(text: str, kind: str) -> Markup:
    """Text as a terminal leaves it: in colour, with only the last state of a progress bar."""
    lines = shorten(text, LONGEST_OUTPUT).rstrip().split("\n")
    text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)
    return Markup('<pre class="{}">{}</pre>').format(kind, Markup(ansi2html(text))) if text else Markup()
