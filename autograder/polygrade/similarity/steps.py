"""Describes what code does, in terms that survive renaming, reformatting, reordering and new temporaries.

Every expression is summed up twice. Its form is the expression as written, with the author's own names left out.
Its values put each variable's definition in the variable's place, to several depths, so that `r = a - b; r @ r`
and `(a - b) @ (a - b)` are alike. So are a list comprehension and a loop that appends.
"""

import ast
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from polygrade.python_code import Definition, binds
from polygrade.similarity.records import Feature, Kind

_COMMUTE = {"Add", "Mult", "And", "Or", "Eq", "NotEq", "BitAnd", "BitOr"}
_MIRRORED = {"Gt": "Lt", "GtE": "LtE"}
_OPERATORS = {"dot": "MatMult", "matmul": "MatMult", "power": "Pow", "pow": "Pow", "transpose": "T"}
_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
_NOT_PARTS = {*_BLOCKS, "ctx", "op", "ops", "annotation", "returns"}
_KINDS = (Kind.FORM, *[Kind.STEPS] * 4)  # of the parts of a summary


class _Summary(NamedTuple):
    form: int
    label: int  # its value to a depth of one, then two, three, and all the way
    shallow: int
    deep: int
    whole: int


def steps(tree: ast.Module, lines: Mapping[int, tuple[int, int]]) -> tuple[list[Feature], set[str]]:
    """The features, and the names that the code binds. `lines` says where each line starts and ends, by its number."""
    reader = _Reader(lines)
    reader.block(tree.body, "Module")
    return reader.found, reader.names


@lru_cache(10_000)
def _number(label: str) -> int:
    return crc32(label.encode(errors="replace"))


@lru_cache(10_000)
def _leaf(label: str) -> _Summary:
    return _Summary(*[_number(label)] * 5)


_OWN = _leaf("a name of the author's")


def _as_variable(value: _Summary) -> _Summary:
    return _Summary(_OWN.form, *value[1:])


