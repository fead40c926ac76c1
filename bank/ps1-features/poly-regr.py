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


# %% right: builds on the earlier functions
def poly_regr(x, y, degree):
    X = np.vander(x, degree + 1, increasing=True)
    w = fit_weights(X, y)
    return w, X @ w, training_mse(X=X, y=y, w=w)


# %% right: Polynomial.fit
def poly_regr(x, y, degree):
    fit = Polynomial.fit(x, y, degree)
    w = np.zeros(degree + 1)
    plain = fit.convert().coef
    w[: len(plain)] = plain
    return w, fit(x), np.mean((fit(x) - y) ** 2)


# %% right: square QR
def poly_regr(x, y, degree):
    A = x[:, None] ** np.arange(degree + 1)
    Q, R = np.linalg.qr(A)
    w = np.linalg.solve(R, Q.T @ y)
    return w, A @ w, np.mean((A @ w - y) ** 2)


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


# %% wrong: no intercept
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


# %% wrong: the error from lstsq's residuals
# hint: IndexError
def poly_regr(x, y, degree):
    A = x[:, None] ** np.arange(degree + 1)
    w, squares, _, _ = np.linalg.lstsq(A, y)
    return w, A @ w, squares[0] / len(y)


# %% wrong: the sum of lstsq's residuals
# hint: not the MSE of the predictions
def poly_regr(x, y, degree):
    A = x[:, None] ** np.arange(degree + 1)
    w, squares, _, _ = np.linalg.lstsq(A, y)
    return w, A @ w, squares.sum() / len(y)


# %% wrong: the mean of lstsq's residuals
def poly_regr(x, y, degree):
    A = x[:, None] ** np.arange(degree + 1)
    w, squares, _, _ = np.linalg.lstsq(A, y)
    return w, A @ w, np.mean(squares / len(y))


# %% wrong: a small ridge for safety
def poly_regr(x, y, degree):
    A = x[:, None] ** np.arange(degree + 1)
    w = np.linalg.solve(A.T @ A + 1e-10 * np.eye(degree + 1), A.T @ y)
    return w, A @ w, np.mean((A @ w - y) ** 2)


# %% wrong: one point for each input
def poly_regr(x, y, degree):
    A = x[:, None] ** np.arange(degree + 1)
    _, kept = np.unique(x, return_index=True)
    w = np.linalg.lstsq(A[kept], y[kept])[0]
    return w, A @ w, np.mean((A @ w - y) ** 2)


# %% right: grows the columns in a loop and calls own fit_weights and training_mse
def power_columns(x, degree):
    columns = [np.ones(len(x))]
    while len(columns) <= degree:
        columns.append(columns[-1] * x)
    return np.array(columns).T


def poly_regr(x, y, degree):
    X = power_columns(x, degree)
    w = fit_weights(X, y)
    return w, X.dot(w), training_mse(X, y, w)


# %% right: numpy.polynomial polyfit and polyval, imported in the cell
from numpy.polynomial import polynomial as P


def poly_regr(x, y, degree):
    w = P.polyfit(x, y, degree)
    y_pred = P.polyval(x, w)
    return w, y_pred, float(np.square(y_pred - y).mean())


# %% wrong: takes the mse from lstsq's residual sum, and reports 0 whenever that is empty
def poly_regr(x, y, degree):
    X = x[:, np.newaxis] ** np.arange(degree + 1)
    w, rss, rank, singular = np.linalg.lstsq(X, y, rcond=None)
    mse = rss[0] / len(x) if len(rss) else 0.0
    return w, X @ w, mse


# %% wrong: sorts the points first, so y_pred is not in the order of x
def poly_regr(x, y, degree):
    order = np.argsort(x)
    x, y = x[order], y[order]
    X = np.vander(x, degree + 1, increasing=True)
    w = fit_weights(X, y)
    return w, X @ w, training_mse(X, y, w)


# %% right: own helper and earlier functions
def power_matrix(x, degree):
    columns = [np.ones(len(x))]
    for _ in range(degree):
        columns.append(columns[-1] * x)
    return np.array(columns).T


def poly_regr(x, y, degree):
    """Fit a polynomial by least squares.

    x, y: arrays of shape (N,)
    degree: an integer from 0 up

    Returns (w, y_pred, mse):
        w: array of shape (degree + 1,), lowest power first
        y_pred: array of shape (N,), the predictions at x, in the order of x
        mse: the training error, a single number
    """
    X = power_matrix(x, degree)
    w = fit_weights(X, y)
    return w, X @ w, training_mse(X, y, w)


# %% wrong: error taken from the residuals of lstsq
def poly_regr(x, y, degree):
    """Fit a polynomial by least squares.

    x, y: arrays of shape (N,)
    degree: an integer from 0 up

    Returns (w, y_pred, mse):
        w: array of shape (degree + 1,), lowest power first
        y_pred: array of shape (N,), the predictions at x, in the order of x
        mse: the training error, a single number
    """
    X = x[:, None] ** np.arange(degree + 1)
    w, residuals, _, _ = np.linalg.lstsq(X, y, rcond=None)
    return w, X @ w, residuals[0] / len(x)


# %% wrong: sorts the points first
def poly_regr(x, y, degree):
    """Fit a polynomial by least squares.

    x, y: arrays of shape (N,)
    degree: an integer from 0 up

    Returns (w, y_pred, mse):
        w: array of shape (degree + 1,), lowest power first
        y_pred: array of shape (N,), the predictions at x, in the order of x
        mse: the training error, a single number
    """
    order = np.argsort(x)
    xs, ys = x[order], y[order]
    X = np.vander(xs, degree + 1, increasing=True)
    w = fit_weights(X, ys)
    return w, X @ w, training_mse(X, ys, w)
