"""A course folder: its settings, its layout and its master notebooks."""

from polygrade.startup import import_nbgrader

import_nbgrader()  # every command that opens a course starts here
