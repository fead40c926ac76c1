# %% right: a query
def clean(weeks, min_days):
    return weeks.query("days >= @min_days")[["date", "year", "co2"]].reset_index(drop=True)


# %% right: drops the others from a copy
def clean(weeks, min_days):
    kept = weeks.drop(weeks.index[weeks.days < min_days]).filter(["date", "year", "co2"])
    kept.index = range(len(kept))
    return kept


# %% right: row by row
def clean(weeks, min_days):
    rows = [(row.date, row.year, row.co2) for row in weeks.itertuples() if row.days >= min_days]
    return pd.DataFrame(rows, columns=["date", "year", "co2"])


# %% wrong: more than, not at least
# hint: too few rows
def clean(weeks, min_days):
    return weeks.loc[weeks.days > min_days, ["date", "year", "co2"]].reset_index(drop=True)


# %% wrong: keeps the old index
# hint: index
def clean(weeks, min_days):
    return weeks.loc[weeks.days >= min_days, ["date", "year", "co2"]]


# %% wrong: the old index becomes a column
# hint: should not be there
def clean(weeks, min_days):
    return weeks.loc[weeks.days >= min_days, ["date", "year", "co2"]].reset_index()


# %% wrong: a fixed limit
# hint: too many rows
def clean(weeks, min_days):
    return weeks.loc[weeks.days >= 4, ["date", "year", "co2"]].reset_index(drop=True)


# %% wrong: sorts by date
def clean(weeks, min_days):
    return weeks.loc[weeks.days >= min_days, ["date", "year", "co2"]].sort_values("date", ignore_index=True)


# %% wrong: drops equal measurements
# hint: equal values
def clean(weeks, min_days):
    return weeks.loc[weeks.days >= min_days, ["date", "year", "co2"]].drop_duplicates(
        "co2", ignore_index=True
    )


# %% wrong: works in place
# hint: in place
def clean(weeks, min_days):
    weeks.drop(weeks.index[weeks.days < min_days], inplace=True)
    return weeks[["date", "year", "co2"]].reset_index(drop=True)


# %% right: query and filter, then a new index
def clean(weeks, min_days):
    out = weeks.query("days >= @min_days").filter(items=["date", "year", "co2"]).copy()
    out.index = range(len(out))
    return out


# %% wrong: sorts the rows by date instead of keeping their order
def clean(weeks, min_days):
    kept = weeks.loc[weeks["days"] >= min_days, ["date", "year", "co2"]]
    return kept.sort_values("date", ignore_index=True)


# %% right: query and filter
def clean(weeks, min_days):
    """Keep the well-measured weeks.

    weeks: a DataFrame whose columns include "date", "year", "co2" and "days"

    Returns a new DataFrame with just the columns "date", "year" and "co2", in that order.
    Its rows keep their order, and its index is 0, 1, 2, ...
    """
    kept = weeks.query("days >= @min_days")
    return kept.filter(items=["date", "year", "co2"]).reset_index(drop=True)


# %% wrong: sorts the rows by date
def clean(weeks, min_days):
    """Keep the well-measured weeks.

    weeks: a DataFrame whose columns include "date", "year", "co2" and "days"

    Returns a new DataFrame with just the columns "date", "year" and "co2", in that order.
    Its rows keep their order, and its index is 0, 1, 2, ...
    """
    kept = weeks.loc[weeks["days"] >= min_days, ["date", "year", "co2"]]
    return kept.sort_values("date", ignore_index=True)
