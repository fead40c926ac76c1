# %% right: fills an array
def line_features(x):
    X = np.ones((len(x), 2))
    X[:, 1] = x
    return X


# %% right: list of rows
def line_features(x):
    return np.array([[1.0, value] for value in x])


# %% right: Vandermonde
def line_features(x):
    return np.vander(x, 2, increasing=True)


# %% wrong: ones last
# hint: reverse order
def line_features(x):
    return np.c_[x, np.ones(len(x))]


# %% wrong: a row for each feature
# hint: transposed
def line_features(x):
    return np.vstack([np.ones(len(x)), x])


# %% wrong: no ones
# hint: ones is missing
def line_features(x):
    return x.reshape(-1, 1)


# %% wrong: zeros for ones
# hint: not zeros
def line_features(x):
    X = np.zeros((len(x), 2))
    X[:, 1] = x
    return X


# %% wrong: sorts the inputs
# hint: sorted
def line_features(x):
    return np.c_[np.ones(len(x)), np.sort(x)]


# %% wrong: hard-codes the visible answer
def line_features(x):
    return np.array([[1, 2], [1, -0.5], [1, 3]])


# %% wrong: an array of integers
# hint: whole numbers
def line_features(x):
    X = np.ones((len(x), 2), dtype=int)
    X[:, 1] = x
    return X


# %% wrong: drops repeated inputs
def line_features(x):
    return np.array([[1, value] for value in dict.fromkeys(x)])


# %% wrong: single precision
def line_features(x):
    return np.c_[np.ones(len(x)), x].astype(np.float32)


# %% right: list comprehension of rows
def line_features(x):
    return np.array([[1.0, value] for value in x])


# %% wrong: np.squeeze on the result, so one point gives shape (2,) instead of (1, 2)
def line_features(x):
    column = x.reshape(-1, 1)
    return np.squeeze(np.hstack([np.ones_like(column), column]))


# %% wrong: calls the helper
# hint: 200 points
def line_features(x):
    return stand_ins.polynomial_pieces({})["line_features"](x)
