"""nbgrader's late plugin, which sets the penalty in a course that has no Deadlines.percent_per_day."""

from typing import Any

from traitlets import TraitError

from polygrade.course.config import QUIET
from polygrade.course.folder import CONFIG_FILE, Course
from polygrade.errors import UserError

_SECTIONS = ("AssignLatePenalties", "LateSubmissionPlugin", "BasePlugin")  # that can turn it on


def late_plugin(course: Course) -> Any:
    """Return the course's plugin, or None if it would never penalise. Raises UserError if it cannot be made."""
    if not any(section in course.config for section in _SECTIONS):
        return None
    # nbgrader's preprocessors load nbconvert, which is slow, and most courses never get this far.
    from nbgrader.plugins import LateSubmissionPlugin
    from nbgrader.preprocessors import AssignLatePenalties

    try:
        step = AssignLatePenalties(config=course.config, log=QUIET)
        step.init_plugin()
    except (TraitError, ImportError) as error:
        raise UserError(f"{CONFIG_FILE}: AssignLatePenalties: {error}") from error
    plugin = step.plugin_inst
    idle = type(plugin) is LateSubmissionPlugin and plugin.penalty_method == "none"
    return None if idle or not step.enabled else plugin
