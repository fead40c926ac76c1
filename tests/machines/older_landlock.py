"""Makes Landlock seem older than it is.

Link it as KERNEL/sitecustomize.py, and put that folder on PYTHONPATH. The kernel then really enforces only
the rights of that version. `none` has no Landlock; `rhel` claims version 6, but refuses to scope signals.
"""

import os

import py_landlock.landlock as library
from py_landlock.errors import LandlockDisabledError, RulesetError

KERNEL = os.path.basename(os.path.dirname(__file__))
real_version, real_ruleset = library.get_abi_version, library.create_ruleset


def version():
    if KERNEL == "none":
        raise LandlockDisabledError("not at this boot")
    return min(real_version(), 6 if KERNEL == "rhel" else int(KERNEL))


def ruleset(attributes):
    if KERNEL == "rhel" and attributes.scoped:
        raise RulesetError("Invalid argument")
    return real_ruleset(attributes)


library.get_abi_version, library.create_ruleset = version, ruleset
