# %% right: polyfit and polyval
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return np.polyval(self.w[::-1], x)

    def loss(self, y_pred, y):
        return float(np.square(y - y_pred).mean())

    def train(self, x, y):
        self.w = np.polyfit(x, y, self.degree)[::-1]
        return self

    def test(self, x, y):
        return np.average((self.forward(x) - y) ** 2)


# %% right: loops and a helper method
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def features(self, x):
        return np.column_stack([x**j for j in range(self.degree + 1)])

    def forward(self, x):
        return np.array([sum(w * v**j for j, w in enumerate(self.w)) for v in x])

    def loss(self, y_pred, y):
        return sum((a - b) ** 2 for a, b in zip(y_pred, y, strict=True)) / len(y)

    def train(self, x, y):
        self.w[:] = np.linalg.pinv(self.features(x)) @ y
        print("trained", self.degree)

    def test(self, x, y):
        predictions = self.forward(x)
        return self.loss(predictions, y)


# %% wrong: normal equations
# hint: normal equations
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return np.dot(x[:, None] ** np.arange(len(self.w)), self.w)

    def loss(self, y_pred, y):
        r = y_pred - y
        return r @ r / r.size

    def train(self, x, y):
        X = polyvander(x, self.degree)
        self.w = np.linalg.solve(X.T @ X, X.T @ y)
        return self.test(x, y)

    def test(self, x, y):
        return self.loss(y, self.forward(x))


# %% wrong: polyval, not reversed
# hint: in reverse
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return np.polyval(self.w, x)

    def loss(self, y_pred, y):
        return ((y - y_pred) ** 2).mean()

    def train(self, x, y):
        X = polyvander(x, self.degree)
        self.w = np.linalg.pinv(X) @ y

    def test(self, x, y):
        predictions = self.forward(x)
        return self.loss(predictions, y)


# %% wrong: sums the squares
# hint: sum of the squared
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree).dot(self.w)

    def loss(self, y_pred, y):
        return ((y - y_pred) ** 2).sum()

    def train(self, x, y):
        X = polyvander(x, self.degree)
        self.w = np.linalg.pinv(X) @ y

    def test(self, x, y):
        predictions = self.forward(x)
        return self.loss(predictions, y)


# %% wrong: halves the error
# hint: half the mean
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree).dot(self.w)

    def loss(self, y_pred, y):
        return ((y - y_pred) ** 2).mean() / 2

    def train(self, x, y):
        X = polyvander(x, self.degree)
        self.w = np.linalg.pinv(X) @ y

    def test(self, x, y):
        predictions = self.forward(x)
        return self.loss(predictions, y)


# %% wrong: takes the root
# hint: root of the mean
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree).dot(self.w)

    def loss(self, y_pred, y):
        return ((y - y_pred) ** 2).mean() ** 0.5

    def train(self, x, y):
        X = polyvander(x, self.degree)
        self.w = np.linalg.pinv(X) @ y

    def test(self, x, y):
        predictions = self.forward(x)
        return self.loss(predictions, y)


# %% wrong: column predictions
# hint: (n, 1)
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree).dot(self.w[:, None])

    def loss(self, y_pred, y):
        return ((y - y_pred) ** 2).mean()

    def train(self, x, y):
        X = polyvander(x, self.degree)
        self.w = np.linalg.pinv(X) @ y

    def test(self, x, y):
        predictions = self.forward(x)
        return self.loss(predictions, y)


# %% wrong: returns the weights without storing them
# hint: store them
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree).dot(self.w)

    def loss(self, y_pred, y):
        return ((y - y_pred) ** 2).mean()

    def train(self, x, y):
        X = polyvander(x, self.degree)
        return np.linalg.pinv(X) @ y

    def test(self, x, y):
        predictions = self.forward(x)
        return self.loss(predictions, y)


# %% wrong: polyfit, not reversed
# hint: reversed
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree).dot(self.w)

    def loss(self, y_pred, y):
        return ((y - y_pred) ** 2).mean()

    def train(self, x, y):
        self.w = np.polyfit(x, y, self.degree)

    def test(self, x, y):
        predictions = self.forward(x)
        return self.loss(predictions, y)


