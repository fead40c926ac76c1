"""The checks in test cells. First observe something of the student's, then say what it should be:

check.call("mse", 1, train, test).gives((0.5, 0.25), like="ps5.mse")    # visible
check.call("mse", 1, train, test).judged_by("ps5.mse")                  # hidden
"""

import copy
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from polylab import grader_link
from polylab.compare import Mismatch, Tolerance, spelling
from polylab.drawing import Drawing, read_axes
from polylab.judge import Comparison, References, compare_and_name, course_references, problem_mismatch
from polylab.plain import NotPlain, describe, to_plain

Subject = str | Callable[..., Any]


class CheckFailed(AssertionError):
    """A failed check. Notebooks show its message alone, unless the student's code raised an error."""

    def __init__(self, lines: list[str], mismatch: Mismatch) -> None:
        super().__init__("\n".join([*lines, str(mismatch)]))
        self.known_mistake = mismatch.hint if mismatch.named else ""

    def _render_traceback_(self) -> list[str]:
        lines = [f"\x1b[1;31mCheck failed\x1b[0m\n{self}"]
        if self.__cause__ is not None:
            frames = traceback.extract_tb(self.__cause__.__traceback__)
            for frame in frames:
                if "ipykernel_" in frame.filename or frame.filename.startswith("<ipython"):
                    lines.append(f"  in {frame.name}, line {frame.lineno}: {frame.line}")
        return lines


class Observation:
    """What a piece of the student's work gave for some inputs, or why it gave nothing."""

    def __init__(self, text: str, produce: Callable[..., Any], args: tuple, kwargs: dict[str, Any]) -> None:
        self._text = text
        self._inputs = {"args": to_plain(args), "kwargs": to_plain(kwargs)}
        self._result: Any = None
        self._problem = ""
        self._error: BaseException | None = None
        args, kwargs = copy.deepcopy((args, kwargs))
        try:
            self._result = to_plain(produce(*args, **kwargs))
            if to_plain([args, kwargs]) != list(self._inputs.values()):
                self._problem = "changed"
        except (Exception, SystemExit) as error:
            self._problem, self._error = _PROBLEM_OF.get(type(error), "raised"), error
            grader_link.note_error(error)

    @property
    def result(self) -> Any:
        """The result as plain data: numbers, text, lists and dictionaries."""
        if self._problem:
            mismatch = problem_mismatch(self._problem, type(self._error).__name__)
            error = [f"Error:    {self._error}"] if self._error and str(self._error) else []
            raise CheckFailed([f"Checked:  {self._call()}", *error], mismatch) from self._error
        return self._result

    def gives(self, right: Any, *, like: str | None = None, **tolerance: Any) -> None:
        """A visible check against a literal. `like` names the criterion whose known mistakes give hints."""
        right = to_plain(right)
        claim = {"reference": like, "right": right, **self._inputs}
        if like and grader_link.mode() == grader_link.RECORDING:
            grader_link.send(claim)
        with self._explained(f"Expected: {describe(right)}"):
            compare_and_name(self.result, right, Tolerance(**tolerance), lambda: _wrong_results(claim))

    def satisfies(self, condition: Callable[[Any], Any], hint: str) -> "Observation":
        """A visible check of a property. A result that the condition cannot handle fails it."""
        result = self.result
        try:
            holds = bool(condition(result))
        except (TypeError, ValueError, LookupError, AttributeError):
            holds = False
        with self._explained():
            require(holds, hint)
        return self

    def is_one_of(self, *choices: Any) -> "Observation":
        """A visible check that a choice was made, which does not say whether it is the right one."""
        allowed = [spelling(choice) for choice in choices]
        hint = f"The answer should be one of {', '.join(map(repr, choices))}."
        return self.satisfies(lambda result: spelling(result) in allowed, hint)

    def judged_by(self, reference: str) -> None:
        """A hidden check. Under polygrade it only hands the result over, and never learns the verdict."""
        claim = {"reference": reference, "result": self._result}
        if self._problem:
            claim |= {"problem": self._problem, "error": type(self._error).__name__}
        if grader_link.mode() == grader_link.GRADING:
            grader_link.send(claim)
        elif grader_link.mode() == grader_link.RECORDING:
            grader_link.send(claim | self._inputs)
        else:
            with self._explained():
                Comparison(_local_references(), claim | self._inputs).decide(claim | {"result": self.result})

    def _call(self) -> str:
        shown = [describe(value) for value in self._inputs["args"]]
        shown += [f"{name}={describe(value)}" for name, value in self._inputs["kwargs"].items()]
        return self._text.replace("{}", ", ".join(shown))

    def _got(self) -> list[str]:
        return [f"Got:      {describe(self._result)}"]

    @contextmanager
    def _explained(self, *more: str) -> Iterator[None]:
        try:
            yield
        except Mismatch as mismatch:
            raise CheckFailed([f"Checked:  {self._call()}", *self._got(), *more], mismatch) from None


