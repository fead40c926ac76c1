"""No command replaces or deletes a file that is not polygrade's or nbgrader's output."""

import json
import shutil
import zipfile

import pytest

import kit
from kit import polygrade, refusal
from polygrade.course.data_files import named_in


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_masters_kept_in_solutions_are_untouched(tmp_path):
    kit.make_course(tmp_path, settings="c.CourseDirectory.source_directory = 'solutions'")
    (tmp_path / "source").rename(tmp_path / "solutions")
    before = files_in(tmp_path / "solutions")
    polygrade(tmp_path, "release")
    assert files_in(tmp_path / "solutions") == before
    assert "x * factor" in (tmp_path / "executed-solutions/hw/hw.ipynb").read_text()


@pytest.mark.parametrize(
    ("setting", "command"),
    [("release_directory = 'source'", "release"), ("autograded_directory = 'submitted'", "grade")],
)
def test_an_output_folder_that_is_an_input_is_refused(course, setting, command):
    kit.configure(course, f"c.CourseDirectory.{setting}")
    before = files_in(course)
    assert "in the same place" in refusal(course, command, "hw")
    assert files_in(course) == before


def test_files_made_by_hand_are_kept_and_our_own_old_ones_go(course, capsys):
    mine = [
        "solutions/hw/notes.md",
        "solutions/hw/hw.ipynb",
        "release/hw/extra/map.txt",
        "autograded/ada/hw/todo",
    ]
    for name in mine:
        (course / name).parent.mkdir(exist_ok=True)
        (course / name).write_text("mine")
    (course / "source/hw/old.txt").write_text("old")
    for _ in range(2):
        polygrade(course, "release")
        polygrade(course, "grade", "hw")
        (course / "source/hw/old.txt").unlink(missing_ok=True)
    assert [(course / name).read_text() for name in mine] == ["mine"] * 4
    assert "left as they are, and not in the zip: release/hw/extra/map.txt" in capsys.readouterr().out
    assert not list(course.rglob("old.txt"))


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("release/hw/hw.ipynb", ["release"]),
        ("release/hw/helper.py", ["release"]),
        ("release/hw.zip", ["release"]),
        ("exports/hw.csv", ["export"]),
        ("gradebook.db", ["export", "--output", "gradebook.db"]),
        ("reports/hw.html", ["report"]),
        ("feedback/ada/hw/hw.html", ["feedback"]),
        ("exports/hw-feedback.zip", ["feedback", "--zip"]),
        ("gradescope/hw.zip", ["gradescope"]),
    ],
)
def test_a_file_of_someone_elses_in_the_way_stops_the_command(course, name, command):
    if name != "gradebook.db":
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        (course / name).write_text("mine")
    before = (course / name).read_bytes()
    assert refusal(course, *command, "hw").startswith(f"polygrade: {name}: polygrade did not write this")
    assert (course / name).read_bytes() == before


def test_an_export_that_was_edited_is_not_written_over(course):
    kit.exported(course)
    kit.mark(course, "ada", "why", 3)
    assert kit.exported(course)["ada"]["total"] == "10"
    with (course / "exports/hw.csv").open("a") as file:
        file.write("cy,added,by,hand\n")
    assert "it was edited since" in refusal(course, "export", "hw")


@pytest.mark.parametrize("made_by", ["polygrade", "polygrade, zip since moved", "nbgrader"])
def test_an_earlier_release_is_known_without_notes_of_it(course, made_by):
    """As after an upgrade, or in a new clone."""
    shutil.rmtree(course / ".polygrade")
    solution = json.loads((course / "solutions/hw/hw.ipynb").read_text())
    del solution["metadata"]["polygrade"]["text"]
    (course / "solutions/hw/hw.ipynb").write_text(json.dumps(solution))
    if made_by == "polygrade":
        (course / "source/hw/number.txt").write_text("25\n")
    else:
        (course / "release/hw.zip").unlink()
    if made_by == "nbgrader":
        kit.nbgrader(course, "generate_assignment", "hw", "--force")
    kit.write_master(course, [*kit.homework(), kit.given("more", "print('one more')")])
    polygrade(course, "release")
    assert "one more" in kit.released(course) and "one more" in (course / "solutions/hw/hw.ipynb").read_text()


