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
