"""ipykernel's shell, connected to the grader in place of a front end."""

import ast
import builtins
import os
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

from ipykernel import zmqshell
from ipykernel.kernelbase import Kernel
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import ExecutionInfo
from IPython.utils.text import LSString, SList
from traitlets.config import Config

from polygrade.kernel import obstacles
from polygrade.kernel.outputs import Outbox, OutboxSession
from polygrade.kernel.syntax import is_plain_python
from polygrade.kernel.terms import Kind, Obstacle

INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
TRACEBACK_FRAMES = 12
_OURS = os.path.dirname(__file__)
_INSTALL_FOLDER = os.path.dirname(os.path.dirname(_OURS))


def _is_ours(filename: str) -> bool:
    return "interactiveshell" in filename or _OURS in filename


class ZMQInteractiveShell(zmqshell.ZMQInteractiveShell):
    """Notebooks and libraries tell by this name that they are in Jupyter."""

    outbox: Outbox
    _work_folder: str
    # Set by whoever runs the cells: it sees each tree that is about to run, and each statement that has.
    before_running: Callable[[ast.Module], ast.Module]
    after_statement: Callable[[Any, ExecutionInfo], None]

    @classmethod
    def start(cls) -> "ZMQInteractiveShell":
        """The shell of a new kernel, in the working directory."""
        session = OutboxSession()
        session.outbox = Outbox()
        config = Config({"HistoryManager": {"enabled": False}, "IPKernelApp": {"parent_appname": ""}})
        kernel: Any = Kernel(session=session)
        shell: Any = cls.instance(config=config, kernel=kernel, xmode="Minimal")
        kernel.shell = shell
        shell.outbox, shell._work_folder = session.outbox, os.getcwd()
        shell.display_pub.session = shell.displayhook.session = session
        shell.input_transformer_manager = _Transformers()
        # IPython makes these on first use, which would be once for every notebook.
        _ = shell.logger, shell.display_formatter.format(None)
        shell.extension_manager.load_extension("storemagic")
        for name in INSTALLERS:
            shell.register_magic_function(
                lambda line: print("Nothing is installed while grading."), "line", name
            )
        vars(builtins)[obstacles.CAUGHT] = shell._note_caught
        obstacles.watch_hidden_errors(shell.note_error, shell._is_notebook_code)
        # The folder that holds polygrade goes last, so that `import polylab` finds the copy beside the notebook.
        sys.path.sort(key=lambda path: path == _INSTALL_FOLDER and not path.endswith("-packages"))
        # As in IPython, the working directory comes after the standard library and before installed packages.
        installed = [index for index, path in enumerate(sys.path) if path.endswith("-packages")]
        sys.path.insert(min(installed, default=0), "")
        return shell

    def note_error(self, error: BaseException) -> None:
        """Tell the grader if our surroundings may be the cause. Checks call this for errors that they catch."""
        with suppress(Exception):
            if obstacles.disk_is_full(self._work_folder):
                obstacle, text = Obstacle.FULL_DISK, type(error).__name__
            elif found := obstacles.find_obstacle(error):
                obstacle, text = found[0], f"{type(found[1]).__name__}: {text_of(found[1])}"
            else:
                return
            self.outbox.send({"kind": Kind.OBSTACLE, "obstacle": obstacle, "text": text})

    def _is_notebook_code(self, frame: FrameType) -> bool:
        return frame.f_globals is self.user_ns or frame.f_code.co_filename.startswith(
            self._work_folder + os.sep
        )

    def _note_caught(self) -> None:
        if isinstance(error := sys.exception(), obstacles.SUSPECTS):
            self.note_error(error)

    def transform_ast(self, node: ast.Module) -> ast.Module:
        return self.before_running(super().transform_ast(node))

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        failed = await super().run_code(code_obj, result, async_=async_)
        if result and not failed:
            self.after_statement(code_obj, result.info)
        return failed

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        """The standard library's traceback: IPython's takes longer to format than most notebooks to run."""
        error = (exc_tuple or sys.exc_info())[1]
        if error is None:
            return
        sys.last_type, sys.last_value, sys.last_traceback = type(error), error, error.__traceback__
        self.note_error(error)
        if hasattr(error, "_render_traceback_"):
            lines = error._render_traceback_()
        elif self.InteractiveTB.mode == "Verbose":  # with the values of variables
            start = error.__traceback__
            while start and start.tb_next and _is_ours(start.tb_frame.f_code.co_filename):
                start = start.tb_next
            lines = self.InteractiveTB.structured_traceback(type(error), error, start, 0, 3)
        else:
            frames = list(traceback.walk_tb(error.__traceback__))[-TRACEBACK_FRAMES:]
            own = traceback.StackSummary.extract(
                one for one in frames if not _is_ours(one[0].f_code.co_filename)
            )
            text = "".join([*traceback.format_list(own), *traceback.format_exception_only(error)])
            lines = text.splitlines()
        fields = {"ename": type(error).__name__, "evalue": text_of(error), "traceback": lines}
        self.outbox.send({"kind": Kind.OUTPUT, "output_type": "error", **fields})

    def _format_exception_for_storage(self, exception: BaseException, *args: Any, **kwargs: Any) -> Any:
        """For IPython's history. Its own would format the traceback that `showtraceback` spares."""
        return {"ename": type(exception).__name__, "evalue": text_of(exception), "traceback": []}

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def system(self, cmd: str) -> None:
        """`!command`, through a pipe: ipykernel's needs a terminal device, which the machine's users share."""
        command = self.var_expand(cmd, depth=1)
        with subprocess.Popen(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
            for line in child.stdout or ():
                sys.stdout.write(line.decode(errors="replace"))
        self._ended(command, child.returncode)

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList | LSString:
        """`x = !command`. IPython's own does not say how the command ended."""
        command = self.var_expand(cmd, depth=depth + 1)
        done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self._ended(command, done.returncode)
        text = done.stdout.decode(errors="replace")
        return SList(text.splitlines()) if split else LSString(text)

    def _ended(self, command: str, status: int) -> None:
        self.user_ns["_exit_code"] = status
        if status:
            self.note_error(subprocess.CalledProcessError(status, command))

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: Any = None) -> None:
        """There is no window whose events to serve."""

    def enable_matplotlib(self, gui: str | None = None) -> tuple[str | None, str]:
        """A back end that needs a screen or a browser draws inline, and keeps its figures open as it would."""
        from matplotlib.backends import BackendFilter, backend_registry
        from matplotlib_inline.config import InlineBackend

        files = backend_registry.list_builtin(BackendFilter.NON_INTERACTIVE)
        if gui in (None, "auto", "inline", *files):
            return super().enable_matplotlib(gui if gui in files else "inline")
        InlineBackend.instance().close_figures = False
        return super().enable_matplotlib("inline")


class _Transformers(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> list[str]:
        """The search for magics is slow, and has nothing to find in valid Python."""
        stock = len(self.token_transformers) == _STOCK_TRANSFORMERS
        return lines if stock and is_plain_python("".join(lines)) else super().do_token_transforms(lines)


_STOCK_TRANSFORMERS = len(TransformerManager().token_transformers)


def text_of(value: object) -> str:
    with suppress(Exception):
        return str(value)[:5000]
    return ""
