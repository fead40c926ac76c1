"""polygrade's sections of nbgrader_config.py."""

from traitlets import Bool, CaselessStrEnum, Dict, Float, Int, List, Unicode, Union
from traitlets.config import Configurable


class Polygrade(Configurable):
    """How the course is graded."""

    seed = Int(0, help="Hidden inputs derive from this number.").tag(config=True)
    sandbox = Bool(True, help="Whether student code is isolated.").tag(config=True)
    readable = List(Unicode(), help="More paths that student code may read.").tag(config=True)
    require_passing_solution = Bool(
        True, help="Whether a test's scores are withheld when neither the solution nor any student passes it."
    ).tag(config=True)
    serves_nbgrader = Bool(False, help="Whether nbgrader's commands and Formgrader call polygrade.").tag(
        config=True
    )


class Limits(Configurable):
    """What one student's notebooks may use."""

    cell_seconds = Float(30, min=0.01, help="Time for one cell.").tag(config=True)
    notebook_seconds = Float(300, min=0.01, help="Time for one notebook.").tag(config=True)
    memory_mb = Int(2048, min=1, help="Memory beyond what the libraries start with.").tag(config=True)
    cell_output_mb = Float(64, min=0.01, help="Output of one cell.").tag(config=True)
    notebook_output_mb = Float(20, min=0.01, help="Output kept from one notebook.").tag(config=True)
    disk_mb = Int(256, min=1, help="Files that a notebook writes, in all.").tag(config=True)
    files = Int(2000, min=1, help="Files that a notebook writes or a student hands in.").tag(config=True)
    processes = Int(16, min=1, help="Processes that a notebook has running at once.").tag(config=True)
    submission_mb = Int(100, min=1, help="What one student hands in, unpacked.").tag(config=True)


class Deadlines(Configurable):
    """When work is due, and what lateness costs."""

    timezone = Unicode("", help="Of deadlines and of the LMS's times, as in Europe/Oslo.").tag(config=True)
    due = Dict(Unicode(), help="By assignment: YYYY-MM-DD HH:MM.").tag(config=True)
    percent_per_day = Float(0, min=0, max=100, help="Of the maximum, for each day begun.").tag(config=True)
    grace_minutes = Float(0, min=0, help="Lateness that is forgiven.").tag(config=True)
    extensions = Dict(
        Dict(Unicode() | Int(min=0)), help="By assignment, then student: a new deadline, or more days."
    ).tag(config=True)
    days_late = Dict(Dict(Int(min=0)), help="By assignment, then student: overrides what the time says.").tag(
        config=True
    )
    slip_days = Int(0, min=0, help="Days late that cost nothing, over the whole term.").tag(config=True)
    cutoff = Union(
        [Dict(Unicode() | Int(min=0)), Int(min=0)],
        default_value={},
        help="Work that is more days late than this counts as 0. By assignment, it may be a date.",
    ).tag(config=True)
    attempt = CaselessStrEnum(["latest", "last on time"], "latest", help="The one that is graded.").tag(
        config=True
    )
    missing_is_zero = Union(
        [Bool(), List(Unicode())],
        default_value=False,
        help="The assignments for which it is, or True for all.",
    ).tag(config=True)


class Term(Configurable):
    """Exceptions, groups, and how assignments add up to the term's total."""

    exceptions = Unicode("", help="A spreadsheet of extensions, excusals and true times.").tag(config=True)
    day_first = Bool(None, allow_none=True, help="Whether 04/03/2031 in it is in March.").tag(config=True)
    groups = Union(
        [Unicode(), Dict(Unicode())], default_value="", help="A spreadsheet of groups, or one by assignment."
    ).tag(config=True)
    void = Dict(List(Unicode()), help="By assignment: questions that are left out.").tag(config=True)
    credit = Dict(List(Unicode()), help="By assignment: questions on which all get full marks.").tag(
        config=True
    )
    enforce = Dict(
        List(Unicode()), help="By assignment: questions that count as they are now, on earlier releases too."
    ).tag(config=True)
    weights = Dict(Float(min=0), help="By assignment. By default, each weighs its points.").tag(config=True)
    drop_lowest = Int(0, min=0, help="How many assignments each student's total leaves out.").tag(config=True)
