# %% right: loop
@method_of(OnlineModel)
def evaluate(self, x, y):
    total = 0
    for i in range(len(x)):
        total += (self.forward(x[i]) - y[i]) ** 2
    return total / len(x)


# %% right: dot product
@method_of(OnlineModel)
def evaluate(self, x, y):
    misses = y - self.forward(x)
    return float(misses @ misses) / misses.size


# %% right: square and mean
@method_of(OnlineModel)
def evaluate(self, x, y):
    return np.square(np.subtract(self.forward(x), y)).mean()


# %% right: through backward
@method_of(OnlineModel)
def evaluate(self, x, y):
    return np.mean([self.backward(self.forward(a), b) ** 2 for a, b in zip(x, y, strict=True)])


# %% wrong: sum
# hint: sum of the squared
@method_of(OnlineModel)
def evaluate(self, x, y):
    return np.sum((self.forward(x) - y) ** 2)


# %% wrong: half
# hint: half the MSE
@method_of(OnlineModel)
def evaluate(self, x, y):
    return np.mean(0.5 * (self.forward(x) - y) ** 2)


# %% wrong: root
# hint: root of the MSE
@method_of(OnlineModel)
def evaluate(self, x, y):
    return np.sqrt(np.mean((self.forward(x) - y) ** 2))


# %% wrong: divides by n - 1
# hint: divisor
@method_of(OnlineModel)
def evaluate(self, x, y):
    return np.sum((self.forward(x) - y) ** 2) / (len(x) - 1)


# %% wrong: column against row
# hint: (n, 1)
@method_of(OnlineModel)
def evaluate(self, x, y):
    return np.mean((self.forward(x.reshape(-1, 1)) - y) ** 2)


# %% wrong: learns while evaluating
@method_of(OnlineModel)
def evaluate(self, x, y):
    error = np.mean((self.forward(x) - y) ** 2)
    self.update(x[-1], self.forward(x[-1]) - y[-1])
    return error


# %% wrong: hard-coded
@method_of(OnlineModel)
def evaluate(self, x, y):
    return 9.0


# %% wrong: column targets
# hint: (n, 1)
@method_of(OnlineModel)
def evaluate(self, x, y):
    return np.mean((self.forward(x) - y[:, None]) ** 2)


# %% wrong: rounds the error
@method_of(OnlineModel)
def evaluate(self, x, y):
    return round(np.mean((self.forward(x) - y) ** 2), 4)


# %% right: one forward call for each point, summed in a list
@method_of(OnlineModel)
def evaluate(self, x, y):
    squares = []
    for i in range(len(y)):
        miss = self.forward(x[i]) - y[i]
        squares.append(miss * miss)
    return sum(squares) / len(squares)


# %% wrong: subtracts the predictions from y in place, changing the caller's targets
@method_of(OnlineModel)
def evaluate(self, x, y):
    y -= self.forward(x)
    return np.mean(y**2)


# %% right: one point at a time
@method_of(OnlineModel)
def evaluate(self, x, y):
    """Return the model's MSE, a number, on x and y, both of shape (N,)."""
    total = 0.0
    for xi, yi in zip(x, y):
        total += (self.forward(xi) - yi) ** 2
    return total / len(y)


# %% wrong: keeps the half from the loss
@method_of(OnlineModel)
def evaluate(self, x, y):
    """Return the model's MSE, a number, on x and y, both of shape (N,)."""
    return np.mean(0.5 * (self.forward(x) - y) ** 2)
