# %% right: percentiles, as an array
def interval(estimates, level):
    return np.percentile(estimates, [50 - 50 * level, 50 + 50 * level])


# %% right: through pandas
def interval(estimates, level):
    low, high = pd.Series(estimates).quantile([(1 - level) / 2, (1 + level) / 2])
    return low, high


# %% right: interpolates by hand
def interval(estimates, level):
    places = np.linspace(0, 1, len(estimates))
    return tuple(np.interp(0.5 + side * level / 2, places, sorted(estimates)) for side in (-1, 1))


# %% wrong: the whole tail at each end
def interval(estimates, level):
    return np.quantile(estimates, [1 - level, level])


# %% wrong: shares given to percentile
def interval(estimates, level):
    return np.percentile(estimates, [(1 - level) / 2, (1 + level) / 2])


# %% wrong: a fixed level
def interval(estimates, level):
    return np.percentile(estimates, [5, 95])


# %% wrong: no interpolation
def interval(estimates, level):
    return np.quantile(estimates, [(1 - level) / 2, (1 + level) / 2], method="nearest")


# %% wrong: sorts in place
# hint: in place
def interval(estimates, level):
    estimates.sort()
    return np.quantile(estimates, [(1 - level) / 2, (1 + level) / 2])


# %% wrong: rounds
# hint: small, skewed estimates
def interval(estimates, level):
    return np.quantile(estimates, [(1 - level) / 2, (1 + level) / 2]).round(3)


# %% wrong: rounds the tail to a whole percent, wrong at a level of 0.95
def interval(estimates, level):
    tail = round(100 * (1 - level) / 2)
    return np.percentile(estimates, tail), np.percentile(estimates, 100 - tail)


# %% wrong: truncates the tail to a whole percent
def interval(estimates, level):
    """The interval that holds the middle share `level` of the estimates.

    estimates: a one-dimensional array
    level: a number between 0 and 1

    Returns (low, high).
    """
    tail = int(100 * (1 - level) / 2)
    return np.percentile(estimates, tail), np.percentile(estimates, 100 - tail)
