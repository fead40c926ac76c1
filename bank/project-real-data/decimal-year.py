# %% right: np.where for the length
def decimal_year(dates):
    return dates.dt.year + (dates.dt.day_of_year - 1) / np.where(dates.dt.is_leap_year, 366, 365)


# %% right: differences of dates
def decimal_year(dates):
    start = pd.to_datetime(dates.dt.year.astype(str))
    end = pd.to_datetime((dates.dt.year + 1).astype(str))
    return dates.dt.year + (dates - start) / (end - start)


# %% right: one date at a time
def decimal_year(dates):
    return dates.apply(lambda day: day.year + (day.timetuple().tm_yday - 1) / (365 if day.year % 4 else 366))


# %% wrong: always 365 days
# hint: wrong value
def decimal_year(dates):
    return dates.dt.year + (dates.dt.day_of_year - 1) / 365


# %% wrong: always 365.25 days
# hint: wrong value
def decimal_year(dates):
    return dates.dt.year + (dates.dt.day_of_year - 1) / 365.25


# %% wrong: counts the day itself
# hint: wrong value
def decimal_year(dates):
    return dates.dt.year + dates.dt.day_of_year / (365 + dates.dt.is_leap_year)


# %% wrong: months only
def decimal_year(dates):
    return dates.dt.year + (dates.dt.month - 1) / 12


# %% wrong: rounds
# hint: wrong value
def decimal_year(dates):
    return (dates.dt.year + (dates.dt.day_of_year - 1) / (365 + dates.dt.is_leap_year)).round(3)


# %% wrong: returns an array
# hint: Series
def decimal_year(dates):
    return (dates.dt.year + (dates.dt.day_of_year - 1) / (365 + dates.dt.is_leap_year)).to_numpy()


# %% right: days since New Year over the length of the year
def decimal_year(dates):
    def one(d):
        start, end = pd.Timestamp(d.year, 1, 1), pd.Timestamp(d.year + 1, 1, 1)
        return d.year + (d - start).days / (end - start).days

    return dates.map(one)


# %% wrong: divides by 366 for all dates if any of them lies in a leap year
def decimal_year(dates):
    days = 366 if dates.dt.is_leap_year.any() else 365
    return dates.dt.year + (dates.dt.day_of_year - 1) / days


# %% right: apply with a helper
def decimal_year(dates):
    """Turn dates into years with a fraction.

    dates: a Series of dates

    Returns a Series of numbers, not rounded, with the same index.
    """

    def convert(date):
        length = 366 if date.is_leap_year else 365
        return date.year + (date.dayofyear - 1) / length

    return dates.apply(convert)


# %% wrong: a new Series loses the index
def decimal_year(dates):
    """Turn dates into years with a fraction.

    dates: a Series of dates

    Returns a Series of numbers, not rounded, with the same index.
    """
    values = [d.year + (d.day_of_year - 1) / (366 if d.is_leap_year else 365) for d in dates]
    return pd.Series(values)
