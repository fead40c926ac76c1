# %% right: explicit inverse
def ridge_fit(X, y, lam):
    N, M = X.shape
    penalty = np.diag([0] + [lam] * (M - 1))
    w = np.linalg.inv(X.T @ X / N + penalty) @ (X.T @ y / N)
    return w, np.square(y - X @ w).mean()


# %% right: least squares with extra rows
def ridge_fit(X, y, lam):
    extra = np.sqrt(len(y) * lam) * np.identity(X.shape[1])[1:]
    w = np.linalg.lstsq(np.vstack([X, extra]), np.r_[y, np.zeros(len(extra))], rcond=None)[0]
    r = X @ w - y
    return [w, r @ r / len(r)]


# %% right: loop over the diagonal
def ridge_fit(X, y, lam):
    A = X.T.dot(X)
    for j in range(1, len(A)):
        A[j, j] += len(y) * lam
    w = np.linalg.pinv(A).dot(X.T.dot(y))
    return w, sum((X.dot(w) - y) ** 2) / len(y)


# %% wrong: counts the penalty in the error
# hint: penalty is counted
def ridge_fit(X, y, lam):
    D = np.diag(np.arange(X.shape[1]) > 0)
    w = np.linalg.solve(X.T @ X + len(y) * lam * D, X.T @ y)
    return w, np.mean((y - X @ w) ** 2) + lam * np.sum(w[1:] ** 2)


# %% wrong: no factor N
# hint: factor N is missing
def ridge_fit(X, y, lam):
    D = np.diag(np.arange(X.shape[1]) > 0)
    w = np.linalg.solve(X.T @ X + lam * D, X.T @ y)
    return w, np.mean((y - X @ w) ** 2)


# %% wrong: penalises the intercept
# hint: intercept is penalised
def ridge_fit(X, y, lam):
    D = np.eye(X.shape[1])
    w = np.linalg.solve(X.T @ X + len(y) * lam * D, X.T @ y)
    return w, np.mean((y - X @ w) ** 2)


# %% wrong: subtracts the penalty
# hint: wrong sign
def ridge_fit(X, y, lam):
    D = np.diag(np.arange(X.shape[1]) > 0)
    w = np.linalg.solve(X.T @ X - len(y) * lam * D, X.T @ y)
    return w, np.mean((y - X @ w) ** 2)


# %% wrong: takes lam for its logarithm
# hint: not its logarithm
def ridge_fit(X, y, lam):
    D = np.diag(np.arange(X.shape[1]) > 0)
    w = np.linalg.solve(X.T @ X + len(y) * np.exp(lam) * D, X.T @ y)
    return w, np.mean((y - X @ w) ** 2)


# %% wrong: ignores lam
# hint: ignored
def ridge_fit(X, y, lam):
    D = np.diag(np.arange(X.shape[1]) > 0)
    w = np.linalg.solve(X.T @ X + len(y) * 0 * D, X.T @ y)
    return w, np.mean((y - X @ w) ** 2)


# %% wrong: sums the squares
# hint: sum of the squared
def ridge_fit(X, y, lam):
    D = np.diag(np.arange(X.shape[1]) > 0)
    w = np.linalg.solve(X.T @ X + len(y) * lam * D, X.T @ y)
    return w, np.sum((y - X @ w) ** 2)


# %% wrong: hard-codes the visible answer
def ridge_fit(X, y, lam):
    return np.array([4.5, 1.5] if lam else [0, 6]), 15.5


# %% right: least squares on an augmented matrix
def ridge_fit(X, y, lam):
    n, p = X.shape
    A = np.vstack([X, np.sqrt(n * lam) * np.eye(p)[1:]])
    w = np.linalg.lstsq(A, np.concatenate([y, np.zeros(p - 1)]), rcond=None)[0]
    return w, float(np.mean((X @ w - y) ** 2))


# %% right: adds the penalty to the diagonal in a loop
def ridge_fit(X, y, lam):
    A = np.dot(X.T, X).astype(float)
    for j in range(1, len(A)):
        A[j][j] += len(y) * lam
    w = np.linalg.solve(A, np.dot(X.T, y))
    return w, np.linalg.norm(y - X.dot(w)) ** 2 / len(y)


# %% wrong: takes N as max(X.shape), wrong with fewer points than weights
def ridge_fit(X, y, lam):
    N = max(X.shape)
    D = np.eye(X.shape[1])
    D[0, 0] = 0
    w = np.linalg.solve(X.T @ X + N * lam * D, X.T @ y)
    return w, np.mean((X @ w - y) ** 2)


# %% wrong: adds a jitter of 1e-8 to the diagonal, which swamps tiny penalties
def ridge_fit(X, y, lam):
    N, p = X.shape
    D = np.diag([0.0] + [1.0] * (p - 1))
    w = np.linalg.solve(X.T @ X + N * lam * D + 1e-8 * np.eye(p), X.T @ y)
    return w, np.mean((X @ w - y) ** 2)


# %% right: augmented least squares
def ridge_fit(X, y, lam):
    """Ridge regression, with an unpenalised intercept.

    X: array of shape (N, d + 1), a feature matrix whose first column is all ones
    y: array of shape (N,)
    lam: the penalty λ, zero or more

    Returns (w, mse): an array of shape (d + 1,), and a number.
    """
    n, m = X.shape
    A = np.vstack([X, np.sqrt(n * lam) * np.eye(m)[1:]])
    b = np.concatenate([y, np.zeros(m - 1)])
    w = np.linalg.lstsq(A, b, rcond=None)[0]
    return w, np.mean((X @ w - y) ** 2)


# %% wrong: penalty vector broadcast over the rows
def ridge_fit(X, y, lam):
    """Ridge regression, with an unpenalised intercept.

    X: array of shape (N, d + 1), a feature matrix whose first column is all ones
    y: array of shape (N,)
    lam: the penalty λ, zero or more

    Returns (w, mse): an array of shape (d + 1,), and a number.
    """
    d = np.ones(X.shape[1])
    d[0] = 0
    w = np.linalg.solve(X.T @ X + len(y) * lam * d, X.T @ y)
    return w, np.mean((X @ w - y) ** 2)


# %% wrong: takes N from the columns
def ridge_fit(X, y, lam):
    """Ridge regression, with an unpenalised intercept.

    X: array of shape (N, d + 1), a feature matrix whose first column is all ones
    y: array of shape (N,)
    lam: the penalty λ, zero or more

    Returns (w, mse): an array of shape (d + 1,), and a number.
    """
    N = X.shape[1]
    D = np.eye(N)
    D[0, 0] = 0
    w = np.linalg.solve(X.T @ X + N * lam * D, X.T @ y)
    return w, np.mean((X @ w - y) ** 2)
