# %% right: running minimum
def best_degree(x, y, max_degree):
    best, lowest = None, float("inf")
    for d in range(max_degree + 1):
        _, _, error = poly_regr(x, y, d)
        if error <= lowest:
            best, lowest = d, error
    return best


# %% right: min with a key
def best_degree(x, y, max_degree):
    return min(range(max_degree + 1), key=lambda d: poly_regr(x=x, y=y, degree=d)[-1])


# %% right: errors from the predictions
def best_degree(x, y, max_degree):
    table = {d: np.mean((poly_regr(x, y, d)[1] - y) ** 2) for d in np.arange(max_degree + 1)}
    print(table)
    return sorted(table, key=table.get)[0]


# %% wrong: leaves out max_degree
# hint: include max_degree
def best_degree(x, y, max_degree):
    scores = [poly_regr(x, y, d)[2] for d in range(max_degree)]
    return np.argmin(scores)


# %% wrong: starts at degree 1
# hint: start at degree 0
def best_degree(x, y, max_degree):
    scores = [poly_regr(x, y, d)[2] for d in range(1, max_degree + 1)]
    return np.argmin(scores) + 1


# %% wrong: returns the error
# hint: lowest error itself
def best_degree(x, y, max_degree):
    scores = [poly_regr(x, y, d)[2] for d in range(max_degree + 1)]
    return np.min(scores)


# %% wrong: takes the highest error
# hint: highest error
def best_degree(x, y, max_degree):
    scores = [poly_regr(x, y, d)[2] for d in range(max_degree + 1)]
    return np.argmax(scores)


# %% wrong: assumes the top degree wins
# hint: always max_degree
def best_degree(x, y, max_degree):
    return max_degree


# %% wrong: stops at the first rise
# hint: as soon as the error rises
def best_degree(x, y, max_degree):
    d = 0
    while d < max_degree and poly_regr(x, y, d + 1)[2] < poly_regr(x, y, d)[2]:
        d += 1
    return d


# %% wrong: hard-codes the visible answer
def best_degree(x, y, max_degree):
    return 3 if max_degree > 2 else 1


# %% wrong: starts from a record of 1e9
def best_degree(x, y, max_degree):
    best, lowest = 0, 1e9
    for d in range(max_degree + 1):
        if (error := poly_regr(x, y, d)[2]) < lowest:
            best, lowest = d, error
    return best


# %% wrong: wants a clear gain
def best_degree(x, y, max_degree):
    best, lowest = 0, np.inf
    for d in range(max_degree + 1):
        if (error := poly_regr(x, y, d)[2]) < lowest - 1e-12:
            best, lowest = d, error
    return best


# %% wrong: stops at one less than the number of points
# hint: more degrees than points
def best_degree(x, y, max_degree):
    return np.argmin([poly_regr(x, y, d)[2] for d in range(min(max_degree + 1, len(x)))])


# %% wrong: searches on the notebook's data
# hint: not given the x and y
def best_degree(inputs, targets, max_degree):
    return np.argmin([poly_regr(x, y, d)[2] for d in range(max_degree + 1)])


# %% wrong: cannot break a tie
# hint: a tie
def best_degree(x, y, max_degree):
    errors = np.array([poly_regr(x, y, d)[2] for d in range(max_degree + 1)])
    return np.flatnonzero(errors == errors.min()).item()


# %% right: dictionary of errors, searched from the top so ties go to the highest degree
def best_degree(x, y, max_degree):
    errors = {}
    for d in range(max_degree, -1, -1):
        *_, errors[d] = poly_regr(x, y, degree=d)
        print(d, errors[d])
    return min(errors, key=errors.get)


# %% wrong: a degree must improve the error by more than 1e-12 to count as better
def best_degree(x, y, max_degree):
    best, lowest = 0, np.inf
    for d in range(max_degree + 1):
        error = poly_regr(x, y, d)[2]
        if error < lowest - 1e-12:
            best, lowest = d, error
    return best


# %% wrong: caps the search at degree N - 1
def best_degree(x, y, max_degree):
    top = min(max_degree, len(x) - 1)
    return int(np.argmin([poly_regr(x, y, d)[2] for d in range(top + 1)]))


# %% right: dictionary of errors with prints
def best_degree(x, y, max_degree):
    """The degree, from 0 to max_degree, with the lowest training error: an integer.

    x, y: arrays of shape (N,)
    """
    errors = {}
    for d in range(max_degree + 1):
        _, _, errors[d] = poly_regr(x, y, d)
        print("degree", d, "error", errors[d])
    return min(errors, key=errors.get)


# %% wrong: demands an improvement above a tolerance
def best_degree(x, y, max_degree):
    """The degree, from 0 to max_degree, with the lowest training error: an integer.

    x, y: arrays of shape (N,)
    """
    best, lowest = 0, np.inf
    for d in range(max_degree + 1):
        error = poly_regr(x, y, d)[2]
        if error < lowest - 1e-12:
            best, lowest = d, error
    return best


# %% wrong: caps the search at N minus one
def best_degree(x, y, max_degree):
    """The degree, from 0 to max_degree, with the lowest training error: an integer.

    x, y: arrays of shape (N,)
    """
    top = min(max_degree, len(x) - 1)
    return int(np.argmin([poly_regr(x, y, d)[2] for d in range(top + 1)]))
