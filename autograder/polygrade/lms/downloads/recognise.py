"""Works out which LMS a download comes from."""

import re
from dataclasses import dataclass

from polygrade.course.folder import Course
from polygrade.lms.downloads import blackboard, brightspace, canvas, gradescope, moodle, plain
from polygrade.lms.downloads.upload import Files, Upload
from polygrade.lms.people import Person
from polygrade.lms.systems import Lms
from polygrade.repair.archive import Entry

LMS_OWN_FILES = {"index.html", gradescope.METADATA}


@dataclass(frozen=True)
class Download:
    lms: Lms
    uploads: list[Upload]
    strays: list[Entry]  # files that are nobody's


def recognise(course: Course, assignment: str, entries: list[Entry], enrolled: list[Person]) -> Download:
    """Sort a download's entries into uploads, by the LMS whose naming explains most of them.

    The ids of the `enrolled` settle file names that can be read in two ways.
    """
    logins = {someone.ids.get("login", "") for someone in enrolled}
    user_ids = {someone.ids.get("canvas", "") for someone in enrolled}
    titles = [
        assignment,
        assignment.partition("-")[0],
        *(path.stem for path in course.master_paths(assignment)),
    ]
    others = set(course.assignments()) - {assignment}
    plain_files = files = [(_claimed_path(entry), entry) for entry in entries]
    while True:
        readings = {
            Lms.GRADESCOPE: gradescope.read(files),
            Lms.MOODLE: moodle.read(files, assignment),
            Lms.BLACKBOARD: blackboard.read(files, logins),
            Lms.BRIGHTSPACE: brightspace.read(files),
            Lms.CANVAS: canvas.read(files, assignment, user_ids),
        }
        lms = max(readings, key=lambda name: sum(len(upload.files) for upload in readings[name]))
        uploads = readings[lms]
        folder, inner = _only_folder(files)
        if uploads or not inner:
            break
        if plain_files is files and (
            folder in titles or not plain.is_one_students(inner, [*titles, *others])
        ):
            plain_files = inner
        files = inner
    if not uploads:
        lms, uploads = Lms.PLAIN, plain.read(plain_files, assignment, titles, others)

    used = {id(entry) for upload in uploads for _, entry in upload.files}
    used |= {id(entry) for path, entry in files if path in LMS_OWN_FILES}
    return Download(lms, uploads, [entry for entry in entries if id(entry) not in used])


def _claimed_path(entry: Entry) -> str:
    """A refused entry is traced to its student, even if it starts with `../` or stands for their folder."""
    if not entry.refusal:
        return entry.name
    path = re.sub(r"^(\.\./|/)+", "", entry.name)
    return path if re.search(r"[./]", path) else f"{path}/link"


def _only_folder(files: Files) -> tuple[str, Files]:
    """The name and contents of the folder that holds all the work, if one does."""
    work = [
        path
        for path, entry in files
        if not entry.refusal and ("/" in path or plain.LOOSE_WORK.fullmatch(path))
    ]
    folders = {path.partition("/")[0] for path in work}
    folder = folders.pop() if len(folders) == 1 else "\0"
    start = f"{folder}/"
    return folder, [(path.removeprefix(start), entry) for path, entry in files if path.startswith(start)]
