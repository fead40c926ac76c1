"""Writes a simulated class as Canvas would hand it over: a zip of submissions and a gradebook file."""

import csv
import json
from pathlib import Path

from polygrade.demo import mishaps
from polygrade.demo.students import SimulatedStudent
from polygrade.folders import write_zip

FIRST_ID = 4100
ABSENT = 23
_MISHAPS = {
    2: mishaps.renamed,
    5: mishaps.through_colab,
    9: mishaps.answer_duplicated,
    12: mishaps.without_a_test,
    16: mishaps.cut_short,
    19: mishaps.with_code("while True:\n    pass"),
    26: mishaps.with_code("import os\nos._exit(1)"),
}


def login(student: SimulatedStudent) -> str:
    return f"s{FIRST_ID + student.number}"


def write_download(students: list[SimulatedStudent], assignment: str, archive: Path, roster: Path) -> None:
    """Write the students' notebooks to the zip `archive`, and a Canvas gradebook to `roster`.

    A few notebooks are damaged on purpose, and one student hands in nothing.
    """
    files = {}
    for student in students:
        name, text = f"{assignment}.ipynb", json.dumps(student.notebook)
        if mishap := _MISHAPS.get(student.number):
            name, text = mishap(name, student.notebook)
        if student.number != ABSENT:
            who = f"{student.last_name}{student.first_name}".lower()
            files[f"{who}_{FIRST_ID + student.number}_{880000 + student.number}_{name}"] = text.encode()
    write_zip(archive, files)
    with roster.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["Student", "ID", "SIS Login ID", "Section", f"{assignment} (7700)"])
        rows.writerow(["Points Possible", "", "", "", "20"])
        for student in students:
            name = f"{student.last_name}, {student.first_name}"
            rows.writerow([name, FIRST_ID + student.number, login(student), "Simulated", ""])
