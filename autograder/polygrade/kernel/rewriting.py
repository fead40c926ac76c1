"""Rewrites a test's syntax tree, so that it asks the guard for its tools and about what it compares.

Every test of every student comes through here, so the tree is walked once. `ast.NodeTransformer` is slower.
"""

import ast
from collections.abc import Callable
from typing import Any

GUARD = "__polygrade__"  # the builtin through which a test reaches the guard

# (the list or dictionary that holds a node, its key there, the node). The holder is None if it may not be replaced.
NodeRef = tuple[Any, Any, Any]
# Annotations may be kept as text, and a pattern takes only plain names.
_KEPT = {"annotation", "returns", "pattern"}
_LEAVES = (ast.Name, ast.Constant)
_POSITION = ("lineno", "col_offset", "end_lineno", "end_col_offset")


def node_refs(tree: ast.AST) -> list[NodeRef]:
    """Every node of the tree, each after its parent."""
    refs: list[NodeRef] = [(None, None, tree)]
    for holder, _, node in refs:
        if isinstance(node, _LEAVES):
            continue
        fields, stays = vars(node), holder is None and node is not tree
        for name in node._fields:
            value, kept = fields.get(name), stays or name in _KEPT
            if isinstance(value, list):
                refs += [
                    (None if kept else value, index, item)
                    for index, item in enumerate(value)
                    if isinstance(item, ast.AST)
                ]
            elif isinstance(value, ast.AST) and value._fields:
                refs.append((None if kept else fields, name, value))
    return refs


def use_tools(refs: list[NodeRef], is_tool: Callable[[str, str], bool]) -> None:
    """Change the tree in place. `is_tool` takes a name and an attribute of it, which may be ""."""
    replaceable = [ref for ref in refs if ref[0] is not None]
    comparing = [
        node for *_, node in replaceable if isinstance(node, ast.Compare | ast.Call) and _compares(node)
    ]
    for holder, key, node in replaceable:
        if isinstance(node, ast.Name):
            if is_tool(node.id, ""):
                holder[key] = _guard_call("tool", node, node.id)
        elif _reads_a_member(node) and is_tool(node.value.id, node.attr):
            holder[key] = _guard_call("tool", node, node.value.id, node.attr)
    for node in comparing:
        if isinstance(node, ast.Compare):
            node.left, *node.comparators = map(_checked_operand, [node.left, *node.comparators])
        else:
            node.args = [*map(_checked_operand, node.args)]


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


def _checked_operand(node: ast.expr) -> ast.expr:
    """Check the operand as it is computed, unless the instructor wrote it out."""
    if isinstance(node, ast.Constant | ast.Starred | ast.List | ast.Tuple):
        return node
    return _guard_call("check_operand", node, node)


def _guard_call(method: str, origin: ast.expr, *arguments: ast.expr | str) -> ast.expr:
    """A call of one of the guard's methods, at the position of `origin`."""
    at = {name: getattr(origin, name) for name in _POSITION}
    function = ast.Attribute(ast.Name(GUARD, ast.Load(), **at), method, ast.Load(), **at)
    nodes = [ast.Constant(one, **at) if isinstance(one, str) else one for one in arguments]
    return ast.Call(function, nodes, [], **at)
