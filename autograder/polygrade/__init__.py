"""A fast, isolated autograder for Python nbgrader courses."""

__version__ = "0.2.0"
