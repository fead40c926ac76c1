# %% right: indices and named steps
@method_of(OnlineModel)
def train(self, x, y, epochs):
    for _epoch in range(epochs):
        for i in range(len(x)):
            y_hat = self.forward(x[i])
            residual = self.backward(y_hat, y[i])
            self.update(x[i], residual)


# %% right: one flat loop
@method_of(OnlineModel)
def train(self, x, y, epochs):
    for step in range(epochs * len(x)):
        i = step % len(x)
        self.update(x[i], self.backward(self.forward(x[i]), y[i]))
    return self


# %% right: own helper and a print
def learn_point(model, point):
    a, b = point
    model.update(x=a, residual=model.backward(y_hat=model.forward(a), y=b))


@method_of(OnlineModel)
def train(self, x, y, epochs):
    done = 0
    while done < epochs:
        for point in np.column_stack([x, y]):
            learn_point(self, point)
        done += 1
    print("trained for", done, "epochs")


# %% right: reports its progress through evaluate
@method_of(OnlineModel)
def train(self, x, y, epochs):
    self.history = []
    for _ in range(epochs):
        for i in range(len(x)):
            self.update(x[i], self.backward(self.forward(x[i]), y[i]))
        self.history.append(self.evaluate(x, y))
    return self.history


# %% right: a method of its own
@method_of(OnlineModel)
def step(self, x, y):
    self.update(x, self.backward(self.forward(x), y))


@method_of(OnlineModel)
def train(self, x, y, epochs):
    for point in list(zip(x, y, strict=True)) * epochs:
        self.step(*point)


# %% wrong: ignores epochs
# hint: after one pass
@method_of(OnlineModel)
def train(self, x, y, epochs):
    for i in range(len(x)):
        self.update(x[i], self.backward(self.forward(x[i]), y[i]))


# %% wrong: counts from one
# hint: one epoch too few
@method_of(OnlineModel)
def train(self, x, y, epochs):
    for _ in range(1, epochs):
        for i in range(len(x)):
            self.update(x[i], self.backward(self.forward(x[i]), y[i]))


# %% wrong: update outside the inner loop
# hint: last point only
@method_of(OnlineModel)
def train(self, x, y, epochs):
    for _ in range(epochs):
        for i in range(len(x)):
            residual = self.backward(self.forward(x[i]), y[i])
        self.update(x[i], residual)


# %% wrong: loops swapped
# hint: wrong way round
@method_of(OnlineModel)
def train(self, x, y, epochs):
    for i in range(len(x)):
        for _ in range(epochs):
            self.update(x[i], self.backward(self.forward(x[i]), y[i]))


# %% wrong: predicts once per epoch
# hint: stale
@method_of(OnlineModel)
def train(self, x, y, epochs):
    for _ in range(epochs):
        y_hat = self.forward(x)
        for i in range(len(x)):
            self.update(x[i], self.backward(y_hat[i], y[i]))


# %% wrong: arguments of backward swapped
# hint: wrong sign
@method_of(OnlineModel)
def train(self, x, y, epochs):
    for _ in range(epochs):
        for i in range(len(x)):
            self.update(x[i], self.backward(y[i], self.forward(x[i])))


# %% wrong: sorts x in place
# hint: in place
@method_of(OnlineModel)
def train(self, x, y, epochs):
    x.sort()
    for _ in range(epochs):
        for i in range(len(x)):
            self.update(x[i], self.backward(self.forward(x[i]), y[i]))


# %% wrong: hard-coded
@method_of(OnlineModel)
def train(self, x, y, epochs):
    self.a = 2.111489 if epochs == 1 else 1.9102372


# %% wrong: never calls backward
# hint: Get it from `self.backward`
@method_of(OnlineModel)
def train(self, x, y, epochs):
    for _ in range(epochs):
        for i in range(len(x)):
            self.update(x[i], self.forward(x[i]) - y[i])


