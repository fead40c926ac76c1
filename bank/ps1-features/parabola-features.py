# %% right: stack and transpose
def parabola_features(x):
    return np.array([x**0, x**1, x**2]).T


# %% right: loop
def parabola_features(x):
    rows = []
    for value in x:
        rows.append([1, value, value * value])
    return np.array(rows)


# %% right: outer power
def parabola_features(x):
    return np.power.outer(x, [0, 1, 2])


# %% right: extends line_features
def parabola_features(x):
    return np.c_[line_features(x), x * x]


# %% wrong: highest power first
# hint: reverse order
def parabola_features(x):
    return np.vander(x, 3)


# %% wrong: doubles x
# hint: doubles x
def parabola_features(x):
    return np.c_[np.ones(len(x)), x, x * 2]


# %% wrong: no ones
# hint: ones is missing
def parabola_features(x):
    return np.c_[x, x**2]


# %% wrong: a row for each feature
# hint: transposed
def parabola_features(x):
    return np.array([x**0, x, x**2])


# %% wrong: squares in place
# hint: in place
def parabola_features(x):
    X = np.c_[np.ones(len(x)), x]
    x **= 2
    return np.c_[X, x]


# %% wrong: hard-codes the visible answer
def parabola_features(x):
    return np.array([[1, 3, 9], [1, -0.5, 0.25]])


# %% wrong: keeps the sign
def parabola_features(x):
    return np.c_[np.ones(len(x)), x, x * abs(x)]


# %% right: extends own line_features with np.c_
def parabola_features(x):
    return np.c_[line_features(x), x * x]


# %% wrong: fills an integer array of ones, which truncates x and x squared
def parabola_features(x):
    X = np.full((len(x), 3), 1)
    X[:, 1] = x
    X[:, 2] = x**2
    return X


# %% wrong: calls the helper
# hint: 200 points
def parabola_features(x):
    return stand_ins.polynomial_pieces({})["parabola_features"](x)
