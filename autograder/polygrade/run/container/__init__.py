"""Runs notebooks in a Docker or Podman container, where this machine cannot isolate them itself.

Only the running moves there. Scripts go in and cells' runs come out through a pipe, so the course, the gradebook
and the judge never enter the container, and every file is written outside it, by the user. Inside, notebooks are
isolated from one another as on any Linux machine.
"""
