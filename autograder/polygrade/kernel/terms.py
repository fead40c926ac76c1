"""The values that the grader and a kernel both use in their messages."""

from enum import IntEnum, StrEnum

STUDENT = "student"  # the owner of a cell that does not hold the instructor's text


class Role(StrEnum):
    """Whose text a cell holds when a submission is rebuilt."""

    LOCKED = "locked"  # the instructor's
    TEST = "test"  # the instructor's, and worth points
    OPEN = "open"  # the instructor's, unless the student edited it
    ANSWER = "answer"  # the student's


class Kind(StrEnum):
    """The "kind" of a message that a kernel sends before its reply. The reply has the request's token as "done"."""

    OUTPUT = "output"  # with the fields of one of a notebook's outputs
    CLEAR = "clear"  # the cell clears its outputs: now, or with "wait" when the next one comes
    STATEMENT = "statement"  # one more top-level statement of the cell has finished
    OBSTACLE = "obstacle"  # with the "obstacle", and the "text" of the error that shows it
    FAILURE = "failure"  # our own code failed, with the error's "text" and "traceback"; no reply follows


class Obstacle(StrEnum):
    """A cause of an error that may lie in our surroundings, not in the answer. Completes "The cell ..."."""

    IMPORT = "needs a library or module that is not here"
    FILE = "needs a file that is not here"
    REFUSED = "was refused access"
    FULL_DISK = "ran while the grader's disk was full"


class Stderr(IntEnum):
    """What a test's own code wrote to stderr. Warnings and the student's code don't count."""

    NOTHING = 0
    TEXT = 1
    TRACEBACK = 2
