"""What a cell's code binds and imports, read without running it."""

import ast
import threading
import warnings
from collections.abc import Iterator
from contextlib import suppress

from IPython.core.inputtransformer2 import TransformerManager

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom
# What tests get their tools from. A student's own module never takes the place of one.
TEST_LIBRARIES = {"nose", "numpy", "plotchecker", "pytest"}
MAX_MAGIC_CELL_CHARS = 50_000  # IPython's transformer takes quadratic time
_PARSING = threading.RLock()  # in Python 3.11, two threads that parse at once can raise SystemError


def parse(source: str) -> ast.Module | None:
    """The cell as Python, magics included, or None if it is not valid."""
    with _PARSING, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for prepare in (str, _without_magics):
            try:
                return ast.parse(prepare(source))
            except (SyntaxError, ValueError, RuntimeError, MemoryError):
                if len(source) > MAX_MAGIC_CELL_CHARS:
                    break
    return None


def _without_magics(source: str) -> str:
    return str(TransformerManager().transform_cell(source))


def is_plain_python(source: str) -> bool:
    """Whether the cell is valid without IPython."""
    with suppress(SyntaxError, ValueError, RuntimeError, MemoryError), _PARSING, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return bool(ast.parse(source))
    return False


def top_level(tree: ast.AST | None) -> Iterator[ast.AST]:
    """The nodes that run in the notebook's own scope, in order."""
    pending = [tree] if tree else []
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, Definition | ast.Lambda | ast.comprehension):
            pending.extend(reversed(list(ast.iter_child_nodes(node))))


def statements(tree: ast.AST | None) -> Iterator[ast.AST]:
    """Likewise, but without the expressions inside statements."""
    for block in ("body", "handlers", "orelse", "finalbody"):
        for node in getattr(tree, block, ()):
            yield node
            if not isinstance(node, Definition):
                yield from statements(node)


def binds(node: ast.AST) -> list[str]:
    """The names that this one node binds or deletes. A star import gives "*"."""
    if isinstance(node, Import):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    if isinstance(node, Definition | ast.ExceptHandler | ast.MatchAs | ast.MatchStar):
        return [node.name] if node.name else []
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        return [node.id]
    return [node.arg] if isinstance(node, ast.arg) else []


def bound_names(source: str) -> set[str]:
    return {name for node in top_level(parse(source)) for name in binds(node)}


def defined_names(source: str) -> set[str]:
    """The functions, classes and variables that a cell defines, not counting imports."""
    nodes = top_level(parse(source))
    return {name for node in nodes if not isinstance(node, Import) for name in binds(node)}


def imports(source: str) -> list[str]:
    return [ast.unparse(node) for node in statements(parse(source)) if isinstance(node, Import)]


def used_names(source: str) -> set[str]:
    """The names that a cell reads, and its strings, since a check may name a function in one."""
    nodes = list(ast.walk(parse(source) or ast.Pass()))
    strings = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    return strings | {node.id for node in nodes if isinstance(node, ast.Name)}


def imported_modules(source: str) -> set[str]:
    """The top-level packages that a cell imports anywhere."""
    nodes = list(ast.walk(parse(source) or ast.Pass()))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name.partition(".")[0] for name in names}
