"""Compares pandas frames and series: columns, rows, labels, then values. Types of storage are not compared."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from polylab.compare.numbers import are_close, contrast
from polylab.compare.rules import Place, Tolerance, canonical, sort_key
from polylab.values.kinds import as_numbers, is_missing, is_pandas, is_sequence, items_of
from polylab.values.text import describe

Compare = Callable[[Any, Any, Tolerance, Place], None]


def compare_tables(got: Any, expected: Any, tolerance: Tolerance, place: Place, compare: Compare) -> None:
    """Raise Mismatch at the first difference. `compare` compares the values in two cells."""
    is_frame = is_pandas(expected, "DataFrame")
    if tolerance.ignore_labels and is_sequence(got) and (numbers := _as_grid(got)).ndim == expected.ndim:
        got = type(expected)(numbers)
    if not is_pandas(got, "DataFrame" if is_frame else "Series"):
        raise place.fails(f"should be a pandas {'DataFrame' if is_frame else 'Series'}.")
    if is_frame:
        got = _with_columns_of(got, expected, tolerance, place)
    if len(got) != len(expected):
        problem = f"has too {'many' if len(got) > len(expected) else 'few'} rows."
        raise place.fails(problem, f"It has {len(got)}; it should have {len(expected)}.")
    labelled = not (tolerance.ignore_index or tolerance.ignore_labels)
    if tolerance.ignore_order:
        got, expected = (in_order(one, tolerance, by_index=labelled) for one in (got, expected))
    tolerance = replace(tolerance, ignore_order=False)
    if labelled:
        _compare_index(got.index, expected.index, tolerance, place)
    for (_, column), (name, right) in zip(_columns(got), _columns(expected), strict=True):
        _compare_column(column, right, tolerance, place.at("column", name) if is_frame else place, compare)


def in_order(table: Any, tolerance: Tolerance, *, by_index: bool) -> Any:
    """The table with its rows sorted. Inexact numbers come last, since they tell rows apart least surely."""
    columns = sorted((one for _, one in _columns(table)), key=lambda one: _is_inexact(cells(one)))
    keys = [[sort_key(item, tolerance) for item in cells(one)] for one in [table.index] * by_index + columns]
    return (
        table.iloc[sorted(range(len(table)), key=list(zip(*keys, strict=True)).__getitem__)]
        if keys
        else table
    )


def cells(column: Any) -> list[Any]:
    """The values in a series or an index, with NaN for every kind of missing one."""
    return [np.nan if is_missing(item) else item for item in column.tolist()]


def _is_inexact(items: list[Any]) -> bool:
    return any(isinstance(item, float) and 1e-6 < item % 1 < 1 - 1e-6 for item in items)


def _as_grid(sequence: Any) -> np.ndarray:
    rows = [items_of(row) if is_sequence(row) else row for row in items_of(sequence)]
    return np.array(rows, dtype=object)


def _columns(table: Any) -> list[tuple[Any, Any]]:
    return list(table.items()) if is_pandas(table, "DataFrame") else [(None, table)]


def _with_columns_of(got: Any, expected: Any, tolerance: Tolerance, place: Place) -> Any:
    """The frame, with its columns in the expected order."""
    names, right = ([sort_key(name, tolerance) for name in one.columns] for one in (got, expected))
    found = f"The columns are {contrast(list(got.columns), list(expected.columns))}."
    if not tolerance.ignore_labels:
        for key, name in zip(right, expected.columns, strict=True):
            if key not in names:
                problem = (
                    "is in the index, and should be a column." if name in got.index.names else "is missing."
                )
                raise place.at("column", name).fails(problem, found)
        for key, name in zip(names, got.columns, strict=True):
            if key not in right:
                problem = "should be the index." if name in expected.index.names else "should not be there."
                raise place.at("column", name).fails(problem, found)
    if len(names) != len(right):
        raise place.fails("has the wrong number of columns.", found)
    if tolerance.ignore_labels or names == right:
        return got
    if not tolerance.ignore_order or len(set(names)) < len(names):
        raise place.fails("has its columns in the wrong order.", found)
    return got.iloc[:, [names.index(key) for key in right]]


def _compare_index(got: Any, expected: Any, tolerance: Tolerance, place: Place) -> None:
    if got.dtype == expected.dtype and got.equals(expected):
        return
    labels, right = cells(got), cells(expected)
    keys, due = ([sort_key(label, tolerance) for label in one] for one in (labels, right))
    if keys != due:
        row = next(row for row, key in enumerate(keys) if key != due[row])
        problem = "its rows in the wrong order" if sorted(keys) == sorted(due) else "the wrong index"
        raise place.fails(
            f"has {problem}.", f"The label at position {row} is {contrast(labels[row], right[row])}."
        )


def _compare_column(got: Any, expected: Any, tolerance: Tolerance, place: Place, compare: Compare) -> None:
    if got.dtype == expected.dtype and got.dtype != object and got.array.equals(expected.array):
        return
    items, right = cells(got), cells(expected)
    numbers, due = as_numbers(items), as_numbers(right)
    rows: Any = range(len(right))
    if numbers is not None and due is not None and numbers.ndim == due.ndim == 1:
        if due.dtype == float and np.all(np.isnan(due) | ((np.abs(due) < 2**53) & (due == np.round(due)))):
            due = np.array(
                [item if item != item else int(item) for item in right], object
            )  # stored as floats
        rows = np.flatnonzero(~are_close(numbers, due, tolerance))[:1].tolist()
        if rows and not is_missing(items[rows[0]]) and not is_missing(right[rows[0]]):
            problem = f"It is {contrast(items[rows[0]], right[rows[0]])}."
            raise place.at("row", expected.index[rows[0]]).fails("has the wrong value.", problem)
    for row in rows:
        one, other = canonical(items[row], tolerance), canonical(right[row], tolerance)
        if (type(one) is str and type(other) is str and one == other) or (one is np.nan and other is np.nan):
            continue
        where = place.at("row", expected.index[row])
        if one is np.nan or other is np.nan:
            problem = "has no value" if one is np.nan else "should have no value"
            raise where.fails(f"{problem}.", f"It is {describe(items[row])}, not {describe(right[row])}.")
        compare(items[row], right[row], tolerance, where)
