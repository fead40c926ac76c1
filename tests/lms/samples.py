"""A one-assignment course, and one simulated class as each LMS would hand it over."""

import csv
import io
import json
import zipfile
from pathlib import Path

from polygrade.cli import main

ASSIGNMENT = "ps1-sums"


def cell(kind, name, source, **metadata):
    flags = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3}
    extra = {"execution_count": None, "outputs": []} if kind == "code" else {}
    nbgrader = flags | {"grade_id": name} | metadata
    return {"cell_type": kind, "id": name, "source": source, "metadata": {"nbgrader": nbgrader}} | extra


def notebook(answer, essay=None):
    """Ten automatic points, 4 and 6, and five for the essay if there is one."""
    cells = [
        cell("code", "answer", answer, solution=True),
        cell("code", "first", "assert a == 1", grade=True, locked=True, points=4),
        cell("code", "second", "assert b == 2", grade=True, locked=True, points=6),
    ]
    if essay:
        cells.append(cell("markdown", "essay", essay, grade=True, solution=True, points=5))
    metadata = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells})


SOLUTION = "### BEGIN SOLUTION\na, b = 1, 2\n### END SOLUTION"
RIGHT, PARTLY, WRONG = (notebook(answer) for answer in ("a, b = 1, 2", "a, b = 1, 0", "a, b = 0, 0"))
BROKEN = RIGHT[:80]

# Ada is right, José partly right, Wei's file is cut short, and Noor hands in nothing.
DOWNLOADS = {
    "Canvas": {
        "quillada_4101_880213_sums-1.ipynb": RIGHT,
        "núñezjosé_LATE_4102_880377_7_sums.ipynb": PARTLY,
        "李伟_4103_880290_sums.ipynb": BROKEN,
    },
    "Moodle": {
        "Ada Quill_5307_assignsubmission_file/sums.ipynb": RIGHT,
        "José Núñez_5308_assignsubmission_file_/work/sums.ipynb": PARTLY,
        "伟 李_5309_assignsubmission_file_sums.ipynb": BROKEN,
    },
    "Blackboard": {
        "PS_1_aquill_attempt_2031-03-04-21-35-07_sums.ipynb": RIGHT,
        "PS_1_aquill_attempt_2031-03-04-21-35-07.txt": "Name: Ada Quill (aquill)\nAssignment: PS_1\n",
        "PS_1_aquill_attempt_2031-03-02-09-00-00_sums.ipynb": WRONG,
        "PS_1_j_nunez_attempt_2031-03-05-13-05-00_sums.ipynb": PARTLY,
        "PS_1_wli_attempt_2031-03-04-10-00-00_sums.ipynb": BROKEN,
    },
    "Brightspace": {
        "index.html": "<html></html>",
        "73015-29440 - Ada Quill - Mar 4, 2031 935 PM/sums.ipynb": RIGHT,
        "73015-29440 - Ada Quill - Mar 4, 2031 1205 AM/sums.ipynb": WRONG,
        "73016-29440 - José Núñez - Mar 5, 2031 105 PM - sums.ipynb": PARTLY,
        "73017-29440 - wli 伟 李 - Mar 4, 2031 1000 AM/sums.ipynb": BROKEN,
    },
    "Gradescope": {
        "assignment_7_export/submission_1/sums.ipynb": RIGHT,
        "assignment_7_export/submission_2/sums.ipynb": PARTLY,
        "assignment_7_export/submission_3/sums.ipynb": BROKEN,
        "assignment_7_export/submission_metadata.yml": """\
---
submission_1:
  :submitters:
  - {":name": Ada Quill, ":sid": 0042, ":email": ada@example.edu}
  :created_at: 2031-03-04 21:35:07.000000000 -05:00
...
submission_2:
  :submitters:
  - :name: José Núñez
    :sid: '0043'
  :created_at: 2031-03-05 18:05:00.000000000 Z
submission_3:
  :submitters:
  - :name: 伟 李
    :sid:
    :email: wei@example.edu
  :created_at: 2031-03-04 10:00:00.000000000 -05:00
""",
    },
    "plain folder": {
        "class/aquill.ipynb": RIGHT,
        "class/José Núñez/sums.ipynb": PARTLY,
        "class/0044_sums.ipynb": BROKEN,
    },
}

