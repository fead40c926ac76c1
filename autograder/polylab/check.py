"""The checks in test cells. First observe something of the student's, then say what it should be:

check.call("mean", [1, 2, 6]).gives(3)                  # visible
check.call("mean", numbers).judged_by("solution")       # hidden
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import numpy as np

from polylab import grader_link
from polylab.cases import Inputs, Undefined
from polylab.observation import CheckFailed, ObjectObservation, Observation, PlotObservation, require

__all__ = [
    "CheckFailed",
    "Observation",
    "call",
    "figure",
    "hidden_rng",
    "instance",
    "passed",
    "plot",
    "probe_of",
    "replaced",
    "require",
    "variable",
]

Subject = str | Callable[..., Any]
_stand_ins: dict[str, Any] = {}  # those of the `replaced` blocks that are open


def call(subject: Subject, /, *args: Any, **kwargs: Any) -> Observation:
    """Call a function, given by name or as an object, on copies of the inputs, which it must not change."""
    produce = _using(subject, lambda function, /, *a, **k: function(*a, **k))
    return Observation(f"{_name(subject)}({{}})", produce, Inputs(args, kwargs))


def variable(name: str, /, *inputs: Any) -> Observation:
    """Read a variable. `inputs` go to the reference only."""
    return Observation(name, _using(name, lambda value, *_: value), Inputs(inputs))


def instance(subject: Subject, /, *args: Any, **kwargs: Any) -> ObjectObservation:
    """Make an object of a class, given by name or as an object. Go on with `.do(...)` and `.read(...)`."""
    produce = _using(subject, lambda kind, /, *a, **k: kind(*a, **k))
    return ObjectObservation(f"{_name(subject)}({{}})", produce, Inputs(args, kwargs, steps=[]))


def plot(subject: Subject, /, *args: Any, **kwargs: Any) -> PlotObservation:
    """Call `subject(axis, *args)` on a new axis, and read what it draws there. No figure is shown."""
    from polylab.charts.capture import on_an_axis

    text = f"{_name(subject)}(axis, {{}})" if args or kwargs else f"{_name(subject)}(axis)"
    return PlotObservation(text, _using(subject, on_an_axis), Inputs(args, kwargs))


def figure(subject: Subject, /, *args: Any, **kwargs: Any) -> PlotObservation:
    """Call a function that makes its own figure, and read that. Or read a variable that holds a figure or an axis."""
    from polylab.charts.capture import in_its_figure

    text = f"{_name(subject)}({{}})" if args or kwargs else _name(subject)
    return PlotObservation(text, _using(subject, in_its_figure), Inputs(args, kwargs))


def probe_of(name: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Mark a test cell's function as a way to call the student's `name`, which messages then lead with."""

    def mark(probe: Callable[..., Any]) -> Callable[..., Any]:
        vars(probe)["probe_of"] = name
        return probe

    return mark


def replaced(**stand_ins: Any) -> AbstractContextManager[None]:
    """Within a `with` block, the notebook's names mean these stand-ins: for "must call your `mse`"."""
    return _swapped(sys._getframe(1).f_globals, stand_ins)


def hidden_rng() -> np.random.Generator:
    """The source of a cell's hidden inputs. polygrade seeds it from the course's seed and the cell's id."""
    return np.random.default_rng(int(os.environ.get(grader_link.SEED_VARIABLE, 0)))


def passed(*, form_only: bool = False) -> None:
    """End the visible part of a test cell. `form_only` says that a wrong answer would get this far too."""
    if form_only:
        print("Only the form of your answer was checked. Whether it is right is marked later.")
    else:
        print("The visible checks pass.")


def _name(subject: Subject) -> str:
    if isinstance(subject, str):
        return subject
    if name := getattr(subject, "probe_of", None):
        return f"your `{name}`, through this check's {subject.__name__}"
    return getattr(subject, "__name__", type(subject).__name__).lstrip("_")


def _using(subject: Subject, use: Callable[..., Any]) -> Callable[..., Any]:
    """A function of the inputs that finds the subject in the caller's notebook, with the stand-ins that it has now."""
    notebook, stand_ins = sys._getframe(2).f_globals, dict(_stand_ins)

    def produce(*args: Any, **kwargs: Any) -> Any:
        with _swapped(notebook, stand_ins):
            if isinstance(subject, str) and subject not in notebook:
                raise Undefined(f"`{subject}` has no value yet")
            return use(notebook[subject] if isinstance(subject, str) else subject, *args, **kwargs)

    return produce


@contextmanager
def _swapped(notebook: dict[str, Any], stand_ins: dict[str, Any]) -> Iterator[None]:
    before = [
        (names, {name: names[name] for name in stand_ins if name in names})
        for names in (notebook, _stand_ins)
    ]
    for names, _ in before:
        names.update(stand_ins)
    try:
        yield
    finally:
        for names, originals in before:
            for name in stand_ins:
                names.pop(name, None)
            names.update(originals)
