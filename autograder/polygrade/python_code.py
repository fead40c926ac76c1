"""What a cell's code binds and imports, read without running it."""

import ast
import warnings
from collections.abc import Iterator

from polygrade.kernel.syntax import PARSING, Definition, Import, binds, statements

# What tests get their tools from. A student's own module never takes the place of one.
TEST_LIBRARIES = {"nose", "numpy", "plotchecker", "pytest"}
MAX_MAGIC_CELL_CHARS = 50_000  # IPython's transformer takes quadratic time


def parse(source: str) -> ast.Module | None:
    """The cell as Python, magics included, or None if it is not valid."""
    with PARSING, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for prepare in (str, _without_magics):
            try:
                return ast.parse(prepare(source))
            except (SyntaxError, ValueError, RuntimeError, MemoryError):
                if len(source) > MAX_MAGIC_CELL_CHARS:
                    break
    return None


def _without_magics(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import, and seldom needed

    return str(TransformerManager().transform_cell(source))


def top_level(tree: ast.AST | None) -> Iterator[ast.AST]:
    """The nodes that run in the notebook's own scope, in order."""
    pending = [tree] if tree else []
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, Definition | ast.Lambda | ast.comprehension):
            pending.extend(reversed(list(ast.iter_child_nodes(node))))


def defined_names(source: str) -> set[str]:
    """The functions, classes and variables that a cell defines, not counting imports."""
    nodes = top_level(parse(source))
    return {name for node in nodes if not isinstance(node, Import) for name in binds(node)}


def imports(source: str) -> list[str]:
    """The import statements that run in the cell's own scope, in order, each as text."""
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
