# %% right: outer powers, in place
class Polynomial(OnlineModel):
    def __init__(self, dim, lr):
        super().__init__(lr)
        self.dim = dim
        self.w = np.zeros(dim + 1)

    def features(self, x):
        return np.power.outer(x, np.arange(self.dim + 1))

    def forward(self, x):
        return np.dot(self.features(x), self.w)

    def update(self, x, residual):
        self.w -= self.lr * residual * self.features(x)


# %% right: loops and lists
class Polynomial(OnlineModel):
    def __init__(self, dim, lr):
        super().__init__(lr)
        self.dim = dim
        self.w = np.zeros(dim + 1)

    def features(self, x):
        return np.array([x**j for j in range(self.dim + 1)]).T

    def forward(self, x):
        phi = self.features(x)
        return sum(self.w[j] * phi[..., j] for j in range(self.dim + 1))

    def update(self, x, residual):
        phi = self.features(x)
        for j in range(self.dim + 1):
            self.w[j] -= self.lr * residual * phi[j]


# %% right: vander, with a case for numbers
class Polynomial(OnlineModel):
    def __init__(self, dim, lr):
        super().__init__(lr)
        self.dim = dim
        self.w = np.zeros(dim + 1)

    def features(self, x):
        X = np.vander(np.atleast_1d(x), self.dim + 1, increasing=True)
        return X[0] if np.ndim(x) == 0 else X

    def forward(self, x):
        return (self.features(x) * self.w).sum(axis=-1)

    def update(self, x, residual):
        gradient = residual * self.features(x)
        self.w = self.w - self.lr * gradient


# %% right: running products
class Polynomial(OnlineModel):
    def __init__(self, degree, lr):
        super().__init__(lr)
        self.degree = degree
        self.w = np.zeros(degree + 1)

    def features(self, x):
        powers = [np.ones_like(x)]
        for _ in range(self.degree):
            powers.append(powers[-1] * x)
        return np.stack(powers, axis=-1)

    def forward(self, x):
        return self.features(x).dot(self.w)

    def update(self, x, residual):
        self.w -= self.lr * residual * self.features(x)


# %% wrong: degree off by one
# hint: highest power is missing
class Polynomial(OnlineModel):
    def __init__(self, dim, lr):
        super().__init__(lr)
        self.dim = dim
        self.w = np.zeros(dim + 1)

    def features(self, x):
        return np.power.outer(x, np.arange(self.dim))

    def forward(self, x):
        return np.dot(self.features(x), self.w)

    def update(self, x, residual):
        self.w -= self.lr * residual * self.features(x)


# %% wrong: highest power first
# hint: lowest to the highest
class Polynomial(OnlineModel):
    def __init__(self, dim, lr):
        super().__init__(lr)
        self.dim = dim
        self.w = np.zeros(dim + 1)

    def features(self, x):
        return np.power.outer(x, np.arange(self.dim, -1, -1))

    def forward(self, x):
        return np.dot(self.features(x), self.w)

    def update(self, x, residual):
        self.w -= self.lr * residual * self.features(x)


# %% wrong: always a matrix
# hint: matrix of one row
class Polynomial(OnlineModel):
    def __init__(self, dim, lr):
        super().__init__(lr)
        self.dim = dim
        self.w = np.zeros(dim + 1)

    def features(self, x):
        return np.vander(np.atleast_1d(x), self.dim + 1, increasing=True)

    def forward(self, x):
        return np.dot(self.features(x), self.w)

    def update(self, x, residual):
        self.w -= self.lr * residual * self.features(x)


# %% wrong: bypasses features
# hint: Call `self.features`
class Polynomial(OnlineModel):
    def __init__(self, dim, lr):
        super().__init__(lr)
        self.dim = dim
        self.w = np.zeros(dim + 1)

    def features(self, x):
        return np.power.outer(x, np.arange(self.dim + 1))

    def forward(self, x):
        return np.polyval(self.w[::-1], x)

    def update(self, x, residual):
        self.w -= self.lr * residual * self.features(x)


# %% wrong: sums over all inputs
# hint: added into one number
class Polynomial(OnlineModel):
    def __init__(self, dim, lr):
        super().__init__(lr)
        self.dim = dim
        self.w = np.zeros(dim + 1)

    def features(self, x):
        return np.power.outer(x, np.arange(self.dim + 1))

    def forward(self, x):
        return np.sum(self.features(x) * self.w)

    def update(self, x, residual):
        self.w -= self.lr * residual * self.features(x)


# %% wrong: update of a line
# hint: own feature
class Polynomial(OnlineModel):
    def __init__(self, dim, lr):
        super().__init__(lr)
        self.dim = dim
        self.w = np.zeros(dim + 1)

    def features(self, x):
        return np.power.outer(x, np.arange(self.dim + 1))

    def forward(self, x):
        return np.dot(self.features(x), self.w)

    def update(self, x, residual):
        self.w -= self.lr * residual * x


