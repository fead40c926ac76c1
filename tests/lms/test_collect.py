import itertools
import json
import os
import stat
import unicodedata
import zipfile
from pathlib import Path

import pytest

from lms.samples import (
    ASSIGNMENT,
    DOWNLOADS,
    PARTLY,
    RIGHT,
    WRONG,
    collect,
    configure,
    gradebook,
    polygrade,
    submitted,
    write,
    write_zip,
)
from polygrade.course.folder import Course
from polygrade.errors import UserError
from polygrade.lms.attempt_history import read_histories
from polygrade.store.gradebook import open_gradebook
from polygrade.totals.standings import final_standings

pytestmark = pytest.mark.usefixtures("sums")


def notebooks(assignment=ASSIGNMENT):
    return {
        student: [text for name, text in files.items() if name.endswith(".ipynb")]
        for student, files in submitted(assignment).items()
    }


def kept():
    return {path.read_text() for path in Path("collected").rglob("*.ipynb")}


def enrolled():
    with open_gradebook(Course.open()) as book:
        return {student.id: (student.first_name, student.last_name) for student in book.students}


def snapshot():
    files = [*Path("submitted").rglob("*"), *Path("collected").rglob("*")]
    return {path: path.read_bytes() for path in files if path.is_file()}


def roster_for(lms):
    return gradebook(lms if lms in ("Moodle", "Blackboard", "Brightspace") else "Canvas")


@pytest.mark.parametrize("lms", DOWNLOADS)
def test_a_roster_given_later_adds_nobody_twice_and_a_repeat_changes_nothing(lms, capsys):
    collect(DOWNLOADS[lms])
    assert capsys.readouterr().out.startswith(f"{lms}: work from 3 ")
    before = notebooks()
    collect(DOWNLOADS[lms], roster_for(lms))
    assert notebooks() == before
    assert set(enrolled()) == {*before, "nhaddad"}
    assert enrolled()["nhaddad"] == ("Noor", "Haddad")

    files = snapshot()
    collect(DOWNLOADS[lms], roster_for(lms))
    assert snapshot() == files


def test_an_unzipped_download_is_read_like_the_zip():
    for name, text in DOWNLOADS["Moodle"].items():
        write(f"downloads/unzipped/{unicodedata.normalize('NFD', name)}", text)
    polygrade("collect", "downloads", "--roster", write("downloads/roster.csv", gradebook("Moodle")))
    assert submitted()["j_nunez"] == {
        "work/sums.ipynb": PARTLY,
        "timestamp.txt": "2031-03-05 13:05:00.000000",
    }


def test_utf8_names_are_read_from_a_zip_that_does_not_declare_them():
    name = "伟 李_5309_assignsubmission_file/sums.ipynb".encode()
    filler = "x" * len(name)
    write("mac.zip", write_zip({filler: RIGHT}).read_bytes().replace(filler.encode(), name))
    polygrade("collect", "mac.zip", "--roster", write("roster.csv", gradebook("Moodle")))
    assert notebooks() == {"wli": [RIGHT]}


@pytest.mark.parametrize("lms", ["Blackboard", "Brightspace"])
def test_the_latest_attempt_is_graded_and_the_earlier_kept(lms):
    configure("Deadlines.timezone = 'America/New_York'")
    collect(DOWNLOADS[lms], gradebook(lms))
    assert notebooks()["aquill"] == [RIGHT]
    assert WRONG in kept()
    assert submitted()["j_nunez"]["timestamp.txt"] == "2031-03-05 18:05:00.000000 UTC"


def test_no_time_is_invented_or_taken_from_the_student():
    collect({"quillada_LATE_4101_1_sums.ipynb": RIGHT, "quillada_LATE_4101_2_timestamp.txt": "2001-01-01"})
    assert set(submitted()["quillada-4101"]) == {"sums.ipynb", "_timestamp.txt"}
    assert read_histories(Course.open(), ASSIGNMENT)["quillada-4101"].current.late


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("quillada_4101_100_sums.ipynb", "quillada_4101_200_sums-1.ipynb"),
        ("P_aquill_attempt_2031-03-01-00-00-00_a.ipynb", "P_aquill_attempt_2031-03-02-00-00-00_a.ipynb"),
    ],
)
def test_an_older_download_replaces_newer_work_only_on_request(old, new, capsys):
    collect({new: RIGHT})
    collect({old: WRONG})
    assert list(notebooks().values()) == [[RIGHT]]
    assert "older work" in capsys.readouterr().out
    collect({old: WRONG}, None, "--replace")
    assert list(notebooks().values()) == [[WRONG]]
    assert kept() == {RIGHT, WRONG}


