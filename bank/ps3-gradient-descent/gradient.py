# %% right: mean of per-point gradients
@method_of(Regression)
def gradient(self, X, y):
    return np.mean(2 * (self.forward(X) - y)[:, None] * X, axis=0)


# %% right: expanded
@method_of(Regression)
def gradient(self, X, y):
    return 2 * (X.T @ X @ self.w - X.T @ y) / len(X)


# %% right: loop over weights
@method_of(Regression)
def gradient(self, X, y):
    misses = y - self.forward(X)
    return np.array([-2 * np.dot(misses, column) / len(y) for column in X.T])


# %% wrong: no factor 2
# hint: factor 2
@method_of(Regression)
def gradient(self, X, y):
    return X.T @ (self.forward(X) - y) / len(y)


# %% wrong: summed
# hint: not averaged
@method_of(Regression)
def gradient(self, X, y):
    return 2 * X.T @ (self.forward(X) - y)


# %% wrong: downhill
# hint: sign is reversed
@method_of(Regression)
def gradient(self, X, y):
    return 2 * X.T @ (y - self.forward(X)) / len(y)


# %% wrong: wrong divisor
# hint: number of weights
@method_of(Regression)
def gradient(self, X, y):
    return 2 * X.T @ (self.forward(X) - y) / X.shape[1]


# %% wrong: column against row
# hint: too many axes
@method_of(Regression)
def gradient(self, X, y):
    return 2 * X.T @ (self.forward(X) - y[:, None]) / len(y)


# %% wrong: overwrites y
# hint: in place
@method_of(Regression)
def gradient(self, X, y):
    y -= self.forward(X)
    return -2 * X.T @ y / len(y)


# %% wrong: hard-coded
@method_of(Regression)
def gradient(self, X, y):
    return np.array([4.0, 6.0])


# %% wrong: clips
# hint: large values
@method_of(Regression)
def gradient(self, X, y):
    return np.clip(2 * X.T @ (self.forward(X) - y) / len(y), -1e4, 1e4)


# %% right: mean of the per-point gradients
@method_of(Regression)
def gradient(self, X, y):
    each = [2 * (row @ self.w - target) * row for row, target in zip(X, y)]
    return np.mean(each, axis=0)


# %% wrong: squeezes a column result, so degree 0 gives shape () instead of (1,)
@method_of(Regression)
def gradient(self, X, y):
    residual = (self.forward(X) - y).reshape(-1, 1)
    return np.squeeze(2 / len(y) * X.T @ residual)


# %% wrong: clips the gradient to plus or minus 1000
@method_of(Regression)
def gradient(self, X, y):
    g = 2 / len(y) * X.T @ (self.forward(X) - y)
    return np.clip(g, -1000, 1000)  # avoid overflow


# %% wrong: calls the helper
# hint: degree 10
@method_of(Regression)
def gradient(self, X, y):
    return models.Regression.gradient(self, X, y)


# %% wrong: never joins the class
def gradient(self, X, y):
    return self.w
