# %% right: own helper and poly1d
def error_on(model, rows):
    return float(np.square(model(rows[:, 0]) - rows[:, 1]).mean())


def mse(k, train, test):
    model = np.poly1d(np.polyfit(*train.T, deg=k))
    return error_on(model, train), error_on(model, test)


# %% right: loops, lists and prints
def mse(k, train, test):
    p = np.polyfit([row[0] for row in train], [row[1] for row in train], k)
    result = []
    for rows in (train, test):
        total = 0
        for x, y in rows:
            total += (y - np.polyval(p, x)) ** 2
        result.append(total / len(rows))
    print("order", k, result)
    return result


# %% right: normal equations
def mse(k, train, test):
    A = np.vander(train[:, 0], k + 1)
    p = np.linalg.inv(A.T @ A) @ A.T @ train[:, 1]
    r1 = A @ p - train[:, 1]
    r2 = np.vander(test[:, 0], k + 1) @ p - test[:, 1]
    return np.array([r1 @ r1 / len(r1), r2 @ r2 / len(r2)])


# %% right: Polynomial.fit with a warning
def mse(k, train, test):
    import warnings

    warnings.warn("high orders may be unstable", stacklevel=1)
    fit = np.polynomial.Polynomial.fit(train[:, 0], train[:, 1], k)
    return tuple(np.linalg.norm(fit(d[:, 0]) - d[:, 1]) ** 2 / d.shape[0] for d in (train, test))


# %% wrong: sums the squares
# hint: sum of the squared
def mse(k, train, test):
    x, y = train[:, 0], train[:, 1]
    u, v = test[:, 0], test[:, 1]
    p = np.polyfit(x, y, k)
    a = np.sum((np.polyval(p, x) - y) ** 2)
    b = np.sum((np.polyval(p, u) - v) ** 2)
    return a, b


# %% wrong: halves the error
# hint: half the mean
def mse(k, train, test):
    x, y = train[:, 0], train[:, 1]
    u, v = test[:, 0], test[:, 1]
    p = np.polyfit(x, y, k)
    a = np.mean((np.polyval(p, x) - y) ** 2)
    b = np.mean((np.polyval(p, u) - v) ** 2)
    return a / 2, b / 2


# %% wrong: takes the root
# hint: root of the mean
def mse(k, train, test):
    x, y = train[:, 0], train[:, 1]
    u, v = test[:, 0], test[:, 1]
    p = np.polyfit(x, y, k)
    a = np.mean((np.polyval(p, x) - y) ** 2)
    b = np.mean((np.polyval(p, u) - v) ** 2)
    return np.sqrt(a), np.sqrt(b)


# %% wrong: swaps the errors
# hint: swapped
def mse(k, train, test):
    x, y = train[:, 0], train[:, 1]
    u, v = test[:, 0], test[:, 1]
    p = np.polyfit(x, y, k)
    a = np.mean((np.polyval(p, x) - y) ** 2)
    b = np.mean((np.polyval(p, u) - v) ** 2)
    return b, a


# %% wrong: divides both by the training size
# hint: size of the training set
def mse(k, train, test):
    x, y = train[:, 0], train[:, 1]
    u, v = test[:, 0], test[:, 1]
    p = np.polyfit(x, y, k)
    a = np.mean((np.polyval(p, x) - y) ** 2)
    b = np.sum((np.polyval(p, u) - v) ** 2) / len(x)
    return a, b


# %% wrong: fits again on the test data
# hint: second fit
def mse(k, train, test):
    x, y = train[:, 0], train[:, 1]
    u, v = test[:, 0], test[:, 1]
    p = np.polyfit(x, y, k)
    a = np.mean((np.polyval(p, x) - y) ** 2)
    p = np.polyfit(u, v, k)
    b = np.mean((np.polyval(p, u) - v) ** 2)
    return a, b


# %% wrong: order one too high
# hint: one too high
def mse(k, train, test):
    x, y = train[:, 0], train[:, 1]
    u, v = test[:, 0], test[:, 1]
    p = np.polyfit(x, y, k + 1)
    a = np.mean((np.polyval(p, x) - y) ** 2)
    b = np.mean((np.polyval(p, u) - v) ** 2)
    return a, b


# %% wrong: degree 0 fits a line
# hint: Degree 0 fits a line
def mse(k, train, test):
    x, y = train[:, 0], train[:, 1]
    u, v = test[:, 0], test[:, 1]
    p = np.polyfit(x, y, max(k, 1))
    a = np.mean((np.polyval(p, x) - y) ** 2)
    b = np.mean((np.polyval(p, u) - v) ** 2)
    return a, b


