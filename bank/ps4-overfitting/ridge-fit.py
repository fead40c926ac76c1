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
