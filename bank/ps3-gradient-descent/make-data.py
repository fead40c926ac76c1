# %% right: normal with a scale
def make_data(n, variance, rng):
    x = rng.uniform(0, 1, n)
    return x, np.cos(2 * np.pi * x) + rng.normal(0, variance**0.5, n)


# %% right: noise first, x sorted
def make_data(n, variance, rng):
    noise = rng.normal(scale=np.sqrt(variance), size=n)
    x = np.sort(rng.random(n))
    return x, np.cos(2 * np.pi * x) + noise


# %% right: point by point
import math


def make_data(n, variance, rng):
    xs, ys = [], []
    for _ in range(n):
        xs.append(rng.random())
        ys.append(rng.normal(math.cos(math.tau * xs[-1]), math.sqrt(variance)))
    return np.array(xs), np.array(ys)


# %% wrong: variance as standard deviation
# hint: square root of the variance
def make_data(n, variance, rng):
    x = rng.uniform(0, 1, n)
    return x, np.cos(2 * np.pi * x) + rng.normal(0, variance, n)


# %% wrong: one noise for all
# hint: its own noise
def make_data(n, variance, rng):
    x = rng.uniform(0, 1, n)
    return x, np.cos(2 * np.pi * x) + rng.normal(0, np.sqrt(variance))


# %% wrong: x sorted without y
# hint: its own x
def make_data(n, variance, rng):
    x = rng.uniform(0, 1, n)
    y = np.cos(2 * np.pi * x) + rng.normal(0, np.sqrt(variance), n)
    return np.sort(x), y


# %% wrong: columns
# hint: shape (n,)
def make_data(n, variance, rng):
    x = rng.random((n, 1))
    return x, np.cos(2 * np.pi * x) + rng.normal(0, np.sqrt(variance), (n, 1))


# %% wrong: ignores rng
# hint: `rng` alone
def make_data(n, variance, rng):
    rng = np.random.default_rng(42)
    x = rng.uniform(0, 1, n)
    return x, np.cos(2 * np.pi * x) + rng.normal(0, np.sqrt(variance), n)


# %% wrong: evenly spaced inputs
# hint: should be random
def make_data(n, variance, rng):
    x = np.linspace(0, 1, n)
    return x, np.cos(2 * np.pi * x) + rng.normal(0, np.sqrt(variance), n)


# %% wrong: uniform noise
# hint: Gaussian
def make_data(n, variance, rng):
    x = rng.uniform(0, 1, n)
    return x, np.cos(2 * np.pi * x) + rng.uniform(-1, 1, n) * np.sqrt(3 * variance)


# %% wrong: hard-coded variance
def make_data(n, variance, rng):
    x = rng.uniform(0, 1, n)
    return x, np.cos(2 * np.pi * x) + rng.normal(0, 0.5 if variance else 0, n)


# %% wrong: noise from the global generator
# hint: `rng` alone
def make_data(n, variance, rng):
    x = rng.random(n)
    return x, np.cos(2 * np.pi * x) + np.random.normal(0, variance**0.5, n)


# %% wrong: noise from a fixed seed
# hint: `rng` alone
def make_data(n, variance, rng):
    x = rng.random(n)
    return x, np.cos(2 * np.pi * x) + np.random.default_rng(0).normal(0, variance**0.5, n)


# %% right: one point at a time, with rng.random and standard_normal
def make_data(n, variance, rng):
    xs, ys = [], []
    for _ in range(n):
        xs.append(rng.random())
        ys.append(np.cos(2 * np.pi * xs[-1]) + variance**0.5 * rng.standard_normal())
    return np.array(xs), np.array(ys)


# %% wrong: floors the variance at 1e-8, so zero or tiny variance gives too much noise
def make_data(n, variance, rng):
    x = rng.uniform(0, 1, n)
    sd = np.sqrt(max(variance, 1e-8))
    return x, np.cos(2 * np.pi * x) + rng.normal(0, sd, n)


# %% right: scaled standard normals drawn first
def make_data(n, variance, rng):
    """Return (x, y), each of shape (n,), with Gaussian noise of this variance."""
    noise = variance**0.5 * rng.standard_normal(n)
    x = rng.random(n)
    return x, np.cos(2 * np.pi * x) + noise


# %% wrong: noise from the global generator, again
def make_data(n, variance, rng):
    """Return (x, y), each of shape (n,), with Gaussian noise of this variance."""
    x = rng.uniform(0, 1, n)
    return x, np.cos(2 * np.pi * x) + np.random.normal(0, np.sqrt(variance), n)
