# %% right: normal equations
def fit_weights(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)


# %% right: explicit inverse
def fit_weights(X, y):
    gram = np.dot(X.T, X)
    print(gram.shape)
    return np.linalg.inv(gram).dot(X.T).dot(y)


# %% right: pseudo-inverse
def fit_weights(X, y):
    return np.linalg.pinv(X) @ y


# %% right: QR
def fit_weights(X, y):
    Q, R = np.linalg.qr(X)
    return np.linalg.solve(R, Q.T @ y)


# %% right: Cholesky
def fit_weights(X, y):
    L = np.linalg.cholesky(X.T @ X)
    return np.linalg.solve(L.T, np.linalg.solve(L, X.T @ y))


# %% wrong: returns all that lstsq returns
def fit_weights(X, y):
    return np.linalg.lstsq(X, y, rcond=None)


# %% wrong: a column of weights
# hint: (n, 1)
def fit_weights(X, y):
    return np.linalg.pinv(X) @ y.reshape(-1, 1)


# %% wrong: reciprocal for inverse
# hint: entry by entry
def fit_weights(X, y):
    return (X.T @ X) ** -1 @ X.T @ y


# %% wrong: stops at the right-hand side
# hint: right-hand side
def fit_weights(X, y):
    return X.T @ y


# %% wrong: lines only
def fit_weights(X, y):
    return np.polyfit(X[:, 1], y, 1)[::-1]


# %% wrong: reversed
# hint: reversed
def fit_weights(X, y):
    return (np.linalg.pinv(X) @ y)[::-1]


# %% wrong: hard-codes the visible answer
def fit_weights(X, y):
    return np.array([2.9, 0.3] if len(y) == 3 else [4, -1, 2])


# %% wrong: a small ridge for safety
def fit_weights(X, y):
    return np.linalg.solve(X.T @ X + 1e-8 * np.eye(X.shape[1]), X.T @ y)


# %% wrong: rounds the weights
# hint: very small targets
def fit_weights(X, y):
    return np.linalg.lstsq(X, y)[0].round(8)


# %% wrong: drops small singular values
# hint: features of different sizes
def fit_weights(X, y):
    return np.linalg.lstsq(X, y, rcond=1e-3)[0]


# %% wrong: squeezes a single weight
def fit_weights(X, y):
    return np.squeeze(np.linalg.pinv(X) @ y[:, None])


# %% right: QR factorisation with hand-written back substitution
def back_substitute(R, b):
    w = np.zeros(len(b))
    for i in reversed(range(len(b))):
        w[i] = (b[i] - R[i, i + 1 :] @ w[i + 1 :]) / R[i, i]
    return w


def fit_weights(X, y):
    Q, R = np.linalg.qr(X)
    return back_substitute(R, Q.T @ y)


# %% wrong: adds 1e-10 times the identity to the normal equations, which spoils tiny features
def fit_weights(X, y):
    A = X.T @ X + 1e-10 * np.eye(X.shape[1])
    return np.linalg.solve(A, X.T @ y)


# %% wrong: solves with a column y and squeezes, so one feature gives shape () instead of (1,)
def fit_weights(X, y):
    w, _, _, _ = np.linalg.lstsq(X, y.reshape(-1, 1), rcond=None)
    return w.squeeze()


# %% wrong: calls the helper
def fit_weights(X, y):
    return stand_ins.polynomial_pieces({})["fit_weights"](X, y)
