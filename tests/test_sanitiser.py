"""Which HTML may be shown as it is, and what is left of the rest."""

import pytest

from polygrade.sanitiser import clean_for_formgrader, clean_for_page, is_harmless


@pytest.mark.parametrize(
    "html",
    [
        "no tags, and 1 &lt; 2",
        '<p><a href="https://example.org/?a=1&amp;b=2">a</a><br /><FONT color=red>b</FONT></p>',
        '<td style="text-align:left">1</td>',
        '<img src="data:image/png;base64,AA" alt="" width=20>',
        '<img src="figures/fit.png">',
    ],
)
def test_plain_html_is_harmless(html):
    assert is_harmless(html)


@pytest.mark.parametrize(
    "html",
    [
        "<script>x()</script>",
        '<b onclick="x()">a</b>',
        '<a href="javascript:x()">a</a>',
        '<a href=" Java&#9;Script&colon;x()">a</a>',
        '<a href="data:text/html,a">a</a>',
        '<p style="position:fixed">a</p>',
        '<a title=">" onclick=x>a</a>',
        "<img src=x onerror=x() ",
        "<!-- a -->",
    ],
)
def test_active_or_doubtful_html_is_not(html):
    assert not is_harmless(html)


@pytest.mark.parametrize("clean", [clean_for_page, clean_for_formgrader])
def test_cleaning_keeps_the_text_and_drops_the_code(clean):
    assert clean('<b id="total" onclick="x()">a</b><script>x()</script>') == "<b>a</b>"
