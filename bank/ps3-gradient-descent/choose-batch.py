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


# %% wrong: ignores rng
# hint: `rng` alone
def choose_batch(n, method, rng, batch_size=None):
    if method == "gd":
        return np.arange(n)
    size = 1 if method == "sgd" else batch_size or max(n // 10, 1)
    return np.random.choice(n, size)


# %% wrong: a new generator for SGD
# hint: `rng` alone
def choose_batch(n, method, rng, batch_size=None):
    if method == "gd":
        return np.arange(n)
    size = 1 if method == "sgd" else batch_size or max(n // 10, 1)
    return (np.random.default_rng() if size == 1 else rng).choice(n, size)


# %% wrong: a window, which seldom holds the ends
# hint: same chance
def choose_batch(n, method, rng, batch_size=None):
    if method == "gd":
        return np.arange(n)
    size = 1 if method == "sgd" else batch_size or max(n // 10, 1)
    return rng.integers(n - size + 1) + np.arange(size)


# %% wrong: one point repeated
# hint: repeats a single point
def choose_batch(n, method, rng, batch_size=None):
    if method == "gd":
        return np.arange(n)
    size = 1 if method == "sgd" else batch_size or max(n // 10, 1)
    return np.full(size, rng.integers(n))


# %% wrong: rounds the default size
# hint: rounded down
def choose_batch(n, method, rng, batch_size=None):
    if method == "gd":
        return np.arange(n)
    size = 1 if method == "sgd" else batch_size or max(round(n / 10), 1)
    return rng.choice(n, size)


# %% wrong: caps the default size
# hint: for many points
def choose_batch(n, method, rng, batch_size=None):
    if method == "gd":
        return np.arange(n)
    size = 1 if method == "sgd" else batch_size or min(max(n // 10, 1), 32)
    return rng.choice(n, size)


# %% right: a window that wraps round
def choose_batch(n, method, rng, batch_size=None):
    if method == "gd":
        return np.arange(n)
    size = 1 if method == "sgd" else batch_size or max(n // 10, 1)
    return (rng.integers(n) + np.arange(size)) % n


# %% right: a prefix of a permutation for all three methods
def choose_batch(n, method, rng, batch_size=None):
    sizes = {"gd": n, "sgd": 1, "minibatch": batch_size or max(1, n // 10)}
    return rng.permutation(n)[: sizes[method]]


# %% wrong: mini-batch is a consecutive window, so end points are drawn less often
def choose_batch(n, method, rng, batch_size=None):
    if method == "gd":
        return np.arange(n)
    size = 1 if method == "sgd" else (batch_size or max(1, n // 10))
    start = rng.integers(0, n - size + 1)
    return np.arange(start, start + size)


# %% wrong: sgd uses batch_size when one is given
def choose_batch(n, method, rng, batch_size=None):
    if method == "gd":
        return np.arange(n)
    if batch_size is None:
        batch_size = 1 if method == "sgd" else max(1, n // 10)
    return rng.choice(n, size=batch_size, replace=False)


# %% right: slice of a permutation
def choose_batch(n, method, rng, batch_size=None):
    """Return a one-dimensional array of integers from 0 to n - 1: the rows for one step."""
    sizes = {"gd": n, "sgd": 1, "minibatch": batch_size or max(n // 10, 1)}
    return rng.permutation(n)[: sizes[method]]


# %% wrong: a random window of neighbours
def choose_batch(n, method, rng, batch_size=None):
    """Return a one-dimensional array of integers from 0 to n - 1: the rows for one step."""
    if method == "gd":
        return np.arange(n)
    size = 1
    if method == "minibatch":
        size = max(1, n // 10) if batch_size is None else batch_size
    start = rng.integers(0, n - size + 1)
    return np.arange(start, start + size)


# %% wrong: rounds the default size to nearest
def choose_batch(n, method, rng, batch_size=None):
    """Return a one-dimensional array of integers from 0 to n - 1: the rows for one step."""
    if method == "gd":
        return np.arange(n)
    if method == "sgd":
        return rng.integers(n, size=1)
    if batch_size is None:
        batch_size = max(1, round(n / 10))
    return rng.choice(n, batch_size, replace=False)
