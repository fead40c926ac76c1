"""The helper that goes out with an assignment: checks for any subject, and the regression course's own tools."""

from importlib import import_module
from pathlib import Path
from typing import Any

# `polylab.plots` is short for `polylab.regression.plots`, and so on.
__path__.append(str(Path(__file__).with_name("regression")))

# Loaded when first used, since a release carries only the modules that its notebooks need.
FUNCTIONS = {
    "data_path": "polylab.data",
    "load_data": "polylab.data",
    "self_check": "polylab.selfcheck",
    "format_equation": "polylab.regression.equations",
    "print_equation": "polylab.regression.equations",
}
__all__ = list(FUNCTIONS)


def __getattr__(name: str) -> Any:
    if name not in FUNCTIONS:
        raise AttributeError(f"module 'polylab' has no attribute {name!r}")
    return getattr(import_module(FUNCTIONS[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *FUNCTIONS})
