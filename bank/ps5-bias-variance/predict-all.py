# %% right: fills an array
def predict_all(k, training_sets, x):
    out = np.empty((len(training_sets), len(x)))
    for j in range(len(training_sets)):
        out[j, :] = np.poly1d(np.polyfit(training_sets[j, :, 0], training_sets[j, :, 1], k))(x)
    return out


# %% right: nested lists
def predict_all(k, training_sets, x):
    rows = []
    for one_set in training_sets:
        xs, ys = zip(*one_set, strict=True)
        p = np.polyfit(xs, ys, k)
        rows.append([np.polyval(p, value) for value in x])
    return np.array(rows)


# %% right: batched pseudo-inverse
def predict_all(k, training_sets, x):
    powers = np.arange(k + 1)
    w = np.linalg.pinv(training_sets[:, :, :1] ** powers) @ training_sets[:, :, 1:]
    return w[:, :, 0] @ (x[:, None] ** powers).T


# %% wrong: transposed
# hint: transposed
def predict_all(k, training_sets, x):
    rows = []
    for s in training_sets:
        p = np.polyfit(s[:, 0], s[:, 1], k)
        rows.append(np.polyval(p, x))
    return np.column_stack(rows)


# %% wrong: predicts at the training inputs
# hint: own training inputs
def predict_all(k, training_sets, x):
    rows = []
    for s in training_sets:
        p = np.polyfit(s[:, 0], s[:, 1], k)
        rows.append(np.polyval(p, s[:, 0]))
    return np.array(rows)


# %% wrong: always the first set
# hint: first training set
def predict_all(k, training_sets, x):
    rows = []
    for _ in training_sets:
        s = training_sets[0]
        p = np.polyfit(s[:, 0], s[:, 1], k)
        rows.append(np.polyval(p, x))
    return np.array(rows)


# %% wrong: pools the sets
# hint: pooled
def predict_all(k, training_sets, x):
    rows = []
    for _ in training_sets:
        s = training_sets.reshape(-1, 2)
        p = np.polyfit(s[:, 0], s[:, 1], k)
        rows.append(np.polyval(p, x))
    return np.array(rows)


# %% wrong: order one too high
# hint: one too high
def predict_all(k, training_sets, x):
    rows = []
    for s in training_sets:
        p = np.polyfit(s[:, 0], s[:, 1], k + 1)
        rows.append(np.polyval(p, x))
    return np.array(rows)


# %% wrong: at most eleven sets
def predict_all(k, training_sets, x):
    rows = []
    for s in training_sets[:11]:
        p = np.polyfit(s[:, 0], s[:, 1], k)
        rows.append(np.polyval(p, x))
    return np.array(rows)


# %% wrong: hard-codes the visible answer
def predict_all(k, training_sets, x):
    return np.array([[1, 2.5, 5], [4, 1, -4]])


# %% wrong: always a line
# hint: always a line
def predict_all(degree, training_sets, x):
    return np.array([np.polyval(np.polyfit(*rows.T, 1), x) for rows in training_sets])


# %% wrong: sorts the inputs
# hint: Keep the order
def predict_all(degree, training_sets, x):
    return np.array([np.polyval(np.polyfit(*rows.T, degree), np.sort(x)) for rows in training_sets])


# %% wrong: squeezes the result
def predict_all(degree, training_sets, x):
    return np.squeeze([np.polyval(np.polyfit(*rows.T, degree), x) for rows in training_sets])


# %% right: collects all the weights, then one product with a Vandermonde matrix
def predict_all(degree, training_sets, x):
    W = np.stack([np.polyfit(rows[:, 0], rows[:, 1], degree) for rows in training_sets])
    return W @ np.vander(x, degree + 1).T


# %% right: own fitting helper and a double loop into a preallocated table
def fit_one(rows, degree):
    xs, ys = zip(*rows)
    return np.polyfit(xs, ys, degree)


def predict_all(degree, training_sets, x):
    out = np.zeros((len(training_sets), len(x)))
    for j in range(len(training_sets)):
        p = fit_one(training_sets[j], degree)
        for i, value in enumerate(x):
            out[j, i] = np.polyval(p, value)
    return out


# %% wrong: one vectorised polyfit that uses the first set's inputs for every set
def predict_all(degree, training_sets, x):
    P = np.polyfit(training_sets[0, :, 0], training_sets[:, :, 1].T, degree)
    return (np.vander(x, degree + 1) @ P).T


# %% wrong: starts the stack from the first row, so one set gives shape (n,) instead of (1, n)
def predict_all(degree, training_sets, x):
    out = None
    for rows in training_sets:
        row = np.polyval(np.polyfit(rows[:, 0], rows[:, 1], degree), x)
        out = row if out is None else np.vstack([out, row])
    return out


# %% right: stacked weights times a Vandermonde matrix
def predict_all(degree, training_sets, x):
    """The predictions of one fit for each training set.

    degree: an integer from 0 up
    training_sets: array of shape (m, N, 2), holding m sets of N rows (x, y)
    x: array of shape (n,), the inputs to predict at

    Returns an array of shape (m, n), whose row j comes from the fit to set j.
    """
    P = np.stack([np.polyfit(rows[:, 0], rows[:, 1], degree) for rows in training_sets])
    return P @ np.vander(x, degree + 1).T


# %% right: the Polynomial class
def predict_all(degree, training_sets, x):
    """The predictions of one fit for each training set.

    degree: an integer from 0 up
    training_sets: array of shape (m, N, 2), holding m sets of N rows (x, y)
    x: array of shape (n,), the inputs to predict at

    Returns an array of shape (m, n), whose row j comes from the fit to set j.
    """
    out = np.empty((training_sets.shape[0], x.shape[0]))
    for j in range(len(out)):
        xs, ys = training_sets[j].T
        w = np.polynomial.polynomial.polyfit(xs, ys, degree)
        out[j] = np.polynomial.Polynomial(w)(x)
    return out


# %% wrong: fits every set at the inputs of the first
def predict_all(degree, training_sets, x):
    """The predictions of one fit for each training set.

    degree: an integer from 0 up
    training_sets: array of shape (m, N, 2), holding m sets of N rows (x, y)
    x: array of shape (n,), the inputs to predict at

    Returns an array of shape (m, n), whose row j comes from the fit to set j.
    """
    P = np.polyfit(training_sets[0, :, 0], training_sets[:, :, 1].T, degree)
    return np.array([np.polyval(p, x) for p in P.T])


# %% wrong: vstack in a loop leaves one set flat
def predict_all(degree, training_sets, x):
    """The predictions of one fit for each training set.

    degree: an integer from 0 up
    training_sets: array of shape (m, N, 2), holding m sets of N rows (x, y)
    x: array of shape (n,), the inputs to predict at

    Returns an array of shape (m, n), whose row j comes from the fit to set j.
    """
    out = None
    for rows in training_sets:
        row = np.polyval(np.polyfit(rows[:, 0], rows[:, 1], degree), x)
        out = row if out is None else np.vstack([out, row])
    return out
