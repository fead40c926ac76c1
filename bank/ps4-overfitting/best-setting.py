# %% right: polyval
def best_setting(fits, validation):
    x, y = validation
    scores = [np.mean((np.polyval(w[::-1], x) - y) ** 2) for w in fits.values()]
    return list(fits)[np.argmin(scores)]


# %% right: the norm has the same minimum
def best_setting(fits, validation):
    x, y = validation
    scores = [np.linalg.norm(polyvander(x, len(w) - 1) @ w - y) for w in fits.values()]
    return list(fits)[np.argmin(scores)]


# %% right: running minimum
def best_setting(fits, validation):
    best, lowest = None, np.inf
    for key in fits:
        m = PolynomialModel(fits[key].size - 1)
        m.w[:] = fits[key]
        if (score := m.test(*validation)) < lowest:
            best, lowest = key, score
    return best


# %% wrong: the position
def best_setting(fits, validation):
    x, y = validation
    scores = [np.mean((np.polyval(w[::-1], x) - y) ** 2) for w in fits.values()]
    return np.argmin(scores)


# %% wrong: the highest error
def best_setting(fits, validation):
    x, y = validation
    scores = [np.mean((np.polyval(w[::-1], x) - y) ** 2) for w in fits.values()]
    return list(fits)[np.argmax(scores)]


# %% wrong: weights reversed
def best_setting(fits, validation):
    x, y = validation
    scores = [np.mean((np.polyval(w, x) - y) ** 2) for w in fits.values()]
    return list(fits)[np.argmin(scores)]


# %% wrong: absolute errors
# hint: MSE
def best_setting(fits, validation):
    x, y = validation
    scores = [np.mean(np.abs(np.polyval(w[::-1], x) - y)) for w in fits.values()]
    return list(fits)[np.argmin(scores)]


# %% wrong: the smallest setting in a tie
# hint: tie
def best_setting(fits, validation):
    x, y = validation
    scores = [np.mean((np.polyval(w[::-1], x) - y) ** 2) for w in fits.values()]
    return min(zip(scores, fits, strict=True))[1]


# %% wrong: the last in a tie
# hint: tie
def best_setting(fits, validation):
    x, y = validation
    scores = [np.mean((np.polyval(w[::-1], x) - y) ** 2) for w in fits.values()]
    return list(fits)[::-1][np.argmin(scores[::-1])]


# %% right: np.polyval on reversed weights and a stable sort
def best_setting(fits, validation):
    x, y = validation
    ranked = sorted(fits, key=lambda s: np.mean((np.polyval(fits[s][::-1], x) - y) ** 2))
    return ranked[0]


# %% wrong: min over (error, setting) pairs breaks ties by smallest setting, not the first
def best_setting(fits, validation):
    x, y = validation
    return min((np.mean((polyvander(x, len(w) - 1) @ w - y) ** 2), s) for s, w in fits.items())[1]


# %% wrong: tests "not best", so a best setting of 0 is always replaced by the next
def best_setting(fits, validation):
    best, lowest = None, None
    for setting, w in fits.items():
        model = PolynomialModel(len(w) - 1)
        model.w = w
        error = model.test(*validation)
        if not best or error < lowest:
            best, lowest = setting, error
    return best


# %% right: stable sort with polyvander
def best_setting(fits, validation):
    """Choose among fits that are already made.

    fits: a dictionary from a setting (a number) to weights of any length, lowest power first
    validation: a pair (x, y)

    Returns one of the keys of `fits`.
    """
    x, y = validation
    scores = {key: np.mean((polyvander(x, len(w) - 1) @ w - y) ** 2) for key, w in fits.items()}
    return sorted(scores, key=scores.get)[0]


# %% wrong: ties go to the smallest setting
def best_setting(fits, validation):
    """Choose among fits that are already made.

    fits: a dictionary from a setting (a number) to weights of any length, lowest power first
    validation: a pair (x, y)

    Returns one of the keys of `fits`.
    """
    scored = []
    for setting, w in fits.items():
        model = PolynomialModel(len(w) - 1)
        model.w = w
        scored.append((model.test(*validation), setting))
    return min(scored)[1]
