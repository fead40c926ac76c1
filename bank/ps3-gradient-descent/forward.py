# %% right: dot
@method_of(Regression)
def forward(self, X):
    return np.dot(X, self.w)


# %% right: multiply and add
@method_of(Regression)
def forward(self, X):
    return (X * self.w).sum(axis=1)


# %% right: column by column
@method_of(Regression)
def forward(self, X):
    y_hat = np.zeros(len(X))
    for j, weight in enumerate(self.w):
        y_hat += weight * X[:, j]
    return y_hat


# %% wrong: no sum
# hint: not added up
@method_of(Regression)
def forward(self, X):
    return X * self.w


# %% wrong: a column
# hint: too many axes
@method_of(Regression)
def forward(self, X):
    return X @ self.w.reshape(-1, 1)


# %% wrong: intercept twice
# hint: added twice
@method_of(Regression)
def forward(self, X):
    return X @ self.w + self.w[0]


# %% wrong: reversed weights
# hint: reverse order
@method_of(Regression)
def forward(self, X):
    return X @ self.w[::-1]


# %% wrong: hard-coded
@method_of(Regression)
def forward(self, X):
    return np.array([17.0, 2.0])


# %% wrong: squeezes a single point
# hint: single number
@method_of(Regression)
def forward(self, X):
    return (X @ self.w[:, None]).squeeze()


# %% right: own helper method for one row
@method_of(Regression)
def predict_row(self, row):
    return sum(a * b for a, b in zip(row, self.w))


@method_of(Regression)
def forward(self, X):
    return np.array([self.predict_row(row) for row in X])


# %% wrong: adds w[0] as a bias and ignores column 0, so fails unless that column is ones
@method_of(Regression)
def forward(self, X):
    return self.w[0] + X[:, 1:] @ self.w[1:]


# %% wrong: calls the helper
# hint: degree 10
@method_of(Regression)
def forward(self, X):
    return models.Regression.forward(self, X)
