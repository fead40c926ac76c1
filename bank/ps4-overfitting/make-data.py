# %% right: scaled standard normal
def make_data(rng, n):
    x = rng.random(n)
    return x, np.sin(x * 2 * np.pi) + 0.1 * rng.standard_normal(n)


# %% right: loops and lists
def make_data(rng, n):
    import math

    xs = [rng.uniform() for _ in range(n)]
    ys = [math.sin(math.tau * x) + rng.normal(scale=0.1) for x in xs]
    return np.array(xs), np.array(ys)


# %% right: noise centred on the curve
def make_data(rng, n):
    x = rng.uniform(low=0.0, high=1.0, size=n)
    print("drew", n)
    return [x, rng.normal(loc=np.sin(2 * np.pi * x), scale=0.1)]


# %% wrong: variance used as SD
# hint: not the variance
def make_data(rng, n):
    x = rng.uniform(size=n)
    return x, np.sin(2 * np.pi * x) + rng.normal(0, 0.1**2, n)


# %% wrong: root of the SD
# hint: standard deviation already
def make_data(rng, n):
    x = rng.uniform(size=n)
    return x, np.sin(2 * np.pi * x) + rng.normal(0, np.sqrt(0.1), n)


# %% wrong: no 2 pi
# hint: 2π is missing
def make_data(rng, n):
    x = rng.uniform(size=n)
    return x, np.sin(x) + rng.normal(0, 0.1, n)


# %% wrong: one noise for all
# hint: One noise value
def make_data(rng, n):
    x = rng.uniform(size=n)
    return x, np.sin(2 * np.pi * x) + rng.normal(0, 0.1)


# %% wrong: sorts the inputs
# hint: sorted
def make_data(rng, n):
    x = np.sort(rng.uniform(size=n))
    return x, np.sin(2 * np.pi * x) + rng.normal(0, 0.1, n)


# %% wrong: own generator, with the visible seed
def make_data(rng, n):
    rng = np.random.default_rng(0)
    x = rng.uniform(size=n)
    return x, np.sin(2 * np.pi * x) + rng.normal(0, 0.1, n)


# %% right: two list comprehensions, inputs first and then noises
def make_data(rng, n):
    x = np.array([rng.uniform(0, 1) for _ in range(n)])
    noise = np.array([rng.normal() for _ in range(n)])
    return x, np.sin(2 * np.pi * x) + 0.1 * noise


# %% wrong: draws each input and its noise in turn, not all inputs first
def make_data(rng, n):
    x, y = np.zeros(n), np.zeros(n)
    for i in range(n):
        x[i] = rng.uniform()
        y[i] = np.sin(2 * np.pi * x[i]) + rng.normal(0, 0.1)
    return x, y


# %% right: named constants and keywords
def make_data(rng, n):
    """Draw n noisy points of the sine wave.

    rng: a NumPy generator, as made by np.random.default_rng(seed)

    Returns (x, y), two arrays of shape (n,).
    """
    noise_sd = 0.1
    x = rng.uniform(size=n)
    noise = noise_sd * rng.normal(size=n)
    return x, noise + np.sin(2 * np.pi * x)


# %% wrong: draws input and noise point by point
def make_data(rng, n):
    """Draw n noisy points of the sine wave.

    rng: a NumPy generator, as made by np.random.default_rng(seed)

    Returns (x, y), two arrays of shape (n,).
    """
    x, y = np.zeros(n), np.zeros(n)
    for i in range(n):
        x[i] = rng.uniform(0, 1)
        y[i] = np.sin(2 * np.pi * x[i]) + rng.normal(0, 0.1)
    return x, y
