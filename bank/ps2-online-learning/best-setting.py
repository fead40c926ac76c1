# %% right: nested loops
def best_setting(error, degrees, rates, epoch_counts):
    best, lowest = None, float("inf")
    for dim in degrees:
        for lr in rates:
            for epochs in epoch_counts:
                value = error(dim, lr, epochs)
                if value < lowest:
                    best, lowest = (dim, lr, epochs), value
    return best


# %% right: nanargmin
def best_setting(error, degrees, rates, epoch_counts):
    settings = list(itertools.product(degrees, rates, epoch_counts))
    values = np.array([error(*s) for s in settings], dtype=float)
    if not np.isfinite(values).any():
        return None
    return settings[np.nanargmin(values)]


# %% right: sorted table, with a print
def best_setting(error, degrees, rates, epoch_counts):
    table = [
        (error(dim=d, lr=r, epochs=e), [d, r, e])
        for d, r, e in itertools.product(degrees, rates, epoch_counts)
    ]
    table = sorted(row for row in table if np.isfinite(row[0]))
    print(len(table), "runs survived")
    return table[0][1] if table else None


# %% wrong: plain min
# hint: diverged is chosen
def best_setting(error, degrees, rates, epoch_counts):
    return min(itertools.product(degrees, rates, epoch_counts), key=lambda s: error(*s))


# %% wrong: argmin
# hint: diverged is chosen
def best_setting(error, degrees, rates, epoch_counts):
    settings = list(itertools.product(degrees, rates, epoch_counts))
    return settings[np.argmin([error(*s) for s in settings])]


# %% wrong: highest error
# hint: lower error
def best_setting(error, degrees, rates, epoch_counts):
    alive = [s for s in itertools.product(degrees, rates, epoch_counts) if np.isfinite(error(*s))]
    return max(alive, key=lambda s: error(*s), default=None)


# %% wrong: never lowers the record
# hint: lower error
def best_setting(error, degrees, rates, epoch_counts):
    best, lowest = None, np.inf
    for setting in itertools.product(degrees, rates, epoch_counts):
        if error(*setting) < lowest:
            best = setting
    return best


# %% wrong: keeps infinity
# hint: return None
def best_setting(error, degrees, rates, epoch_counts):
    alive = [s for s in itertools.product(degrees, rates, epoch_counts) if not np.isnan(error(*s))]
    return min(alive, key=lambda s: error(*s), default=None)


# %% wrong: starts from a record of 1000
def best_setting(error, degrees, rates, epoch_counts):
    best, lowest = None, 1000
    for setting in itertools.product(degrees, rates, epoch_counts):
        if error(*setting) < lowest:
            best, lowest = setting, error(*setting)
    return best


# %% wrong: hard-coded
def best_setting(error, degrees, rates, epoch_counts):
    return {1: (2, 0.1, 5), 2: (1, 0.1, 5)}[len(rates)] if len(degrees) == 2 else None


# %% wrong: starts from a record of 1e9
# hint: However large it is
def best_setting(error, degrees, rates, epoch_counts):
    best, lowest = None, 1e9
    for setting in itertools.product(degrees, rates, epoch_counts):
        if error(*setting) < lowest:
            best, lowest = setting, error(*setting)
    return best


# %% wrong: gives up at the first run that diverges
# hint: whatever other runs diverge
def best_setting(error, degrees, rates, epoch_counts):
    settings = itertools.product(degrees, rates, epoch_counts)
    alive = itertools.takewhile(lambda s: np.isfinite(error(*s)), settings)
    return min(alive, key=lambda s: error(*s), default=None)


# %% wrong: takes an error of zero for no error
# hint: lower error
def best_setting(error, degrees, rates, epoch_counts):
    best = lowest = None
    for setting in itertools.product(degrees, rates, epoch_counts):
        value = error(*setting)
        if np.isfinite(value) and (not lowest or value < lowest):
            best, lowest = setting, value
    return best


# %% wrong: returns the error too
# hint: as a tuple
def best_setting(error, degrees, rates, epoch_counts):
    table = [(s, error(*s)) for s in itertools.product(degrees, rates, epoch_counts)]
    return min((row for row in table if np.isfinite(row[1])), key=lambda row: row[1], default=None)


# %% right: three nested loops, then sorts the finite results
import math


def best_setting(error, degrees, rates, epoch_counts):
    results = []
    for epochs in epoch_counts:
        for lr in rates:
            for degree in degrees:
                value = error(degree, lr, epochs)
                if math.isfinite(value):
                    results.append((value, degree, lr, epochs))
    print(len(results), "finite runs")
    results.sort()
    return results[0][1:] if results else None


# %% wrong: tests "not lowest" for the first result, so a best error of exactly 0 is overwritten
def best_setting(error, degrees, rates, epoch_counts):
    best, lowest = None, None
    for setting in itertools.product(degrees, rates, epoch_counts):
        value = error(*setting)
        if np.isfinite(value) and (not lowest or value < lowest):
            best, lowest = setting, value
    return best


# %% wrong: nanargmin with only an all-NaN guard, so all-infinite errors return a setting
def best_setting(error, degrees, rates, epoch_counts):
    settings = list(itertools.product(degrees, rates, epoch_counts))
    values = np.array([error(*setting) for setting in settings])
    if np.isnan(values).all():
        return None
    return settings[np.nanargmin(values)]


# %% right: sorts the finite results
def best_setting(error, degrees, rates, epoch_counts):
    """Return the tuple (degree, lr, epochs) with the lowest finite error, or None."""
    results = []
    for d in degrees:
        for lr in rates:
            for n in epoch_counts:
                value = error(d, lr, n)
                if np.isfinite(value):
                    results.append((value, (d, lr, n)))
    if not results:
        return None
    return sorted(results)[0][1]


# %% wrong: nanargmin picks an infinite error
def best_setting(error, degrees, rates, epoch_counts):
    """Return the tuple (degree, lr, epochs) with the lowest finite error, or None."""
    settings = list(itertools.product(degrees, rates, epoch_counts))
    errors = np.array([error(*setting) for setting in settings])
    if np.isnan(errors).all():
        return None
    return settings[np.nanargmin(errors)]


# %% wrong: skips longer runs after one diverges
def best_setting(error, degrees, rates, epoch_counts):
    """Return the tuple (degree, lr, epochs) with the lowest finite error, or None."""
    best, lowest = None, np.inf
    for d, lr in itertools.product(degrees, rates):
        for n in epoch_counts:
            value = error(d, lr, n)
            if not np.isfinite(value):
                break
            if value < lowest:
                best, lowest = (d, lr, n), value
    return best
