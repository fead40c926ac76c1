# %% right: scatter, with the default colours
def plot_fits(axis, samples, curves):
    for sample, curve in zip(samples, curves, strict=True):
        axis.scatter(sample[0], sample[1], s=12, alpha=0.6)
        axis.plot(curve[0], curve[1])
    axis.set(xlabel="input", ylabel="target")


# %% right: curves first, with legend, grid and show
def plot_fits(axis, samples, curves):
    import matplotlib.pyplot as plt

    for j, (grid, values) in enumerate(curves):
        (line,) = axis.plot(grid, values, "--", label=f"Sample {j + 1}")
        axis.plot(*samples[j], "x", color=line.get_color())
    axis.set_xlabel("$x$")
    axis.set_ylabel("$y$")
    axis.grid()
    axis.legend()
    plt.show()
    return axis


# %% right: a colour map, sorted points
def plot_fits(axis, samples, curves):
    from matplotlib import colormaps

    shades = colormaps["viridis"](np.linspace(0, 1, len(samples)))
    for j in range(len(samples)):
        a, b = samples[j]
        order = np.argsort(a)
        axis.scatter(a[order], b[order], color=shades[j])
        axis.plot(curves[j][0], curves[j][1], c=shades[j], lw=1)
    axis.set_title("Fits")
    axis.set_xlabel("Input x")
    axis.set_ylabel("Target y")


# %% right: under a style of seven colours
import matplotlib.pyplot as plt

plt.style.use("ggplot")


def plot_fits(axis, samples, curves):
    for j in range(len(samples)):
        axis.plot(*samples[j], "o", color=f"C{j}")
        axis.plot(*curves[j], color=f"C{j}")
    axis.set(xlabel="x", ylabel="y")


# %% wrong: draws on plt
# hint: not `plt.plot`
def plot_fits(axis, samples, curves):
    import matplotlib.pyplot as plt

    for j in range(len(samples)):
        plt.plot(*samples[j], "o", color=f"C{j}")
        plt.plot(*curves[j], "-", color=f"C{j}")
    axis.set(xlabel="x", ylabel="y")


# %% wrong: joins the points
# hint: joined
def plot_fits(axis, samples, curves):
    for j in range(len(samples)):
        axis.plot(*samples[j], "o-", color=f"C{j}")
        axis.plot(*curves[j], "-", color=f"C{j}")
    axis.set(xlabel="x", ylabel="y")


# %% wrong: lets the colours cycle
# hint: same colour
def plot_fits(axis, samples, curves):
    for j in range(len(samples)):
        axis.plot(*samples[j], "o")
        axis.plot(*curves[j], "-")
    axis.set(xlabel="x", ylabel="y")


# %% wrong: one colour for all
# hint: colour of its own
def plot_fits(axis, samples, curves):
    for j in range(len(samples)):
        axis.plot(*samples[j], "o", color="blue")
        axis.plot(*curves[j], "-", color="blue")
    axis.set(xlabel="x", ylabel="y")


# %% wrong: invisible curves
# hint: not shown as a line
def plot_fits(axis, samples, curves):
    for j in range(len(samples)):
        axis.plot(*samples[j], "o", color=f"C{j}")
        axis.plot(*curves[j], linewidth=0, color=f"C{j}")
    axis.set(xlabel="x", ylabel="y")


# %% wrong: blank labels
# hint: no label
def plot_fits(axis, samples, curves):
    for j in range(len(samples)):
        axis.plot(*samples[j], "o", color=f"C{j}")
        axis.plot(*curves[j], "-", color=f"C{j}")
    axis.set(xlabel="x", ylabel="")


# %% wrong: sorts x without y
# hint: not shown as markers
def plot_fits(axis, samples, curves):
    for j in range(len(samples)):
        axis.plot(np.sort(samples[j][0]), samples[j][1], "o", color=f"C{j}")
        axis.plot(*curves[j], "-", color=f"C{j}")
    axis.set(xlabel="x", ylabel="y")


# %% wrong: only two samples
def plot_fits(axis, samples, curves):
    for j in range(2):
        axis.plot(*samples[j], "o", color=f"C{j}")
        axis.plot(*curves[j], "-", color=f"C{j}")
    axis.set(xlabel="x", ylabel="y")


# %% wrong: labels through plt
# hint: `plt.xlabel`
def plot_fits(axis, samples, curves):
    import matplotlib.pyplot as plt

    for j in range(len(samples)):
        axis.plot(*samples[j], "o", color=f"C{j}")
        axis.plot(*curves[j], color=f"C{j}")
    plt.xlabel("x")
    plt.ylabel("y")


# %% wrong: five colours in turn
# hint: colour of its own
def plot_fits(axis, samples, curves):
    for j in range(len(samples)):
        axis.plot(*samples[j], "o", color="rgbcm"[j % 5])
        axis.plot(*curves[j], color="rgbcm"[j % 5])
    axis.set(xlabel="x", ylabel="y")


# %% right: hollow scatter markers edged in the colour that the curve was given
def plot_fits(axis, samples, curves):
    for j in range(len(samples)):
        (drawn,) = axis.plot(curves[j][0], curves[j][1], lw=1, color=f"C{j}")
        axis.scatter(*samples[j], s=25, facecolors="none", edgecolors=drawn.get_color())
    axis.set(xlabel="input", ylabel="target")
    axis.grid(True, alpha=0.3)


# %% wrong: cycles through only seven colours, so samples 8 to 10 repeat them
def plot_fits(axis, samples, curves):
    colours = ["blue", "orange", "green", "red", "purple", "brown", "black"]
    for j, (sample, curve) in enumerate(zip(samples, curves)):
        colour = colours[j % len(colours)]
        axis.plot(*sample, "o", color=colour)
        axis.plot(*curve, color=colour)
    axis.set_xlabel("x")
    axis.set_ylabel("y")


# %% wrong: passes marker="o" without turning the line off, so the points are joined
def plot_fits(axis, samples, curves):
    for j, (sample, curve) in enumerate(zip(samples, curves)):
        axis.plot(*sample, marker="o", color=f"C{j}")
        axis.plot(*curve, color=f"C{j}")
    axis.set_xlabel("x")
    axis.set_ylabel("y")


# %% right: scatter takes the colour of its line
def plot_fits(axis, samples, curves):
    """Draw up to ten samples on `axis`, each with its fitted curve. Returns nothing.

    samples: a list of m pairs (x, y)
    curves: a list of m pairs (x_grid, y_grid), in the same order
    """
    for (xs, ys), (x_grid, y_grid) in zip(samples, curves):
        (line,) = axis.plot(x_grid, y_grid, linewidth=1)
        axis.scatter(xs, ys, s=14, color=line.get_color())
    axis.set(xlabel="input", ylabel="target")


# %% wrong: only seven colours
def plot_fits(axis, samples, curves):
    """Draw up to ten samples on `axis`, each with its fitted curve. Returns nothing.

    samples: a list of m pairs (x, y)
    curves: a list of m pairs (x_grid, y_grid), in the same order
    """
    colours = "bgrcmyk"
    for i in range(len(samples)):
        colour = colours[i % len(colours)]
        axis.plot(*samples[i], "o", color=colour)
        axis.plot(*curves[i], "-", color=colour)
    axis.set_xlabel("x")
    axis.set_ylabel("y")
