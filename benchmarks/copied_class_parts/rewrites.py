"""Edits that change a cell's code but not what it does. They work on its text, so the rest stays as typed.

They are sound for the code that the grammar and the solution hold, not for any Python: one statement to a line,
in ASCII, with no side effects but printing, drawing and filling a container.
"""

import ast
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise

from .grammar import operand

SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return)
SCOPES = (ast.ListComp, ast.GeneratorExp, ast.Lambda, ast.JoinedStr)
# The role of a variable that would hold each kind of expression.
PARTS = {
    r"np\.polyfit\(.*\)": "coef",
    r"np\.polyval\(.*\)": "pred",
    r"train\[:, 0\]": "x/train",
    r"train\[:, 1\]": "y/train",
    r"test\[:, 0\]": "x/test",
    r"test\[:, 1\]": "y/test",
    r"(np\.mean\(predictions, |predictions\.mean\()(axis=)?0\)": "centre",
    r"\w+\[:, 0\]": "xs",
    r"\w+\[:, 1\]": "ys",
    r".*axis=0\)": "items",
    r"(np\.square\(.*\)|\(.*\) \*\* 2)": "sq",
    r"[^*]* - [^*]*": "diff",
    r"(len\(\w+\)|\w+\.shape\[\d\])": "n",
}
NewName = Callable[[str], str]


def _blocks(tree: ast.AST) -> Iterator[list[ast.stmt]]:
    for node in getattr(tree, "body", []):
        if isinstance(node, ast.FunctionDef | ast.For | ast.While):
            yield node.body
            yield from _blocks(node)


def _names(node: ast.AST, context: type = ast.expr_context) -> list[ast.Name]:
    return [name for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, context)]


def _ids(node: ast.AST, context: type = ast.expr_context) -> set[str]:
    return {name.id for name in _names(node, context)}


