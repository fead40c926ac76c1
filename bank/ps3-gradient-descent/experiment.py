# %% right: running totals
def experiment(trial, x, y, m=20):
    w_sum, in_sum, out_sum = 0, 0, 0
    for _ in range(m):
        w, e_in, e_out = trial()
        w_sum = w_sum + w
        in_sum += e_in
        out_sum += e_out
    model = Regression(degree=len(w) - 1)
    model.w = w_sum / m
    return in_sum / m, out_sum / m, model.mse(model.transform(x), y)


# %% right: polyval
def experiment(trial, x, y, m=20):
    results = [trial() for _ in range(m)]
    W, e_in, e_out = (np.array(part) for part in zip(*results, strict=True))
    return e_in.mean(), e_out.mean(), np.mean((np.polyval(W.mean(axis=0)[::-1], x) - y) ** 2)


# %% right: averages the predictions
def experiment(trial, x, y, m=20):
    results = [trial() for _ in range(m)]
    predictions = []
    for w, _, _ in results:
        model = Regression(w.size - 1)
        model.w = w
        predictions.append(model.forward(model.transform(x)))
    e_in, e_out = np.mean([result[1:] for result in results], axis=0)
    return e_in, e_out, np.mean((np.mean(predictions, axis=0) - y) ** 2)


# %% wrong: averages the errors
# hint: averaged weights
def experiment(trial, x, y, m=20):
    results = [trial() for _ in range(m)]
    W, e_in, e_out = (np.array(part) for part in zip(*results, strict=True))
    return e_in.mean(), e_out.mean(), np.mean([np.mean((np.polyval(w[::-1], x) - y) ** 2) for w in W])


# %% wrong: last weights
# hint: last trial
def experiment(trial, x, y, m=20):
    results = [trial() for _ in range(m)]
    W, e_in, e_out = (np.array(part) for part in zip(*results, strict=True))
    return e_in.mean(), e_out.mean(), np.mean((np.polyval(W[-1][::-1], x) - y) ** 2)


# %% wrong: sums the weights
# hint: weights are summed
def experiment(trial, x, y, m=20):
    results = [trial() for _ in range(m)]
    W, e_in, e_out = (np.array(part) for part in zip(*results, strict=True))
    return e_in.mean(), e_out.mean(), np.mean((np.polyval(W.sum(axis=0)[::-1], x) - y) ** 2)


# %% wrong: one trial copied
# hint: One trial
def experiment(trial, x, y, m=20):
    results = [trial()] * m
    W, e_in, e_out = (np.array(part) for part in zip(*results, strict=True))
    return e_in.mean(), e_out.mean(), np.mean((np.polyval(W.mean(axis=0)[::-1], x) - y) ** 2)


# %% wrong: sums the errors
# hint: errors are summed
def experiment(trial, x, y, m=20):
    results = [trial() for _ in range(m)]
    W, e_in, e_out = (np.array(part) for part in zip(*results, strict=True))
    return e_in.sum(), e_out.sum(), np.mean((np.polyval(W.mean(axis=0)[::-1], x) - y) ** 2)


# %% wrong: ignores m
def experiment(trial, x, y, m=20):
    results = [trial() for _ in range(20)]
    W, e_in, e_out = (np.array(part) for part in zip(*results, strict=True))
    return e_in.mean(), e_out.mean(), np.mean((np.polyval(W.mean(axis=0)[::-1], x) - y) ** 2)


# %% wrong: hard-coded
def experiment(trial, x, y, m=20):
    return 2.0, 7.0, 5.0


# %% right: adds a method to the model
@method_of(Regression)
def score(self, x, y):
    return self.mse(self.transform(x), y)


def experiment(trial, x, y, m=20):
    results = [trial() for _ in range(m)]
    W, e_in, e_out = (np.array(part) for part in zip(*results, strict=True))
    model = Regression(W.shape[1] - 1)
    model.w = W.mean(axis=0)
    return e_in.mean(), e_out.mean(), model.score(x, y)


# %% wrong: an extra trial to learn the degree
# hint: exactly m times
def experiment(trial, x, y, m=20):
    results = [trial() for _ in range(m)]
    W, e_in, e_out = (np.array(part) for part in zip(*results, strict=True))
    model = Regression(len(trial()[0]) - 1)
    model.w = W.mean(axis=0)
    return e_in.mean(), e_out.mean(), model.mse(model.transform(x), y)


# %% wrong: the degree is the number of weights
def experiment(trial, x, y, m=20):
    results = [trial() for _ in range(m)]
    W, e_in, e_out = (np.array(part) for part in zip(*results, strict=True))
    model = Regression(W.shape[1])
    model.w = W.mean(axis=0)
    return e_in.mean(), e_out.mean(), model.mse(model.transform(x), y)


# %% wrong: averages along the wrong axis
def experiment(trial, x, y, m=20):
    results = [trial() for _ in range(m)]
    W, e_in, e_out = (np.array(part) for part in zip(*results, strict=True))
    model = Regression(W.shape[1] - 1)
    model.w = np.full(W.shape[1], W.mean())
    return e_in.mean(), e_out.mean(), model.mse(model.transform(x), y)


# %% wrong: medians
def experiment(trial, x, y, m=20):
    results = [trial() for _ in range(m)]
    W, e_in, e_out = (np.array(part) for part in zip(*results, strict=True))
    model = Regression(W.shape[1] - 1)
    model.w = W.mean(axis=0)
    return np.median(e_in), np.median(e_out), model.mse(model.transform(x), y)


# %% right: a DataFrame of the trials
import pandas as pd


def experiment(trial, x, y, m=20):
    rows = []
    for _ in range(m):
        w, a, b = trial()
        rows.append([a, b, *w])
    means = pd.DataFrame(rows).mean().to_numpy()
    model = Regression(len(means) - 3)
    model.w = means[2:].copy()
    return means[0], means[1], model.mse(model.transform(x), y)


# %% wrong: calls trial one extra time to learn the degree
def experiment(trial, x, y, m=20):
    model = Regression(len(trial()[0]) - 1)
    ws, a, b = zip(*[trial() for _ in range(m)])
    model.w = np.mean(ws, axis=0)
    return np.mean(a), np.mean(b), model.mse(model.transform(x), y)


# %% wrong: running average halves each time, so later trials' weights count more
def experiment(trial, x, y, m=20):
    average, a, b = None, 0, 0
    for _ in range(m):
        w, e_in, e_out = trial()
        average = w.copy() if average is None else (average + w) / 2
        a += e_in / m
        b += e_out / m
    model = Regression(len(average) - 1)
    model.w = average
    return a, b, model.mse(model.transform(x), y)


# %% right: running totals, again
def experiment(trial, x, y, m=20):
    """Return (mean training error, mean test error, error of the averaged fit). x and y have shape (N,)."""
    w_sum, e_in, e_out = 0.0, 0.0, 0.0
    for _ in range(m):
        w, a, b = trial()
        w_sum = w_sum + w
        e_in += a
        e_out += b
    average = Regression(len(w_sum) - 1)
    average.w = w_sum / m
    return e_in / m, e_out / m, average.mse(average.transform(x), y)


# %% wrong: an extra trial to learn the degree, again
def experiment(trial, x, y, m=20):
    """Return (mean training error, mean test error, error of the averaged fit). x and y have shape (N,)."""
    model = Regression(len(trial()[0]) - 1)
    ws, e_in, e_out = zip(*[trial() for _ in range(m)])
    model.w = np.mean(ws, axis=0)
    return np.mean(e_in), np.mean(e_out), model.mse(model.transform(x), y)
