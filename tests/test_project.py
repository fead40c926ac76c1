"""The project's files agree with one another."""

import ast
import re
import tomllib

import yaml

from kit import REPOSITORY

PACKAGE = REPOSITORY / "autograder" / "polygrade"
# Each may import only those before it.
LAYERS = [
    "kernel",
    "__init__",
    "errors",
    "startup",
    "records",
    "plan",
    "folders",
    "tables",
    "python_code",
    "sanitiser",
    "cli",
    "__main__",
    "course",
    "repair",
    "run",
    "score",
    "store",
    "lms",
    "totals",
    "publish",
    "grading",
    "authoring",
    "similarity",
    "desk",
    "demo",
    "gradescope",
    "nbgrader_hooks",
    "commands",
]
CONDA_NAMES = {"matplotlib-base": "matplotlib", "python-tzdata": "tzdata"}


def imported(path):
    nodes = list(ast.walk(ast.parse(path.read_text())))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return names + [
        f"{node.module}.{alias.name}"
        for node in nodes
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    ]


def test_imports_run_one_way():
    for path in PACKAGE.rglob("*.py"):
        allowed = LAYERS[: LAYERS.index(path.relative_to(PACKAGE).parts[0].removesuffix(".py")) + 1]
        used = {name.split(".")[1] for name in imported(path) if name.startswith("polygrade.")}
        assert used - {"__version__"} <= set(allowed), path


def test_the_code_in_a_students_process_imports_nothing_else_of_polygrade():
    names = {name for path in (PACKAGE / "kernel").rglob("*.py") for name in imported(path)}
    ours = {name for name in names if name.startswith(("polygrade", "polylab"))}
    assert ours and all(name.startswith("polygrade.kernel.") for name in ours)


def test_the_helper_needs_only_what_students_install():
    modules = {
        name.split(".")[0]
        for path in (REPOSITORY / "autograder" / "polylab").rglob("*.py")
        for name in imported(path)
    }
    assert "numpy" in modules
    assert not modules & {"polygrade", "nbgrader", "scipy", "sklearn"}


def test_the_conda_environment_has_the_packages_dependencies():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    environment = yaml.safe_load((REPOSITORY / "environment.yml").read_text())
    *conda, pip = environment["dependencies"]
    listed = {
        re.sub(r"^[\w-]+", lambda name: CONDA_NAMES.get(name[0], name[0]), line)
        for line in conda + pip["pip"]
    }
    assert listed - {"pip", "."} == {f"python{project['requires-python']}", *project["dependencies"]}
    assert environment["channels"] == ["conda-forge", "nodefaults"]