# %% wrong: test trains first
# hint: only measure
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree).dot(self.w)

    def loss(self, y_pred, y):
        return ((y - y_pred) ** 2).mean()

    def train(self, x, y):
        X = polyvander(x, self.degree)
        self.w = np.linalg.pinv(X) @ y

    def test(self, x, y):
        self.train(x, y)
        predictions = self.forward(x)
        return self.loss(predictions, y)


# %% wrong: trains by gradient descent
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree).dot(self.w)

    def loss(self, y_pred, y):
        return ((y - y_pred) ** 2).mean()

    def train(self, x, y):
        X = polyvander(x, self.degree)
        for _ in range(200):
            self.w = self.w - 0.001 * X.T @ (X @ self.w - y) / len(y)

    def test(self, x, y):
        predictions = self.forward(x)
        return self.loss(predictions, y)


# %% wrong: hard-codes the visible loss
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree).dot(self.w)

    def loss(self, y_pred, y):
        return 9.0

    def train(self, x, y):
        X = polyvander(x, self.degree)
        self.w = np.linalg.pinv(X) @ y

    def test(self, x, y):
        predictions = self.forward(x)
        return self.loss(predictions, y)


# %% right: QR, and returns the training error
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return np.polynomial.polynomial.polyval(x, self.w)

    def loss(self, y_pred, y):
        return ((y - y_pred) ** 2).mean()

    def train(self, x, y):
        X = polyvander(x, self.degree)
        Q, R = np.linalg.qr(X)
        self.w = np.linalg.solve(R, Q.T @ y)
        return self.test(x, y)

    def test(self, x, y):
        return self.loss(y, self.forward(x))


# %% right: a fit on a shifted interval
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return np.polynomial.polynomial.polyval(x, self.w)

    def loss(self, y_pred, y):
        return ((y - y_pred) ** 2).mean()

    def train(self, x, y):
        self.w = np.polynomial.Polynomial.fit(x, y, self.degree).convert().coef

    def test(self, x, y):
        return self.loss(y, self.forward(x))


# %% wrong: normal equations by a pseudo-inverse
# hint: normal equations
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return np.polynomial.polynomial.polyval(x, self.w)

    def loss(self, y_pred, y):
        return ((y - y_pred) ** 2).mean()

    def train(self, x, y):
        X = polyvander(x, self.degree)
        self.w = np.linalg.pinv(X.T @ X) @ X.T @ y

    def test(self, x, y):
        return self.loss(y, self.forward(x))


# %% wrong: cuts off small singular values
# hint: accurate solver
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return np.polynomial.polynomial.polyval(x, self.w)

    def loss(self, y_pred, y):
        return ((y - y_pred) ** 2).mean()

    def train(self, x, y):
        X = polyvander(x, self.degree)
        self.w = np.linalg.pinv(X, rcond=1e-6) @ y

    def test(self, x, y):
        return self.loss(y, self.forward(x))


# %% wrong: adds to the old weights
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return np.polynomial.polynomial.polyval(x, self.w)

    def loss(self, y_pred, y):
        return ((y - y_pred) ** 2).mean()

    def train(self, x, y):
        X = polyvander(x, self.degree)
        self.w += np.linalg.pinv(X) @ y

    def test(self, x, y):
        return self.loss(y, self.forward(x))


# %% wrong: a column in the loss
# hint: (n, 1)
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return np.polynomial.polynomial.polyval(x, self.w)

    def loss(self, y_pred, y):
        return ((y[:, None] - y_pred) ** 2).mean()

    def train(self, x, y):
        X = polyvander(x, self.degree)
        self.w = np.linalg.pinv(X) @ y

    def test(self, x, y):
        return self.loss(y, self.forward(x))


# %% wrong: a column in test
# hint: (n, 1)
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return np.polynomial.polynomial.polyval(x, self.w)

    def loss(self, y_pred, y):
        return ((y - y_pred) ** 2).mean()

    def train(self, x, y):
        X = polyvander(x, self.degree)
        self.w = np.linalg.pinv(X) @ y

    def test(self, x, y):
        return np.mean((y[:, None] - self.forward(x)) ** 2)