# %% wrong: one target for each input
@method_of(OnlineModel)
def train(self, x, y, epochs):
    for _ in range(epochs):
        for a, b in dict(zip(x, y, strict=True)).items():
            self.update(a, self.backward(self.forward(a), b))


# %% wrong: skips small residuals
# hint: very small errors
@method_of(OnlineModel)
def train(self, x, y, epochs):
    for _ in range(epochs):
        for i in range(len(x)):
            residual = self.backward(self.forward(x[i]), y[i])
            if abs(residual) > 1e-8:
                self.update(x[i], residual)


# %% wrong: stops when the error rises
@method_of(OnlineModel)
def train(self, x, y, epochs):
    for _ in range(epochs):
        before = self.evaluate(x, y)
        for i in range(len(x)):
            self.update(x[i], self.backward(self.forward(x[i]), y[i]))
        if self.evaluate(x, y) > before:
            break


# %% wrong: visits the points in the order of x
# hint: sorted by x
@method_of(OnlineModel)
def train(self, x, y, epochs):
    for _ in range(epochs):
        for i in np.argsort(x, kind="stable"):
            self.update(x[i], self.backward(self.forward(x[i]), y[i]))


# %% right: own step method added with method_of, a while loop and a returned history
@method_of(OnlineModel)
def learn_one(self, xi, yi):
    self.update(xi, self.backward(self.forward(xi), yi))


@method_of(OnlineModel)
def train(self, x, y, epochs):
    history = []
    while len(history) < epochs:
        for i in range(len(x)):
            self.learn_one(x[i], y[i])
        history.append(self.evaluate(x, y))
        if len(history) % 25 == 1:
            print(f"epoch {len(history)}: {history[-1]:.4f}")
    return history


# %% wrong: builds the zip once outside the loop, so only the first epoch does anything
@method_of(OnlineModel)
def train(self, x, y, epochs):
    points = zip(x, y)
    for epoch in range(epochs):
        for xi, yi in points:
            self.update(xi, self.backward(self.forward(xi), yi))


# %% wrong: stops early once the training error is NaN or infinite
@method_of(OnlineModel)
def train(self, x, y, epochs):
    for epoch in range(epochs):
        for xi, yi in zip(x, y):
            self.update(xi, self.backward(self.forward(xi), yi))
        if not np.isfinite(self.evaluate(x, y)):
            print("Diverged at epoch", epoch)
            break


# %% wrong: pairs the points in a dict, which drops repeated inputs
@method_of(OnlineModel)
def train(self, x, y, epochs):
    targets = dict(zip(x, y))
    for epoch in range(epochs):
        for xi, yi in targets.items():
            residual = self.backward(self.forward(xi), yi)
            self.update(xi, residual)


# %% right: index loop with progress prints
@method_of(OnlineModel)
def train(self, x, y, epochs):
    """Make `epochs` passes over x and y, both of shape (N,), with one update per point."""
    for epoch in range(1, epochs + 1):
        for i in range(len(x)):
            r = self.backward(self.forward(x[i]), y[i])
            self.update(x[i], r)
        if epoch % 25 == 0:
            print(f"epoch {epoch}: MSE {self.evaluate(x, y):.3f}")


# %% wrong: zip is used up after one epoch
@method_of(OnlineModel)
def train(self, x, y, epochs):
    """Make `epochs` passes over x and y, both of shape (N,), with one update per point."""
    points = zip(x, y)
    for _ in range(epochs):
        for xi, yi in points:
            self.update(xi, self.backward(self.forward(xi), yi))


# %% wrong: stops once the error settles
@method_of(OnlineModel)
def train(self, x, y, epochs):
    """Make `epochs` passes over x and y, both of shape (N,), with one update per point."""
    previous = np.inf
    for _ in range(epochs):
        for xi, yi in zip(x, y):
            self.update(xi, self.backward(self.forward(xi), yi))
        error = self.evaluate(x, y)
        if abs(previous - error) < 1e-9:
            break
        previous = error
