import csv
import io
import re

import pytest

from lms.samples import ASSIGNMENT, GRADEBOOKS, gradebook, write
from polygrade.errors import UserError
from polygrade.lms.grade_column import find_column
from polygrade.lms.roster import read_roster
from polygrade.lms.times import parse_lms_time


def delimited(text, delimiter):
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows(csv.reader(io.StringIO(text)))
    return saved.getvalue()


SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "semicolons and decimal commas": lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", delimited(text, ";")),
    "blank rows": lambda text: text.replace("\n", "\n\n,,,\n"),
    "title rows": lambda text: f"Grades, spring 2031\n\n{text}",
    "sep line": lambda text: "sep=;\n" + delimited(text, ";"),
    "UTF-16 tabs": lambda text: delimited(text, "\t").encode("utf-16"),
    "zeros kept by a formula": lambda text: re.sub(r",(004\d),", r',"=""\1""",', text),
}


def read(text):
    return read_roster(write("roster.csv", text), ASSIGNMENT)


@pytest.mark.parametrize("lms", GRADEBOOKS)
@pytest.mark.parametrize("form", SAVED)
def test_a_saved_roster_reads_like_a_clean_one(sums, lms, form):
    text = gradebook(lms)
    clean, saved = read(text), read(SAVED[form](text))
    assert saved.lms == lms
    assert list(saved.people.values()) == list(clean.people.values())
    assert [someone.name for someone in saved.people.values()][:2] == ["Ada Quill", "José Núñez"]
    assert len(saved.rows) == 4
    assert find_column(saved, ASSIGNMENT, [], None).maximum in ("25", "25.00", "25,00")


@pytest.mark.parametrize("encoding", ["cp1252", "cp1250", "mac_roman"])
def test_a_roster_in_an_unmarked_encoding_is_never_guessed_at(sums, encoding):
    with pytest.raises(UserError, match='save it as "CSV UTF-8"'):
        read("id,first_name,last_name\njm,José,Müller\n".encode(encoding))


def test_ids_keep_their_zeros_and_lose_their_hash(sums):
    assert read(gradebook("Brightspace")).rows[1].person.ids == {"login": "aquill", "sid": "0042"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,mark\nAda,3\n", "not a gradebook export"),
        (b"PK\x03\x04\x00\xff\x81", 'save it as "CSV UTF-8"'),
        ("id,email\n", "no students"),
        ("id,name\nada,Ada\nADA,Other\n", "more than one row"),
        ("id,name\nada,Quill, Ada\n", "row 2: 3 cells"),
        ('"A title on\ntwo lines"\nid,name\nbo,"B\no"\nada,Quill, Ada\n', "row 4: 3 cells"),
        ('id,name\nada,"Quill\nbo,Bo\n', "row 2"),
        ("id,name\n2.03E+09,Ada\n", "rounded an id"),
    ],
)
def test_a_doubtful_roster_is_refused_with_the_cause(sums, text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)


def canvas_column(headings, scores="", wanted=None):
    roster = read(f"Student,ID,Section,{headings}\nAda,1,A,{scores}\n")
    return find_column(roster, ASSIGNMENT, ["ps2-more"], wanted).title


def test_the_column_is_found_by_name_or_as_the_only_empty_one(sums):
    assert canvas_column("PS 10 (1),PS 1 (2),PS 2 (3)") == "PS 1"
    assert canvas_column("Homework (1)") == "Homework"
    assert canvas_column("PS 1 (1),Homework (2)", wanted="homework") == "Homework"
    assert canvas_column("PS 1: Loops (1),PS 2 (2),Exam (3)", ",,70") == "PS 1: Loops"
    assert canvas_column("Sums: PS 1 (1),Homework (2)", "7") == "Sums: PS 1"


@pytest.mark.parametrize(
    ("headings", "scores"),
    [
        ("PS 1 (1),PS 1 resit (2)", ""),
        ("PS 2 (1)", ""),
        ("Midterm (1)", "17"),
        ("A (1),B (2)", ""),
        ("Homework (1),PS1 reflection (2)", ",3"),
        ("Homework (1),PS1 reflection (2)", ""),
        ("PS1 reflection (2)", "3"),
    ],
)
def test_a_column_in_doubt_is_never_chosen(sums, headings, scores):
    with pytest.raises(UserError, match="--column"):
        canvas_column(headings, scores)


@pytest.mark.parametrize("text", ["04/03/2031 21:35", "-", "Dienstag, 4. März 2031, 21:35", "4 March 2031"])
def test_a_time_in_doubt_is_no_time(text):
    assert parse_lms_time(text) == ""
