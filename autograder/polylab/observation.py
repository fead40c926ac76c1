"""What a check saw of a student's work, and the ways to decide on it."""

import json
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Any, Self

from polylab import grader_link
from polylab.cases import WRONG_FORM, Inputs, Step, apply_to_result, attempt, compare_results, settle
from polylab.compare import Mismatch, Tolerance, agrees, spelling
from polylab.diagnosis import Evidence, Problem, known_mistake, problem_mismatch, problem_of
from polylab.fingerprint import fingerprint
from polylab.values.kinds import Raised
from polylab.values.plain import decode, encode
from polylab.values.text import show

if TYPE_CHECKING:
    from polylab.drawing import Drawing

Errors = type[BaseException] | str | tuple[type[BaseException] | str, ...]
_choices: set[str] = set()  # what `is_one_of` has been asked of, and so is compared in any case


class CheckFailed(AssertionError):
    """A failed check. Notebooks show its message alone, unless the student's code raised an error."""

    def __init__(self, lines: list[str], mismatch: Mismatch) -> None:
        super().__init__("\n".join([*lines, str(mismatch)]))
        self.known_mistake = mismatch.hint if mismatch.named else ""

    def _render_traceback_(self) -> list[str]:
        return [f"\x1b[1mCheck failed\x1b[0m\n{self}", *_notebook_frames(self.__cause__)]


class NotAnswered(CheckFailed):
    """A check that reached an answer's stub. The grader tells a blank answer from a wrong one by this class."""


class Observation:
    """What a piece of the student's work gave for some inputs, or why it gave nothing."""

    def __init__(self, subject: str, produce: Callable[..., Any], inputs: Inputs) -> None:
        """`subject` is the call as messages show it, with "{}" in place of the arguments."""
        self._subject, self._produce, self._inputs = subject, produce, inputs
        self._given = inputs.encoded()
        self._outcomes = [] if inputs.steps is not None else self._attempt(inputs)

    @property
    def result(self) -> Any:
        """A copy of the result. If there is none, the check fails."""
        return self._result(())

    def gives(self, right: Any, *, like: str | None = None, **tolerance: Any) -> None:
        """A visible check against a literal. `like` names the criterion whose known mistakes give hints."""
        right, allowed = decode(encode(right)), Tolerance(**self._options(tolerance))
        if like and grader_link.mode() == grader_link.RECORDING:
            grader_link.send({"example": like, "subject": self._subject, "inputs": self._given})
        errors = [
            one.name for one in (right if isinstance(right, list) else [right]) if isinstance(one, Raised)
        ]
        result = self._result(tuple(errors))
        with self._explained(result, _labelled("Expected:", right)):
            try:
                compare_results(result, right, self._inputs, allowed)
            except Mismatch as mismatch:
                hint = self._known_mistake(like, result, allowed) if like else ""
                raise Mismatch(hint, mismatch.detail, named=True) if hint else mismatch from None

    def raises(self, error: Errors, containing: str = "") -> None:
        """A visible check that the call, or an object's last step, raises this error with these words in it."""
        names = _names(error)
        result, last = self._result(names), self._observed()[-1]
        self._result((), [*self._observed()[:-1], None])  # no earlier step may raise
        with self._explained(result):
            require(isinstance(last, BaseException), f"This should raise {' or '.join(names)}.")
            require(
                spelling(containing) in spelling(str(last)), f"The error's message should say {containing!r}."
            )

    def satisfies(self, condition: Callable[[Any], Any], hint: str) -> Self:
        """A visible check of a property. A result that the condition cannot handle fails it."""
        result, holds = self.result, False
        with suppress(*WRONG_FORM):
            holds = apply_to_result(lambda value: bool(condition(value)), result)
        with self._explained(result):
            require(holds, hint)
        return self

    def is_one_of(self, *choices: Any) -> Self:
        """A visible check that a choice was made, which does not say whether it is the right one."""
        _choices.add(self._subject)
        hint = f"The answer should be one of {', '.join(map(repr, choices))}."
        options, any_case = decode(encode(choices)), Tolerance(ignore_case=True)
        return self.satisfies(lambda result: any(agrees(result, one, any_case) for one in options), hint)

    def matches_solution(self, digits: int = 6, **ignored: bool) -> None:
        """A visible check that says whether the result is the solution's, to so many digits, and nothing more."""
        result, allowed = self.result, Tolerance(**self._options(ignored))
        digest = fingerprint(result, self._subject + self._inputs_digest(), digits, allowed)
        if grader_link.mode() == grader_link.RECORDING:
            return grader_link.send({"digest": digest})
        hints = grader_link.released_hints()
        with self._explained(result):
            is_right = (
                _on_instructors_side().is_solutions(digest) if hints is None else digest in hints["digests"]
            )
            require(is_right, "This is not the right result.")

    def judged_by(
        self,
        reference: str,
        *,
        label: str = "",
        points: float | None = None,
        may_raise: Errors = (),
        **tolerance: Any,
    ) -> None:
        """A hidden check, by "solution" or by "module.function". The verdict never reaches the notebook.

        `label` is shown to a student who fails the case. `points` are the case's own. An error that it
        `may_raise` counts as a result.
        """
        claim: dict[str, Any] = {"reference": reference}
        try:
            claim["result"] = settle(self._observed(), self._inputs, _names(may_raise))
        except (Exception, SystemExit) as error:
            lines = [*_notebook_frames(error), f"{type(error).__name__}: {error}"]
            claim |= {"problem": problem_of(error), "error": type(error).__name__, "traceback": lines}
        if grader_link.mode() == grader_link.GRADING:
            return grader_link.send(claim)
        Tolerance(**tolerance)  # so that its author hears of a misspelt option
        claim["case"] = {
            "subject": self._subject,
            "inputs": self._given,
            "has_opaque_input": '{"opaque":' in json.dumps(self._given),
            "is_chart": isinstance(self, PlotObservation),
            "tolerance": self._options(tolerance),
            "label": str(label),
            "points": None if points is None else float(points),
            "may_raise": _names(may_raise),
        }
        if grader_link.mode() == grader_link.RECORDING:
            return grader_link.send(claim)
        with self._explained(self._result(_names(may_raise))):
            _on_instructors_side().decide(claim)

    def _observed(self) -> list[Any]:
        return self._outcomes

    def _attempt(self, inputs: Inputs) -> list[Any]:
        outcomes = attempt(self._produce, inputs)
        for error in (one for one in outcomes if isinstance(one, BaseException)):
            grader_link.note_error(error)
        return outcomes

    def _result(self, may_raise: tuple[str, ...], outcomes: list[Any] | None = None) -> Any:
        try:
            return decode(settle(outcomes or self._observed(), self._inputs, may_raise))
        except (Exception, SystemExit) as error:
            lines = [f"Checked:  {self._call()}", *([f"Error:    {error}"] if str(error) else [])]
            problem = problem_of(error)
            failure = NotAnswered if problem is Problem.UNANSWERED else CheckFailed
            raise failure(lines, problem_mismatch(problem, type(error).__name__)) from error

    def _options(self, tolerance: dict[str, Any]) -> dict[str, Any]:
        return ({"ignore_case": True} if self._subject in _choices else {}) | tolerance

    def _inputs_digest(self) -> str:
        inputs = Inputs.decoded(self._given)
        steps = [(one.name, one.inputs.args, one.inputs.kwargs) for one in inputs.steps or ()]
        return fingerprint([inputs.args, inputs.kwargs, steps], "", 4, Tolerance())

    def _known_mistake(self, reference: str, result: Any, tolerance: Tolerance) -> str:
        """A mistake must explain the other visible cases too, so they are tried, now that the check has failed."""
        hints = grader_link.released_hints()
        if hints is not None:
            examples = hints["examples"].get(grader_link.example_key(reference, self._subject), [])
        else:
            examples = (
                _on_instructors_side().examples(reference, self._inputs)
                if grader_link.has_reference()
                else []
            )
        results = [{hint: decode(one) for hint, one in example["mistakes"].items()} for example in examples]
        if not any(agrees(result, wrong, tolerance) for one in results for wrong in one.values()):
            return ""
        cases = []
        for example, mistakes in zip(examples, results, strict=True):
            inputs = Inputs.decoded(example["inputs"])
            try:
                given = decode(settle(attempt(self._produce, inputs), inputs, ["Exception"]))
            except (Exception, SystemExit):
                return ""
            cases.append(Evidence(given, agrees(given, result, tolerance), mistakes, tolerance))
        return known_mistake(cases)

    def _call(self) -> str:
        return Inputs.decoded(self._given).text(self._subject)

    def _got(self, result: Any) -> list[str]:
        return [_labelled("Got:", result)]

    @contextmanager
    def _explained(self, result: Any, *more: str) -> Iterator[None]:
        try:
            yield
        except Mismatch as mismatch:
            raise CheckFailed([f"Checked:  {self._call()}", *self._got(result), *more], mismatch) from None


