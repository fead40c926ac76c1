"""The part of `plain` that is about pandas, which is imported only when one of its values is met."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import tzinfo
from typing import Any

import numpy as np

# Those that pandas can make from a name alone. A column of any other type travels as objects.
_NAMED_DTYPE = re.compile(
    r"(U?Int|Float)\d{1,2}|boolean|str|string|period\[[\w-]{1,12}\]|interval\[[\w, ]+\]"
)


def encode(value: Any, part: Callable[[Any], Any], zone_name: Callable[[tzinfo], Any]) -> Any:
    """The value as `{kind: contents}`, or None if it is not pandas'. `part` encodes what it holds."""
    pd = sys.modules.get("pandas")
    if pd is None or type(value) in (int, list, tuple, dict, np.ndarray):
        return None

    def column(values: Any) -> Any:
        dtype = values.dtype
        if isinstance(dtype, np.dtype):
            return part(values.to_numpy())
        if isinstance(dtype, pd.CategoricalDtype):
            return {"categorical": part([values.array.codes, dtype.categories, bool(dtype.ordered)])}
        if isinstance(dtype, pd.DatetimeTZDtype):
            return {"zoned": part([values.array.tz_convert(None).to_numpy(), zone_name(dtype.tz)])}
        items = values.to_numpy(dtype=object)
        return {"column": part([items, str(dtype)])} if _NAMED_DTYPE.fullmatch(str(dtype)) else part(items)

    if value is pd.NA or value is pd.NaT:
        return {"missing": "NA" if value is pd.NA else "NaT"}
    if isinstance(value, pd.DataFrame):
        return {"frame": [part(value.index), part(value.columns), [column(one) for _, one in value.items()]]}
    if isinstance(value, pd.Series):
        return {"series": [column(value), part(value.index), part(value.name)]}
    if isinstance(value, pd.MultiIndex):
        return {"levels": part([value.get_level_values(level) for level in range(value.nlevels)])}
    if isinstance(value, pd.Index):
        is_regular = isinstance(value, pd.DatetimeIndex) and value.freq is not None
        step = value.freqstr if is_regular and _is_its_name(value.freq, value.freqstr) else None
        return {"index": [column(value), part(value.name), step]}
    if isinstance(value, pd.Timestamp):
        return {"timestamp": part([value.to_datetime64(), value.tzinfo and zone_name(value.tzinfo)])}
    if isinstance(value, pd.Timedelta):
        return {"duration": part(value.to_timedelta64())}
    if isinstance(value, pd.Period):
        return {"period": [value.ordinal, value.freqstr]}
    if isinstance(value, pd.Interval):
        return {"interval": part([value.left, value.right, value.closed])}
    return None


def _is_its_name(step: Any, name: str) -> bool:
    """A step with a calendar of its own cannot be made again from its name."""
    with suppress(ValueError):
        return bool(sys.modules["pandas"].tseries.frequencies.to_offset(name) == step)
    return False


def decode(kind: str, contents: Any, zone: Callable[[Any], tzinfo]) -> Any:
    """The value of this kind, from its contents, which are already decoded."""
    import pandas as pd

    def series(values: Any, index: Any = None, name: Any = None) -> Any:
        return pd.Series(values, index, values.dtype, name)

    def own_zone(name: Any) -> Any:
        """By its name, so that pandas makes its own kind of zone, which before version 3 is pytz's."""
        return getattr(found := zone(name), "key", found)

    match kind, contents:
        case "missing", name:
            return pd.NA if name == "NA" else pd.NaT
        case "frame", [index, names, columns]:
            if any(len(one) != len(index) for one in columns):
                raise ValueError("a column of another length")
            frame = pd.DataFrame(dict(enumerate(map(series, columns))), range(len(index)))
            return frame.set_axis(index).set_axis(names, axis="columns")
        case "series", parts:
            return series(*parts)
        case "levels", levels:
            return pd.MultiIndex.from_arrays(levels)
        case "index", [values, name, step]:
            index = pd.Index(values, values.dtype, name=name, tupleize_cols=False)
            return pd.DatetimeIndex(index, freq=step) if step else index
        case "categorical", parts:
            return pd.Categorical.from_codes(*parts)
        case "zoned", [moments, name]:
            return pd.array(moments).tz_localize("UTC").tz_convert(own_zone(name))
        case "column", [items, dtype] if _NAMED_DTYPE.fullmatch(dtype):
            return pd.array(items, dtype)
        case "timestamp", [moment, name]:
            return (
                pd.Timestamp(moment)
                if name is None
                else pd.Timestamp(moment, tz="UTC").tz_convert(own_zone(name))
            )
        case "duration", length:
            return pd.Timedelta(length)
        case "period", [ordinal, step]:
            return pd.Period(ordinal=ordinal, freq=step)
        case "interval", parts:
            return pd.Interval(*parts)
    raise ValueError(f"no value of the kind {kind!r}")
