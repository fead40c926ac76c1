# %% right: feature matrix
def predict_on_grid(w, low, high):
    grid = np.linspace(low, high, num=100)
    return grid, np.vander(grid, len(w), increasing=True) @ w


# %% right: polyval, reversed
def predict_on_grid(w, low, high):
    grid = low + (high - low) * np.arange(100) / 99
    return [grid, np.polyval(w[::-1], grid)]


# %% right: Horner's rule
def predict_on_grid(w, low, high):
    xs = np.linspace(low, high, 100)
    ys = np.zeros(100)
    for coefficient in reversed(w):
        ys = ys * xs + coefficient
    return xs, ys


# %% right: a Polynomial
def predict_on_grid(w, low, high):
    return Polynomial(w).linspace(100, [low, high])


# %% wrong: polyval, not reversed
# hint: in reverse
def predict_on_grid(w, low, high):
    grid = np.linspace(low, high, 100)
    return grid, np.polyval(w, grid)


# %% wrong: default grid size
# hint: 50 points
def predict_on_grid(w, low, high):
    grid = np.linspace(low, high)
    return grid, np.polyval(w[::-1], grid)


# %% wrong: leaves out the end
# hint: stops short
def predict_on_grid(w, low, high):
    grid = np.linspace(low, high, 100, endpoint=False)
    return grid, np.polyval(w[::-1], grid)


# %% wrong: predictions only
# hint: Return the grid too
def predict_on_grid(w, low, high):
    grid = np.linspace(low, high, 100)
    return np.polyval(w[::-1], grid)


# %% wrong: parabolas only
# hint: three weights
def predict_on_grid(w, low, high):
    grid = np.linspace(low, high, 100)
    return grid, w[0] + w[1] * grid + w[2] * grid**2


# %% wrong: ignores the interval
def predict_on_grid(w, low, high):
    grid = np.linspace(-np.pi, np.pi, 100)
    return grid, np.polyval(w[::-1], grid)


# %% wrong: hard-codes the visible answer
def predict_on_grid(w, low, high):
    grid = np.arange(1.0, 101.0)
    return grid, 5 - grid + 2 * grid**2


# %% wrong: needs a slope
def predict_on_grid(w, low, high):
    grid = np.linspace(low, high, 100)
    return grid, w[0] + sum(w[j] * grid**j for j in range(1, len(w)))


# %% wrong: clips the curve
# hint: very large weights
def predict_on_grid(w, low, high):
    grid = np.linspace(low, high, 100)
    return grid, np.clip(np.polyval(w[::-1], grid), -1e6, 1e6)


# %% right: Horner's rule on an array of zeros
def predict_on_grid(w, low, high):
    xs = np.linspace(low, high, num=100)
    ys = np.zeros(100)
    for weight in w[::-1]:
        ys = ys * xs + weight
    return xs, ys


# %% wrong: starts the sum from the scalar w[0], so degree 0 gives a number instead of 100 values
def predict_on_grid(w, low, high):
    x_grid = np.linspace(low, high, 100)
    y_grid = w[0]
    for j in range(1, len(w)):
        y_grid = y_grid + w[j] * x_grid**j
    return x_grid, y_grid


# %% right: Horner loop
def predict_on_grid(w, low, high):
    """A polynomial's predictions on an even grid.

    w: array of shape (d + 1,), lowest power first
    low, high: the first and the last input

    Returns (x_grid, y_grid), two arrays of shape (100,).
    """
    x_grid = np.linspace(low, high, num=100)
    y_grid = np.zeros(100)
    for weight in reversed(w):
        y_grid = y_grid * x_grid + weight
    return x_grid, y_grid


# %% wrong: sum starts from a scalar intercept
def predict_on_grid(w, low, high):
    """A polynomial's predictions on an even grid.

    w: array of shape (d + 1,), lowest power first
    low, high: the first and the last input

    Returns (x_grid, y_grid), two arrays of shape (100,).
    """
    x_grid = np.linspace(low, high, 100)
    y_grid = w[0]
    for j in range(1, len(w)):
        y_grid = y_grid + w[j] * x_grid**j
    return x_grid, y_grid
