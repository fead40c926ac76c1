"""Refuses a section of nbgrader_config.py that was meant to be one of ours, since traitlets would ignore it."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from traitlets.config import Config, Configurable
from traitlets.config.loader import LazyConfigValue

from polygrade.course.settings import Deadlines, Limits, Polygrade, Term
from polygrade.course.starter import CONFIG_FILE
from polygrade.errors import UserError

_OURS = {kind.__name__: kind for kind in (Polygrade, Limits, Deadlines, Term)}
_JUPYTER_HAS_TOO = ("timezone", "files", "extensions")
_CLOSE = 0.75  # two letters swapped in Term; no class of nbgrader or Jupyter comes as near


def refuse_stray_sections(config: Config, root: Path) -> None:
    """Raise UserError for a section that no class reads, if its name or one of its settings points to ours."""
    for section, value in config.items():
        # traitlets makes no section of a name in lower case, and keeps what is set on it as attributes.
        given = (
            vars(value) if isinstance(value, LazyConfigValue) else value if isinstance(value, Config) else {}
        )
        names = [name for name in given if not name.startswith("_")]
        if section in _OURS or not names:
            continue
        if (meant := _meant(section, names)) and not _is_a_class(section, config, root):
            raise UserError(
                f"{CONFIG_FILE}: nothing reads c.{section}.{names[0]}. Did you mean c.{meant}? "
                f"If {section} is a plugin's class, import it in that file."
            )


def _meant(section: str, names: list[str]) -> str:
    """The section of ours that alone has one of these settings, or whose name is close, or else ""."""
    telling = set(names).difference(_JUPYTER_HAS_TOO)
    for ours, kind in _OURS.items():
        if telling.intersection(kind.class_own_traits(config=True)):
            return ours
    close = get_close_matches(section.lower(), [ours.lower() for ours in _OURS], n=1, cutoff=_CLOSE)
    return close[0].capitalize() if close else ""


def _is_a_class(name: str, config: Config, root: Path) -> bool:
    """Whether such a class is loaded, is named in a setting, or is defined in a module beside the config."""
    word = re.escape(name)
    return bool(
        name in _class_names(Configurable)
        or re.search(rf"\w\.{word}'", repr(config))
        or any(
            re.search(rf"\bclass {word}\b", path.read_text(errors="replace")) for path in root.glob("*.py")
        )
    )


def _class_names(kind: type[Configurable]) -> Iterator[str]:
    yield kind.__name__
    for child in kind.__subclasses__():
        yield from _class_names(child)
