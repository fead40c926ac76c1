"""A student's own kernel, and a stand-in for Colab inside it."""

import os
import sys
from contextlib import contextmanager

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

# All that is simulated of Colab: that `google.colab` is loaded, and that its page answers with `on_screen`.
COLAB = """\
import sys, types
on_screen = None
colab = sys.modules["google.colab"] = types.ModuleType("google.colab")
colab._message = types.SimpleNamespace(blocking_request=lambda kind, timeout_sec: {"get_ipynb": on_screen}[kind])
sys.modules.setdefault("google", types.ModuleType("google"))
"""
WITHOUT_OUR_HELPER = "import sys; sys.path[:] = [one for one in sys.path if not one.endswith('autograder')]"


@contextmanager
def kernel(folder, python=sys.executable):
    """Gives a function that runs a cell there, and returns what it printed, and any error as `! KIND: MESSAGE`."""

    class Manager(AsyncKernelManager):
        kernel_spec = KernelSpec(argv=[str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"])

    client = NotebookClient(
        new_notebook(), Manager(), allow_errors=True, timeout=900, shutdown_kernel="immediate"
    )

    def run(source):
        client.nb.cells = [new_code_cell("".join(source))]
        outputs = client.execute_cell(client.nb.cells[0], 0).outputs
        return "".join(
            f"! {one.ename}: {one.evalue}" if "ename" in one else one.get("text", "") for one in outputs
        )

    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    with client.setup_kernel(cleanup_kc=True, cwd=str(folder), env=environment):
        run(WITHOUT_OUR_HELPER)
        yield run


def code_of(notebook):
    return [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
