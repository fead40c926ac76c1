# %% right: named steps
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    X = model.transform(x)
    for _ in range(steps):
        rows = choose_batch(n=len(x), method=method, rng=rng, batch_size=batch_size)
        slope = model.gradient(X[rows, :], y[rows])
        model.update(slope, lr=lr, lam=lam)
    e_in, e_out = model.mse(X, y), model.mse(model.transform(test[0]), test[1])
    return model.w.copy(), e_in, e_out


# %% right: transforms each batch, with a helper
def score(model, data):
    return model.mse(model.transform(data[0]), data[1])


def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    taken = 0
    while taken < steps:
        rows = choose_batch(len(x), method, rng, batch_size)
        model.update(model.gradient(model.transform(x[rows]), y[rows]), lr, lam)
        taken += 1
    return model.w, score(model, train), score(model, test)


# %% right: draws the batches first
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    X = model.transform(x)
    batches = [choose_batch(y.size, method, rng, batch_size) for _ in range(steps)]
    for rows in batches:
        model.update(model.gradient(X[rows], y[rows]), lr, lam)
    errors = [float(model.mse(model.transform(a), b)) for a, b in (train, test)]
    return (model.w, *errors)


# %% wrong: batch drawn once
# hint: every step
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    X = model.transform(x)
    rows = choose_batch(len(x), method, rng, batch_size)
    for _ in range(steps):
        model.update(model.gradient(X[rows], y[rows]), lr, lam)
    e_in, e_out = model.mse(X, y), model.mse(model.transform(test[0]), test[1])
    return model.w, e_in, e_out


# %% wrong: still divides by N
# hint: divided by N
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    X = model.transform(x)
    for _ in range(steps):
        rows = choose_batch(len(x), method, rng, batch_size)
        model.update(model.gradient(X[rows], y[rows]) * len(rows) / len(x), lr, lam)
    e_in, e_out = model.mse(X, y), model.mse(model.transform(test[0]), test[1])
    return model.w, e_in, e_out


# %% wrong: resets each step
# hint: reset at every step
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    X = model.transform(x)
    for _ in range(steps):
        model.w = np.zeros(model.degree + 1)
        rows = choose_batch(len(x), method, rng, batch_size)
        model.update(model.gradient(X[rows], y[rows]), lr, lam)
    e_in, e_out = model.mse(X, y), model.mse(model.transform(test[0]), test[1])
    return model.w, e_in, e_out


# %% wrong: restarts from zero
# hint: current weights
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    X = model.transform(x)
    model.w = np.zeros(model.degree + 1)
    for _ in range(steps):
        rows = choose_batch(len(x), method, rng, batch_size)
        model.update(model.gradient(X[rows], y[rows]), lr, lam)
    e_in, e_out = model.mse(X, y), model.mse(model.transform(test[0]), test[1])
    return model.w, e_in, e_out


# %% wrong: penalty in the errors
# hint: penalty is counted
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    X = model.transform(x)
    for _ in range(steps):
        rows = choose_batch(len(x), method, rng, batch_size)
        model.update(model.gradient(X[rows], y[rows]), lr, lam)
    e_in, e_out = model.mse(X, y), model.mse(model.transform(test[0]), test[1])
    penalty = lam * np.sum(model.w[1:] ** 2)
    return model.w, e_in + penalty, e_out + penalty


# %% wrong: drops lam
# hint: does not reach
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    X = model.transform(x)
    for _ in range(steps):
        rows = choose_batch(len(x), method, rng, batch_size)
        model.update(model.gradient(X[rows], y[rows]), lr)
    e_in, e_out = model.mse(X, y), model.mse(model.transform(test[0]), test[1])
    return model.w, e_in, e_out


# %% wrong: drops batch_size
# hint: should be given
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    X = model.transform(x)
    for _ in range(steps):
        rows = choose_batch(len(x), method, rng)
        model.update(model.gradient(X[rows], y[rows]), lr, lam)
    e_in, e_out = model.mse(X, y), model.mse(model.transform(test[0]), test[1])
    return model.w, e_in, e_out


# %% wrong: fits the test data
# hint: test data
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = test
    X = model.transform(x)
    for _ in range(steps):
        rows = choose_batch(len(x), method, rng, batch_size)
        model.update(model.gradient(X[rows], y[rows]), lr, lam)
    return model.w, model.mse(model.transform(train[0]), train[1]), model.mse(X, y)


# %% wrong: error of the last batch
# hint: last batch
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    X = model.transform(x)
    for _ in range(steps):
        rows = choose_batch(len(x), method, rng, batch_size)
        model.update(model.gradient(X[rows], y[rows]), lr, lam)
    e_in, e_out = model.mse(X[rows], y[rows]), model.mse(model.transform(test[0]), test[1])
    return model.w, e_in, e_out


# %% wrong: hard-coded
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    return np.array([4.0]), 5.0, 10.0


# %% right: adds a method to the model
@method_of(Regression)
def step(self, X, y, lr, lam):
    self.update(self.gradient(X, y), lr, lam)


def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    X = model.transform(x)
    for _ in range(steps):
        rows = choose_batch(len(x), method, rng, batch_size)
        model.step(X[rows], y[rows], lr, lam)
    return model.w, model.mse(X, y), model.mse(model.transform(test[0]), test[1])


