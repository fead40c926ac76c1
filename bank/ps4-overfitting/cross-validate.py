# %% right: Boolean mask
def cross_validate(degree, x, y, folds):
    out = np.empty(len(folds))
    for i, inside in enumerate(folds):
        keep = np.ones(len(x), dtype=bool)
        keep[inside] = False
        m = PolynomialModel(degree)
        m.train(x[keep], y[keep])
        out[i] = m.test(x[~keep], y[~keep])
    return out


# %% right: joins the other folds, one model
def cross_validate(degree, x, y, folds):
    m, out = PolynomialModel(degree), []
    for i in range(len(folds)):
        rest = np.concatenate(folds[:i] + folds[i + 1 :])
        m.train(x[rest], y[rest])
        out.append(m.test(x[folds[i]], y[folds[i]]))
    return np.array(out)


# %% right: lists
def cross_validate(degree, x, y, folds):
    def score(inside):
        rest = [i for i in range(len(x)) if i not in inside]
        m = PolynomialModel(degree)
        m.train(x[rest], y[rest])
        return m.test(x[inside], y[inside])

    return [score(inside) for inside in folds]


# %% wrong: trains on everything
# hint: fold included
def cross_validate(degree, x, y, folds):
    out = []
    for f in folds:
        rest = np.arange(len(x))
        m = PolynomialModel(degree)
        m.train(x[rest], y[rest])
        out.append(m.test(x[f], y[f]))
    return np.array(out)


# %% wrong: swaps the roles
# hint: swapped
def cross_validate(degree, x, y, folds):
    out = []
    for f in folds:
        rest = np.setdiff1d(np.arange(len(x)), f)
        m = PolynomialModel(degree)
        m.train(x[f], y[f])
        out.append(m.test(x[rest], y[rest]))
    return np.array(out)


# %% wrong: reports training errors
# hint: training errors
def cross_validate(degree, x, y, folds):
    out = []
    for f in folds:
        rest = np.setdiff1d(np.arange(len(x)), f)
        m = PolynomialModel(degree)
        m.train(x[rest], y[rest])
        out.append(m.test(x[rest], y[rest]))
    return np.array(out)


# %% wrong: returns the mean
# hint: one error for each fold
def cross_validate(degree, x, y, folds):
    out = []
    for f in folds:
        rest = np.setdiff1d(np.arange(len(x)), f)
        m = PolynomialModel(degree)
        m.train(x[rest], y[rest])
        out.append(m.test(x[f], y[f]))
    return np.mean(out)


# %% wrong: assumes neighbouring indices
def cross_validate(degree, x, y, folds):
    out = []
    for f in folds:
        rest = np.r_[0 : min(f), max(f) + 1 : len(x)]
        m = PolynomialModel(degree)
        m.train(x[rest], y[rest])
        out.append(m.test(x[f], y[f]))
    return np.array(out)


# %% wrong: hard-codes the visible degree
def cross_validate(degree, x, y, folds):
    out = []
    for f in folds:
        rest = np.setdiff1d(np.arange(len(x)), f)
        m = PolynomialModel(2)
        m.train(x[rest], y[rest])
        out.append(m.test(x[f], y[f]))
    return np.array(out)


# %% wrong: leaves points out by their x
# hint: by their x value
def cross_validate(degree, x, y, folds):
    out = []
    for f in folds:
        rest = ~np.isin(x, x[f])
        m = PolynomialModel(degree)
        m.train(x[rest], y[rest])
        out.append(m.test(x[f], y[f]))
    return np.array(out)


# %% wrong: leaves points out by their y
# hint: same point twice
def cross_validate(degree, x, y, folds):
    out = []
    for f in folds:
        rest = ~np.isin(y, y[f])
        m = PolynomialModel(degree)
        m.train(x[rest], y[rest])
        out.append(m.test(x[f], y[f]))
    return np.array(out)


# %% right: calls errors_by_degree
def cross_validate(degree, x, y, folds):
    out = []
    for f in folds:
        rest = np.setdiff1d(np.arange(len(x)), f)
        out.append(errors_by_degree([degree], (x[rest], y[rest]), (x[f], y[f]))[0, 1])
    return np.array(out)


# %% right: its own MSE
def cross_validate(degree, x, y, folds):
    out = []
    for f in folds:
        rest = np.setdiff1d(np.arange(len(x)), f)
        m = PolynomialModel(degree)
        m.train(x[rest], y[rest])
        out.append(np.mean((m.forward(x[f]) - y[f]) ** 2))
    return np.array(out)


# %% right: set difference of indices, and errors_by_degree for each fold
def cross_validate(degree, x, y, folds):
    errors = []
    for fold in folds:
        rest = sorted(set(range(len(x))) - set(fold))
        errors.append(errors_by_degree([degree], (x[rest], y[rest]), (x[fold], y[fold]))[0][1])
    return np.array(errors)


# %% wrong: masks by x value, dropping training points that share an x with the fold
def cross_validate(degree, x, y, folds):
    errors = np.zeros(len(folds))
    for i, fold in enumerate(folds):
        keep = ~np.isin(x, x[fold])
        model = PolynomialModel(degree)
        model.train(x[keep], y[keep])
        errors[i] = model.test(x[fold], y[fold])
    return errors


# %% right: setdiff1d and errors_by_degree
def cross_validate(degree, x, y, folds):
    """The validation error of each fold.

    x, y: arrays of shape (N,)
    folds: a list of k arrays of indices, as from `make_folds`

    Returns an array of shape (k,), in the order of the folds.
    """
    errors = np.empty(len(folds))
    for i, inside in enumerate(folds):
        outside = np.setdiff1d(np.arange(len(x)), inside)
        errors[i] = errors_by_degree([degree], (x[outside], y[outside]), (x[inside], y[inside]))[0, 1]
    return errors


# %% wrong: mask is never reset
def cross_validate(degree, x, y, folds):
    """The validation error of each fold.

    x, y: arrays of shape (N,)
    folds: a list of k arrays of indices, as from `make_folds`

    Returns an array of shape (k,), in the order of the folds.
    """
    mask = np.ones(len(x), dtype=bool)
    errors = []
    for fold in folds:
        mask[fold] = False
        model = PolynomialModel(degree)
        model.train(x[mask], y[mask])
        errors.append(model.test(x[fold], y[fold]))
    return np.array(errors)


# %% wrong: leaves points out by their x value
def cross_validate(degree, x, y, folds):
    """The validation error of each fold.

    x, y: arrays of shape (N,)
    folds: a list of k arrays of indices, as from `make_folds`

    Returns an array of shape (k,), in the order of the folds.
    """
    errors = []
    for fold in folds:
        keep = ~np.isin(x, x[fold])
        model = PolynomialModel(degree)
        model.train(x[keep], y[keep])
        errors.append(model.test(x[fold], y[fold]))
    return np.array(errors)
