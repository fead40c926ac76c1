# %% right: adds the century as a number
def parse_dates(codes):
    return pd.to_datetime(codes + 19_000_000, format="%Y%m%d")


# %% right: from the three parts
def parse_dates(codes):
    return pd.to_datetime(
        pd.DataFrame({"year": 1900 + codes // 10000, "month": codes // 100 % 100, "day": codes % 100})
    )


# %% right: one timestamp at a time
def parse_dates(codes):
    return codes.map(lambda code: pd.Timestamp(1900 + code // 10000, code // 100 % 100, code % 100))


# %% right: moves late dates back a century
def parse_dates(codes):
    dates = pd.to_datetime(codes.astype(str), format="%y%m%d")
    return dates.where(dates.dt.year < 2000, dates - pd.DateOffset(years=100))


# %% right: NumPy's days
def parse_dates(codes):
    days = np.array(
        [f"19{text[:2]}-{text[2:4]}-{text[4:]}" for text in map(str, codes)], dtype="datetime64[D]"
    )
    return pd.Series(days, index=codes.index, name="when")


# %% wrong: trusts two-digit years
# hint: landed in the 2000s
def parse_dates(codes):
    return pd.to_datetime(codes.astype(str), format="%y%m%d")


# %% wrong: reads the numbers as nanoseconds
def parse_dates(codes):
    return pd.to_datetime(codes)


# %% wrong: loses the index
# hint: index
def parse_dates(codes):
    return pd.Series(pd.to_datetime([f"19{code}" for code in codes]))


# %% wrong: sorts the dates
# hint: wrong order
def parse_dates(codes):
    return pd.to_datetime("19" + codes.astype(str)).sort_values()


# %% wrong: minutes for months
def parse_dates(codes):
    return pd.to_datetime("19" + codes.astype(str), format="%Y%M%d")


# %% wrong: leaves them as text
def parse_dates(codes):
    return pd.to_datetime("19" + codes.astype(str)).dt.strftime("%Y-%m-%d")


# %% wrong: drops repeated dates
# hint: a date that recurs
def parse_dates(codes):
    return pd.to_datetime("19" + codes.astype(str)).drop_duplicates()


# %% wrong: changes its argument
# hint: in place
def parse_dates(codes):
    codes += 19_000_000
    return pd.to_datetime(codes.astype(str))


# %% right: a Timestamp for each code through apply
def parse_dates(codes):
    def one(code):
        code = int(code)
        return pd.Timestamp(year=1900 + code // 10000, month=code // 100 % 100, day=code % 100)

    return codes.apply(one)


# %% wrong: corrects the century only for 58 and 59, so 1960 to 1968 land in the 2000s
def parse_dates(codes):
    dates = pd.to_datetime(codes.astype(str), format="%y%m%d")
    return dates.mask(dates.dt.year.isin([2058, 2059]), dates - pd.DateOffset(years=100))


# %% wrong: builds a new Series from a list and loses the index
def parse_dates(codes):
    return pd.Series(pd.to_datetime(["19" + str(c) for c in codes], format="%Y%m%d"))


# %% right: assembles year month and day
def parse_dates(codes):
    """Turn numbers of the form YYMMDD into dates of the 1900s.

    codes: a Series of integers

    Returns a Series of dates, such as pd.to_datetime makes, with the same index and in the same order.
    """
    parts = pd.DataFrame({"year": 1900 + codes // 10000, "month": codes // 100 % 100, "day": codes % 100})
    return pd.to_datetime(parts)


# %% wrong: moves back only the years after 2060
def parse_dates(codes):
    """Turn numbers of the form YYMMDD into dates of the 1900s.

    codes: a Series of integers

    Returns a Series of dates, such as pd.to_datetime makes, with the same index and in the same order.
    """
    dates = pd.to_datetime(codes.astype(str), format="%y%m%d")
    return dates.where(dates.dt.year < 2060, dates - pd.DateOffset(years=100))
