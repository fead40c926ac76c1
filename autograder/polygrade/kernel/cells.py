"""Runs one cell after another, as ipykernel does, and says how each went."""

import __future__

import ast
import asyncio
import builtins
import getpass
import inspect
import os
import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from numbers import Real
from types import CodeType
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult

from polygrade.kernel.channel import Message
from polygrade.kernel.guard import Guard
from polygrade.kernel.obstacles import report_caught_errors
from polygrade.kernel.outputs import Stream
from polygrade.kernel.shell import ZMQInteractiveShell, text_of
from polygrade.kernel.stderr import StderrWatch
from polygrade.kernel.syntax import is_plain_python
from polygrade.kernel.terms import STUDENT, Kind, Role

IDLE_TURNS = 100  # of the event loop between cells, for tasks that a cell left ready
_FUTURES = sum(getattr(__future__, name).compiler_flag for name in __future__.all_feature_names)
# Out of reach of a notebook that patches them.
_compile, _eval, _ends_in_semicolon = compile, eval, DisplayHook.semicolon_at_end_of_expression


class Cells:
    """The shell of one worker, and then of the notebook that is forked from it."""

    def __init__(self, given_files: set[str], *, watches_handlers: bool) -> None:
        """`given_files` are the paths of the instructor's files."""
        self.shell = shell = ZMQInteractiveShell.start()
        shell.before_running, shell.after_statement = self._before_running, self._after_statement
        self._variables, self._outbox, self._watches_handlers = shell.user_ns, shell.outbox, watches_handlers
        self._stderr = StderrWatch(shell.outbox, shell.user_ns, given_files)
        self._streams: dict[str, Callable[[str], None]] = {
            "stdout": partial(shell.outbox.write, "stdout"),
            "stderr": self._stderr.write,
        }
        for name, take in self._streams.items():
            setattr(sys, name, Stream(name, take))
        self.guard = Guard(shell, given_files)
        self._begin("", STUDENT, None)

    @property
    def in_a_test(self) -> bool:
        return self._owner == Role.TEST

    def open(self, send: Callable[[Message], None]) -> None:
        """Make this process the notebook's, whose outputs go to `send`."""
        self._outbox.open(send)
        self._stderr.open()

    async def run(
        self,
        source: str,
        owner: str,
        unguarded: list[str] | None,
        environment: dict[str, str],
        statements: int | None,
    ) -> Message:
        """Run a cell, or only its first `statements`, and return the reply for `Collector.finish`.

        `owner` and `unguarded` are as in the grader's `Step`. `environment` is set only while the cell runs.
        """
        self._begin(source, owner, statements)
        for name, take in self._streams.items():
            if getattr(getattr(sys, name, None), "closed", getattr(sys, name, None) is None):
                setattr(sys, name, Stream(name, take))  # an earlier cell closed or removed it
        os.environ.update(environment)
        asks = builtins.input, getpass.getpass
        builtins.input, getpass.getpass = self.shell.kernel.raw_input, self.shell.kernel.getpass
        if owner == Role.TEST:
            reply = await self._run_test(unguarded)
        else:
            with nullcontext() if owner == STUDENT else self.guard.protecting(unguarded):
                reply = await self._run_in_shell()
        builtins.input, getpass.getpass = asks
        for name in environment:
            os.environ.pop(name, None)
        if owner != STUDENT and self._tree:
            self.guard.learn(self._tree, definitions=owner != Role.OPEN)
        for _ in range(IDLE_TURNS if len(asyncio.all_tasks()) > 1 else 1):
            await asyncio.sleep(0)
        stderr = self._stderr.end_cell()
        self._outbox.flush()
        return reply | {
            "stderr": stderr,
            "replaced": sorted(self.guard.replaced) if owner != STUDENT else [],
        }

    def _begin(self, source: str, owner: str, statements: int | None) -> None:
        self._source, self._owner, self._statements = source, owner, statements
        self._stderr.in_a_test = self.in_a_test
        self._tree: ast.Module | None = None
        self.guard.replaced.clear()

    async def _run_in_shell(self) -> Message:
        shell, source, python = self.shell, self._source, ""
        if "await" in source or "async" in source:
            with suppress(Exception):  # running it will show the error
                python = shell.transform_cell(source)
        if python and shell.should_run_async(source, transformed_cell=python):
            result = await shell.run_cell_async(source, store_history=True, transformed_cell=python)
            self._after_cell(result)
        else:
            result = shell.run_cell(source, store_history=True)
        return {} if result.success else _failure(result.error_before_exec or result.error_in_exec)

    async def _run_test(self, unguarded: list[str] | None) -> Message:
        """The shell gets its events and its history, but no part in running the test or in its verdict."""
        shell, source = self.shell, self._source
        result = ExecutionResult(ExecutionInfo(source, True, False, True, None))
        result.execution_count = count = shell.execution_count
        shell.execution_count += 1
        shell.events.trigger("pre_execute")
        shell.events.trigger("pre_run_cell", result.info)
        reply: Message = {"error": "RuntimeError", "message": "the test did not run"}
        with shell.builtin_trap, shell.display_trap, self.guard.protecting(unguarded):
            try:
                value = await self._evaluate(
                    self._compile_test(count, unguarded), to_the_end=unguarded is None
                )
                if ";" in source and _ends_in_semicolon(source):
                    value = None
                reply, result.result = {"value": _as_points(value)}, value
                shell.displayhook(value)
            except BaseException as error:
                reply, result.error_in_exec = _failure(error), error
                shell.showtraceback()
        self._after_cell(result)
        return reply

    def _compile_test(self, count: int, unguarded: list[str] | None) -> list[CodeType]:
        """The test's statements, and then its last expression if it ends in one."""
        shell, source = self.shell, self._source
        # Only a magic, or a course that extends IPython's syntax, needs the shell to read the test.
        extended = any(
            "IPython" in label for label in (self.guard.replaced if unguarded is None else unguarded)
        )
        python = source if is_plain_python(source) and not extended else shell.transform_cell(source)
        shell.history_manager.store_inputs(count, python, source)  # type: ignore[union-attr]
        filename = shell.compile.cache(python, count, raw_code=source)
        self._stderr.instructors_code.add(filename)
        flags = shell.compile.flags & _FUTURES | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        tree: Any = _compile(python, filename, "exec", flags | ast.PyCF_ONLY_AST, dont_inherit=True)
        tree = shell.transform_ast(tree) if extended else self._before_running(tree)
        for node in (node for node in tree.body if getattr(node, "module", None) == "__future__"):
            flags |= _compile(ast.Module([node], []), filename, "exec", dont_inherit=True).co_flags & _FUTURES
            shell.compile.flags |= flags & _FUTURES
        ends_in_value = tree.body and isinstance(tree.body[-1], ast.Expr)
        last = tree.body.pop().value if ends_in_value else ast.fix_missing_locations(ast.Constant(None))
        parts: list[tuple[Any, str]] = [(ast.Module([statement], []), "exec") for statement in tree.body]
        parts.append((ast.Expression(last), "eval"))
        return [_compile(part, filename, mode, flags, dont_inherit=True, optimize=0) for part, mode in parts]

    async def _evaluate(self, statements: list[CodeType], *, to_the_end: bool) -> Any:
        """Return the last statement's value.

        With `to_the_end`, a judged test goes on past an error and raises it last. The solution runs so, in order
        that all its hidden inputs reach the judge.
        """
        value, errors = None, []
        for code in statements:
            try:
                value = _eval(code, self._variables)
                value = await value if code.co_flags & inspect.CO_COROUTINE else value
            except Exception as error:
                if not (to_the_end and ".judged_by(" in self._source):
                    raise
                errors.append(error)
        if errors:
            raise errors[0]
        return value

    def _after_cell(self, result: ExecutionResult) -> None:
        self.shell.last_execution_succeeded, self.shell.last_execution_result = result.success, result
        self.shell.events.trigger("post_execute")
        self.shell.events.trigger("post_run_cell", result)

    def _before_running(self, tree: ast.Module) -> ast.Module:
        """Magics such as %%time come back through here with their own code."""
        is_cell, self._tree = self._tree is None, self._tree or tree
        if is_cell:
            tree.body = tree.body[: self._statements]
        if self.in_a_test and (is_cell or "%run" not in self._source):  # which may run the student's code
            self.guard.rewrite(tree, tree)
        elif self._owner == Role.LOCKED and is_cell and "assert" in self._source:
            for node in tree.body:
                if isinstance(node, ast.FunctionDef) and "assert" in ast.unparse(node):
                    self.guard.rewrite(node, tree)
        return report_caught_errors(tree) if self._watches_handlers and "except" in self._source else tree

    def _after_statement(self, code: CodeType, cell: ExecutionInfo) -> None:
        if self._owner != STUDENT:
            self._stderr.instructors_code.add(code.co_filename)
        if cell.raw_cell is self._source:
            self._outbox.send({"kind": Kind.STATEMENT})


def _failure(error: BaseException | None) -> Message:
    mistake = text_of(getattr(error, "known_mistake", ""))
    return {"error": type(error).__name__, "message": text_of(error), "mistake": mistake}


def _as_points(value: Any) -> float | bool | None:
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        value = value.item()
    if isinstance(value, Real) and not isinstance(value, bool):
        with suppress(ValueError):  # as in nbgrader, only what is shown as a number is one
            return float(repr(value))
    return value if isinstance(value, bool) else None