# %% right: Horner's rule, an own design method, and train returns self
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def design(self, x):
        return np.column_stack([x**j for j in range(self.degree + 1)])

    def forward(self, x):
        out = np.zeros(len(x))
        for weight in self.w[::-1]:
            out = out * x + weight
        return out

    def loss(self, y_pred, y):
        return sum((a - b) ** 2 for a, b in zip(y_pred, y)) / len(y)

    def train(self, x, y):
        self.w, *_ = np.linalg.lstsq(self.design(x), y, rcond=None)
        return self

    def test(self, x, y):
        return self.loss(self.forward(x), y)


# %% wrong: lstsq with rcond=1e-6 drops small singular values, so degree 9 misses the points
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree) @ self.w

    def loss(self, y_pred, y):
        return np.mean((y_pred - y) ** 2)

    def train(self, x, y):
        self.w = np.linalg.lstsq(polyvander(x, self.degree), y, rcond=1e-6)[0]

    def test(self, x, y):
        return self.loss(self.forward(x), y)


# %% wrong: train drops repeated inputs, keeping only the first target of each
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree) @ self.w

    def loss(self, y_pred, y):
        return np.mean((y_pred - y) ** 2)

    def train(self, x, y):
        x, first = np.unique(x, return_index=True)
        self.w = np.linalg.lstsq(polyvander(x, self.degree), y[first], rcond=None)[0]

    def test(self, x, y):
        return self.loss(self.forward(x), y)


# %% wrong: loss subtracts in place and so changes the caller's y_pred
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree) @ self.w

    def loss(self, y_pred, y):
        y_pred -= y
        return y_pred @ y_pred / len(y)

    def train(self, x, y):
        self.w = np.linalg.lstsq(polyvander(x, self.degree), y, rcond=None)[0]

    def test(self, x, y):
        return self.loss(self.forward(x), y)


# %% wrong: calls the helper in forward
# hint: degree 9
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return models.PolynomialModel.forward(self, x)

    def loss(self, y_pred, y):
        return np.mean((y_pred - y) ** 2)

    def train(self, x, y):
        self.w = np.linalg.lstsq(polyvander(x, self.degree), y)[0]

    def test(self, x, y):
        return self.loss(self.forward(x), y)


# %% wrong: calls the helper in loss
# hint: many points
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree) @ self.w

    def loss(self, y_pred, y):
        return models.PolynomialModel.loss(self, y_pred, y)

    def train(self, x, y):
        self.w = np.linalg.lstsq(polyvander(x, self.degree), y)[0]

    def test(self, x, y):
        return self.loss(self.forward(x), y)


# %% wrong: calls the helper in train
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree) @ self.w

    def loss(self, y_pred, y):
        return np.mean((y_pred - y) ** 2)

    def train(self, x, y):
        models.PolynomialModel.train(self, x, y)

    def test(self, x, y):
        return self.loss(self.forward(x), y)


# %% wrong: calls the helper in test
# hint: degree 9
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree) @ self.w

    def loss(self, y_pred, y):
        return np.mean((y_pred - y) ** 2)

    def train(self, x, y):
        self.w = np.linalg.lstsq(polyvander(x, self.degree), y)[0]

    def test(self, x, y):
        return models.PolynomialModel.test(self, x, y)


# %% wrong: calls the helper's error in test
# hint: many points
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree) @ self.w

    def loss(self, y_pred, y):
        return np.mean((y_pred - y) ** 2)

    def train(self, x, y):
        self.w = np.linalg.lstsq(polyvander(x, self.degree), y)[0]

    def test(self, x, y):
        return overfitting.error(self.w, (x, y))


# %% wrong: never joins test to the class
class PolynomialModel:
    def __init__(self, degree):
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def forward(self, x):
        return polyvander(x, self.degree) @ self.w

    def loss(self, y_pred, y):
        return np.mean((y_pred - y) ** 2)

    def train(self, x, y):
        self.w = np.linalg.lstsq(polyvander(x, self.degree), y)[0]