class _Reader:
    def __init__(self, lines: Mapping[int, tuple[int, int]]) -> None:
        self.lines = lines
        self.found: list[Feature] = []
        self.names: set[str] = set()
        self.values: dict[str, _Summary] = {}  # of the variables so far
        self.span = (0, 0)  # of the present statement's first line

    def block(self, statements: Sequence[ast.AST], within: str) -> None:
        previous = _number(within)
        for node in statements:
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                continue  # a docstring is words
            self.span = self.lines.get(getattr(node, "lineno", 0), self.span)
            outer = dict(self.values) if isinstance(node, Definition) else None
            form = self._statement(node)
            self.found += [(Kind.FORM, hash(key), *self.span) for key in [(0, form), (0, previous, form)]]
            previous = form
            for name in _BLOCKS:
                if inside := getattr(node, name, None):
                    self.block(inside, type(node).__name__ + name)
            if outer is not None:
                self.values = outer
                self._define(binds(node)[0], _OWN)

    def _define(self, name: str, value: _Summary) -> None:
        self.names.add(name)
        self.values[name] = value

    def _statement(self, node: ast.AST) -> int:
        """Takes in a statement, but for its blocks, and gives its form."""
        match node:
            case (
                ast.Assign(targets=[target, *_], value=value) | ast.AnnAssign(target=target, value=value)
            ) if value:
                summary = self._read(value)
                return hash((self._bind(target, summary), summary.form))
            case ast.AugAssign(target=target, op=op, value=value):
                summary = self._join(type(op).__name__, [self._read(target), self._read(value)])
                return hash((self._bind(target, summary), summary.form, 0))
            case ast.Expr(
                value=ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="append"), args=[item])
            ):
                self._define(name, _as_variable(summary := self._join("ListComp", [self._read(item)])))
                return hash((summary.form, 0))
            case ast.For():
                return self._loop(node).form
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                return self._parameters(node.args).form
        return self._read(node).form

    def _bind(self, target: ast.expr, value: _Summary) -> int:
        """Gives the target's form."""
        match target:
            case ast.Name(id=name):
                self._define(name, _as_variable(value))
                return _OWN.form
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                forms = [self._bind(part, self._join(f"item {at}", [value])) for at, part in enumerate(parts)]
                return hash(tuple(forms))
        place = self._read(target)
        self._join("store", [place, value])
        return place.form

    def _loop(self, node: ast.For | ast.comprehension) -> _Summary:
        each = self._join("each", [self._read(node.iter)])
        return each._replace(form=hash((each.form, self._bind(node.target, each))))

    def _parameters(self, node: ast.arguments) -> _Summary:
        parameters = [*node.posonlyargs, *node.args, node.vararg, *node.kwonlyargs, node.kwarg]
        names = [parameter.arg for parameter in parameters if parameter]
        for place, name in enumerate(names):
            self._define(name, _leaf(f"parameter {place}"))
        return self._join(f"{len(names)} parameters", [self._read(default) for default in node.defaults])

    def _read(self, node: ast.AST) -> _Summary:
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                self._define(name, _OWN)
                return _OWN
            case ast.Name(id=name):
                return self.values.get(name) or _leaf(name)
            case ast.Constant(value=value):
                return _leaf(_constant(value))
            case ast.Attribute(value=value, attr=name):
                return self._join(name, [self._read(value)])
            case ast.Call():
                return self._call(node)
            case ast.BinOp(left=left, op=op, right=right):
                return self._join(type(op).__name__, [self._read(left), self._read(right)])
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                label, sides = type(op).__name__, [self._read(left), self._read(right)]
                return (
                    self._join(_MIRRORED[label], sides[::-1])
                    if label in _MIRRORED
                    else self._join(label, sides)
                )
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                parts = []
                for loop in node.generators:
                    parts += [self._loop(loop), *map(self._read, loop.ifs)]
                results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
                # Its value is that of a loop that appends. What it loops over is in the values of its variables.
                summary = self._join(type(node).__name__, [self._read(one) for one in results])
                return _Summary(hash((summary.form, *(part.form for part in parts))), *summary[1:])
            case ast.Lambda(args=parameters, body=body):
                return self._join("Lambda", [self._parameters(parameters), self._read(body)])
            case ast.IfExp(test=test, body=body, orelse=other):
                return self._join("IfExp", [self._read(test), self._read(body), self._read(other)])
            case ast.keyword(arg=name, value=value):
                return self._join(f"{name}=", [self._read(value)])
            case ast.alias(name=name):
                return _leaf(name)
        fields = [value for name, value in ast.iter_fields(node) if name not in _NOT_PARTS]
        inside = [one for value in fields for one in (value if isinstance(value, list) else [value])]
        label = type(getattr(node, "op", node)).__name__
        return self._join(label, [self._read(one) for one in inside if isinstance(one, ast.AST)])

    def _call(self, node: ast.Call) -> _Summary:
        """`np.mean(x)`, `mean(x)` and `x.mean()` differ in form, but not in value."""
        keywords = sorted(node.keywords, key=lambda keyword: keyword.arg or "")
        parts = [self._read(one) for one in [*node.args, *keywords]]
        match node.func:
            case ast.Name(id=name) if name not in self.values:
                way = "by name"
            case ast.Attribute(value=owner, attr=name) if self._is_module(owner):
                way = "from a module"
            case ast.Attribute(value=owner, attr=name):
                way, parts = "as a method", [self._read(owner), *parts]
            case function:
                way, name, parts = "", "Call", [self._read(function), *parts]
        summary = self._join(_OPERATORS.get(name, name), parts)
        return _Summary(hash((summary.form, _number(name), _number(way))), *summary[1:])

    def _is_module(self, node: ast.expr) -> bool:
        """Or any other object that the cell did not make."""
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id not in self.values

    def _join(self, label: str, parts: list[_Summary]) -> _Summary:
        number = _number(label)
        if not parts:
            return _leaf(label)
        forms, *depths = zip(*parts, strict=True)
        labels, shallow, _, whole = [sorted(one) for one in depths] if label in _COMMUTE else depths
        summary = _Summary(
            hash((number, *forms)),
            number,
            hash((number, *labels)),
            hash((number, *shallow)),
            hash((number, *whole)),
        )
        start, end = self.span
        self.found += [(kind, key, start, end) for kind, key in zip(_KINDS, summary, strict=True)]
        return summary


def _constant(value: object) -> str:
    return hex(value) if type(value) is int else repr(value)  # Python refuses to write a vast int in decimal
