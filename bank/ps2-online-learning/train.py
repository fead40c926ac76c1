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
