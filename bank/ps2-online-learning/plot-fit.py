# %% right: sorted inputs
def plot_fit(axis, model, x, y):
    axis.scatter(x, y)
    axis.plot(np.sort(x), model.forward(np.sort(x)))
    axis.set_xlabel("x")
    axis.set_ylabel("y")
    axis.set_title(f"MSE: {model.evaluate(x, y):.2f}")


# %% right: line first, with legend and grid
def plot_fit(axis, model, x, y):
    fine = np.arange(min(x) - 0.5, max(x), 0.1)
    axis.plot(fine, [model.forward(v) for v in fine], "C1-", label="model")
    axis.plot(x, y, "k.", label="data")
    axis.axhline(0, color="grey")
    axis.set(xlabel="input", ylabel="target")
    axis.set_title("Test error " + str(model.evaluate(x, y)))
    axis.legend(loc="upper left")
    axis.grid(True)


# %% right: argsort and its own error
def plot_fit(axis, model, x, y):
    order = np.argsort(x)
    y_hat = model.forward(x)
    axis.scatter(x[order], y[order], marker="x", c="#cc0000")
    axis.plot(x[order], y_hat[order], linestyle="--")
    axis.set_xlabel("x")
    axis.set_ylabel("y")
    axis.set_title(f"{len(x)} points, MSE {np.mean((y_hat - y) ** 2):.4f}")


# %% right: each input once
def plot_fit(axis, model, x, y):
    axis.plot(x, y, "o")
    axis.plot(np.unique(x), model.forward(np.unique(x)))
    axis.set(xlabel="x", ylabel="y", title=f"MSE {model.evaluate(x, y):.2f}")


# %% wrong: unsorted line
# hint: zigzags
def plot_fit(axis, model, x, y):
    axis.scatter(x, y)
    axis.plot(x, model.forward(x))
    axis.set_xlabel("x")
    axis.set_ylabel("y")
    axis.set_title(f"MSE: {model.evaluate(x, y):.2f}")


# %% wrong: x sorted without the predictions
# hint: same order
def plot_fit(axis, model, x, y):
    axis.scatter(x, y)
    axis.plot(np.sort(x), model.forward(x))
    axis.set_xlabel("x")
    axis.set_ylabel("y")
    axis.set_title(f"MSE: {model.evaluate(x, y):.2f}")


# %% wrong: draws on plt
# hint: not `plt.plot`
import matplotlib.pyplot as plt


def plot_fit(axis, model, x, y):
    plt.scatter(x, y)
    plt.plot(np.sort(x), model.forward(np.sort(x)))
    axis.set_xlabel("x")
    axis.set_ylabel("y")
    axis.set_title(f"MSE: {model.evaluate(x, y):.2f}")


# %% wrong: invisible line
# hint: visible
def plot_fit(axis, model, x, y):
    axis.scatter(x, y)
    axis.plot(np.sort(x), model.forward(np.sort(x)), alpha=0)
    axis.set_xlabel("x")
    axis.set_ylabel("y")
    axis.set_title(f"MSE: {model.evaluate(x, y):.2f}")


# %% wrong: blank label
# hint: no label
def plot_fit(axis, model, x, y):
    axis.scatter(x, y)
    axis.plot(np.sort(x), model.forward(np.sort(x)))
    axis.set_xlabel("x")
    axis.set_ylabel(" ")
    axis.set_title(f"MSE: {model.evaluate(x, y):.2f}")


# %% wrong: no error in the title
# hint: title should give
def plot_fit(axis, model, x, y):
    axis.scatter(x, y)
    axis.plot(np.sort(x), model.forward(np.sort(x)))
    axis.set_xlabel("x")
    axis.set_ylabel("y")
    axis.set_title("MSE")


# %% wrong: only two points on the curve
# hint: enough points
def plot_fit(axis, model, x, y):
    axis.scatter(x, y)
    ends = np.array([x.min(), x.max()])
    axis.plot(ends, model.forward(ends))
    axis.set_xlabel("x")
    axis.set_ylabel("y")
    axis.set_title(f"MSE: {model.evaluate(x, y):.2f}")


