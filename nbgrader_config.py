"""Settings for both `polygrade` and `nbgrader`."""

c = get_config()

c.CourseDirectory.course_id = "polynomial-regression"

# Hidden inputs derive from this number. `polygrade init` draws it; keep it from students.
c.Polygrade.seed = 0

# Each solution runs in a few seconds, so ten for one cell is generous.
c.Limits.cell_seconds = 10

# Rubrics sit in the question cells, where Formgrader shows them to markers.
c.ClearMarkScheme.enforce_metadata = False

# nbgrader's own commands and Formgrader's buttons get polygrade's isolation, judge and secrecy.
c.Autograde.sanitize_preprocessors = ["polygrade.nbgrader_hooks.Grade"]
c.Autograde.autograde_preprocessors = []
c.GenerateFeedback.preprocessors = [
    "polygrade.nbgrader_hooks.StudentView",
    "nbgrader.preprocessors.GetGrades",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
c.GenerateAssignment.post_convert_hook = "polygrade.nbgrader_hooks.add_helper"