def test_without_times_work_seen_before_or_downloaded_earlier_does_not_come_back(capsys):
    name = "Ada Quill_5307_assignsubmission_file/sums.ipynb"
    collect({name: WRONG})
    collect({name: RIGHT})
    assert "nothing shows which is newer" in capsys.readouterr().out
    collect({name: WRONG})
    os.utime(write_zip({name: PARTLY}, "last-year.zip"), (1e9, 1e9))
    polygrade("collect", "last-year.zip")
    assert notebooks() == {"ada-quill": [RIGHT]}


def test_a_stale_moodle_worksheet_does_not_date_new_work():
    name = "Ada Quill_5307_assignsubmission_file/sums.ipynb"
    for work in (WRONG, RIGHT, RIGHT):
        collect({name: work}, gradebook("Moodle"))
    assert submitted() == {"aquill": {"sums.ipynb": RIGHT}}


def test_the_instructors_edits_last_until_a_resubmission_and_are_then_kept(capsys):
    collect({"quillada_4101_1_sums.ipynb": WRONG})
    write(f"submitted/quillada-4101/{ASSIGNMENT}/sums.ipynb", PARTLY)
    collect({"quillada_4101_1_sums.ipynb": WRONG})
    assert notebooks() == {"quillada-4101": [PARTLY]}
    collect({"quillada_4101_2_sums.ipynb": RIGHT})
    assert notebooks() == {"quillada-4101": [RIGHT]}
    assert kept() == {WRONG, PARTLY, RIGHT}
    assert "edited-1" in capsys.readouterr().out


def test_newer_work_from_nbgraders_exchange_stays():
    write(f"submitted/aquill/{ASSIGNMENT}/sums.ipynb", PARTLY)
    write(f"submitted/aquill/{ASSIGNMENT}/timestamp.txt", "2031-04-01 00:00:00.000000 UTC")
    collect(DOWNLOADS["Blackboard"])
    assert notebooks()["aquill"] == [PARTLY]


@pytest.mark.parametrize("roster", [None, gradebook("Moodle")])
def test_moodle_students_keep_their_id_when_their_participant_number_changes(roster):
    collect(DOWNLOADS["Moodle"], roster)
    renumbered = {name.replace("_53", "_64"): text for name, text in DOWNLOADS["Moodle"].items()}
    collect(renumbered, roster and roster.replace(" 53", " 64"), assignment="ps2-more")
    assert notebooks("ps2-more") == notebooks()


@pytest.mark.parametrize(
    "names",
    [
        ["Ada Quill_1_assignsubmission_file/a.ipynb", "Ada Quill_2_assignsubmission_file/a.ipynb"],
        ["Ada/a.ipynb", "ada/a.ipynb"],
        ["a b.ipynb", "a*b.ipynb"],
        ["ada_2031_03_hw.ipynb", "bo_2031_03_hw.ipynb"],
        ["=cmd|x.ipynb", ".-rf.ipynb"],
    ],
)
def test_two_people_never_share_a_folder(names):
    for _ in range(2):
        collect(dict(zip(names, (RIGHT, WRONG), strict=True)))
    assert sorted(notebooks().values()) == sorted([[RIGHT], [WRONG]])
    assert len({student.lower() for student in notebooks()}) == 2
    assert all(student[0].isalnum() and not set(student) & set("*| ") for student in notebooks())


