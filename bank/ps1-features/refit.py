# %% right: preallocated
def refit(samples, degree):
    W = np.zeros((len(samples), degree + 1))
    total = 0
    for j in range(len(samples)):
        W[j], _, error = poly_regr(samples[j][0], samples[j][1], degree)
        total += error
    return W, total / len(samples)


# %% right: zip
def refit(samples, degree):
    ws, _, errors = zip(*(poly_regr(*sample, degree=degree) for sample in samples), strict=True)
    return np.vstack(ws), np.average(errors)


# %% right: lists and prints
def refit(samples, degree):
    ws, errors = [], []
    for inputs, targets in samples:
        result = poly_regr(inputs, targets, degree)
        ws.append(list(result[0]))
        errors.append(result[2])
        print("MSE", result[2])
    return np.array(ws), sum(errors) / len(errors)


# %% wrong: sums the errors
# hint: sum of the MSEs
def refit(samples, degree):
    ws, errors = [], []
    for a, b in samples:
        w, _, error = poly_regr(a, b, degree)
        ws.append(w)
        errors.append(error)
    return np.array(ws), sum(errors)


# %% wrong: keeps the last error
# hint: last sample
def refit(samples, degree):
    ws, errors = [], []
    for a, b in samples:
        w, _, error = poly_regr(a, b, degree)
        ws.append(w)
        errors.append(error)
    return np.array(ws), np.mean(error)


# %% wrong: a column for each sample
# hint: transposed
def refit(samples, degree):
    ws, errors = [], []
    for a, b in samples:
        w, _, error = poly_regr(a, b, degree)
        ws.append(w)
        errors.append(error)
    return np.column_stack(ws), np.mean(errors)


# %% wrong: divides by ten
def refit(samples, degree):
    ws, errors = [], []
    for a, b in samples:
        w, _, error = poly_regr(a, b, degree)
        ws.append(w)
        errors.append(error)
    return np.array(ws), sum(errors) / 10


# %% wrong: fits the global sample
def refit(samples, degree):
    ws, errors = [], []
    for _ in samples:
        w, _, error = poly_regr(x, y, degree)
        ws.append(w)
        errors.append(error)
    return np.array(ws), np.mean(errors)


# %% wrong: weights the mean by size
# hint: weighted by
def refit(samples, degree):
    ws, errors = [], []
    for a, b in samples:
        w, _, error = poly_regr(a, b, degree)
        ws.append(w)
        errors.append(error)
    return np.array(ws), np.average(errors, weights=[len(s[0]) for s in samples])


# %% wrong: hard-codes the visible answer
def refit(samples, degree):
    return np.array([[1, 3, 2], [5, 6, 4]]), 10


# %% wrong: the median error
def refit(samples, degree):
    fits = [poly_regr(a, b, degree) for a, b in samples]
    return np.array([fit[0] for fit in fits]), np.median([fit[2] for fit in fits])


# %% wrong: squeezes the weights
def refit(samples, degree):
    fits = [poly_regr(a, b, degree) for a, b in samples]
    return np.squeeze([fit[0] for fit in fits]), np.mean([fit[2] for fit in fits])


# %% right: transposes the results with zip and uses statistics.fmean
import statistics


def refit(samples, degree):
    ws, _, errors = zip(*(poly_regr(*sample, degree) for sample in samples))
    return np.vstack(ws), statistics.fmean(errors)


# %% wrong: weights the mean training error by the sample sizes
def refit(samples, degree):
    fits = [poly_regr(xs, ys, degree) for xs, ys in samples]
    sizes = [len(xs) for xs, ys in samples]
    return np.array([f[0] for f in fits]), np.average([f[2] for f in fits], weights=sizes)


# %% wrong: keeps a running average of two, which favours the later samples
def refit(samples, degree):
    weights = np.zeros((len(samples), degree + 1))
    mean_mse = None
    for j, (xs, ys) in enumerate(samples):
        weights[j], _, error = poly_regr(xs, ys, degree)
        mean_mse = error if mean_mse is None else (mean_mse + error) / 2
    return weights, mean_mse


# %% right: unzips the results
def refit(samples, degree):
    """Fit a polynomial of one degree to each of m samples.

    samples: a list of m pairs (x, y), which may differ in size

    Returns (weights, mean_mse):
        weights: array of shape (m, degree + 1), whose row j is the fit to sample j
        mean_mse: the plain mean of the m training errors
    """
    ws, _, errors = zip(*(poly_regr(xs, ys, degree) for xs, ys in samples))
    return np.vstack(ws), sum(errors) / len(errors)


# %% wrong: pools the squared residuals
def refit(samples, degree):
    """Fit a polynomial of one degree to each of m samples.

    samples: a list of m pairs (x, y), which may differ in size

    Returns (weights, mean_mse):
        weights: array of shape (m, degree + 1), whose row j is the fit to sample j
        mean_mse: the plain mean of the m training errors
    """
    weights, squares = [], []
    for xs, ys in samples:
        w, y_pred, _ = poly_regr(xs, ys, degree)
        weights.append(w)
        squares.extend((y_pred - ys) ** 2)
    return np.array(weights), np.mean(squares)
