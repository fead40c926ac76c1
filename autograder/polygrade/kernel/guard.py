"""Gives the instructor's cells their tools as they were, and leaves the rest of the notebook alone.

A tool is something that a test relies on, such as a builtin or `np.allclose`; `tools.py` lists them. Each has a
label. Those that the solution itself replaces are `unguarded`, so that students may replace them too.

This stops casual tampering with plain asserts. It shares a process with the student's code, so it is
no guarantee; only the judge is.
"""

import ast
import builtins
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from types import FunctionType, MethodType, ModuleType
from typing import Any

from polygrade.kernel import rewriting, tools
from polygrade.kernel.rewriting import GUARD
from polygrade.kernel.syntax import BINDERS, Definition, Import, binds, statements

EQUAL_TO_ALL = "=="


class Guard:
    def __init__(self, shell: Any, given_files: set[str]) -> None:
        self._variables, self._given_files = shell.user_ns, given_files
        self._named = dict(tools.BUILTINS)  # what the instructor's cells mean by a name
        self._kept: dict[str, tuple[Any, str, Any]] = {}  # by label: an object, an attribute, its value
        self._members: dict[ModuleType, dict[str, Any]] = {}  # of each module, when it was first seen
        self._unguarded: set[str] | None = None
        self._probed: dict[type, bool] = {}
        self.replaced: set[str] = set()
        self._keep((f"builtins.{name}", builtins, name) for name in tools.BUILTINS)
        self._keep([("sys.stderr", sys, "stderr"), *tools.in_shell(shell)])

    @contextmanager
    def protecting(self, unguarded: list[str] | None) -> Iterator[None]:
        """Surround an instructor's cell. What the notebook had put in a tool's place is back afterwards."""
        self._unguarded, self._probed = None if unguarded is None else set(unguarded), {}
        vars(builtins)[GUARD] = self
        self._variables.pop(GUARD, None)
        theirs, tracer = [], sys.gettrace()
        for label, (holder, name, tool) in self._kept.items():
            now = getattr(holder, name, None)
            if now is not tool and not _same(now, tool) and self._should_restore(label):
                theirs.append((holder, name, now))
                setattr(holder, name, tool.copy() if isinstance(tool, list) else tool)
        if tracer and self._should_restore("sys.settrace"):
            sys.settrace(None)
        try:
            yield
        finally:
            for holder, name, now in theirs:
                setattr(holder, name, now)
            sys.settrace(sys.gettrace() or tracer)
            self._unguarded = None

    def learn(self, tree: ast.Module, *, definitions: bool) -> None:
        """Note what an instructor's cell has just imported or defined."""
        for node in statements(tree):
            if isinstance(node, Import) or (definitions and isinstance(node, Definition)):
                source = sys.modules.get(getattr(node, "module", None) or "")
                names = binds(node) if binds(node) != ["*"] else dir(source)
                bound = {name: self._variables[name] for name in names if name in self._variables}
                self._named |= {name: value for name, value in bound.items() if name[0] != "_"}
                self.watch([source, *bound.values()])

    def watch(self, imported: Iterable[Any]) -> None:
        """Keep the checks among these objects, and in their modules, as they are now."""
        for item in imported:
            if isinstance(item, ModuleType) and item not in self._members:
                self._members[item] = dict(vars(item))
                self._keep(tools.in_module(item, given=getattr(item, "__file__", "") in self._given_files))
                if tools.CHECK_LIBRARIES.search(item.__name__):
                    self._keep([(f"the module {item.__name__}", tools.Entries(sys.modules), item.__name__)])
                self.watch(
                    sys.modules.get(f"{item.__name__}.{part}") for part in ("testing", "linalg", "tools")
                )
            elif isinstance(item, FunctionType) and self._is_check(item):
                self._keep([(f"the code of {item.__qualname__}", item, "__code__")], anew=True)
                self.watch([sys.modules.get(item.__module__)] if item.__module__ != "__main__" else [])

    def rewrite(self, tree: ast.AST, cell: ast.Module) -> None:
        """Make `tree`, a part of `cell`, get its tools from `tool` and pass what it compares to `check_operand`."""
        refs = rewriting.node_refs(tree)
        everywhere = refs if tree is cell else rewriting.node_refs(cell)
        own = {name for *_, node in everywhere if isinstance(node, BINDERS) for name in binds(node)}
        names = set() if "*" in own else self._named.keys() - own
        used = {node.id for *_, node in refs if isinstance(node, ast.Name)}
        # A given function is a tool only in a test that also uses the student's names. Otherwise it is under test.
        uses_students_names = bool(used - own - self._named.keys() - vars(builtins).keys())

        def is_tool(name: str, member: str) -> bool:
            if name not in names:
                return False
            value = self._named[name]
            if member and not isinstance(value, ModuleType):
                return False
            if member and (member in ("testing", "linalg") or f"{value.__name__}.{member}" in self._kept):
                return True
            value = self._members[value].get(member) if member else value
            builtin = not member and value is tools.BUILTINS.get(name)
            return callable(value) and (
                builtin or self._is_check(value) or (uses_students_names and self._is_given(value))
            )

        rewriting.use_tools(refs, is_tool)

    def tool(self, name: str, member: str = "") -> Any:
        """What a test means by `name`, or by `name.member` where `name` is a module."""
        now, tool = self._variables.get(name, vars(builtins).get(name)), self._named[name]
        if member:
            now, tool = getattr(now, member, None), self._members[tool].get(member) or getattr(tool, member)
        if now is tool or _same(now, tool):
            return now
        return tool if self._should_restore(f"{name}.{member}" if member else name) else now

    def check_operand(self, value: Any) -> Any:
        """Fail a test that compares an object which is equal to everything."""
        for item in value[:100] if type(value) in (list, tuple) else [value]:
            kind = type(item)
            if kind.__module__ in ("__main__", "unittest.mock") and isinstance(kind.__eq__, FunctionType):
                if kind not in self._probed:
                    self._probed[kind] = _equals_anything(item)
                if self._probed[kind] and self._should_restore(EQUAL_TO_ALL):
                    raise AssertionError("this object claims to be equal to everything")
        return value

    def _should_restore(self, label: str) -> bool:
        """Note that a tool was replaced, and return whether this cell must get the original."""
        self.replaced.add(label)
        return self._unguarded is not None and label not in self._unguarded

    def _keep(self, refs: Iterable[tools.ToolRef], *, anew: bool = False) -> None:
        for label, holder, name in refs:
            if hasattr(holder, name) and (
                label not in self._kept or (anew and self._kept[label][0] is not holder)
            ):
                tool = getattr(holder, name)
                self._kept[label] = holder, name, tool.copy() if isinstance(tool, list) else tool

    def _is_check(self, value: Any) -> bool:
        return tools.from_check_library(value) or (self._is_given(value) and tools.asserts(value))

    def _is_given(self, value: Any) -> bool:
        return isinstance(value, FunctionType) and (
            value.__globals__ is self._variables or value.__code__.co_filename in self._given_files
        )


def _same(now: Any, tool: Any) -> bool:
    """A method is bound anew each time, and a module that is reloaded makes its functions anew."""
    if type(now) is not type(tool):
        return False
    if isinstance(tool, FunctionType):
        return now.__code__ == tool.__code__ and now.__module__ == tool.__module__ and not tool.__closure__
    return isinstance(tool, MethodType | list | tuple) and now == tool


def _equals_anything(item: Any) -> bool:
    """Asked in a fork, where whatever else the object's `==` does is lost."""
    if child := os.fork():
        with suppress(ChildProcessError):
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 1
        return False
    try:
        os._exit((item == object()) is True)
    finally:
        os._exit(0)
