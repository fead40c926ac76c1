"""One case of a check: its inputs, and what a function or a class makes of them. The judge runs references alike."""

import copy
import json
import traceback
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from polylab.compare import Mismatch, Place, Tolerance, compare
from polylab.values.kinds import Raised, as_lists
from polylab.values.plain import NotPlain, decode, encode
from polylab.values.text import SHORT, describe

# What code that expects one kind of value raises when it is given another.
WRONG_FORM = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)
_HERE = Path(__file__).parent


class Undefined(Exception):
    """The notebook lacks a name that the check needs."""


class ChangedInput(Exception):
    """The function changed one of its arguments."""


@dataclass(frozen=True)
class Inputs:
    """A call's arguments. For an object they go to its class, and `steps` are then taken on it."""

    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = field(default_factory=dict)
    steps: list["Step"] | None = None

    def encoded(self) -> Any:
        """Return the inputs in JSON's types. A value that is not data is replaced by its name."""
        steps = [[one.name, one.is_read, one.inputs.encoded()] for one in self.steps or ()]
        return [
            encode(self.args, is_input=True),
            encode(self.kwargs, is_input=True),
            None if self.steps is None else steps,
        ]

    @classmethod
    def decoded(cls, plain: Any) -> "Inputs":
        """Return the inputs that `encoded` wrote. Raises NotPlain if a value cannot be read."""
        args, kwargs, steps = plain
        steps = steps and [Step(name, is_read, cls.decoded(inputs)) for name, is_read, inputs in steps]
        return cls(decode(args), decode(kwargs), steps)

    def text(self, subject: str, most: int = SHORT) -> str:
        """The call as code. `subject` has "{}" in place of the arguments."""
        shown = [describe(value, most) for value in self.args]
        shown += [f"{name}={describe(value, most)}" for name, value in self.kwargs.items()]
        steps = [one.inputs.text(f", then {one.name}", most) for one in self.steps or ()]
        return subject.replace("{}", ", ".join(shown)) + "".join(steps)


@dataclass(frozen=True)
class Step:
    name: str  # of a method, followed by "({})" if it is given arguments, or of an attribute
    is_read: bool  # whether its result counts
    inputs: Inputs

    def take(self, instance: Any) -> Any:
        member = getattr(instance, self.name.removesuffix("({})"))
        result = member(*self.inputs.args, **self.inputs.kwargs) if callable(member) else member
        return result if self.is_read else None


def attempt(function: Callable[..., Any], inputs: Inputs, *, may_change: bool = False) -> list[Any]:
    """Call the function on copies of the inputs, and return the call's outcome, or that of each step.

    An outcome is an encoded value or an exception. Changing an input gives ChangedInput, unless `may_change`.
    """
    copies = copy.deepcopy(inputs)

    def call() -> Any:
        before = "" if may_change else json.dumps(copies.encoded())
        result = function(*copies.args, **copies.kwargs)
        if not may_change and json.dumps(copies.encoded()) != before:
            raise ChangedInput("the function changes one of its arguments")
        return result

    return [_outcome(call)] if copies.steps is None else list(_take_steps(function, copies))


def settle(outcomes: list[Any], inputs: Inputs, may_raise: Collection[str]) -> Any:
    """Turn the outcomes of `attempt` into one encoded result.

    An exception whose class is named in `may_raise` counts as a result. The first other one is raised.
    """
    results = []
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            names = [kind.__name__ for kind in type(outcome).__mro__ if kind.__name__ in may_raise]
            is_ours = isinstance(outcome, Undefined | ChangedInput | NotPlain) or _is_bad_call(outcome)
            if (
                not names
                or is_ours
                or type(outcome) is NotImplementedError
                and names[0] != "NotImplementedError"
            ):
                raise outcome
            outcome = encode(Raised(names[0]))
        results.append(outcome)
    return results[0] if inputs.steps is None else results


def compare_results(got: Any, right: Any, inputs: Inputs, tolerance: Tolerance, public: str = "") -> None:
    """Like `compare`, but it names an object's steps."""
    if not inputs.steps or not all(
        type(one) is list and len(one) == len(inputs.steps) for one in (got, right)
    ):
        return compare(got, right, tolerance, Place("the result", public=public))
    for number, (step, one, due) in enumerate(zip(inputs.steps, got, right, strict=True), start=1):
        name = step.name.removesuffix("({})")
        try:
            compare(one, due, tolerance, Place(f"the result of `{name}`", public=public))
        except Mismatch as mismatch:
            raise Mismatch(mismatch.hint, text=f"At step {number}: {mismatch}") from None


def apply_to_result(function: Callable[[Any], Any], result: Any) -> Any:
    """`function(result)`. An array or a tuple serves for a list, so a function that needs lists is given lists."""
    try:
        return function(result)
    except WRONG_FORM:
        return function(as_lists(result))


def _is_bad_call(error: BaseException) -> bool:
    """Whether the function refused the check's arguments, before any of its own code ran."""
    frames = traceback.extract_tb(error.__traceback__)
    return type(error) is TypeError and "argument" in str(error) and Path(frames[-1].filename).parent == _HERE


def _take_steps(kind: Callable[..., Any], inputs: Inputs) -> Iterator[Any]:
    try:
        instance = kind(*inputs.args, **inputs.kwargs)
    except (Exception, SystemExit) as error:
        yield error
        return
    for step in inputs.steps or ():
        yield _outcome(lambda step=step: step.take(instance))  # type: ignore[misc]


def _outcome(produce: Callable[[], Any]) -> Any:
    try:
        return encode(produce())
    except (Exception, SystemExit) as error:
        return error
