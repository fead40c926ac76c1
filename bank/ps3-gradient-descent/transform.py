# %% right: broadcasting
@method_of(Regression)
def transform(self, x):
    return x[:, np.newaxis] ** np.arange(self.degree + 1)


# %% right: column by column
@method_of(Regression)
def transform(self, x):
    X = np.ones((len(x), self.degree + 1))
    for j in range(1, self.degree + 1):
        X[:, j] = X[:, j - 1] * x
    return X


# %% right: nested lists
@method_of(Regression)
def transform(self, x):
    return np.array([[value**j for j in range(len(self.w))] for value in x.tolist()])


# %% wrong: degree off by one
# hint: highest power is missing
@method_of(Regression)
def transform(self, x):
    return np.vander(x, self.degree, increasing=True)


# %% wrong: no ones
# hint: ones is missing
@method_of(Regression)
def transform(self, x):
    return x[:, None] ** np.arange(1, self.degree + 1)


# %% wrong: highest power first
# hint: lowest power to the highest
@method_of(Regression)
def transform(self, x):
    return np.vander(x, self.degree + 1)


# %% wrong: degree 0 fits a line
# hint: Degree 0
@method_of(Regression)
def transform(self, x):
    columns = [np.ones_like(x), x] + [x**j for j in range(2, self.degree + 1)]
    return np.column_stack(columns)


# %% wrong: transposed
# hint: transposed
@method_of(Regression)
def transform(self, x):
    return np.array([x**j for j in range(self.degree + 1)])


# %% wrong: hard-coded
@method_of(Regression)
def transform(self, x):
    return np.array([[1, 2, 4, 8], [1, -3, 9, -27]])[:, : self.degree + 1]


# %% wrong: keeps the first matrix
@method_of(Regression)
def transform(self, x):
    if not hasattr(self, "X"):
        self.X = np.vander(x, self.degree + 1, increasing=True)
    return self.X


# %% right: cumulative product of repeated columns
@method_of(Regression)
def transform(self, x):
    X = np.tile(x.reshape(-1, 1), (1, self.degree + 1))
    X[:, 0] = 1
    return np.cumprod(X, axis=1)


# %% wrong: always starts with the columns 1 and x, so degree 0 has two columns
@method_of(Regression)
def transform(self, x):
    columns = [np.ones(len(x)), x]
    for j in range(2, self.degree + 1):
        columns.append(columns[-1] * x)
    return np.column_stack(columns)


# %% wrong: calls the helper
# hint: degree 10
@method_of(Regression)
def transform(self, x):
    return models.Regression.transform(self, x)
