"""Decides which imports may be done once for a class, and which notebooks must do their own."""

import ast
import re
from collections.abc import Iterable
from itertools import takewhile
from pathlib import PurePosixPath

from polygrade.course.helper import PACKAGE, used_modules
from polygrade.plan import Plan, Role
from polygrade.python_code import TEST_LIBRARIES, imported_modules, imports, parse
from polygrade.run.steps import STUDENT, Script

# Each takes longer to import than a worker takes to start.
SLOW_LIBRARIES = {"networkx", "nltk", "pandas", "scipy", "seaborn", "sklearn", "statsmodels", "sympy"}
MAX_OWN_IMPORTS = 20  # a worker's imports are not metered
_MODULE_FILE = re.compile(r"(\w+)\.py\b")
_SETS_ENVIRONMENT = re.compile(r"\benviron\b|%(set_)?env\b")


def shared_imports(plan: Plan, *, deciding: bool) -> list[str]:
    """The instructor's import statements of libraries, up to any cell that may set one up by a variable."""
    cells = [cell for notebook in plan.notebooks for cell in notebook.cells if cell.cell_type == "code"]
    texts = [cell.source if deciding else cell.released for cell in cells if cell.role is not Role.ANSWER]
    texts += plan.modules()
    own = _own_modules(plan.files, texts)
    texts = list(takewhile(lambda text: not _SETS_ENVIRONMENT.search(text), texts))
    found = [line for text in texts for line in imports(text) if _is_absolute(line)]
    helper, needed = used_modules(plan.folder(deciding=deciding), "\n".join(texts))
    found += [f"import {name}" for name in helper if not needed & own]  # which it would load on first use
    return [line for line in dict.fromkeys(found) if not imported_modules(line) & own]


def own_slow_imports(script: Script, preloaded: set[str]) -> tuple[str, ...]:
    """Statements that load the slow libraries which this script imports itself, and which are not `preloaded`.

    They name modules only, so that students who import different things from one module can share a worker.
    """
    slow, modules = SLOW_LIBRARIES - preloaded, set()
    sources = (step.source for notebook in script.notebooks for step in notebook)
    for text in takewhile(lambda text: not _SETS_ENVIRONMENT.search(text), sources):
        for node in ast.walk(parse(text) or ast.Pass()) if any(name in text for name in slow) else ():
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                parts = [f"{node.module}.{alias.name}" for alias in node.names if alias.name.islower()]
                modules |= {node.module, *(parts if node.module in slow else ())}
    chosen = sorted(name for name in modules if name.partition(".")[0] in slow and "._" not in name)
    return tuple(f"import {name}" for name in chosen[:MAX_OWN_IMPORTS])


def needs_fresh_start(plan: Plan, script: Script, preloaded: set[str]) -> bool:
    """Whether these notebooks could tell that the `preloaded` modules were imported before their first cell."""
    steps = [step for notebook in script.notebooks for step in notebook]
    if any("sys.modules" in step.source for step in steps if step.owner != STUDENT):
        return True
    given = _own_modules(plan.files, [step.source for step in steps if step.owner != STUDENT])
    own = _own_modules(script.files, [step.source for step in steps if step.owner == STUDENT])
    return bool((given | own - TEST_LIBRARIES) & preloaded)


def _own_modules(files: Iterable[str], texts: list[str]) -> set[str]:
    """The modules that files in the folder, or files that cells write, could replace or set up."""
    paths = {PurePosixPath(name) for name in files}
    packages = {path.parent for path in paths if path.name == "__init__.py"}
    modules = packages | {path for path in paths if path.suffix == ".py"}
    names = {path.stem for path in modules if path.parent not in packages}
    names |= {name for text in texts if ".py" in text for name in _MODULE_FILE.findall(text)}
    if any(word in text for text in [*texts, *map(str, paths)] for word in ("matplotlibrc", "MPLBACKEND")):
        names.add("matplotlib")
    return names - {PACKAGE}  # ours: its import leaves nothing that forks could share


def _is_absolute(statement: str) -> bool:
    return not statement.startswith("from .")