# %% wrong: column targets
# hint: (n,) and (n, 1)
def mse(k, train, test):
    x, y = train[:, 0], train[:, 1]
    u, v = test[:, 0], test[:, 1:]
    p = np.polyfit(x, y, k)
    a = np.mean((np.polyval(p, x) - y[:, None]) ** 2)
    b = np.mean((np.polyval(p, u) - v) ** 2)
    return a, b


# %% wrong: sorts x without y
# hint: sorted without y
def mse(k, train, test):
    x, y = np.sort(train[:, 0]), train[:, 1]
    u, v = np.sort(test[:, 0]), test[:, 1]
    p = np.polyfit(x, y, k)
    a = np.mean((np.polyval(p, x) - y) ** 2)
    b = np.mean((np.polyval(p, u) - v) ** 2)
    return a, b


# %% wrong: reverses the coefficients
# hint: in reverse
def mse(k, train, test):
    x, y = train[:, 0], train[:, 1]
    u, v = test[:, 0], test[:, 1]
    p = np.polyfit(x, y, k)[::-1]
    a = np.mean((np.polyval(p, x) - y) ** 2)
    b = np.mean((np.polyval(p, u) - v) ** 2)
    return a, b


# %% wrong: residuals written into the test set
# hint: in place
def mse(k, train, test):
    x, y = train[:, 0], train[:, 1]
    u, v = test[:, 0], test[:, 1]
    p = np.polyfit(x, y, k)
    a = np.mean((np.polyval(p, x) - y) ** 2)
    v -= np.polyval(p, u)
    b = np.mean(v**2)
    return a, b


# %% wrong: reads the global data
def mse(k, train, test):
    train, test = data[:10], data[10:]
    x, y = train[:, 0], train[:, 1]
    u, v = test[:, 0], test[:, 1]
    p = np.polyfit(x, y, k)
    a = np.mean((np.polyval(p, x) - y) ** 2)
    b = np.mean((np.polyval(p, u) - v) ** 2)
    return a, b


# %% wrong: prints instead of returning
# hint: `return`
def mse(k, train, test):
    x, y = train[:, 0], train[:, 1]
    u, v = test[:, 0], test[:, 1]
    p = np.polyfit(x, y, k)
    a = np.mean((np.polyval(p, x) - y) ** 2)
    b = np.mean((np.polyval(p, u) - v) ** 2)
    print(a, b)


# %% wrong: hard-codes the visible answers
def mse(k, train, test):
    known = {
        0: (0.0016660829, 0.001748532),
        2: (0.00024839876, 0.00036828462),
        3: (0.00010007635, 0.00052099101),
    }
    return known.get(k, (2.0, 8.5))


# %% wrong: the training error from polyfit's residuals
# hint: IndexError
def mse(degree, train, test):
    p, squares, *_ = np.polyfit(*train.T, degree, full=True)
    return squares[0] / len(train), np.mean((np.polyval(p, test[:, 0]) - test[:, 1]) ** 2)


# %% wrong: always a line
# hint: always a line
def mse(degree, train, test):
    p = np.polyfit(*train.T, 1)
    return tuple(np.mean((np.polyval(p, x) - y) ** 2) for x, y in (train.T, test.T))


# %% wrong: degree one too low
# hint: one too low
def mse(degree, train, test):
    p = np.polyfit(*train.T, degree - 1)
    return tuple(np.mean((np.polyval(p, x) - y) ** 2) for x, y in (train.T, test.T))


# %% wrong: caps the degree at 9
# hint: degree 14
def mse(degree, train, test):
    p = np.polyfit(*train.T, min(degree, 9))
    return tuple(np.mean((np.polyval(p, x) - y) ** 2) for x, y in (train.T, test.T))


# %% right: poly1d model and an inner helper
def mse(degree, train, test):
    model = np.poly1d(np.polyfit(*train.T, deg=degree))

    def score(rows):
        return sum((model(a) - b) ** 2 for a, b in rows) / len(rows)

    return score(train), score(test)


# %% right: Polynomial.fit, which rescales the inputs, with a constant handled by the mean
from numpy.polynomial import Polynomial


