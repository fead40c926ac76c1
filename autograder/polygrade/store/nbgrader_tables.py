"""nbgrader's tables. Queries name these and not its classes, whose first use takes long to set up."""

from nbgrader import api

STUDENTS = api.Student.__table__
ASSIGNMENTS = api.Assignment.__table__
NOTEBOOKS = api.Notebook.__table__
CELLS = api.BaseCell.__table__
SUBMISSIONS = api.SubmittedAssignment.__table__
SUBMITTED_NOTEBOOKS = api.SubmittedNotebook.__table__
GRADES = api.Grade.__table__
COMMENTS = api.Comment.__table__