def test_namesakes_are_matched_by_the_instructor_and_then_remembered(capsys):
    roster = gradebook("Brightspace").replace("Haddad,Noor", "Quill,Ada")
    collect(DOWNLOADS["Brightspace"], roster)
    assert "may be Ada Quill (aquill) or Ada Quill (nhaddad)" in capsys.readouterr().out
    assert set(enrolled()) == {"ada-quill", "j_nunez", "wli"}
    collect(DOWNLOADS["Brightspace"], roster, "--match", "73015=nhaddad")
    collect(DOWNLOADS["Brightspace"], roster, assignment="ps2-more")
    assert read_histories(Course.open(), "ps2-more")["ada-quill"].person.ids["login"] == "nhaddad"
    assert set(enrolled()) == {"ada-quill", "aquill", "j_nunez", "wli"}


def test_a_moodle_team_is_not_taken_for_the_participant_with_its_number():
    collect(DOWNLOADS["Moodle"] | {"Team B_5310_assignsubmission_file/a.ipynb": RIGHT}, gradebook("Moodle"))
    assert set(notebooks()) == {"aquill", "j_nunez", "wli", "team-b"}


def test_a_canvas_name_that_ends_in_a_number():
    collect(DOWNLOADS["Canvas"] | {"group_7_4104_880300_sums.ipynb": WRONG})
    assert notebooks()["group_7-4104"] == [WRONG]
    assert set(submitted()["núñezjosé-4102"]) == {"7_sums.ipynb"}


@pytest.mark.parametrize("name", ["LATE_4102_880378_a.ipynb", "núñezjosé_4102_880290_a.ipynb"])
def test_a_students_file_name_cannot_make_it_anothers(name):
    collect(DOWNLOADS["Canvas"] | {f"haddadnoor_4104_880100_{name}": WRONG}, gradebook("Canvas"))
    assert submitted()["nhaddad"] == {name: WRONG}


def test_a_students_folder_that_is_a_link_is_refused_and_not_overlooked(sums):
    write("class/ada/sums.ipynb", RIGHT)
    Path("class/bo").symlink_to(sums / "source" / ASSIGNMENT)
    polygrade("collect", "class")
    assert submitted()["bo"] == {"NOT-COLLECTED.txt": "'bo': is a symbolic link\n"}


@pytest.mark.parametrize("name", ["aquill", "20311", "ada@example.edu"])
def test_a_class_list_with_an_id_and_a_username_matches_on_either(name):
    collect({f"{name}.ipynb": RIGHT}, "Name,ID,Username,Email\nAda Quill,20311,aquill,ada@example.edu\n")
    assert notebooks() == {"aquill": [RIGHT]}


def test_a_student_known_by_the_id_of_a_class_list_keeps_it_when_usernames_come():
    collect({"20311.ipynb": WRONG}, "Name,ID\nAda Quill,20311\n")
    collect({"aquill.ipynb": RIGHT}, "Name,ID,Username\nAda Quill,20311,aquill\n", assignment="ps2-more")
    assert notebooks("ps2-more") == {"20311": [RIGHT]}


def test_names_that_only_look_like_a_canvas_pairs():
    collect({"ada_1_2031_hw.ipynb": RIGHT, "bo_2_2031_hw.ipynb": WRONG})
    assert set(notebooks()) == {"ada_1_2031_hw", "bo_2_2031_hw"}


def test_a_record_of_version_1_is_read():
    collect({"quillada_4101_1_sums.ipynb": RIGHT})
    record = json.loads((path := Path(f"collected/{ASSIGNMENT}/record.json")).read_text())
    (attempt,) = record["students"]["quillada-4101"]["attempts"]
    del attempt["group"], attempt["draft"]
    path.write_text(json.dumps(record | {"version": 1}))
    collect({"quillada_4101_2_sums.ipynb": PARTLY})
    assert len(read_histories(Course.open(), ASSIGNMENT)["quillada-4101"].attempts) == 2


@pytest.mark.parametrize(
    "files",
    [
        {"ada/sums.ipynb": RIGHT},
        {f"{ASSIGNMENT}/ada.ipynb": RIGHT},
        {f"submitted/ada/{ASSIGNMENT}/sums.ipynb": RIGHT, "submitted/ada/ps2-more/sums.ipynb": WRONG},
    ],
)
def test_a_plain_download_of_one_student(files):
    collect(files)
    assert notebooks() == {"ada": [RIGHT]}


