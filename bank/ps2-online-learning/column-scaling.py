# %% right: loop over columns
def column_scaling(X):
    shift, scale = [0.0], [1.0]
    for column in X.T[1:]:
        mean = sum(column) / len(column)
        shift.append(mean)
        scale.append((sum((column - mean) ** 2) / len(column)) ** 0.5)
    return np.array(shift), np.array(scale)


# %% right: slices
def column_scaling(X):
    rest = X[:, 1:]
    return np.append(0, rest.mean(axis=0)), np.append(1, np.sqrt(rest.var(axis=0)))


# %% right: spares constant columns
def column_scaling(X):
    spread = np.std(X, axis=0)
    constant = spread == 0
    return np.where(constant, 0, np.mean(X, axis=0)), np.where(constant, 1, spread)


# %% wrong: standardises the ones
# hint: divide by zero
def column_scaling(X):
    return X.mean(axis=0), X.std(axis=0)


# %% wrong: shifts the ones
# hint: removes the bias
def column_scaling(X):
    scale = X.std(axis=0)
    scale[0] = 1
    return X.mean(axis=0), scale


# %% wrong: variance
# hint: is the variance
def column_scaling(X):
    shift, scale = X.mean(axis=0), X.var(axis=0)
    shift[0] = 0
    scale[0] = 1
    return shift, scale


# %% wrong: sample deviation
# hint: not N - 1
def column_scaling(X):
    shift, scale = X.mean(axis=0), X.std(axis=0, ddof=1)
    shift[0] = 0
    scale[0] = 1
    return shift, scale


# %% wrong: centres X in place
# hint: in place
def column_scaling(X):
    shift = X.mean(axis=0)
    X -= shift
    scale = X.std(axis=0)
    shift[0] = 0
    scale[0] = 1
    return shift, scale


# %% wrong: hard-coded
def column_scaling(X):
    return np.array([0, 3, 13]), np.array([1, 2, 12])


# %% wrong: adds a small constant
def column_scaling(X):
    return np.r_[0, X[:, 1:].mean(axis=0)], np.r_[1, X[:, 1:].std(axis=0) + 1e-8]


# %% wrong: the median
def column_scaling(X):
    return np.r_[0, np.median(X[:, 1:], axis=0)], np.r_[1, X[:, 1:].std(axis=0)]


# %% right: loop over the columns with the formulas written out
def column_scaling(X):
    n, columns = X.shape
    shift, scale = [0.0], [1.0]
    for j in range(1, columns):
        mu = sum(X[:, j]) / n
        shift.append(mu)
        scale.append((sum((value - mu) ** 2 for value in X[:, j]) / n) ** 0.5)
    return np.array(shift), np.array(scale)


# %% wrong: finds the ones column by np.isclose(scale, 0), which also catches columns of tiny numbers
def column_scaling(X):
    shift, scale = X.mean(axis=0), X.std(axis=0)
    constant = np.isclose(scale, 0)
    shift[constant] = 0.0
    scale[constant] = 1.0
    return shift, scale


# %% wrong: uses pandas std, which divides by N - 1
import pandas as pd


def column_scaling(X):
    table = pd.DataFrame(X)
    shift, scale = np.array(table.mean()), np.array(table.std())
    shift[0], scale[0] = 0.0, 1.0
    return shift, scale


# %% right: loop over the later columns
def column_scaling(X):
    """Return (shift, scale), each of shape (d + 1,), for X of shape (N, d + 1)."""
    shift, scale = [0.0], [1.0]
    for column in X.T[1:]:
        mu = column.sum() / len(column)
        shift.append(mu)
        scale.append(np.sqrt(np.mean((column - mu) ** 2)))
    return np.array(shift), np.array(scale)


# %% wrong: finds the constant column with isclose
def column_scaling(X):
    """Return (shift, scale), each of shape (d + 1,), for X of shape (N, d + 1)."""
    shift, scale = X.mean(axis=0), X.std(axis=0)
    constant = np.isclose(scale, 0)
    shift[constant] = 0
    scale[constant] = 1
    return shift, scale
