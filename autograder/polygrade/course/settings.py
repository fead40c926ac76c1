"""polygrade's sections of nbgrader_config.py."""

from traitlets import Bool, Float, Int, List, Unicode
from traitlets.config import Configurable


class Polygrade(Configurable):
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
    cell_seconds = Float(30, min=0.01, help="Time for one cell.").tag(config=True)
    notebook_seconds = Float(300, min=0.01, help="Time for one notebook.").tag(config=True)
    memory_mb = Int(2048, min=1, help="Memory beyond what the libraries start with.").tag(config=True)
    cell_output_mb = Float(64, min=0.01, help="Output of one cell.").tag(config=True)
    notebook_output_mb = Float(20, min=0.01, help="Output kept from one notebook.").tag(config=True)
    disk_mb = Int(256, min=1, help="Files that a notebook writes, in all.").tag(config=True)
    files = Int(2000, min=1, help="Files that a notebook writes or a student hands in.").tag(config=True)
    processes = Int(16, min=1, help="Processes that a notebook has running at once.").tag(config=True)
    submission_mb = Int(100, min=1, help="What one student hands in, unpacked.").tag(config=True)
