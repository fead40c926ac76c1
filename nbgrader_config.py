"""Settings for both `polygrade` and `nbgrader`."""

import polygrade.nbgrader_hooks  # noqa: F401

c = get_config()

c.CourseDirectory.course_id = "polynomial-regression"

# Hidden inputs derive from this number. `polygrade init` draws it; keep it from students.
c.Polygrade.seed = 0

# Each solution runs in a few seconds, so ten for one cell is generous.
c.Limits.cell_seconds = 10

# Rubrics sit in the question cells, where Formgrader shows them to markers.
c.ClearMarkScheme.enforce_metadata = False

# nbgrader's own commands and Formgrader's buttons and totals are polygrade's, through the import above.
c.Polygrade.serves_nbgrader = True
