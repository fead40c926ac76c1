"""Reads the statements of plain Python."""

import ast
import symtable
import threading
import warnings
from collections.abc import Iterator
from contextlib import suppress

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom
# The kinds of node that can bind a name.
BINDERS = Import | Definition | ast.ExceptHandler | ast.MatchAs | ast.MatchStar | ast.Name | ast.arg
PARSING = threading.RLock()  # in Python 3.11, two threads that parse at once can raise SystemError


def is_plain_python(source: str) -> bool:
    """Whether the cell is valid without IPython."""
    with suppress(SyntaxError, ValueError, RuntimeError, MemoryError), PARSING, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return bool(symtable.symtable(source, "cell", "exec"))  # several times quicker than making a tree
    return False


def statements(tree: ast.AST | None) -> Iterator[ast.AST]:
    """The statements that run in the notebook's own scope, in order."""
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
