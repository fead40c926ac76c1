# %% right: norm
@method_of(Regression)
def mse(self, X, y):
    return np.linalg.norm(X @ self.w - y) ** 2 / X.shape[0]


# %% right: loop
@method_of(Regression)
def mse(self, X, y):
    y_hat = self.forward(X)
    return sum((y_hat[i] - y[i]) ** 2 for i in range(len(y))) / len(y)


# %% right: dot product
@method_of(Regression)
def mse(self, X, y):
    misses = y - self.forward(X)
    return float(misses.dot(misses) / len(misses))


# %% wrong: sum
# hint: sum of the squared
@method_of(Regression)
def mse(self, X, y):
    return np.sum((self.forward(X) - y) ** 2)


# %% wrong: half
# hint: half the MSE
@method_of(Regression)
def mse(self, X, y):
    return np.sum((self.forward(X) - y) ** 2) / (2 * len(y))


# %% wrong: root
# hint: root of the MSE
@method_of(Regression)
def mse(self, X, y):
    return np.mean((self.forward(X) - y) ** 2) ** 0.5


# %% wrong: wrong divisor
# hint: number of weights
@method_of(Regression)
def mse(self, X, y):
    return np.sum((self.forward(X) - y) ** 2) / X.shape[1]


# %% wrong: column against row
# hint: (n, 1)
@method_of(Regression)
def mse(self, X, y):
    return np.mean((self.forward(X) - y.reshape(-1, 1)) ** 2)


# %% wrong: hard-coded
@method_of(Regression)
def mse(self, X, y):
    return 9.0


# %% wrong: squares the mean
# hint: then squared
@method_of(Regression)
def mse(self, X, y):
    return np.mean(self.forward(X) - y) ** 2


# %% wrong: rounds
# hint: tiny values
@method_of(Regression)
def mse(self, X, y):
    return round(np.mean((self.forward(X) - y) ** 2), 8)


# %% right: scikit-learn's mean_squared_error
from sklearn.metrics import mean_squared_error


@method_of(Regression)
def mse(self, X, y):
    return mean_squared_error(y, self.forward(X))


# %% wrong: rounds the error to 8 decimals, losing very small errors
@method_of(Regression)
def mse(self, X, y):
    return round(float(np.mean((self.forward(X) - y) ** 2)), 8)


# %% wrong: calls the helper
# hint: degree 10
@method_of(Regression)
def mse(self, X, y):
    return models.Regression.mse(self, X, y)


# %% wrong: calls the helper's loss
# hint: many points
@method_of(Regression)
def mse(self, X, y):
    return models.PolynomialModel.loss(self, self.forward(X), y)


# %% wrong: never joins the class
def mse(self, X, y):
    return 0.0