def test_hidden_data_is_there_only_for_the_deciding_pass(tmp_path):
    data = {
        "labels.csv": "70707",
        "train_labels.csv": "1",
        "a/x.csv": "2",
        "b/x.csv": "70707",
        "model.csv": "70707",
    }
    for name, text in data.items():
        (tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "data" / name).write_text(text)
    setup = "from polylab import data_path\ndata_path('train_labels.csv'), open('data/a/x.csv')"
    hidden = "assert f(int(data_path('labels.csv').read_text())) == int(open('data/b/x.csv').read())"
    cells = [kit.given("setup", setup), kit.answer("a", "def f(x):", "return x  # as in model.csv")]
    polygrade(
        kit.make_course(tmp_path, [*cells, kit.checks("a-test", 1, "assert f(1) == 1", hidden)]), "release"
    )
    with zipfile.ZipFile(tmp_path / "release/hw.zip") as archive:
        assert [name for name in archive.namelist() if ".csv" in name] == [
            "hw/data/a/x.csv",
            "hw/data/train_labels.csv",
        ]
    look = "def f(x): return x\n!grep -r 707 data ../../*/work/data"
    kit.submit(tmp_path, "ada", kit.filled(kit.released(tmp_path), {"a": look}))
    polygrade(tmp_path, "grade", "hw")
    polygrade(tmp_path, "feedback", "hw")
    assert kit.exported(tmp_path)["ada"]["total"] == "1"
    for folder in ("release", "solutions", "feedback"):
        assert not [path for path, text in files_in(tmp_path / folder).items() if b"70707" in text]
    (tmp_path / "data/labels.csv").write_text("5")
    assert "polygrade grade hw" in refusal(tmp_path, "export", "hw")


def test_notebooks_made_from_a_release_by_hand_are_kept(course):
    notebook = json.loads(kit.released(course))
    notebook["cells"].append(kit.cell("Hints.", kind="markdown"))
    mine = [course / name for name in ("release/hw/hints.ipynb", "solutions/hw/walkthrough.ipynb")]
    for path in mine:
        path.write_text(json.dumps(notebook))
    polygrade(course, "release")
    assert all("Hints." in path.read_text() for path in mine)
    (course / "release/hw/hw.ipynb").write_text(json.dumps(notebook))
    kit.write_master(course, kit.homework())
    assert "release/hw/hw.ipynb: polygrade did not write this" in refusal(course, "release")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("open('points.csv'), open('train/labels.csv')", []),
        ("'data/points.csv' 'hidden/labels.csv'", ["points.csv", "hidden/labels.csv"]),
        ("Path('data') / 'hidden' / 'labels.csv'", ["hidden/labels.csv"]),
        ("f'{DATA}/x.csv' and old_x.csv.", ["x.csv"]),
        ("x.csv.gz, data/a/x.csv", ["a/x.csv"]),
    ],
)
def test_a_name_means_one_file(text, named):
    assert (
        named_in(text, ["points.csv", "hidden/labels.csv", "x.csv", "a/x.csv"], beside=["points.csv"])
        == named
    )


def test_a_new_clone_can_release_a_master_with_a_named_open_cell(tmp_path):
    cells = [*kit.homework(), kit.cell("# Your own tests", "own-tests")]
    polygrade(kit.make_course(tmp_path, cells), "release")
    shutil.rmtree(tmp_path / ".polygrade")
    (tmp_path / "release" / "hw.zip").unlink()
    kit.write_master(tmp_path, [*cells, kit.given("more", "print('more')")])
    polygrade(tmp_path, "release")
    assert "more" in kit.released(tmp_path)
