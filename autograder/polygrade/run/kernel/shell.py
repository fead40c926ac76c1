"""An InteractiveShell that sends a cell's outputs to the grader."""

import ast
import os
import random
import subprocess
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from numbers import Real
from typing import Any

import ipywidgets  # noqa: F401  (loaded once, for every fork)
import numpy as np
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config import Config

from polygrade.run.channel import Message
from polygrade.run.kernel import figures
from polygrade.run.kernel.guard import Guard
from polygrade.run.kernel.outputs import Outbox, Publisher, ResultHook, Stream

INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
TRACEBACK_FRAMES = 12


class Shell(InteractiveShell):
    outbox: Outbox
    guard: Guard
    source = ""
    draws_figures = True
    _statements: int | None = None
    _kept: dict[int, dict[str, Any]]

    @classmethod
    def start(cls, send: Callable[[Message], None], imports: list[str]) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(
            config=config, display_pub_class=Publisher, displayhook_class=ResultHook, xmode="Minimal"
        )
        shell.outbox, shell._kept = Outbox(send), {}
        sys.stdout, sys.stderr = Stream(shell.outbox, "stdout"), Stream(shell.outbox, "stderr")
        for name in INSTALLERS:
            shell.register_magic_function(
                lambda line: print("Nothing is installed while grading."), "line", name
            )
        InteractiveShell.enable_matplotlib(shell, "inline")
        figures.install(shell, wanted=lambda: shell.draws_figures)
        # Libraries only: the scratch folder joins the path afterwards, since its modules may change.
        sys.path[:] = [path for path in sys.path if path]
        shell.guard = Guard(shell, imports)
        sys.path.insert(0, "")
        _make_chance_repeatable()
        return shell

    def run(
        self,
        source: str,
        owner: str,
        rebound: list[str],
        shown: bool,
        environment: dict[str, str] | None = None,
        statements: int | None = None,
        continues: bool = False,
        keep: int | None = None,
        recall: int | None = None,
    ) -> Message:
        """Run a cell, or its first `statements`. A cell that `continues` another is not a new input.

        The notebook's variables can be kept under a number afterwards, or recalled by it beforehand.
        """
        if recall is not None:
            self.user_ns.clear()
            self.user_ns.update(self._kept.pop(recall))
        self.source, self._statements, self.draws_figures = source, statements, shown
        self._counts_statements = owner != "test"  # a stopped test is never run again in part
        self.outbox.open()
        for name in ("stdout", "stderr"):
            if getattr(getattr(sys, name, None), "closed", getattr(sys, name, None) is None):
                setattr(sys, name, Stream(self.outbox, name))  # an earlier cell closed or removed it
        os.environ.update(environment or {})
        with self.guard.watching(owner, rebound):
            result = self.run_cell(source, store_history=not continues)
        for name in environment or ():
            os.environ.pop(name, None)
        if keep is not None:
            self._kept[keep] = dict(self.user_ns)
        self.outbox.flush()
        return _report(result)

    def transform_cell(self, raw_cell: str) -> str:
        """IPython's search for magics is slow, and has nothing to find in lines of valid Python."""
        if "\n" in raw_cell.strip() and not self.input_transformers_post:
            with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                compile(raw_cell, "<cell>", "exec", dont_inherit=True)
                return f"{raw_cell}\n"
        return super().transform_cell(raw_cell)

    def transform_ast(self, node: ast.Module) -> ast.Module:
        node.body = node.body[: self._statements]
        self._statements = None  # magics such as %%time come back through here
        return self.guard.inspect(super().transform_ast(node))

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        failed = await super().run_code(code_obj, result, async_=async_)
        if not failed and self._counts_statements and result and result.info.raw_cell is self.source:
            self.outbox.send({"statement": True})
        return failed

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        """The standard library's traceback: IPython's takes longer to format than most notebooks to run."""
        error = (exc_tuple or sys.exc_info())[1]
        if error is None:
            return
        if hasattr(error, "_render_traceback_"):
            lines = error._render_traceback_()
        else:
            frames = traceback.extract_tb(error.__traceback__, limit=-TRACEBACK_FRAMES)
            own = [frame for frame in frames if "interactiveshell" not in frame.filename]
            text = "".join([*traceback.format_list(own), *traceback.format_exception_only(error)])
            lines = text.splitlines()
        self.outbox.output("error", ename=type(error).__name__, evalue=_text(error), traceback=lines)

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def system(self, command: str) -> None:
        """`!command`, with its output in the notebook."""
        command = self.var_expand(command, depth=1)
        with subprocess.Popen(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
            for line in child.stdout or ():
                sys.stdout.write(line.decode(errors="replace"))
        self.user_ns["_exit_code"] = child.returncode

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no event loop to join."""

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        """Figures are inline whatever `%matplotlib` asks for, so that markers see them."""
        return None, "inline"


def _make_chance_repeatable() -> None:
    """The same notebook gets the same score, even if it draws numbers without a seed."""
    random.seed(0)
    np.random.seed(0)
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]


def _text(value: object) -> str:
    with suppress(Exception):
        return str(value)[:5000]
    return ""


def _report(result: ExecutionResult) -> Message:
    if not result.success:
        error = result.error_in_exec if result.error_before_exec is None else result.error_before_exec
        mistake = _text(getattr(error, "known_mistake", ""))
        return {"error": type(error).__name__, "message": _text(error), "mistake": mistake}
    value: Any = result.result
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, Real) and not isinstance(value, bool):
        with suppress(OverflowError):
            return {"value": float(value)}
    return {"value": value if isinstance(value, bool) else None}
