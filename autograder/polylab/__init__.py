"""The course's helper: data, equations, plots and checks."""

from polylab.data import data_path, load_data
from polylab.equations import format_equation, print_equation
from polylab.selfcheck import self_check

__all__ = ["data_path", "format_equation", "load_data", "print_equation", "self_check"]