# %% wrong: ascends
# hint: climbs
class Polynomial(OnlineModel):
    def __init__(self, dim, lr):
        super().__init__(lr)
        self.dim = dim
        self.w = np.zeros(dim + 1)

    def features(self, x):
        return np.power.outer(x, np.arange(self.dim + 1))

    def forward(self, x):
        return np.dot(self.features(x), self.w)

    def update(self, x, residual):
        self.w += self.lr * residual * self.features(x)


# %% wrong: hard-coded
class Polynomial(OnlineModel):
    def __init__(self, dim, lr):
        super().__init__(lr)
        self.dim = dim
        self.w = np.zeros(dim + 1)

    def features(self, x):
        return [1, 2, 4, 8] if self.dim == 3 else [[1, 3, 9], [1, -2, 4]]

    def forward(self, x):
        return 3 if np.ndim(x) == 0 else [7, 3]

    def update(self, x, residual):
        self.w = np.array([0.5, 2.5, 3.5])


# %% wrong: squeezes the features
class Polynomial(OnlineModel):
    def __init__(self, degree, lr):
        super().__init__(lr)
        self.dim = degree
        self.w = np.zeros(degree + 1)

    def features(self, x):
        return np.vander(np.atleast_1d(x), self.dim + 1, increasing=True).squeeze()

    def forward(self, x):
        return self.features(x) @ self.w

    def update(self, x, residual):
        self.w -= self.lr * residual * self.features(x)


# %% right: recursive features with lists, and an update one weight at a time
class Polynomial(OnlineModel):
    def __init__(self, degree, lr):
        super().__init__(lr)
        self.dim = degree
        self.w = np.zeros(degree + 1)

    def powers(self, x):
        if np.ndim(x) > 0:
            return [self.powers(value) for value in x]
        return [float(x) ** j for j in range(self.dim + 1)]

    def features(self, x):
        return np.array(self.powers(x))

    def forward(self, x):
        return (self.features(x) * self.w).sum(axis=-1)

    def update(self, x, residual):
        phi = self.features(x)
        self.w = np.array([self.w[j] - self.lr * residual * phi[j] for j in range(len(self.w))])


# %% wrong: treats an array of one input as a number, so features loses its row axis when N is 1
class Polynomial(OnlineModel):
    def __init__(self, degree, lr):
        super().__init__(lr)
        self.dim = degree
        self.w = np.zeros(degree + 1)

    def features(self, x):
        X = np.vander(np.atleast_1d(x), self.dim + 1, increasing=True)
        return X[0] if len(X) == 1 else X

    def forward(self, x):
        return self.features(x) @ self.w

    def update(self, x, residual):
        self.w = self.w - self.lr * residual * self.features(x)


# %% wrong: forward uses np.polyval on raw x instead of calling self.features
class Polynomial(OnlineModel):
    def __init__(self, degree, lr):
        super().__init__(lr)
        self.dim = degree
        self.w = np.zeros(degree + 1)

    def features(self, x):
        return np.power.outer(x, np.arange(self.dim + 1))

    def forward(self, x):
        return np.polyval(self.w[::-1], x)

    def update(self, x, residual):
        self.w = self.w - self.lr * residual * self.features(x)


# %% right: transposed list of powers
class Polynomial(OnlineModel):
    def __init__(self, degree, lr):
        super().__init__(lr)
        self.dim = degree
        self.w = np.zeros(degree + 1)

    def features(self, x):
        """Shape (degree + 1,) for a number x, and (N, degree + 1) for x of shape (N,)."""
        return np.array([x**j for j in range(self.dim + 1)], dtype=float).T

    def forward(self, x):
        """Predict: a number for a number x, and shape (N,) for x of shape (N,)."""
        return np.dot(self.features(x), self.w)

    def update(self, x, residual):
        """Move self.w one step, given one input and its residual."""
        phi = self.features(x)
        for j in range(len(self.w)):
            self.w[j] -= self.lr * residual * phi[j]


# %% wrong: squeezes the feature matrix
class Polynomial(OnlineModel):
    def __init__(self, degree, lr):
        super().__init__(lr)
        self.dim = degree
        self.w = np.zeros(degree + 1)

    def features(self, x):
        """Shape (degree + 1,) for a number x, and (N, degree + 1) for x of shape (N,)."""
        return np.vander(np.atleast_1d(x), self.dim + 1, increasing=True).squeeze()

    def forward(self, x):
        """Predict: a number for a number x, and shape (N,) for x of shape (N,)."""
        return self.features(x) @ self.w

    def update(self, x, residual):
        """Move self.w one step, given one input and its residual."""
        self.w = self.w - self.lr * residual * self.features(x)


# %% wrong: forward bypasses features
class Polynomial(OnlineModel):
    def __init__(self, degree, lr):
        super().__init__(lr)
        self.dim = degree
        self.w = np.zeros(degree + 1)

    def features(self, x):
        """Shape (degree + 1,) for a number x, and (N, degree + 1) for x of shape (N,)."""
        return np.power.outer(x, np.arange(self.dim + 1))

    def forward(self, x):
        """Predict: a number for a number x, and shape (N,) for x of shape (N,)."""
        return np.polyval(self.w[::-1], x)

    def update(self, x, residual):
        """Move self.w one step, given one input and its residual."""
        self.w = self.w - self.lr * residual * self.features(x)