# %% wrong: hard-coded title
# hint: title should give
def plot_fit(axis, model, x, y):
    axis.scatter(x, y)
    axis.plot(np.sort(x), model.forward(np.sort(x)))
    axis.set_xlabel("x")
    axis.set_ylabel("y")
    axis.set_title("MSE = 0.753")


# %% wrong: joins the points
# hint: joined by a line
def plot_fit(axis, model, x, y):
    axis.plot(x, y, "o-")
    axis.plot(np.sort(x), model.forward(np.sort(x)))
    axis.set(xlabel="x", ylabel="y", title=f"MSE {model.evaluate(x, y):.2f}")


# %% wrong: a fixed grid
# hint: smallest x to the largest
def plot_fit(axis, model, x, y):
    grid = np.linspace(-20, 30, 200)
    axis.scatter(x, y)
    axis.plot(grid, model.forward(grid))
    axis.set(xlabel="x", ylabel="y", title=f"MSE {model.evaluate(x, y):.2f}")


# %% right: sorted pairs, residual segments, a legend and four decimals in the title
def plot_fit(axis, model, x, y):
    pairs = np.array(sorted(zip(x, y)))
    xs, ys = pairs[:, 0], pairs[:, 1]
    fitted = model.forward(xs)
    axis.vlines(xs, ys, fitted, color="lightgrey", linewidth=0.5)
    axis.plot(xs, ys, "kx", label="data")
    axis.plot(xs, fitted, "r--", label="model")
    axis.set(
        xlabel="input", ylabel="target", title="Fit to %d points\nMSE: %.4f" % (len(x), model.evaluate(x, y))
    )
    axis.legend()


# %% right: dense grid with a small margin, predicted point by point
def plot_fit(axis, model, x, y):
    margin = 0.01 * (max(x) - min(x))
    xs = np.linspace(min(x) - margin, max(x) + margin, 5 * len(x) + 100)
    axis.plot(xs, [model.forward(value) for value in xs], color="tab:orange")
    axis.scatter(x, y, s=12)
    axis.set_xlabel("$x$")
    axis.set_ylabel("$y$")
    axis.set_title(f"Mean squared error = {model.evaluate(x, y):.2f}")


# %% wrong: sorts the predictions separately from the inputs, which distorts any curve that falls
def plot_fit(axis, model, x, y):
    axis.scatter(x, y)
    axis.plot(np.sort(x), np.sort(model.forward(x)), color="red")
    axis.set_xlabel("x")
    axis.set_ylabel("y")
    axis.set_title(f"MSE = {model.evaluate(x, y):.3f}")


# %% wrong: title uses three significant figures, so an MSE of 13.301 shows as 13.3
def plot_fit(axis, model, x, y):
    xs = np.sort(x)
    axis.plot(x, y, "o")
    axis.plot(xs, model.forward(xs))
    axis.set_xlabel("x")
    axis.set_ylabel("y")
    axis.set_title(f"MSE = {model.evaluate(x, y):.3}")


# %% right: argsort with a legend
def plot_fit(axis, model, x, y):
    """Draw the model's curve over the points x and y, both of shape (N,) and in no order."""
    order = np.argsort(x)
    axis.scatter(x, y, color="black", label="data")
    axis.plot(x[order], model.forward(x)[order], color="red", label="model")
    axis.set(xlabel="x", ylabel="y", title=f"Mean squared error: {model.evaluate(x, y):.4f}")
    axis.legend()


# %% wrong: sorts x in place after drawing the points
def plot_fit(axis, model, x, y):
    """Draw the model's curve over the points x and y, both of shape (N,) and in no order."""
    error = model.evaluate(x, y)
    axis.scatter(x, y)
    x.sort()
    axis.plot(x, model.forward(x))
    axis.set(xlabel="x", ylabel="y", title=f"MSE = {error:.2f}")


# %% wrong: title has two significant figures
def plot_fit(axis, model, x, y):
    """Draw the model's curve over the points x and y, both of shape (N,) and in no order."""
    xs = np.sort(x)
    axis.plot(x, y, "o")
    axis.plot(xs, model.forward(xs))
    axis.set_xlabel("x")
    axis.set_ylabel("y")
    axis.set_title(f"MSE = {model.evaluate(x, y):.2}")