# %% wrong: trains a copy
# hint: passed in
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    import copy

    model = copy.deepcopy(model)
    x, y = train
    X = model.transform(x)
    for _ in range(steps):
        rows = choose_batch(len(x), method, rng, batch_size)
        model.update(model.gradient(X[rows], y[rows]), lr, lam)
    return model.w, model.mse(X, y), model.mse(model.transform(test[0]), test[1])


# %% wrong: its own generator
# hint: should be given
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    rng = np.random.default_rng(0)
    x, y = train
    X = model.transform(x)
    for _ in range(steps):
        rows = choose_batch(len(x), method, rng, batch_size)
        model.update(model.gradient(X[rows], y[rows]), lr, lam)
    return model.w, model.mse(X, y), model.mse(model.transform(test[0]), test[1])


# %% wrong: ignores the batch
# hint: all the points
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    X = model.transform(x)
    for _ in range(steps):
        choose_batch(len(x), method, rng, batch_size)
        model.update(model.gradient(X, y), lr, lam)
    return model.w, model.mse(X, y), model.mse(model.transform(test[0]), test[1])


# %% wrong: drops lr
# hint: `lr` does not reach
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    X = model.transform(x)
    for _ in range(steps):
        rows = choose_batch(len(x), method, rng, batch_size)
        model.update(model.gradient(X[rows], y[rows]), 0.1, lam)
    return model.w, model.mse(X, y), model.mse(model.transform(test[0]), test[1])


# %% wrong: stops when the gradient is small
# hint: tiny values
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    X = model.transform(x)
    for _ in range(steps):
        rows = choose_batch(len(x), method, rng, batch_size)
        if np.abs(model.gradient(X[rows], y[rows])).max() < 1e-6:
            break
        model.update(model.gradient(X[rows], y[rows]), lr, lam)
    return model.w, model.mse(X, y), model.mse(model.transform(test[0]), test[1])


# %% wrong: drops repeated rows
# hint: repeats
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    X = model.transform(x)
    for _ in range(steps):
        rows = np.unique(choose_batch(len(x), method, rng, batch_size))
        model.update(model.gradient(X[rows], y[rows]), lr, lam)
    return model.w, model.mse(X, y), model.mse(model.transform(test[0]), test[1])


# %% right: while loop, keyword arguments, transforms each batch, prints at the end
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    x, y = train
    done = 0
    while done < steps:
        rows = choose_batch(n=len(x), method=method, rng=rng, batch_size=batch_size)
        g = model.gradient(X=model.transform(x[rows]), y=y[rows])
        model.update(gradient=g, lr=lr, lam=lam)
        done += 1
    errors = [model.mse(model.transform(a), b) for a, b in (train, test)]
    print("finished", done, "steps")
    return model.w.copy(), errors[0], errors[1]


# %% right: own step helper and a loss history
def one_step(model, X, y, rows, lr, lam):
    model.update(model.gradient(np.take(X, rows, axis=0), np.take(y, rows)), lr, lam)


def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    X, y = model.transform(train[0]), train[1]
    history = [model.mse(X, y)]
    for _ in range(steps):
        one_step(model, X, y, choose_batch(len(y), method, rng, batch_size), lr, lam)
        history.append(model.mse(X, y))
    return model.w, history[-1], model.mse(model.transform(test[0]), test[1])


# %% wrong: stops early when the gradient is tiny, instead of taking exactly steps steps
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    X, y = model.transform(train[0]), train[1]
    for _ in range(steps):
        rows = choose_batch(len(y), method, rng, batch_size)
        g = model.gradient(X[rows], y[rows])
        if np.linalg.norm(g) < 1e-8:
            break
        model.update(g, lr, lam)
    return model.w, model.mse(X, y), model.mse(model.transform(test[0]), test[1])


# %% wrong: does not pass batch_size on to choose_batch
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    X, y = model.transform(train[0]), train[1]
    for _ in range(steps):
        rows = choose_batch(len(y), method, rng)
        model.update(model.gradient(X[rows], y[rows]), lr, lam)
    return model.w, model.mse(X, y), model.mse(model.transform(test[0]), test[1])


# %% right: transforms each batch and uses keywords
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    """Train the model in place, and return (w, training error, test error)."""
    x, y = train
    done = 0
    while done < steps:
        rows = choose_batch(n=len(x), method=method, rng=rng, batch_size=batch_size)
        g = model.gradient(model.transform(x[rows]), y[rows])
        model.update(g, lr=lr, lam=lam)
        done += 1
    e_in, e_out = (model.mse(model.transform(xs), ys) for xs, ys in (train, test))
    return model.w.copy(), e_in, e_out


# %% wrong: forgets to pass batch_size
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    """Train the model in place, and return (w, training error, test error)."""
    X, y = model.transform(train[0]), train[1]
    for _ in range(steps):
        rows = choose_batch(len(y), method, rng)
        model.update(model.gradient(X[rows], y[rows]), lr, lam)
    return model.w, model.mse(X, y), model.mse(model.transform(test[0]), test[1])


# %% wrong: boolean mask drops repeated rows
def fit(model, train, test, method, rng, steps, lr=0.1, lam=0.0, batch_size=None):
    """Train the model in place, and return (w, training error, test error)."""
    X, y = model.transform(train[0]), train[1]
    for _ in range(steps):
        mask = np.zeros(len(y), dtype=bool)
        mask[choose_batch(len(y), method, rng, batch_size)] = True
        model.update(model.gradient(X[mask], y[mask]), lr, lam)
    return model.w, model.mse(X, y), model.mse(model.transform(test[0]), test[1])
