"""Values keep their type on the way to the judge, and are compared strictly."""

import json
import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from math import factorial, inf, nan
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polylab.compare import Mismatch, Place, Tolerance, agrees, compare
from polylab.fingerprint import fingerprint
from polylab.values.plain import NotPlain, decode, encode
from polylab.values.text import describe, show


def travelled(value):
    return decode(json.loads(json.dumps(encode(value))))


DAYS = pd.date_range("2026-03-28", periods=3)
FRAME = pd.DataFrame(
    {
        "day": DAYS,
        "zoned": DAYS.tz_localize("Europe/Paris"),
        "city": ["Oslo", None, "Rome"],
        "mixed": pd.array([1, "one", (1,)], dtype=object),
        "size": pd.Categorical(["s", "l", None], ["s", "m", "l"], ordered=True),
        "count": pd.array([1, None, 2**60], dtype="Int64"),
        "flag": pd.array([True, None, False], dtype="boolean"),
        "band": pd.cut([1, 5, 9], [0, 4, 10]),
        "month": DAYS.to_period("M"),
        "wait": pd.to_timedelta([1, None, 3], unit="h"),
        7: np.array([1.5, nan, inf], dtype="float32"),
    },
    index=pd.Index([10, 5, 5], name="id"),
)
SALES = pd.DataFrame({"city": ["Oslo", "Rome", "Oslo"], "units": [3, 5, 4], "price": [1.5, nan, 2.5]})
TABLES = [
    FRAME,
    FRAME.iloc[:0],
    pd.DataFrame(),
    FRAME.set_index("day").asfreq("D"),
    FRAME.set_index(["city", "zoned"]),
    SALES.groupby("city").agg(["min", "max"]),
    SALES.set_axis(["a", "a", "b"], axis="columns"),
    SALES.groupby("city")["units"].sum(),
    FRAME["band"].value_counts(),
    FRAME.groupby("month")["count"].size(),
    FRAME["zoned"],
]
scalars = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-(10**40), 10**40),
    st.floats(),
    st.complex_numbers(),
    st.text(),
    st.binary(),
    st.dates(),
    st.datetimes(),
    st.timedeltas(),
    st.fractions(),
)
keys = st.one_of(st.integers(), st.text(), st.dates(), st.tuples(st.integers(), st.text()))
values = st.recursive(
    scalars,
    lambda inner: st.one_of(
        st.lists(inner, max_size=4),
        st.lists(inner, max_size=4).map(tuple),
        st.dictionaries(keys, inner, max_size=4),
    ),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(values, st.booleans())
def test_any_value_comes_back_as_it_went_and_agrees_with_itself(value, any_order):
    back, tolerance = travelled(value), Tolerance(ignore_order=any_order)
    assert repr(back) == repr(value)
    compare(back, value, tolerance)
    assert describe(back) == describe(value)


@pytest.mark.parametrize(
    "value",
    [
        {1, "a", (2, 3)},
        frozenset({1}),
        pytest.param(factorial(3000), id="3000!"),
        Decimal("0.10"),
        time(9, 30),
        datetime(2026, 10, 25, 2, 30, tzinfo=ZoneInfo("Europe/Paris")),
        datetime(2026, 1, 1, tzinfo=UTC),
        np.datetime64("2026-01-01"),
        pd.Timestamp("2026-01-01 00:00:00.000000001", tz="Asia/Tokyo"),
        pd.Period("2026-03"),
        pd.Timedelta(1),
    ],
)
def test_a_value_keeps_its_type(value):
    back = travelled(value)
    assert type(back) is type(value) and back == value and agrees(back, value)


@pytest.mark.parametrize("dtype", ["int8", "uint64", "float32", "complex128", "bool", "U1", "M8[D]", "O"])
def test_an_array_keeps_its_type_and_shape(dtype):
    array = np.arange(6).reshape(2, 3).astype(dtype).T
    np.testing.assert_array_equal(travelled(array), array, strict=True)
    assert agrees(array.tolist(), array) and not agrees(array[::-1], array)


@pytest.mark.parametrize("table", TABLES)
def test_a_table_keeps_its_labels_and_types(table):
    back = travelled(table)
    (pd.testing.assert_frame_equal if table.ndim == 2 else pd.testing.assert_series_equal)(back, table)
    compare(back, table)
    compare(back.iloc[::-1].astype(object), table, Tolerance(ignore_order=True))
    assert show(back) == show(table)


@pytest.mark.parametrize(
    "forged",
    [
        {"array": [[1], "|O", "AAAAAAAAAAA="]},
        {"array": [[10**12, 0], "<f8", ""]},
        {"column": [{"objects": [[1], ["a"]]}, "U999999999"]},
        {"datetime": ["2026-01-01T00:00+00:00", 0, "../../etc/passwd"]},
        {"set": [[1]]},
        {"pickle": "x"},
        {},
    ],
)
def test_a_forged_value_is_refused(forged):
    with pytest.raises(NotPlain):
        decode(forged)


def test_too_much_is_refused():
    loop = []
    loop.append(loop)
    for value in (loop, np.zeros(2_000_001, bool), [range(10**6)] * 10**6, range(10**12)):
        with pytest.raises(NotPlain):
            encode(value)


def test_pandas_is_imported_only_when_it_is_met():
    code = (
        "import sys; from polylab import check; check.call(sorted, {3, 1}).gives([1, 3]);"
        "sys.exit('pandas' in sys.modules or 'matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


BIG = factorial(15)
TOTALS = SALES.groupby("city")["units"].sum()
DIFFERENT = [
    ("acgt", "ACGT", "capitals", {"ignore_case": True}),
    (["a", "B "], ["a", "b"], "Item 2 .* capitals", {"ignore_case": True}),
    ({"A": 1}, {"a": 1}, "Entry 'a' of the result is missing", {"ignore_case": True}),
    (BIG + 1000, BIG, "1307674369000, not 1307674368000", {"rtol": 1e-6}),
    (BIG + 1000.0, BIG, "wrong value", {"atol": 1000}),
    (np.array([1, BIG + 1]), np.array([1, BIG]), r"At index \[1\]", None),
    ((BIG + 1, 0.5), (BIG, 0.5), "wrong value", None),
    pytest.param(factorial(200) + 1, factorial(200), "wrong value", None, id="200!"),
    (0, 1.6e-19, "wrong value", {"atol": 1e-12}),
    ([0.0, 0.0], [1.6e-19, 3.2e-19], "wrong value", None),
    ((0.0, 3e8), (1.6e-19, 3e8), "wrong value", None),
    ([1e13, 0.0], [1e13, 0.5], "wrong value", None),
    (([1, 4], [0, 2, 5]), ([1, 4], [0, 2]), "Part 2 of the result has one entry too many", None),
    (1 - 2j, 1 + 2j, "wrong value", None),
    (1, True, "True or False", None),
    (True, 1, "should be a number", None),
    ("3", 3, "should be a number", None),
    (None, nan, "is None", None),
    ({"1": 2}, {1: 2}, "Entry 1 of the result is missing", None),
    ({1: 2, 3: 4}, {1: 2}, r"too many entries.*\[3\]", None),
    ([1, 2], {1, 2}, "should be a set", {"ignore_order": True}),
    ({1, 2}, [1, 2], "should be a list or an array", {"ignore_order": True}),
    ([(2, "b"), (1.0, "a")], [(1, "a"), (2, "b")], "wrong value", {"ignore_order": True}),
    ("2026-01-01", date(2026, 1, 1), "should be a date", None),
    (
        SALES.rename(columns={"units": "n"}),
        SALES,
        "Column 'units' of the result is missing",
        {"ignore_labels": True},
    ),
    (SALES.assign(extra=1), SALES, "Column 'extra' of the result should not be there", None),
    (SALES[["units", "city", "price"]], SALES, "columns in the wrong order", {"ignore_order": True}),
    (SALES.iloc[::-1], SALES, "rows in the wrong order", {"ignore_order": True}),
    (SALES.set_axis([1, 2, 3]), SALES, "wrong index", {"ignore_index": True}),
    (
        SALES.iloc[::-1].reset_index(drop=True),
        SALES,
        "Row 0 of column 'units'",
        {"ignore_order": True, "ignore_index": True},
    ),
    (SALES, SALES.dropna(), "too many rows", None),
    (SALES.fillna(0), SALES, "Row 1 of column 'price' of the result should have no value", None),
    (
        SALES.assign(units=SALES.units.astype(str)),
        SALES,
        "column 'units' of the result should be a number",
        None,
    ),
    (SALES.assign(city=SALES.city.str.upper()), SALES, "column 'city' .* capitals", {"ignore_case": True}),
    (FRAME.assign(day=FRAME.day.astype(str)), FRAME, "column 'day' of the result should be a date", None),
    (TOTALS.reset_index(drop=True), TOTALS, "wrong index", {"ignore_index": True}),
    (TOTALS + 1, TOTALS, "Row 'Oslo' of the result has the wrong value. It is 8, not 7", {"atol": 1}),
    ([7, 5], TOTALS, "should be a pandas Series", {"ignore_labels": True}),
    (pd.Series([20240110, None]), pd.Series([20240101, None]), "Row 0 .* wrong value", None),
    (TOTALS.reset_index(), TOTALS.to_frame(), "Column 'city' of the result should be the index", None),
    (TOTALS.to_frame(), TOTALS, "should be a pandas Series", None),
]
SAME = [
    ([1, 2], np.array([1.0, 2.0])),
    (np.array([[1, 2]]), [(1, 2)]),
    (TOTALS, [7, 5]),
    (9.000000000000002, 9),
    (float(BIG), BIG),
    (1.6000000001e-19, 1.6e-19),
    ([2e-17, 1.0], [0.0, 1.0]),
    ([0.0, 1.0], np.array([-3e-17, 1.0])),
    ([nan, inf], [nan, inf]),
    (Fraction(1, 4), 0.25),
    (pd.Timestamp("2026-01-01"), date(2026, 1, 1)),
    (np.timedelta64(1, "h"), timedelta(hours=1)),
    ({"b": 1, "a": 2}, {"a": 2, "b": 1}),
    ({0.1 + 0.2, 1}, {0.3, 1}),
    (SALES.convert_dtypes(), SALES),
    (SALES.astype({"city": "category", "units": float}), SALES),
    (TOTALS.rename("total").rename_axis(None), TOTALS),
]


@pytest.mark.parametrize(("got", "right", "message", "waiver"), DIFFERENT)
def test_a_difference_is_named_unless_it_is_waived(got, right, message, waiver):
    got, right = travelled(got), travelled(right)
    with pytest.raises(Mismatch, match=message):
        compare(got, right)
    assert fingerprint(got, "", 6, Tolerance()) != fingerprint(right, "", 6, Tolerance())
    if waiver:
        compare(got, right, Tolerance(**waiver))


@pytest.mark.parametrize(("got", "right"), SAME)
def test_other_forms_of_the_same_value_pass(got, right):
    got, right = travelled(got), travelled(right)
    compare(got, right)
    if got is not None and not (isinstance(got, pd.Series) and isinstance(right, list)):
        assert fingerprint(got, "", 6, Tolerance()) == fingerprint(right, "", 6, Tolerance())


@pytest.mark.parametrize("tidy", [0.125, 2.5, 0.15, 999.5, 0.99995])
def test_rounding_noise_does_not_change_a_fingerprint(tidy):
    for digits in (1, 2, 3, 4):
        assert (
            len({fingerprint(tidy * (1 + noise), "", digits, Tolerance()) for noise in (-1e-15, 1e-15)}) == 1
        )


@pytest.mark.parametrize(
    ("got", "right", "hint"),
    [
        (SALES.fillna(0), SALES, "A row of column 'price' of the result should have no value."),
        (SALES.drop(columns="units"), SALES, "A column of the result is missing."),
        (SALES.assign(SECRET=1), SALES, "A column of the result should not be there."),
        ({"SECRET": 1}, {"SECRET": 2}, "An entry of the result has the right form but the wrong value."),
        (TOTALS + 1, TOTALS, "A row of the result has the wrong value."),
    ],
)
def test_a_hint_repeats_only_labels_that_the_notebook_quotes(got, right, hint):
    with pytest.raises(Mismatch) as caught:
        compare(got, right, what=Place("the result", public="Clean `price`, in units, for 'Oslo'."))
    assert caught.value.hint == hint
