# %% right: agg, on the floor of the year
def annual_means(record, min_weeks):
    table = record.groupby(np.floor(record["year"]))["co2"].agg(["mean", "count"])
    return table.loc[table["count"] >= min_weeks, "mean"]


# %% right: filters first
def annual_means(record, min_weeks):
    table = record.assign(year=record["year"].astype(int))
    return table.groupby("year").filter(lambda rows: len(rows) >= min_weeks).groupby("year").co2.mean()


# %% right: a dictionary
def annual_means(record, min_weeks):
    groups = record.groupby(record.date.dt.year)
    return pd.Series({year: rows.co2.mean() for year, rows in groups if len(rows) >= min_weeks})


# %% wrong: more than, not at least
# hint: too few rows
def annual_means(record, min_weeks):
    groups = record.groupby(record.date.dt.year).co2
    return groups.mean()[groups.size() > min_weeks]


# %% wrong: keeps every year
# hint: too many rows
def annual_means(record, min_weeks):
    return record.groupby(record.date.dt.year).co2.mean()


# %% wrong: rounds the year
def annual_means(record, min_weeks):
    groups = record.groupby(record.year.round()).co2
    return groups.mean()[groups.size() >= min_weeks]


# %% wrong: the median
# hint: wrong value
def annual_means(record, min_weeks):
    groups = record.groupby(record.date.dt.year).co2
    return groups.median()[groups.size() >= min_weeks]


# %% wrong: blanks the short years
# hint: too many rows
def annual_means(record, min_weeks):
    groups = record.groupby(record.date.dt.year).co2
    return groups.mean().where(groups.size() >= min_weeks)


# %% wrong: in order of appearance
# hint: wrong order
def annual_means(record, min_weeks):
    groups = record.groupby(record.date.dt.year, sort=False).co2
    return groups.mean()[groups.size() >= min_weeks]


# %% wrong: overwrites the year column
# hint: in place
def annual_means(record, min_weeks):
    record["year"] = record.date.dt.year
    groups = record.groupby("year").co2
    return groups.mean()[groups.size() >= min_weeks]


# %% right: loop over groups of the floored year, into a dictionary
def annual_means(record, min_weeks):
    means = {}
    for year, group in record.groupby(np.floor(record["year"]).astype(int)):
        if len(group) >= min_weeks:
            means[year] = group["co2"].mean()
    return pd.Series(means, dtype=float)


# %% wrong: counts distinct CO2 values with nunique instead of rows
def annual_means(record, min_weeks):
    groups = record.groupby(record["date"].dt.year)["co2"]
    return groups.mean()[groups.nunique() >= min_weeks]


# %% right: aggregates mean and size
def annual_means(record, min_weeks):
    """The mean CO2 of each calendar year that has enough rows.

    record: a DataFrame with the columns "date", "year" (with its fraction) and "co2", in any order of rows

    Returns a Series whose index is the calendar year, such as 1975, in rising order.
    """
    table = record.groupby(record["year"].astype(int))["co2"].agg(["mean", "size"])
    return table.loc[table["size"] >= min_weeks, "mean"]


# %% wrong: adds a column to the record
def annual_means(record, min_weeks):
    """The mean CO2 of each calendar year that has enough rows.

    record: a DataFrame with the columns "date", "year" (with its fraction) and "co2", in any order of rows

    Returns a Series whose index is the calendar year, such as 1975, in rising order.
    """
    record["calendar"] = record["date"].dt.year
    groups = record.groupby("calendar")["co2"]
    return groups.mean()[groups.size() >= min_weeks]
