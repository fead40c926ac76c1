"""Grades a class. `assignment` finds who is due, and `engine` or `cluster` runs a `Grader` on each."""
