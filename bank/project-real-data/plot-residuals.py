# %% right: a scatter, a zero line and a title
def plot_residuals(axis, x, y, y_pred, x_label):
    axis.scatter(x, y - y_pred, s=2, alpha=0.4)
    axis.axhline(0, color="k")
    axis.set(xlabel=x_label, ylabel="residuals [ppm]", title="What is left")


# %% right: dots, over a line of their own
def plot_residuals(axis, x, y, y_pred, x_label):
    axis.plot([x.min(), x.max()], [0, 0], "r--")
    axis.plot(x, y - y_pred, ".")
    axis.set(xlabel=x_label, ylabel="Residual")


# %% right: through pandas
def plot_residuals(axis, x, y, y_pred, x_label):
    pd.DataFrame({x_label: x, "Residual": y - y_pred}).plot.scatter(x_label, "Residual", ax=axis, s=3)


# %% right: sorted, in two colours
def plot_residuals(axis, x, y, y_pred, x_label):
    order = np.argsort(x)
    x, left = x[order], (y - y_pred)[order]
    axis.scatter(x, left, c=np.where(left > 0, "red", "blue"))
    axis.set(xlabel=x_label, ylabel="Residual")


# %% right: single pixels
def plot_residuals(axis, x, y, y_pred, x_label):
    axis.plot(x, y - y_pred, "k,")
    axis.set(xlabel=x_label, ylabel="Residual")


# %% wrong: the sign reversed
def plot_residuals(axis, x, y, y_pred, x_label):
    axis.scatter(x, y_pred - y)
    axis.set(xlabel=x_label, ylabel="Residual")


# %% wrong: absolute values
def plot_residuals(axis, x, y, y_pred, x_label):
    axis.scatter(x, abs(y - y_pred))
    axis.set(xlabel=x_label, ylabel="Residual")


# %% wrong: against the predictions
def plot_residuals(axis, x, y, y_pred, x_label):
    axis.scatter(y_pred, y - y_pred)
    axis.set(xlabel=x_label, ylabel="Residual")


# %% wrong: a line without markers
# hint: points
def plot_residuals(axis, x, y, y_pred, x_label):
    axis.plot(x, y - y_pred)
    axis.set(xlabel=x_label, ylabel="Residual")


# %% wrong: no y label
# hint: y axis has no label
def plot_residuals(axis, x, y, y_pred, x_label):
    axis.scatter(x, y - y_pred)
    axis.set_xlabel(x_label)


# %% wrong: always the year
# hint: x axis has the wrong label
def plot_residuals(axis, x, y, y_pred, x_label):
    axis.scatter(x, y - y_pred)
    axis.set(xlabel="Year", ylabel="Residual")


# %% wrong: sorts x alone
def plot_residuals(axis, x, y, y_pred, x_label):
    axis.scatter(np.sort(x), y - y_pred)
    axis.set(xlabel=x_label, ylabel="Residual")


# %% wrong: clips large residuals
# hint: large residuals
def plot_residuals(axis, x, y, y_pred, x_label):
    axis.scatter(x, np.clip(y - y_pred, -6, 6))
    axis.set(xlabel=x_label, ylabel="Residual")


# %% right: pandas scatter plot with a zero line and a grid
def plot_residuals(axis, x, y, y_pred, x_label):
    table = pd.DataFrame({"x": x, "r": y - y_pred})
    table.plot.scatter(x="x", y="r", s=3, ax=axis)
    axis.axhline(0, color="grey", linestyle="--")
    axis.grid(True)
    axis.set(xlabel=x_label, ylabel="CO2 residual (ppm)")


# %% wrong: labels go to pyplot's current axis, not the axis passed in
import matplotlib.pyplot as plt


def plot_residuals(axis, x, y, y_pred, x_label):
    axis.scatter(x, y - y_pred, s=2)
    plt.xlabel(x_label)
    plt.ylabel("residual (ppm)")


# %% right: capitals, and a zero line drawn with plot
def plot_residuals(axis, x, y, y_pred, x_label):
    axis.plot([x.min(), x.max()], [0, 0], color="grey")
    axis.plot(x, y - y_pred, ".")
    axis.set(xlabel=x_label, ylabel="RESIDUALS")