class ObjectObservation(Observation):
    """A new object, and the steps to take on it. Its result is a list, with an entry for each step."""

    def do(self, method: str, /, *args: Any, **kwargs: Any) -> Self:
        """Call a method. Whatever it returns, the step's entry is None."""
        return self._then(Step(f"{method}({{}})", False, Inputs(args, kwargs)))

    def read(self, name: str, /, *args: Any, **kwargs: Any) -> Self:
        """Read an attribute, or call a method. The step's entry is its value."""
        return self._then(Step(f"{name}({{}})" if args or kwargs else name, True, Inputs(args, kwargs)))

    def _then(self, step: Step) -> Self:
        steps = [*(self._inputs.steps or ()), step]
        return type(self)(self._subject, self._produce, replace(self._inputs, steps=steps))

    def _observed(self) -> list[Any]:
        return self._taken

    @cached_property
    def _taken(self) -> list[Any]:
        return self._attempt(self._inputs)


class PlotObservation(Observation):
    @contextmanager
    def drawing(self) -> Iterator["Drawing"]:
        """Visible checks of the plot: `with check.plot(...).drawing() as drawing: drawing.has_line(...)`."""
        from polylab.drawing import Drawing

        with self._explained(result := self.result):
            yield Drawing(result)

    def _got(self, result: Any) -> list[str]:
        return []


def require(condition: Any, hint: str) -> None:
    """Fail with `hint` unless the condition holds. For verdicts, and inside `drawing()`."""
    if not condition:
        raise Mismatch(hint, named=True)


def _on_instructors_side() -> Any:
    from polylab import without_polygrade

    return without_polygrade


def _names(errors: Errors) -> tuple[str, ...]:
    return tuple(
        getattr(one, "__name__", str(one)) for one in (errors if isinstance(errors, tuple) else [errors])
    )


def _labelled(label: str, value: Any) -> str:
    return label.ljust(10) + indent(show(value), " " * 10)[10:]


def _notebook_frames(error: BaseException | None) -> list[str]:
    """Where in the notebook, or in a file beside it, an error arose."""
    frames = traceback.extract_tb(error.__traceback__) if error else []
    return [
        f"  in {frame.name}, line {frame.lineno}: {frame.line}"
        for frame in frames
        if "ipykernel_" in frame.filename
        or frame.filename.startswith("<ipython")
        or Path(frame.filename).parent == Path.cwd()
    ][-10:]
