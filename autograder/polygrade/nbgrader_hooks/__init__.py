"""For nbgrader_config.py: makes nbgrader's own commands and Formgrader's buttons do what polygrade's do.

nbgrader has no setting with which to replace a command, and its converters delete their last output
before any plugin runs. So importing this wraps a few of its methods. Each wrapper acts only in a course
that sets `Polygrade.serves_nbgrader`, or that names one of the hooks below.
"""

import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any

from nbgrader.apps import ExportApp, NbGraderAPI
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.exchange.abc import ExchangeReleaseFeedback
from nbgrader.preprocessors import NbGraderPreprocessor

from polygrade.errors import UserError

_FORMGRADER = "nbgrader.server_extensions.formgrader"


class Grade(NbGraderPreprocessor):
    """For a config that names it in `Autograde.sanitize_preprocessors`, and does not import this package."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        return _ours("commands.graded_notebook")(self.parent.parent, resources["nbgrader"]), resources


class StudentView(NbGraderPreprocessor):
    """Likewise, in `GenerateFeedback.preprocessors`: takes hidden tests and rubrics out."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        from polygrade.publish.student_view import student_view

        student_view(nb)
        return nb, resources


def add_helper(assignment: str, student: str, notebooks: list[str]) -> None:
    """Likewise, as `GenerateAssignment.post_convert_hook`. Naming it imports this package, which does the rest."""


def _ours(name: str) -> Callable[..., Any]:
    """Imported when first needed, since every command loads the config."""
    module, function = name.split(".")
    return getattr(import_module(f"{__name__}.{module}"), function)


def _wrap(owner: type, method: str, ours: str) -> None:
    """`ours` is called with the object, nbgrader's own method bound to it, and the arguments."""
    theirs = getattr(owner, method)

    @wraps(theirs)
    def wrapper(self: Any, *args: Any, **kwargs: Any) -> Any:
        config = self.coursedir.parent.config if hasattr(self, "request") else self.config
        listed = __name__ in str([config.Autograde, config.GenerateAssignment])
        if not config.Polygrade.get("serves_nbgrader", listed):
            return theirs(self, *args, **kwargs)
        try:
            return _ours(ours)(self, theirs.__get__(self), *args, **kwargs)
        except UserError as error:
            self.log.error("polygrade: %s", error)
            if isinstance(self, GenerateAssignment | Autograde | GenerateFeedback):
                raise NbGraderException(str(error)) from None
            self.fail("Nothing was changed.")

    setattr(owner, method, wrapper)


_wrap(GenerateAssignment, "start", "commands.generate_assignment")
_wrap(Autograde, "start", "commands.autograde")
_wrap(GenerateFeedback, "start", "commands.generate_feedback")
_wrap(ExchangeReleaseFeedback, "start", "commands.release_feedback")
_wrap(ExportApp, "init_plugin", "totals.choose_exporter")
_wrap(NbGraderAPI, "get_submissions", "totals.submissions")
_wrap(NbGraderAPI, "get_submission", "totals.submission")
if f"{_FORMGRADER}.apihandlers" in sys.modules:  # only Jupyter's server has loaded it
    _wrap(NbGraderAPI, "get_students", "totals.students")
    _wrap(import_module(f"{_FORMGRADER}.base").BaseHandler, "render", "totals.page")
    _wrap(import_module(f"{_FORMGRADER}.handlers").SubmissionHandler, "get", "marking.notebook_page")
    _wrap(import_module(f"{_FORMGRADER}.apihandlers").GradeHandler, "put", "marking.save_grade")
    _wrap(import_module(f"{_FORMGRADER}.apihandlers").CommentHandler, "put", "marking.save_comment")
