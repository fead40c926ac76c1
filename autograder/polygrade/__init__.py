"""A fast, isolated autograder for Python nbgrader courses."""

__version__ = "0.1.0"
