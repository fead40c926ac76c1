"""Writes a value as JSON, and reads it back with its type. What is read may be forged, and never runs as code."""

import math
import re
from base64 import b64decode, b64encode
from collections import deque
from collections.abc import Callable, Mapping, MappingView
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from fractions import Fraction
from numbers import Complex, Integral, Real
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from polylab.values import plain_pandas
from polylab.values.kinds import Opaque, Raised

MAX_ITEMS = 2_000_000
MAX_DEPTH = 32
_AS_THEY_ARE = {float, str, bool, type(None)}
_DTYPE = re.compile(r"[<>|]([biufc]\d{1,2}|[Mm]8(\[\w{1,3}\])?)")


class NotPlain(Exception):
    """The value holds something that is not data, or too much."""


def encode(value: Any, *, is_input: bool = False) -> Any:
    """The value in JSON's types. In an input, what is not data is named; in a result, it raises NotPlain."""
    return Encoder(is_input).encode(value)


def decode(plain: Any) -> Any:
    """The value that `encode` was given, without any subclass. Raises NotPlain if `encode` did not write this."""
    try:
        return _decode(plain)
    except Exception as error:
        raise NotPlain("a value that cannot be read") from error


class Encoder:
    """Anything but text, a small number or a list becomes `{kind: contents}`."""

    def __init__(self, is_input: bool) -> None:
        self._is_input, self._room, self._depth = is_input, MAX_ITEMS, 0

    def encode(self, value: Any) -> Any:
        if type(value) in _AS_THEY_ARE:
            return value
        if self._depth >= MAX_DEPTH:
            raise NotPlain("a collection nested too deeply")
        self._depth += 1
        plain = plain_pandas.encode(value, self.encode, _zone_name)
        for write in (self._scalar, self._collection):
            plain = write(value) if plain is None else plain
        self._depth -= 1
        if plain is None and not self._is_input:
            advice = ", which should be raised and not returned" * isinstance(value, BaseException)
            raise NotPlain(f"an object of type {type(value).__name__}{advice}")
        return {"opaque": f"<{getattr(value, '__name__', type(value).__name__)}>"} if plain is None else plain

    def _scalar(self, value: Any) -> Any:
        match value:
            case np.datetime64() | np.timedelta64():
                return {"entry": self._array(np.array([value]))}
            case np.bool_():
                return bool(value)
            case str():
                return str.__str__(value)
            case Integral():
                return int(value) if abs(int(value)) < 2**63 else {"int": hex(int(value))}
            case Fraction():
                return {"fraction": self._items([value.numerator, value.denominator])}
            case Real():
                return float(value)
            case Complex():
                return {"complex": [float(value.real), float(value.imag)]}
            case Decimal():
                return {"decimal": str(value)}
            case bytes():
                return {"bytes": b64encode(value).decode()}
            case datetime():
                return {"datetime": [value.isoformat(), value.fold, getattr(value.tzinfo, "key", None)]}
            case date():
                return {"date": value.isoformat()}
            case time():
                return {"time": value.isoformat()}
            case timedelta():
                return {"timedelta": [value.days, value.seconds, value.microseconds]}
            case Raised():
                return {"raised": value.name}
        return None

    def _collection(self, value: Any) -> Any:
        match value:
            case type():
                return {"raised": value.__name__} if issubclass(value, BaseException) else None
            case Mapping():
                return {"dict": [self._items(value.keys()), self._items(value.values())]}
            case tuple():
                return {"tuple": self._items(value)}
            case set() | frozenset():
                kind = "set" if isinstance(value, set) else "frozenset"
                return {kind: sorted(self._items(value), key=repr)}
            case list() | range() | deque() | MappingView():
                return self._items(value)
        if not hasattr(value, "__array__"):
            return None
        array = np.asarray(value)
        return self._array(array) if array.ndim else self.encode(array[()])

    def _items(self, items: Any) -> list[Any]:
        self._take(len(items))
        return [*map(self.encode, items)]

    def _array(self, array: np.ndarray) -> dict[str, Any]:
        if not _DTYPE.fullmatch(array.dtype.str):
            kind = "texts" if array.dtype.kind in "UT" else "objects"
            return {kind: [list(array.shape), self._items(array.ravel().tolist())]}
        self._take(array.size)
        return {"array": [list(array.shape), array.dtype.str, b64encode(array.tobytes()).decode()]}

    def _take(self, count: int) -> None:
        self._room -= count
        if self._room < 0:
            raise NotPlain(f"more than {MAX_ITEMS:,} values")


def _decode(plain: Any, depth: int = 0) -> Any:
    if not isinstance(plain, list | dict):
        return plain
    if depth > 4 * MAX_DEPTH:
        raise ValueError("nested too deeply")
    if isinstance(plain, list):
        return [_decode(item, depth + 1) for item in plain]
    ((kind, contents),) = plain.items()
    contents = _decode(contents, depth + 1)
    return _READERS[kind](contents) if kind in _READERS else plain_pandas.decode(kind, contents, _zone)


def _shaped(shape: list[int], items: np.ndarray) -> np.ndarray:
    """An empty array can claim any length, which whoever walks along it would pay for."""
    if not shape or math.prod(max(1, length) for length in shape) > MAX_ITEMS:
        raise ValueError("too large")
    return items.reshape(shape)


def _array(shape: list[int], dtype: str, data: str) -> np.ndarray:
    if not _DTYPE.fullmatch(dtype):
        raise ValueError("not a type of number")
    return _shaped(shape, np.frombuffer(b64decode(data), dtype).copy())


def _objects(shape: list[int], items: list[Any]) -> np.ndarray:
    return _shaped(shape, np.fromiter(items, object, len(items)))


def _texts(shape: list[int], items: list[str]) -> np.ndarray:
    """Such an array gives every text the room of the longest, so a few long ones are kept as objects."""
    fits = len(items) * max(map(len, items), default=0) <= 32 * MAX_ITEMS
    return (
        _objects(shape, items).astype(str)
        if fits and set(map(type, items)) <= {str}
        else _objects(shape, items)
    )


def _datetime(text: str, fold: int, zone: str | None) -> datetime:
    moment = datetime.fromisoformat(text).replace(fold=fold)
    return moment.astimezone(ZoneInfo(zone)) if zone else moment


def _zone_name(zone: tzinfo) -> str | float:
    """A time zone's name or, failing that, its offset in seconds."""
    offset = zone.utcoffset(None) or timedelta()
    return getattr(zone, "key", None) or getattr(zone, "zone", None) or offset.total_seconds()


def _zone(name: str | float) -> tzinfo:
    return ZoneInfo(name) if isinstance(name, str) else timezone(timedelta(seconds=name))


_READERS: dict[str, Callable[[Any], Any]] = {
    "int": lambda text: int(text, 16),
    "fraction": lambda parts: Fraction(*map(int, parts)),
    "complex": lambda parts: complex(*parts),
    "decimal": Decimal,
    "bytes": b64decode,
    "datetime": lambda parts: _datetime(*parts),
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "timedelta": lambda parts: timedelta(*parts),
    "raised": lambda name: Raised(str(name)),
    "opaque": lambda text: Opaque(str(text)),
    "dict": lambda parts: dict(zip(*parts, strict=True)),
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "array": lambda parts: _array(*parts),
    "objects": lambda parts: _objects(*parts),
    "texts": lambda parts: _texts(*parts),
    "entry": lambda array: array[0],
}