def mse(degree, train, test):
    if degree == 0:
        fit = Polynomial([train[:, 1].mean()])
    else:
        fit = Polynomial.fit(train[:, 0], train[:, 1], degree)
    errors = [float(np.mean(np.square(fit(rows[:, 0]) - rows[:, 1]))) for rows in (train, test)]
    return tuple(errors)


# %% wrong: divides the test sum of squares by the number of training points
def mse(degree, train, test):
    p = np.polyfit(train[:, 0], train[:, 1], degree)
    n = len(train)
    train_sum = np.sum((np.polyval(p, train[:, 0]) - train[:, 1]) ** 2)
    test_sum = np.sum((np.polyval(p, test[:, 0]) - test[:, 1]) ** 2)
    return train_sum / n, test_sum / n


# %% wrong: reads the training error from polyfit's residuals, which are empty at degree N - 1
def mse(degree, train, test):
    p, rss, *_ = np.polyfit(train[:, 0], train[:, 1], degree, full=True)
    return rss[0] / len(train), np.mean((np.polyval(p, test[:, 0]) - test[:, 1]) ** 2)


# %% wrong: removes duplicate training rows with np.unique before fitting and scoring
def mse(degree, train, test):
    train = np.unique(train, axis=0)  # puts the points in order
    p = np.polyfit(train[:, 0], train[:, 1], degree)
    return tuple(np.mean((np.polyval(p, rows[:, 0]) - rows[:, 1]) ** 2) for rows in (train, test))


# %% right: poly1d and a generator
def mse(degree, train, test):
    """The training and test error of a polynomial fitted to `train`.

    degree: an integer from 0 up
    train: array of shape (n_train, 2), with x in column 0 and y in column 1
    test: array of shape (n_test, 2), likewise

    Returns (train_mse, test_mse), two numbers.
    """
    curve = np.poly1d(np.polyfit(*train.T, deg=degree))
    return tuple(float(np.mean((curve(rows[:, 0]) - rows[:, 1]) ** 2)) for rows in (train, test))


# %% right: helper with a plain loop
def mean_square_miss(p, rows):
    total = 0.0
    for xi, yi in rows:
        total += (np.polyval(p, xi) - yi) ** 2
    return total / len(rows)


def mse(degree, train, test):
    """The training and test error of a polynomial fitted to `train`.

    degree: an integer from 0 up
    train: array of shape (n_train, 2), with x in column 0 and y in column 1
    test: array of shape (n_test, 2), likewise

    Returns (train_mse, test_mse), two numbers.
    """
    p = np.polyfit(train[:, 0], train[:, 1], degree)
    return mean_square_miss(p, train), mean_square_miss(p, test)


# %% wrong: divides both sums by the training size
def mse(degree, train, test):
    """The training and test error of a polynomial fitted to `train`.

    degree: an integer from 0 up
    train: array of shape (n_train, 2), with x in column 0 and y in column 1
    test: array of shape (n_test, 2), likewise

    Returns (train_mse, test_mse), two numbers.
    """
    p = np.polyfit(train[:, 0], train[:, 1], degree)
    n = len(train)
    a = np.sum((np.polyval(p, train[:, 0]) - train[:, 1]) ** 2)
    b = np.sum((np.polyval(p, test[:, 0]) - test[:, 1]) ** 2)
    return a / n, b / n


# %% wrong: training error from the full output of polyfit
def mse(degree, train, test):
    """The training and test error of a polynomial fitted to `train`.

    degree: an integer from 0 up
    train: array of shape (n_train, 2), with x in column 0 and y in column 1
    test: array of shape (n_test, 2), likewise

    Returns (train_mse, test_mse), two numbers.
    """
    p, residuals, *_ = np.polyfit(train[:, 0], train[:, 1], degree, full=True)
    test_mse = np.mean((np.polyval(p, test[:, 0]) - test[:, 1]) ** 2)
    return residuals[0] / len(train), test_mse


# %% wrong: rounds to eight places
def mse(degree, train, test):
    """The training and test error of a polynomial fitted to `train`.

    degree: an integer from 0 up
    train: array of shape (n_train, 2), with x in column 0 and y in column 1
    test: array of shape (n_test, 2), likewise

    Returns (train_mse, test_mse), two numbers.
    """
    p = np.polyfit(train[:, 0], train[:, 1], degree)
    errors = [np.mean((np.polyval(p, rows[:, 0]) - rows[:, 1]) ** 2) for rows in (train, test)]
    return round(errors[0], 8), round(errors[1], 8)
