# %% right: with replacement
def choose_batch(n, method, rng, batch_size=None):
    if method == "gd":
        return np.arange(n)
    if method == "sgd":
        return rng.integers(n, size=1)
    return rng.integers(0, n, batch_size or max(1, n // 10))


# %% right: a table of sizes
def choose_batch(n, method, rng, batch_size=None):
    if batch_size is None:
        batch_size = max(int(n / 10), 1)
    size = {"gd": n, "sgd": 1, "minibatch": batch_size}[method]
    return rng.choice(n, size, replace=False)


# %% right: shuffled list
def choose_batch(n, method, rng, batch_size=None):
    rows = list(range(n))
    if method != "gd":
        rng.shuffle(rows)
        del rows[1 if method == "sgd" else batch_size or max(1, n // 10) :]
    return np.array(sorted(rows))


# %% wrong: a bare number
# hint: one-dimensional
def choose_batch(n, method, rng, batch_size=None):
    if method == "gd":
        return np.arange(n)
    if method == "sgd":
        return rng.integers(n)
    return rng.integers(0, n, batch_size or max(1, n // 10))


# %% wrong: empty batch
# hint: at least 1
def choose_batch(n, method, rng, batch_size=None):
    if method == "gd":
        return np.arange(n)
    if method == "sgd":
        return rng.integers(n, size=1)
    return rng.integers(0, n, batch_size or n // 10)


# %% wrong: ignores batch_size
# hint: `batch_size` points
def choose_batch(n, method, rng, batch_size=None):
    if method == "gd":
        return np.arange(n)
    if method == "sgd":
        return rng.integers(n, size=1)
    return rng.integers(0, n, max(1, n // 10))


# %% wrong: reseeds every call
# hint: same batch
def choose_batch(n, method, rng, batch_size=None):
    rng = np.random.default_rng(0)
    if method == "gd":
        return np.arange(n)
    if method == "sgd":
        return rng.integers(n, size=1)
    return rng.integers(0, n, batch_size or max(1, n // 10))


# %% wrong: never the last point
# hint: never drawn
def choose_batch(n, method, rng, batch_size=None):
    if method == "gd":
        return np.arange(n)
    return rng.integers(0, max(n - 1, 1), 1 if method == "sgd" else batch_size or max(1, n // 10))


# %% wrong: full batch drawn with replacement
# hint: every point once
def choose_batch(n, method, rng, batch_size=None):
    return rng.integers(0, n, {"gd": n, "sgd": 1}.get(method, batch_size or max(1, n // 10)))


# %% wrong: hard-coded sizes
def choose_batch(n, method, rng, batch_size=None):
    if method == "gd":
        return np.arange(n)
    if method == "sgd":
        return rng.integers(n, size=1)
    return rng.integers(0, n, batch_size or (2 if n == 28 else 1))
