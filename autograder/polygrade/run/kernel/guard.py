"""Keeps the tools of a test cell as the instructor's cells left them.

This stops casual tampering with plain asserts. It shares a process with the student's code, so it is
no guarantee; only the judge is.
"""

import ast
import builtins
import operator
import sys
import unittest
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy.testing

from polygrade.python_code import Definition, Import, binds, statements, top_level

TOOLS = "__polygrade__"  # where a test cell finds the instructor's objects
_SHELL_LISTS = ("ast_transformers", "input_transformers_cleanup", "input_transformers_post")


class Guard:
    def __init__(self, shell: Any, imports: list[str]) -> None:
        self._shell = shell
        self._trusted = {name: value for name, value in vars(builtins).items() if name[0] != "_"}
        for name in ("super", *shell.user_ns):  # the compiler must see the one; IPython replaces the others
            self._trusted.pop(name, None)
        self._attributes: dict[Any, dict[str, Any]] = {}
        self._code: dict[FunctionType, Any] = {}
        self._tree: ast.Module | None = None
        self._owner = "student"
        self._rebound: list[str] = []
        for holder in (builtins, numpy.testing, unittest.TestCase):
            self._watch(holder)
        for statement in imports:
            with suppress(Exception):  # its own cell will show the error
                namespace: dict[str, Any] = {}
                exec(statement, namespace)
                self._learn(ast.parse(statement), namespace)
        self._remember()

    @contextmanager
    def watching(self, owner: str, rebound: list[str]) -> Iterator[None]:
        """Surround a cell. `rebound` names what the answers are meant to define for themselves."""
        self._owner, self._rebound, self._tree = owner, rebound, None
        if owner != "student":
            self._restore()
        before = dict(self._shell.user_ns)
        yield
        if owner != "student":
            after = self._shell.user_ns
            self._learn(
                self._tree, {name: after[name] for name in after if before.get(name) is not after[name]}
            )
        if owner in ("locked", "open"):
            self._remember()

    def inspect(self, tree: ast.Module) -> ast.Module:
        """Note the cell's code, and make a test cell look its tools up where students' cells don't bind."""
        self._tree = self._tree or tree
        if self._owner != "test":
            return tree
        if "assert" not in self._shell.source and "==" not in self._shell.source and not self._shadowed():
            return tree  # only calls of checks, whose tools are as they should be
        own = {name for node in ast.walk(tree) for name in binds(node)}
        names = set() if "*" in own else self._trusted.keys() - own - set(self._rebound)
        vars(builtins)[TOOLS] = SimpleNamespace(**self._trusted, __sceptical__=_sceptical)
        self._shell.user_ns.pop(TOOLS, None)
        return ast.fix_missing_locations(_UseTools(names).visit(tree))

    def _shadowed(self) -> bool:
        variables = self._shell.user_ns
        return any(
            variables.get(name, vars(builtins).get(name)) is not tool for name, tool in self._trusted.items()
        )

    def _learn(self, tree: ast.Module | None, bound: dict[str, Any]) -> None:
        """Trust what a cell imported or, if it is locked, defined. Its variables belong to the notebook."""
        tools = set()
        for node in statements(tree):
            if isinstance(node, Import) or (isinstance(node, Definition) and self._owner != "open"):
                tools.update(binds(node))
            if isinstance(node, ast.ImportFrom):
                self._watch(sys.modules.get(node.module or ""))
        # A student's function that the cell called may have rebound a tool as well: that must not count.
        at_stake = bound.keys() & self._trusted.keys() - tools
        assigned = {name for node in top_level(tree) for name in binds(node)} if at_stake else set()
        for name, value in bound.items():
            if name in tools or ("*" in tools and name[0] != "_"):
                self._trusted[name] = value
                self._watch(value)
            elif name in assigned:
                self._trusted.pop(name, None)

    def _watch(self, tool: Any) -> None:
        if isinstance(tool, FunctionType):
            self._code.setdefault(tool, tool.__code__)
            self._watch(sys.modules.get(tool.__module__))
        elif isinstance(tool, ModuleType | type) and tool not in (sys, self._shell.user_module):
            self._attributes.setdefault(tool, dict(vars(tool)))

    def _remember(self) -> None:
        self._attributes = {holder: dict(vars(holder)) for holder in self._attributes}
        self._shell_lists = {name: list(getattr(self._shell, name)) for name in _SHELL_LISTS}

    def _restore(self) -> None:
        for holder, attributes in self._attributes.items():
            now = vars(holder)
            if len(now) >= len(attributes) and all(map(operator.is_, now.values(), attributes.values())):
                continue
            for name, value in attributes.items():
                is_tool = name[0] != "_" and (callable(value) or isinstance(value, ModuleType))
                if is_tool and now.get(name) is not value:
                    setattr(holder, name, value)
        for function, code in self._code.items():
            if function.__code__ is not code:
                function.__code__ = code
        for name, items in self._shell_lists.items():
            getattr(self._shell, name)[:] = items
        for name in [name for name in vars(self._shell) if name in _SHELL_METHODS]:
            delattr(self._shell, name)
        self._shell.ast_node_interactivity = "last_expr"
        sys.settrace(None)


_SHELL_METHODS = {
    *("run_cell", "_run_cell", "run_cell_async", "run_ast_nodes", "run_code"),
    *("transform_cell", "transform_ast", "showtraceback"),
}


class _UseTools(ast.NodeTransformer):
    def __init__(self, names: set[str]) -> None:
        self._names = names

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return _tool(node.id, node) if node.id in self._names else node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if any(isinstance(operation, ast.Eq) for operation in node.ops):
            node.left, *node.comparators = map(_doubted, [node.left, *node.comparators])
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        self.generic_visit(node)
        if name.startswith("assert"):
            node.args = [*map(_doubted, node.args)]
        return node


def _tool(name: str, place: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Attribute(ast.Name(TOOLS, ast.Load()), name, ast.Load()), place)


def _doubted(node: ast.expr) -> ast.expr:
    """Check the operand as it is computed, unless the instructor wrote it out."""
    if isinstance(node, ast.Constant | ast.Starred | ast.List | ast.Tuple) or "ANY" in ast.dump(node):
        return node
    return ast.copy_location(ast.Call(_tool("__sceptical__", node), [node], []), node)


def _sceptical(value: Any) -> Any:
    for item in value[:100] if type(value) in (list, tuple) else [value]:
        equal_to_anything = False
        if type(item).__module__ in ("__main__", "unittest.mock"):
            with suppress(Exception):
                equal_to_anything = (item == object()) is True
        if equal_to_anything:
            raise AssertionError("this object claims to be equal to everything")
    return value
