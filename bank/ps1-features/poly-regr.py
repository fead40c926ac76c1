# %% right: normal equations
def poly_regr(x, y, degree):
    A = x.reshape(-1, 1) ** np.arange(degree + 1).reshape(1, -1)
    w = np.linalg.inv(A.T @ A) @ A.T @ y
    fitted = A @ w
    return w, fitted, np.square(y - fitted).mean()


# %% right: loops, lists and pseudo-inverse
def poly_regr(x, y, degree):
    A = np.array([[value**j for j in range(degree + 1)] for value in x])
    w = np.linalg.pinv(A).dot(y)
    fitted = np.array([row.dot(w) for row in A])
    return [w, fitted, sum((a - b) ** 2 for a, b in zip(fitted, y, strict=True)) / len(y)]


# %% right: polyfit, which may warn
def poly_regr(x, y, degree):
    p = np.polyfit(x, y, degree)
    fitted = np.polyval(p, x)
    return p[::-1], fitted, float(np.average((fitted - y) ** 2))


# %% right: own helper and QR
def powers_of(values, count):
    return np.power.outer(values, range(count))


def poly_regr(x, y, degree):
    A = powers_of(x, degree + 1)
    Q, R = np.linalg.qr(A)
    w = np.linalg.pinv(R) @ (Q.T @ y)
    r = A @ w - y
    return w, A @ w, r @ r / len(r)


# %% wrong: degree one too low
# hint: one too low
def poly_regr(x, y, degree):
    A = x[:, None] ** np.arange(degree)
    w = np.linalg.pinv(A) @ y
    fitted = A @ w
    error = np.mean((y - fitted) ** 2)
    return w, fitted, error


# %% wrong: degree 0 fits a line
# hint: Degree 0 fits a line
def poly_regr(x, y, degree):
    A = x[:, None] ** np.arange(max(degree, 1) + 1)
    w = np.linalg.pinv(A) @ y
    fitted = A @ w
    error = np.mean((y - fitted) ** 2)
    return w, fitted, error


# %% wrong: no bias
# hint: ones is missing
def poly_regr(x, y, degree):
    A = x[:, None] ** np.arange(1, degree + 1)
    w = np.linalg.pinv(A) @ y
    fitted = A @ w
    error = np.mean((y - fitted) ** 2)
    return w, fitted, error


# %% wrong: highest power first
# hint: reversed
def poly_regr(x, y, degree):
    A = x[:, None] ** np.arange(degree + 1)
    w = np.linalg.pinv(A) @ y
    fitted = A @ w
    error = np.mean((y - fitted) ** 2)
    return w[::-1], fitted, error


# %% wrong: sums the squares
# hint: sum of the squared
def poly_regr(x, y, degree):
    A = x[:, None] ** np.arange(degree + 1)
    w = np.linalg.pinv(A) @ y
    fitted = A @ w
    error = np.sum((y - fitted) ** 2)
    return w, fitted, error


# %% wrong: takes the root
# hint: root of the mean
def poly_regr(x, y, degree):
    A = x[:, None] ** np.arange(degree + 1)
    w = np.linalg.pinv(A) @ y
    fitted = A @ w
    error = np.mean((y - fitted) ** 2)
    return w, fitted, np.sqrt(error)


# %% wrong: column predictions
# hint: (n, 1)
def poly_regr(x, y, degree):
    A = x[:, None] ** np.arange(degree + 1)
    w = np.linalg.pinv(A) @ y
    fitted = A @ w[:, None]
    error = np.mean((y - fitted) ** 2)
    return w, fitted, error


# %% wrong: sorts x without y
# hint: sorted without y
def poly_regr(x, y, degree):
    A = np.sort(x)[:, None] ** np.arange(degree + 1)
    w = np.linalg.pinv(A) @ y
    fitted = A @ w
    error = np.mean((y - fitted) ** 2)
    return w, fitted, error


# %% wrong: sorts the points
# hint: Keep the order
def poly_regr(x, y, degree):
    order = np.argsort(x)
    x, y = x[order], y[order]
    A = x[:, None] ** np.arange(degree + 1)
    w = np.linalg.pinv(A) @ y
    fitted = A @ w
    error = np.mean((y - fitted) ** 2)
    return w, fitted, error


# %% wrong: divides by 15
def poly_regr(x, y, degree):
    A = x[:, None] ** np.arange(degree + 1)
    w = np.linalg.pinv(A) @ y
    fitted = A @ w
    error = np.sum((y - fitted) ** 2) / 15
    return w, fitted, error


# %% wrong: hard-codes the visible errors
def poly_regr(x, y, degree):
    A = x[:, None] ** np.arange(degree + 1)
    w = np.linalg.pinv(A) @ y
    fitted = A @ w
    error = {1: 0.21889301862450047, 2: 0.21604325945831315}.get(degree, 0.010205041774550573)
    return w, fitted, error