class PlotObservation(Observation):
    @contextmanager
    def drawing(self) -> Iterator[Drawing]:
        """Visible checks of the plot: `with check.plot(...).drawing() as drawing: drawing.has_line(...)`."""
        with self._explained():
            yield Drawing(self.result)

    def _got(self) -> list[str]:
        return []


def call(subject: Subject, /, *args: Any, **kwargs: Any) -> Observation:
    """Call a function, given by name or as an object, on copies of plain inputs, which it must not change."""
    notebook = sys._getframe(1).f_globals
    return Observation(
        f"{_name(subject)}({{}})", lambda *a, **k: _find(subject, notebook)(*a, **k), args, kwargs
    )


def variable(name: str, /, *inputs: Any) -> Observation:
    """Read a variable. `inputs` go to the reference only."""
    notebook = sys._getframe(1).f_globals
    return Observation(name, lambda *_: _find(name, notebook), inputs, {})


def plot(subject: Subject, /, *args: Any, **kwargs: Any) -> PlotObservation:
    """Call `subject(axis, *args)` on a new axis, and read what it draws there. No figure is shown."""
    notebook = sys._getframe(1).f_globals

    def draw(*args: Any, **kwargs: Any) -> dict[str, Any]:
        function = _find(subject, notebook)
        with _unseen_figures():
            axis = plt.figure().add_subplot()
            plt.figure()  # now the current one, so that `plt.plot` does not land on `axis` by luck
            returned = function(axis, *args, **kwargs)
            try:
                returned = to_plain(returned)
            except NotPlain:
                returned = None  # such as the axis or its lines
            return read_axes(axis) | {"returned": returned}

    return PlotObservation(f"{_name(subject)}(axis, {{}})", draw, args, kwargs)


def probe_of(name: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Mark a test cell's function as a way to call the student's `name`, which messages then lead with."""

    def mark(probe: Callable[..., Any]) -> Callable[..., Any]:
        vars(probe)["probe_of"] = name
        return probe

    return mark


def replaced(**stand_ins: Any) -> AbstractContextManager[None]:
    """Within a `with` block, the notebook's names mean these stand-ins: for "must call your `mse`"."""
    return _swapped(sys._getframe(1).f_globals, stand_ins)


def require(condition: Any, hint: str) -> None:
    """Fail with `hint` unless the condition holds. For verdicts, and inside `drawing()`."""
    if not condition:
        raise Mismatch(hint, named=True)


def hidden_rng() -> np.random.Generator:
    """The source of a cell's hidden inputs. polygrade seeds it from the course's seed and the cell's id."""
    return np.random.default_rng(int(os.environ.get(grader_link.SEED_VARIABLE, 0)))


def passed(*, form_only: bool = False) -> None:
    """End the visible part of a test cell. `form_only` says that a wrong answer would get this far too."""
    if form_only:
        print("Only the form of your answer was checked. Whether it is right is marked later.")
    else:
        print("The visible checks pass.")


class _Undefined(Exception):
    pass


_PROBLEM_OF: dict[type, str] = {
    _Undefined: "undefined",
    NotImplementedError: "unanswered",
    NotPlain: "unplain",
}


def _name(subject: Subject) -> str:
    if isinstance(subject, str):
        return subject
    if name := getattr(subject, "probe_of", None):
        return f"your `{name}`, through this check's {subject.__name__}"
    return subject.__name__.lstrip("_")


def _find(subject: Subject, notebook: dict[str, Any]) -> Any:
    if not isinstance(subject, str):
        return subject
    if subject not in notebook:
        raise _Undefined(f"`{subject}` is not defined")
    return notebook[subject]


@contextmanager
def _swapped(namespace: dict[str, Any], stand_ins: dict[str, Any]) -> Iterator[None]:
    originals = {name: namespace[name] for name in stand_ins if name in namespace}
    namespace.update(stand_ins)
    try:
        yield
    finally:
        for name in stand_ins:
            namespace.pop(name, None)
        namespace.update(originals)


@contextmanager
def _unseen_figures() -> Iterator[None]:
    before = set(plt.get_fignums())
    try:
        with plt.ioff(), _swapped(vars(plt), {"show": lambda *args, **kwargs: None}):
            yield
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)


def _local_references() -> References:
    folders = [Path.cwd(), *Path.cwd().parents]
    root = next((folder for folder in folders if (folder / "nbgrader_config.py").exists()), Path.cwd())
    return References(course_references(root))


def _wrong_results(claim: dict[str, Any]) -> list[tuple[str, Any]]:
    if not claim["reference"]:
        return []
    if grader_link.has_reference():
        return Comparison(_local_references(), claim).wrong_results
    return grader_link.released_hints(grader_link.hint_key(claim["reference"], claim["right"]))
