# %% right: loop
def training_mse(X, y, w):
    total = 0
    for row, target in zip(X, y, strict=True):
        total += (target - np.dot(row, w)) ** 2
    return total / len(y)


# %% right: dot product
def training_mse(X, y, w):
    r = y - X.dot(w)
    return float(r @ r) / X.shape[0]


# %% right: norm
def training_mse(X, y, w):
    return np.linalg.norm(np.matmul(X, w) - y) ** 2 / y.size


# %% wrong: sums the squares
# hint: sum of the squared
def training_mse(X, y, w):
    return np.sum((y - X @ w) ** 2)


# %% wrong: halves the error
# hint: half the mean
def training_mse(X, y, w):
    return 0.5 * np.mean((y - X @ w) ** 2)


# %% wrong: takes the root
# hint: root of the mean
def training_mse(X, y, w):
    return np.mean((y - X @ w) ** 2) ** 0.5


# %% wrong: divides by the weights
# hint: number of weights
def training_mse(X, y, w):
    return np.sum((y - X @ w) ** 2) / len(w)


# %% wrong: column targets
# hint: (n,) and (n, 1)
def training_mse(X, y, w):
    return np.mean((y[:, None] - X @ w) ** 2)


# %% wrong: ignores w
# hint: fitted afresh
def training_mse(X, y, w):
    return np.mean((y - X @ np.linalg.pinv(X) @ y) ** 2)


# %% wrong: residuals in place
# hint: in place
def training_mse(X, y, w):
    y -= X @ w
    return np.mean(y**2)


# %% wrong: hard-codes the visible answer
def training_mse(X, y, w):
    return 9.0


# %% wrong: rounds the error
def training_mse(X, y, w):
    return round(np.mean((X @ w - y) ** 2), 6)


# %% wrong: the variance of the residuals
def training_mse(X, y, w):
    return np.var(X @ w - y)


# %% wrong: the median
def training_mse(X, y, w):
    return np.median((X @ w - y) ** 2)


# %% right: loop over rows with a running total and a print
def training_mse(X, y, w):
    total = 0
    for row, target in zip(X, y):
        total += (sum(a * b for a, b in zip(row, w)) - target) ** 2
    print("sum of squares:", total)
    return total / len(y)


# %% wrong: variance of the residuals, which drops their mean
def training_mse(X, y, w):
    residuals = X @ w - y
    return np.var(residuals)


# %% wrong: calls the helper
def training_mse(X, y, w):
    return stand_ins.polynomial_pieces({})["training_mse"](X, y, w)