def test_whatever_does_not_match_is_listed(capsys):
    collect(DOWNLOADS["Canvas"] | {"notes.txt": "", "zed_9_880301_a.ipynb": RIGHT}, gradebook("Canvas"))
    out = capsys.readouterr().out
    assert all(text in out for text in ("'notes.txt'", "zed (9)", "Noor Haddad (4104)"))
    assert "zed-9" in notebooks()


def test_a_bad_entry_is_refused_with_its_cause_and_the_class_goes_on(sums):
    configure("Limits.submission_mb = 1", "Limits.files = 3")
    link = zipfile.ZipInfo("link_2_20_sums.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files = {
        "good_1_10_sums.ipynb": RIGHT,
        link: "../source",
        "climb_3_30_../outside.txt": "x",
        "../up_9_90_outside.txt": "x",
        "root_4_40_/outside.txt": "x",
        "big_5_50_sums.ipynb": bytes(2**20 + 1),
        "clash_6_60_a": "x",
        "clash_6_61_a/b": "x",
        "damaged_8_80_sums.ipynb": "x",
        **{f"many_7_{70 + number}_{number}.txt": "x" for number in range(4)},
    }
    data = write_zip(files).read_bytes()
    with zipfile.ZipFile("download.zip") as archive:
        checksum = archive.getinfo("damaged_8_80_sums.ipynb").CRC.to_bytes(4, "little")
    start = data.rindex(checksum, 0, data.rindex(b"damaged_8"))
    polygrade("collect", write("download.zip", data[:start] + bytes(4) + data[start + 4 :]))

    causes = {student: files.get("NOT-COLLECTED.txt") for student, files in submitted().items()}
    assert causes.pop("good-1") is None
    expected = {
        "link-2": "symbolic link",
        "climb-3": "climbs out",
        "up-9": "climbs out",
        "root-4": "climbs out",
        "big-5": "1 MB",
        "clash-6": "unusable name",
        "many-7": "limit of 3",
        "damaged-8": "cannot be unpacked",
    }
    assert causes.keys() == expected.keys()
    assert all(cause in causes[student] for student, cause in expected.items())
    assert not list(sums.rglob("outside.txt"))


@pytest.mark.parametrize(
    ("download", "roster", "cause"),
    [
        ("nowhere.zip", "Canvas", "there is no"),
        ("roster.csv", "Canvas", "nor a whole zip"),
        (".", "Canvas", "own submitted folder"),
        ("download.zip", "Moodle", "its own worksheet"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(download, roster, cause):
    write_zip({name.replace("_53", "_64"): text for name, text in DOWNLOADS["Moodle"].items()})
    with pytest.raises(SystemExit, match=cause):
        polygrade("collect", download, "--roster", write("roster.csv", gradebook(roster)))
    assert not snapshot()


def test_collect_cut_short_at_any_rename_ends_the_same_when_run_again(monkeypatch):
    def cut_short_after(count, real):
        def rename(*arguments, **options):
            if next(calls) >= count:
                raise KeyboardInterrupt
            return real(*arguments, **options)

        return rename

    for count in itertools.count():
        name, calls = f"ada{count}_{count}_{{}}_sums.ipynb", itertools.count()
        collect({name.format(1): WRONG})
        with monkeypatch.context() as patch:
            patch.setattr(os, "rename", cut_short_after(count, os.rename))
            patch.setattr(os, "replace", cut_short_after(count, os.replace))
            try:
                collect({name.format(2): RIGHT})
                break
            except SystemExit:
                pass
        if notebooks().get(f"ada{count}-{count}") != [WRONG]:
            with pytest.raises(UserError, match="interrupted"):
                final_standings(Course.open(), ASSIGNMENT)
        collect({name.format(2): RIGHT})
    assert count >= 4
    assert list(notebooks().values()) == [[RIGHT]] * (count + 1)
    assert len(list(Path("collected").rglob("*.ipynb"))) == 2 * (count + 1)