def _unscoped(node: ast.AST) -> Iterator[ast.AST]:
    """The node and what it holds, short of the inside of comprehensions and the like."""
    yield node
    if not isinstance(node, SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from _unscoped(child)


def _writes(statement: ast.stmt) -> set[str]:
    written = _ids(statement, ast.Store)
    for node in ast.walk(statement):
        sets_item = isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
        if sets_item or (isinstance(node, ast.Attribute) and node.attr == "append"):
            written |= _ids(node.value)
    return written


def _target(statement: ast.stmt) -> str | None:
    if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
        return statement.targets[0].id
    return None


def _text(lines: list[str], node: ast.AST) -> str:
    return lines[node.lineno - 1][node.col_offset : node.end_col_offset]


def _put(lines: list[str], node: ast.AST, text: str) -> None:
    line = lines[node.lineno - 1]
    lines[node.lineno - 1] = line[: node.col_offset] + text + line[node.end_col_offset :]


def _put_value(lines: list[str], name: ast.Name, value: str) -> None:
    line = lines[name.lineno - 1]
    before, after = line[: name.col_offset].rstrip(), line[name.end_col_offset :].lstrip()
    alone = re.search(r"([(\[,=]|return| in)$", before) and re.match(r"[)\],:#]|for |$", after)
    _put(lines, name, value if alone else operand(value))


def inline(code: str, wanted: Callable[[str], bool], width: int) -> str:
    """Fold variables that are used once into the place of their use, each if `wanted` says so."""
    tree, lines = ast.parse(code), code.split("\n")
    counts = Counter(name.id for name in _names(tree))
    moves, touched = [], set()
    for block in _blocks(tree):
        for index, statement in enumerate(block):
            variable = _target(statement)
            if counts[variable] != 2 or isinstance(statement.value, ast.Lambda | ast.List | ast.Tuple):
                continue
            for later in block[index + 1 :]:
                if not isinstance(later, SIMPLE):
                    break
                uses = [node for node in _unscoped(later) if getattr(node, "id", None) == variable]
                if uses and statement.lineno not in touched:
                    length = len(lines[later.lineno - 1] + _text(lines, statement.value))
                    if length < width and wanted(variable):
                        moves.append((statement, uses[0]))
                        touched.add(later.lineno)
                if uses or _writes(later) & _ids(statement.value):
                    break
    for statement, use in sorted(moves, key=lambda move: -move[1].col_offset):
        _put_value(lines, use, _text(lines, statement.value))
    dropped = {statement.lineno for statement, _ in moves}
    return "\n".join(line for number, line in enumerate(lines, 1) if number not in dropped)


def split(code: str, rng: random.Random, new_name: NewName) -> str:
    """Give one part of an expression a line and a name of its own."""
    lines, options = code.split("\n"), []
    for statement in (s for block in _blocks(ast.parse(code)) for s in block if isinstance(s, SIMPLE)):
        if re.match(r"\s*(axis|print)\b", lines[statement.lineno - 1]):
            continue
        if isinstance(statement, ast.Return) and isinstance(statement.value, ast.Call | ast.BinOp):
            options.append((statement, statement.value, "result"))
        for node in list(_unscoped(statement.value))[1:]:
            if isinstance(node, ast.Call | ast.BinOp | ast.Subscript):
                text = ast.unparse(node)
                roles = [role for pattern, role in PARTS.items() if re.fullmatch(pattern, text)]
                options += [(statement, node, role) for role in roles[:1]]
    if not options:
        return code
    statement, node, role = rng.choice(options)
    name, value = new_name(role), _text(lines, node)
    _put(lines, node, name)
    line = re.sub(rf"(?<![\w\])])\({name}\)", name, lines[statement.lineno - 1])
    lines[statement.lineno - 1] = f"{' ' * statement.col_offset}{name} = {value}\n{line}"
    return "\n".join(lines)


def reorder(code: str, rng: random.Random) -> str:
    """Swap two neighbouring statements, neither of which needs the other. Each keeps the comments above it."""
    lines = code.split("\n")
    options = [
        (first, second)
        for block in _blocks(ast.parse(code))
        for first, second in pairwise(block)
        if all(isinstance(s, ast.Assign | ast.Expr) for s in (first, second))
        and not (_writes(first) & _ids(second) or _writes(second) & _ids(first))
        and not re.search("print|legend|ticks", _text(lines, first) + _text(lines, second))
    ]
    if not options:
        return code
    first, second = rng.choice(options)
    start = first.lineno - 1
    while re.match(r"\s*#(?! YOUR)", lines[start - 1]):
        start -= 1
    lines[start : second.lineno] = lines[first.lineno : second.lineno] + lines[start : first.lineno]
    return "\n".join(lines)


def swap_loop(code: str, new_name: NewName) -> str:
    """Turn a comprehension into a loop or, if there is none, a loop that only appends into a comprehension."""
    unrolled = _to_loop(code, new_name)
    if unrolled != code:
        return unrolled
    folded = code
    for _ in range(3):
        if (rolled := _to_comprehension(folded)) != folded:
            return rolled
        folded = inline(folded, lambda _: True, 130)
    return code


def _is_private(tree: ast.AST, loop: ast.AST, target: ast.AST) -> bool:
    """Whether the loop's variables appear nowhere else."""
    inside, everywhere = (Counter(name.id for name in _names(node)) for node in (loop, tree))
    return all(inside[name] == everywhere[name] for name in _ids(target))


def _to_loop(code: str, new_name: NewName) -> str:
    tree, lines = ast.parse(code), code.split("\n")
    for statement in (s for block in _blocks(tree) for s in block if isinstance(s, SIMPLE)):
        for node in _unscoped(statement):
            if isinstance(node, ast.ListComp) and _is_private(tree, node, node.generators[0].target):
                source, indent = node.generators[0], " " * statement.col_offset
                whole = node is statement.value and _target(statement)
                name = whole or new_name("items")
                loop = [
                    f"{indent}{name} = []",
                    f"{indent}for {_text(lines, source.target)} in {_text(lines, source.iter)}:",
                    f"{indent}    {name}.append({_text(lines, node.elt)})",
                ]
                _put(lines, node, name)
                lines[statement.lineno - 1 : statement.lineno - (not whole)] = loop
                return "\n".join(lines)
    return code


def _to_comprehension(code: str) -> str:
    tree, lines = ast.parse(code), code.split("\n")
    for start, loop in (pair for block in _blocks(tree) for pair in pairwise(block)):
        name = _target(start)
        if not (name and isinstance(loop, ast.For) and ast.unparse(start.value) in ("[]", "list()")):
            continue
        appends = len(loop.body) == 1 and ast.unparse(loop.body[0]).startswith(f"{name}.append(")
        if appends and _is_private(tree, loop, loop.target):
            item, target, source = (
                _text(lines, n) for n in (*loop.body[0].value.args, loop.target, loop.iter)
            )
            _put(lines, start.value, f"[{item} for {target} in {source}]")
            return "\n".join(lines[: start.lineno] + lines[loop.end_lineno :])
    return code


def rename(code: str, function: str, new_name: NewName) -> str:
    """Rename the variables and helpers of a cell, but not `function` or its parameters."""
    tree, lines = ast.parse(code), code.split("\n")
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    parameters = [node for node in ast.walk(tree) if isinstance(node, ast.arg)]
    kept = {function, "_"} | {p.arg for node in functions if node.name == function for p in node.args.args}
    own = _ids(tree, ast.Store) | {p.arg for p in parameters} | {node.name for node in functions}
    new = {old: new_name(old) for old in sorted(own - kept)}
    for node in sorted(_names(tree) + parameters, key=lambda node: -node.col_offset):
        if (old := _text(lines, node)) in new:
            _put(lines, node, new[old])
    return re.sub(r"(?m)^( *def )(\w+)", lambda m: m[1] + new.get(m[2], m[2]), "\n".join(lines))
