"""Works out which of the helper's files, and which libraries, an assignment's code needs."""

import ast
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import PurePosixPath

import polylab
from polygrade.plan import MasterNotebook
from polygrade.python_code import Definition, imported_modules, parse
from polylab.handout import HANDOUT_LIST, digest
from polylab.student_notebook import graded_headings, read_cells

PACKAGE = "polylab"
IMPORTS_HELPER = re.compile(r"(import|from) polylab\b")
_NAMES = re.compile(r"\bpolylab((?:\.\w+)*)(?: +import +(\([^)]*\)|[\w ,*]+))?")
# The oldest versions that the helper works with. None may be above Colab's.
_FLOORS = {
    "ipywidgets": "7.7",
    "jupyterlab": "4",
    "jupyterlab_widgets": "3",
    "matplotlib": "3.10",
    "numpy": "2.0",
    "plotchecker": "0.2",
}
_WITH_JUPYTER = {"ipython", "ipykernel", "jupyter_client", "nbclient", "nbformat", "traitlets"}


def used_modules(helper: Mapping[str, bytes], text: str) -> tuple[dict[str, str], set[str]]:
    """The helper's modules that the text needs, each with its file; and the other packages that they import.

    What a function imports from the helper counts only if the text names that function. So the judge, which
    only a private function imports, stays out of a release.
    """
    files = {_module_of(path): path for path in helper if path.endswith(".py")}
    words = set(re.findall(r"\w+", text))
    pending, found, others = [*_named_in(text)], {}, set()
    while pending:
        name = pending.pop()
        short = name.replace(f"{PACKAGE}.", f"{PACKAGE}.regression.", 1)
        name = polylab.FUNCTIONS.get(name.removeprefix(f"{PACKAGE}."), short if short in files else name)
        if name.partition(".")[0] != PACKAGE:
            others.add(name.partition(".")[0])
        elif name not in found:
            pending += [name.rpartition(".")[0]] if "." in name else []
            if name in files:
                found[name] = files[name]
                pending += _imports(_statements(helper[files[name]]), words)
    return found, others


def libraries(sources: Iterable[str], files: Iterable[str], also: Iterable[str] = ()) -> list[str]:
    """The installed distributions that provide what the code imports, but for the modules among `files`."""
    own = {PurePosixPath(path).parts[0].removesuffix(".py") for path in files}
    modules = {module for source in sources for module in imported_modules(source)} | set(also)
    providers = packages_distributions()
    return sorted({name for module in modules - own for name in providers.get(module, [])} - {"polygrade"})


def handout_list(
    files: Mapping[str, bytes], editable: Iterable[str], notebooks: Iterable[MasterNotebook]
) -> dict[str, bytes]:
    """The file that tells the self-check what a release holds, and what of it students may not change."""
    free = {*editable, *(name for name in files if name.startswith(f"{PACKAGE}/"))}
    digests = {name: None if name in free else digest(data) for name, data in sorted(files.items())}
    needed = {f"{one.name}.ipynb": graded_headings(read_cells(json.loads(one.released))) for one in notebooks}
    listed = {"version": 1, "notebooks": needed, "files": digests}
    return {HANDOUT_LIST: json.dumps(listed, indent=1).encode()}


def student_requirements(names: Iterable[str]) -> bytes:
    """A requirements.txt for these distributions and JupyterLab."""
    wanted = {name.lower() for name in names} - _WITH_JUPYTER | {"jupyterlab"}
    if "ipywidgets" in wanted:
        wanted.add("jupyterlab_widgets")  # ipywidgets 7 may come with one that is too old for JupyterLab 4
    return "".join(
        f"{name}>={_FLOORS[name]}\n" if name in _FLOORS else f"{name}\n" for name in sorted(wanted)
    ).encode()


@cache
def _statements(source: bytes) -> list[ast.stmt]:
    tree = parse(source.decode())
    return tree.body if tree else []


def _module_of(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _named_in(text: str) -> Iterator[str]:
    """In code or in prose, since a student may call what only the text mentions."""
    for dotted, names in _NAMES.findall(text):
        yield PACKAGE + dotted
        yield from (f"{PACKAGE}{dotted}.{name}" for name in re.findall(r"\w+", names))
    for alias in re.findall(r"\bimport polylab as (\w+)", text):
        yield from (f"{PACKAGE}.{name}" for name in re.findall(rf"\b{alias}\.(\w+)", text))
    if re.search(r"from polylab import \*", text):
        yield from polylab.FUNCTIONS.values()
    if re.search(r"run_path\(.*/polylab['\"]", text):
        yield f"{PACKAGE}.__main__"


def _imports(body: list[ast.stmt], words: set[str]) -> Iterator[str]:
    for node in body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.ClassDef) or (isinstance(node, Definition) and node.name in words):
            yield from (name for name in _imports(node.body, words) if name.startswith(PACKAGE))
