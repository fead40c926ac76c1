"""The sources that downloads and rosters come from."""

from enum import StrEnum


class Lms(StrEnum):
    """Each value is shown to the instructor and stored in collected/, so it must not change."""

    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    CANVAS = "Canvas"
    GRADESCOPE = "Gradescope"
    MOODLE = "Moodle"
    PLAIN = "plain folder"  # a download from no LMS
    CLASS_LIST = "class list"  # a roster from no LMS
