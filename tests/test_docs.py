"""The manual's commands and examples are run as they are written."""

import json
import re
import shlex
import shutil

import pytest

import kit
from kit import REPOSITORY, polygrade
from polygrade import cli
from polygrade.course.folder import Course

PS5 = "ps5-bias-variance"
PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (REPOSITORY / page).read_text(), re.DOTALL | re.MULTILINE
    )


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("polygrade ")]


def test_the_demo_and_then_the_instructors_week(tmp_path, capsys):
    (demo,) = [words for words in commands("README.md") if words[0] == "demo"]
    polygrade(tmp_path, *demo)
    output, folder = capsys.readouterr().out, tmp_path / "demo"
    assert f"{folder}/reports/{PS5}.html\n" in output and output.endswith("polygrade mark ps5\n")
    assert "Status: 28 graded, 4 repaired, 2 needs a look, 1 unreadable, 1 missing" in output
    assert len(list(folder.glob("feedback/*/*/*.html"))) == 35
    polygrade(folder, "mark", PS5, "--export", tmp_path / "marks.csv")
    marks = (tmp_path / "marks.csv").read_text()
    assert "marked,a simulated marker" in marks and "to mark" in marks and "Formgrader" not in marks
    (folder / "source" / "ps6").mkdir()
    (folder / "source" / "ps6" / "mine.ipynb").write_text("{}")
    with pytest.raises(SystemExit, match="has been changed since it was made as a demo"):
        polygrade(tmp_path, *demo)

    start, *week = commands("docs/instructors.md")
    polygrade(tmp_path, *start)
    course = tmp_path / start[-1]
    with kit.zipfile.ZipFile(folder / "submissions.zip") as download:
        few = {name: download.read(name) for name in download.namelist() if re.search("_410[0-3]_", name)}
    (course / "submissions.zip").write_bytes(kit.zipped(few))
    for name in ("roster.csv", "grades.csv"):
        shutil.copy(folder / "roster.csv", course / name)
    for words in week + commands("docs/lms.md") + commands("docs/marking.md"):
        serves = words[0] == "mark" and not {"--export", "--import"} & set(words)  # see tests/desk
        if not serves and "--match" not in words:
            polygrade(course, *words)
    made = {path.parent.name for path in course.glob(f"[!.]*/{PS5}*.*")}
    assert made == {"release", "reports", "exports", "gradescope"}


def test_the_example_assignment(tmp_path, capsys):
    page = "docs/writing.md"
    setup, solution, test, bank = blocks(page, "python")
    cells = [
        kit.given("setup", setup),
        kit.cell(solution, "totals", solution=True),
        kit.cell(test),
    ]
    (metadata,) = blocks(page, "json")
    cells[-1]["metadata"] = json.loads(metadata)
    kit.make_course(tmp_path, cells)
    (tmp_path / "source" / "hw").rename(tmp_path / "source" / "hw2")
    (tmp_path / "bank/hw2").mkdir(parents=True)
    (tmp_path / "bank/hw2/totals.py").write_text(bank)
    *making, _, explaining = commands(page)
    for words in making:
        polygrade(tmp_path, *words)
    assert "1 right and 1 wrong answers; none marked wrongly" in capsys.readouterr().out
    notebook = kit.filled(kit.released(tmp_path, "hw2", "hw"), {"totals": bank})
    kit.submit(tmp_path, "STUDENT", notebook, "hw2", "hw")
    polygrade(tmp_path, *explaining)
    assert "Hidden case 1 of 1 (a city that recurs)" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_parses_and_every_link_leads_somewhere(page):
    for words in commands(page):
        assert cli.parse(words).run
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            assert anchor in [
                title.lower().replace(" ", "-") for title in re.findall("(?m)^#+ (.*)", linked.read_text())
            ]


def test_the_stated_limits_are_the_defaults(tmp_path):
    limits = Course.open(kit.make_course(tmp_path)).limits
    rows = re.findall(
        r"(?m)^\| (`\w+`(?:, `\w+`)?) \| (\d+)(?:, (\d+))?", (REPOSITORY / "docs/guarantees.md").read_text()
    )
    stated = {
        name: int(value)
        for names, *values in rows
        for name, value in zip(re.findall(r"\w+", names), values, strict=False)
    }
    assert stated == {name: getattr(limits, name) for name in limits.trait_names(config=True)}
