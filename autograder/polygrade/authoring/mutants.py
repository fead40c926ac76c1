"""Makes small, single changes to a solution."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any

from polygrade.plan import MasterCell
from polygrade.python_code import Definition, Import, parse

_OPERATORS: dict[type, type] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.Pow: ast.Mult,
    ast.MatMult: ast.Mult,
    ast.FloorDiv: ast.Div,
    ast.Mod: ast.FloorDiv,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
}
_FUNCTIONS = {
    "mean": "sum",
    "sum": "mean",
    "min": "max",
    "max": "min",
    "argmin": "argmax",
    "argmax": "argmin",
}
_FUNCTIONS |= {"zeros": "ones", "ones": "zeros", "std": "var", "var": "std", "sin": "cos", "cos": "sin"}
_COLOURS = {"k", "r", "b", "black", "red", "blue", "orange", "grey", "gray"}


@dataclass(frozen=True)
class Mutant:
    """A solution cell with one small change."""

    cell: str
    source: str
    was: str  # the lines that change, stripped and joined
    now: str


def mutants_of(cell: MasterCell) -> list[Mutant]:
    """Return the cell's distinct mutants. Only the lines that students have to write are changed."""
    lines = cell.solution.split("\n")
    kept = SequenceMatcher(None, lines, cell.released.split("\n"), autojunk=False).get_matching_blocks()
    given = {number + 1 for start, _, size in kept for number in range(start, start + size)}
    # Magics are not Python; blanking them keeps every other line where it is.
    tree = parse("\n".join("" if line.startswith(("%", "!")) else line for line in lines))
    found: dict[str, Mutant] = {}
    for node, changed in _changes(tree, []) if tree else ():
        if node.lineno not in given:
            mutant = _spliced(cell, node, changed)
            if mutant.source != cell.solution and parse(mutant.source):
                found.setdefault(mutant.source, mutant)
    return list(found.values())


def _changes(node: Any, parameters: list[str]) -> Iterator[tuple[Any, ast.AST]]:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return  # a docstring
    if isinstance(node, ast.FunctionDef):
        parameters = [argument.arg for argument in node.args.args if argument.arg != "self"]
    yield from ((node, changed) for changed in _variants(node, parameters))
    if not isinstance(node, ast.JoinedStr | ast.Raise):  # a message's wording is not behaviour
        for child in ast.iter_child_nodes(node):
            yield from _changes(child, parameters)


def _variants(node: Any, parameters: list[str]) -> Iterator[ast.AST]:
    if (
        isinstance(node, ast.stmt)
        and not hasattr(node, "body")
        and not isinstance(node, Definition | Import | ast.Pass)
    ):
        yield ast.Pass()
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op) if type(op) in _OPERATORS:
            yield _but(node, op=_OPERATORS[type(op)]())
        case ast.Compare(ops=[first, *rest]):
            yield _but(node, ops=[_OPERATORS[type(first)](), *rest])
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(value=float(value)):
            yield ast.Constant(value * 2 or 1.0)
        case ast.Constant(value=str(value)):
            yield ast.Constant("green" if value.rstrip("-.o:") in _COLOURS else "" if value else "x")
        case ast.Name(id=name, ctx=ast.Load()) if name in parameters:
            yield _but(node, id=parameters[parameters.index(name) - 1])
        case ast.Name(id="min" | "max" as name):
            yield _but(node, id=_FUNCTIONS[name])
        case ast.Attribute(attr="T", value=value):
            yield value
        case ast.Attribute(attr=name) if name in _FUNCTIONS:
            yield _but(node, attr=_FUNCTIONS[name])
        case ast.Call(args=arguments, keywords=keywords):
            if len(arguments) > 1:
                yield _but(node, args=[arguments[1], arguments[0], *arguments[2:]])
            for dropped in keywords:
                yield _but(node, keywords=[keyword for keyword in keywords if keyword is not dropped])
        case ast.Return(value=ast.Tuple(elts=[first, second, *rest])):
            yield ast.Return(ast.Tuple([second, first, *rest]))


def _but(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _spliced(cell: MasterCell, node: Any, changed: ast.AST) -> Mutant:
    """Replace the node's text only, so that the rest of its line reads as the instructor wrote it."""
    source = cell.solution.encode()  # the parser counts columns in bytes
    starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]
    start, end = starts[node.lineno - 1] + node.col_offset, starts[node.end_lineno - 1] + node.end_col_offset
    text = ast.unparse(changed).encode()
    if isinstance(changed, ast.expr) and _shape(source[:start] + text + source[end:]) != _shape(
        source[:start] + b"(" + text + b")" + source[end:]
    ):
        text = b"(" + text + b")"
    before, after = source[starts[node.lineno - 1] : start], source[end : starts[node.end_lineno] - 1]
    was, now = (
        " ".join(line.strip() for line in (before + part + after).decode().split("\n"))
        for part in (source[start:end], text)
    )
    return Mutant(cell.name, (source[:start] + text + source[end:]).decode(), was, now)


def _shape(source: bytes) -> str:
    return ast.dump(parse(source.decode()) or ast.Pass())
