"""Rewrites a test's syntax tree, so that it asks the guard for its tools and about what it compares.

Every test of every student comes through here, so the tree is walked once. `ast.NodeTransformer` is slower.
"""

import ast
from collections.abc import Callable
from typing import Any

GUARD = "__polygrade__"  # the builtin through which a test reaches the guard

# A node, after the list or the fields that hold it, and its key there. The holder is None if it must stay.
Place = tuple[Any, Any, Any]
# Annotations may be kept as text, and a pattern takes only plain names.
_KEPT = {"annotation", "returns", "pattern"}
_LEAVES = (ast.Name, ast.Constant)
_POSITION = ("lineno", "col_offset", "end_lineno", "end_col_offset")


def places_in(tree: ast.AST) -> list[Place]:
    """Every node of the tree, each after its parent."""
    places: list[Place] = [(None, None, tree)]
    for holder, _, node in places:
        if isinstance(node, _LEAVES):
            continue
        fields, stays = vars(node), holder is None and node is not tree
        for name in node._fields:
            value, kept = fields.get(name), stays or name in _KEPT
            if isinstance(value, list):
                places += [
                    (None if kept else value, index, item)
                    for index, item in enumerate(value)
                    if isinstance(item, ast.AST)
                ]
            elif isinstance(value, ast.AST) and value._fields:
                places.append((None if kept else fields, name, value))
    return places


def use_tools(places: list[Place], is_tool: Callable[[str, str], bool]) -> None:
    """Change the tree in place. `is_tool` takes a name and an attribute of it, which may be ""."""
    free = [place for place in places if place[0] is not None]
    comparing = [node for *_, node in free if isinstance(node, ast.Compare | ast.Call) and _compares(node)]
    for holder, key, node in free:
        if isinstance(node, ast.Name):
            if is_tool(node.id, ""):
                holder[key] = _ask("tool", node, node.id)
        elif _reads_a_member(node) and is_tool(node.value.id, node.attr):
            holder[key] = _ask("tool", node, node.value.id, node.attr)
    for node in comparing:
        if isinstance(node, ast.Compare):
            node.left, *node.comparators = map(_doubted, [node.left, *node.comparators])
        else:
            node.args = [*map(_doubted, node.args)]


def _reads_a_member(node: ast.AST) -> bool:
    return (
        isinstance(node, ast.Attribute)
        and isinstance(node.value, ast.Name)
        and isinstance(node.ctx, ast.Load)
    )


def _compares(node: ast.Compare | ast.Call) -> bool:
    if isinstance(node, ast.Compare):
        return any(isinstance(operation, ast.Eq) for operation in node.ops)
    return str(getattr(node.func, "id", None) or getattr(node.func, "attr", "")).startswith("assert")


def _doubted(node: ast.expr) -> ast.expr:
    """Check the operand as it is computed, unless the instructor wrote it out."""
    if isinstance(node, ast.Constant | ast.Starred | ast.List | ast.Tuple):
        return node
    return _ask("doubt", node, node)


def _ask(method: str, place: ast.expr, *arguments: ast.expr | str) -> ast.expr:
    """A call of one of the guard's methods, at the position of `place`."""
    at = {name: getattr(place, name) for name in _POSITION}
    function = ast.Attribute(ast.Name(GUARD, ast.Load(), **at), method, ast.Load(), **at)
    nodes = [ast.Constant(one, **at) if isinstance(one, str) else one for one in arguments]
    return ast.Call(function, nodes, [], **at)