# Each has {} where the scores go, in the order Ada, José, Wei, Noor, and is out of 25.
GRADEBOOKS = {
    "Canvas": """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7700),PS 1: Sums (7712),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,25.00,(read only)
"Quill, Ada",4101,0042,aquill,Lab 2,4.50,{},90
"Núñez, José",4102,0043,j_nunez,Lab 1,EX,{},
"李, 伟",4103,0044,wli,Lab 1,,{},
"Haddad, Noor",4104,0045,nhaddad,Lab 1,3.00,{},60
"Student, Test",4999,,9f2c,Lab 1,,,
""",
    "Moodle": """\
Identifier,Full name,Username,Email address,Grade,Maximum Grade,Last modified (submission)
Participant 5307,Ada Quill,aquill,ada@example.edu,{},25.00,"Tuesday, March 4, 2031, 9:35 PM"
Participant 5308,José Núñez,j_nunez,jose@example.edu,{},25.00,"Wednesday, 5 March 2031, 1:05 PM"
Participant 5309,伟 李,wli,wei@example.edu,{},25.00,"Tuesday, 4 March 2031, 10:00 AM"
Participant 5310,Noor Haddad,nhaddad,noor@example.edu,{},25.00,-
""",
    "Blackboard": """\
"Last Name","First Name","Username","Student ID","Last Access","PS 1 [Total Pts: 25 Score] |660412"
"Quill","Ada","aquill","0042","","{}"
"Núñez","José","j_nunez","0043","","{}"
"李","伟","wli","0044","","{}"
"Haddad","Noor","nhaddad","0045","","{}"
""",
    "Brightspace": """\
OrgDefinedId,Username,Last Name,First Name,PS1 Points Grade <Numeric MaxPoints:25>,End-of-Line Indicator
#0042,#aquill,Quill,Ada,{},#
#0043,#j_nunez,Núñez,José,{},#
#0044,#wli,李,伟,{},#
#0045,#nhaddad,Haddad,Noor,{},#
""",
}


def gradebook(lms, *scores):
    return GRADEBOOKS[lms].format(*scores, *[""] * 4)


# What goes back: the lines above the students, and a line for each of them.
GRADE_FILES = {
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,PS 1: Sums (7712)\nPoints Possible,,,,,25.00\n",
        ['"Quill, Ada",4101,0042,aquill,Lab 2,{}\n', '"Núñez, José",4102,0043,j_nunez,Lab 1,{}\n'],
    ),
    "Brightspace": (
        "OrgDefinedId,Username,PS1 Points Grade <Numeric MaxPoints:25>,End-of-Line Indicator\n",
        ["#0042,#aquill,{},#\n", "#0043,#j_nunez,{},#\n"],
    ),
}


def grade_file(lms, *scores):
    """With rows only for those who have a score."""
    headings, *rows = GRADEBOOKS[lms].splitlines(keepends=True)
    headings, rows = GRADE_FILES.get(lms, (headings, rows))
    return headings + "".join(rows[at].format(score) for at, score in enumerate(scores) if score)


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def write_zip(files, path="download.zip"):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return Path(path)


def configure(*settings):
    write("nbgrader_config.py", "\n".join(["c = get_config()", *(f"c.{line}" for line in settings)]))


def polygrade(command, *arguments, assignment=ASSIGNMENT):
    main([command, assignment, *map(str, arguments)])


def collect(files, roster=None, *options, assignment=ASSIGNMENT):
    with_roster = ["--roster", write("roster.csv", roster)] if roster else []
    polygrade("collect", write_zip(files), *with_roster, *options, assignment=assignment)


def submitted(assignment=ASSIGNMENT):
    """The text of each student's files, by path."""
    return {
        folder.parent.name: {
            path.relative_to(folder).as_posix(): path.read_text()
            for path in folder.rglob("*")
            if path.is_file()
        }
        for folder in Path("submitted").glob(f"*/{assignment}")
    }


def exported():
    polygrade("export")
    text = Path(f"exports/{ASSIGNMENT}.csv").read_text("utf-8-sig")
    return {row["student"]: row for row in csv.DictReader(io.StringIO(text))}
