"""Says what counts as a test's tool. The guard protects these, and nothing else."""

import builtins
import dis
import re
from collections.abc import Iterator
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

ToolRef = tuple[str, Any, str]  # a name for people, an object, and one of its attributes

CHECK_LIBRARIES = re.compile(
    r"(^|\.)(testing|unittest|pytest|nose|plotchecker|hashlib|polylab\.(check|observation|drawing))($|\.(?!mock))"
)
COMPARISONS = {
    *("abs", "absolute", "fabs", "all", "any", "max", "min", "norm"),
    *("allclose", "isclose", "array_equal", "array_equiv"),
}
# Notebooks have honest reasons to replace these, or IPython or the compiler must see them.
_NOT_TOOLS = {
    "input",
    "print",
    "open",
    "display",
    "get_ipython",
    "help",
    "breakpoint",
    "exit",
    "quit",
    "super",
}
BUILTINS = {name: tool for name, tool in vars(builtins).items() if name[0] != "_" and name not in _NOT_TOOLS}

# What a magic in a test, such as %%time, runs its code through.
_SHELL = (
    "run_cell _run_cell run_cell_async run_ast_nodes run_code run_line_magic run_cell_magic find_magic "
    "find_line_magic find_cell_magic safe_execfile safe_execfile_ipy transform_cell transform_ast "
    "showtraceback _showtraceback custom_exceptions compile compiler_class ast_transformers "
    "input_transformers_post input_transformer_manager prefilter_manager magics_manager"
)
_PARTS = {
    "compile": "ast_parse",
    "input_transformer_manager": "transform_cell cleanup_transforms line_transforms token_transformers",
    "prefilter_manager": "prefilter_lines _transformers _checkers",
}
_MAGICS = {"line": "time timeit run prun", "cell": "time timeit capture prun"}


class Entries:
    """A dictionary's entries, as attributes."""

    def __init__(self, entries: dict[str, Any]) -> None:
        self.__dict__ = entries


def in_shell(shell: Any) -> Iterator[ToolRef]:
    yield from ((f"IPython's {name}", shell, name) for name in _SHELL.split())
    for part, names in _PARTS.items():
        yield from ((f"IPython's {name}", getattr(shell, part), name) for name in names.split())
    yield "IPython's magics", shell.magics_manager, "magics"
    for kind, names in _MAGICS.items():
        yield f"IPython's {kind} magics", Entries(shell.magics_manager.magics), kind
        for name in names.split():
            yield (
                "IPython's magics' shell",
                shell.find_magic(name, kind).__self__,
                "shell",
            )  # which also loads it
            yield f"IPython's {kind} magic {name}", Entries(shell.magics_manager.magics[kind]), name


def in_module(module: ModuleType, *, given: bool) -> Iterator[ToolRef]:
    """The checks of a library, or of a module that was `given` with the assignment."""
    whole = bool(CHECK_LIBRARIES.search(module.__name__))
    for name, member in list(vars(module).items()):
        if name[0] == "_" or not callable(member):
            continue
        if whole or (asserts(member) if given else name in COMPARISONS):
            yield f"{module.__name__}.{name}", module, name
        if whole and isinstance(member, type) and CHECK_LIBRARIES.search(member.__module__):
            methods = [one for one, value in vars(member).items() if isinstance(value, FunctionType)]
            yield from ((f"{member.__name__}.{one}", member, one) for one in methods if one[0] != "_")


def from_check_library(tool: Any) -> bool:
    home = getattr(tool, "__module__", None) or ""
    return bool(CHECK_LIBRARIES.search(home)) or (
        home.partition(".")[0] in ("numpy", "math", "cmath") and getattr(tool, "__name__", "") in COMPARISONS
    )


def asserts(function: Any) -> bool:
    return isinstance(function, FunctionType) and _code_asserts(function.__code__)


@cache
def _code_asserts(code: CodeType) -> bool:
    return any(
        "ASSERTION" in step.opname or step.argrepr.lower().removeprefix("null + ").startswith("assert")
        for step in dis.get_instructions(code)
    )
