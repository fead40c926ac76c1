# %% right: preallocated, with format strings
def plot_mse(axis, max_order, train, test):
    table = np.zeros((max_order, 2))
    for k in range(max_order):
        table[k] = mse(k, train, test)
    axis.plot(table[:, 0], "k", label="Training set error")
    axis.plot(table[:, 1], "r", label="Testing set error")
    axis.set(xlabel="k", ylabel="MSE")
    return table


# %% right: lists, red first, title, grid and show
def plot_mse(axis, max_order, train, test):
    import matplotlib.pyplot as plt

    ks, seen, unseen = list(range(max_order)), [], []
    for k in ks:
        first, second = mse(k=k, train=train, test=test)
        seen.append(first)
        unseen.append(second)
    axis.plot(ks, unseen, "o-", c="tab:red", label="Testing set error")
    axis.plot(ks, seen, "s--", c="#000000", label="Training set error")
    axis.set_title("Errors")
    axis.grid(True)
    axis.set_xlabel("polynomial order")
    axis.set_ylabel("error")
    plt.show()
    return np.column_stack([seen, unseen])


# %% right: both columns at once
def plot_mse(axis, max_order, train, test):
    out = np.vstack([mse(order, train, test) for order in range(max_order)])
    black, red = axis.plot(np.arange(max_order), out)
    black.set(color=(0, 0, 0), label="Training set error")
    red.set(color=(1, 0, 0), label="Testing set error")
    axis.set_xlabel("Model order")
    axis.set_ylabel("Mean of squared residuals")
    return out


# %% right: the short labels, on a logarithmic scale
def plot_mse(axis, n_degrees, train, test):
    rows = [mse(degree=d, train=train, test=test) for d in range(n_degrees)]
    axis.semilogy([row[0] for row in rows], color=plots.TRAIN, label="Training error")
    axis.semilogy([row[1] for row in rows], color=plots.TEST, label="Test error")
    axis.set(xlabel="Degree", ylabel="MSE")
    return np.array(rows)


# %% wrong: draws on plt
# hint: not `plt.plot`
def plot_mse(axis, max_order, train, test):
    import matplotlib.pyplot as plt

    ks = np.arange(max_order)
    e = np.array([mse(k, train, test) for k in ks])
    plt.plot(ks, e[:, 0], "k-", label="Training set error")
    plt.plot(ks, e[:, 1], "r-", label="Testing set error")
    axis.set_xlabel("k")
    axis.set_ylabel("MSE")
    return e


# %% wrong: includes max_order
# hint: n_degrees - 1
def plot_mse(axis, max_order, train, test):
    ks = np.arange(max_order + 1)
    e = np.array([mse(k, train, test) for k in ks])
    axis.plot(ks, e[:, 0], "k-", label="Training set error")
    axis.plot(ks, e[:, 1], "r-", label="Testing set error")
    axis.set_xlabel("k")
    axis.set_ylabel("MSE")
    return e


# %% wrong: starts at order 1
# hint: start at 0
def plot_mse(axis, max_order, train, test):
    ks = np.arange(1, max_order)
    e = np.array([mse(k, train, test) for k in ks])
    axis.plot(ks, e[:, 0], "k-", label="Training set error")
    axis.plot(ks, e[:, 1], "r-", label="Testing set error")
    axis.set_xlabel("k")
    axis.set_ylabel("MSE")
    return e


# %% wrong: swaps the colours
# hint: should be black
def plot_mse(axis, max_order, train, test):
    ks = np.arange(max_order)
    e = np.array([mse(k, train, test) for k in ks])
    axis.plot(ks, e[:, 0], "r-", label="Training set error")
    axis.plot(ks, e[:, 1], "k-", label="Testing set error")
    axis.set_xlabel("k")
    axis.set_ylabel("MSE")
    return e


# %% wrong: swaps the columns
# hint: y data
def plot_mse(axis, max_order, train, test):
    ks = np.arange(max_order)
    e = np.array([mse(k, train, test) for k in ks])
    axis.plot(ks, e[:, 1], "k-", label="Training set error")
    axis.plot(ks, e[:, 0], "r-", label="Testing set error")
    axis.set_xlabel("k")
    axis.set_ylabel("MSE")
    return e


# %% wrong: invisible lines
# hint: is visible
def plot_mse(axis, max_order, train, test):
    ks = np.arange(max_order)
    e = np.array([mse(k, train, test) for k in ks])
    axis.plot(ks, e[:, 0], "k-", linewidth=0, label="Training set error")
    axis.plot(ks, e[:, 1], "r-", linewidth=0, label="Testing set error")
    axis.set_xlabel("k")
    axis.set_ylabel("MSE")
    return e


# %% wrong: blank axis labels
# hint: has no label
def plot_mse(axis, max_order, train, test):
    ks = np.arange(max_order)
    e = np.array([mse(k, train, test) for k in ks])
    axis.plot(ks, e[:, 0], "k-", label="Training set error")
    axis.plot(ks, e[:, 1], "r-", label="Testing set error")
    axis.set_xlabel(" ")
    axis.set_ylabel("")
    return e


# %% wrong: makes a legend
# hint: makes a legend
def plot_mse(axis, max_order, train, test):
    ks = np.arange(max_order)
    e = np.array([mse(k, train, test) for k in ks])
    axis.plot(ks, e[:, 0], "k-", label="Training set error")
    axis.plot(ks, e[:, 1], "r-", label="Testing set error")
    axis.set_xlabel("k")
    axis.set_ylabel("MSE")
    axis.legend()
    return e


# %% wrong: other line labels
# hint: labelled 'Test error'
def plot_mse(axis, max_order, train, test):
    ks = np.arange(max_order)
    e = np.array([mse(k, train, test) for k in ks])
    axis.plot(ks, e[:, 0], "k-", label="Training set error")
    axis.plot(ks, e[:, 1], "r-", label="Validation")
    axis.set_xlabel("k")
    axis.set_ylabel("MSE")
    return e


# %% wrong: returns nothing
# hint: `return`
def plot_mse(axis, max_order, train, test):
    ks = np.arange(max_order)
    e = np.array([mse(k, train, test) for k in ks])
    axis.plot(ks, e[:, 0], "k-", label="Training set error")
    axis.plot(ks, e[:, 1], "r-", label="Testing set error")
    axis.set_xlabel("k")
    axis.set_ylabel("MSE")


# %% wrong: returns the transpose
# hint: row
def plot_mse(axis, max_order, train, test):
    ks = np.arange(max_order)
    e = np.array([mse(k, train, test) for k in ks])
    axis.plot(ks, e[:, 0], "k-", label="Training set error")
    axis.plot(ks, e[:, 1], "r-", label="Testing set error")
    axis.set_xlabel("k")
    axis.set_ylabel("MSE")
    return e.T


# %% wrong: fits again instead of calling mse
# hint: `mse`
def plot_mse(axis, max_order, train, test):
    ks = np.arange(max_order)
    ps = [np.polyfit(*train.T, k) for k in ks]
    e = np.array([[np.mean((np.polyval(p, d[:, 0]) - d[:, 1]) ** 2) for d in (train, test)] for p in ps])
    axis.plot(ks, e[:, 0], "k-", label="Training set error")
    axis.plot(ks, e[:, 1], "r-", label="Testing set error")
    axis.set_xlabel("k")
    axis.set_ylabel("MSE")
    return e


# %% wrong: hard-codes the visible data
def plot_mse(axis, max_order, train, test):
    ks = np.arange(max_order)
    e = np.array([mse(k, data[:10], data[10 : 10 + len(test)]) for k in ks])
    axis.plot(ks, e[:, 0], "k-", label="Training set error")
    axis.plot(ks, e[:, 1], "r-", label="Testing set error")
    axis.set_xlabel("k")
    axis.set_ylabel("MSE")
    return e


# %% wrong: labels through plt
# hint: `plt.xlabel`
def plot_mse(axis, n_degrees, train, test):
    import matplotlib.pyplot as plt

    e = np.array([mse(d, train, test) for d in range(n_degrees)])
    axis.plot(e[:, 0], "k-", label="Training error")
    axis.plot(e[:, 1], "r-", label="Test error")
    plt.xlabel("Degree")
    plt.ylabel("MSE")
    return e


# %% wrong: a legend through plt
# hint: makes a legend
def plot_mse(axis, n_degrees, train, test):
    import matplotlib.pyplot as plt

    e = np.array([mse(d, train, test) for d in range(n_degrees)])
    axis.plot(e[:, 0], "k-", label="Training error")
    axis.plot(e[:, 1], "r-", label="Test error")
    axis.set(xlabel="Degree", ylabel="MSE")
    plt.legend()
    return e


# %% right: one plot call for both lines, styled afterwards, with the other allowed labels
def plot_mse(axis, n_degrees, train, test):
    table = np.empty((n_degrees, 2))
    for d in range(n_degrees):
        table[d] = mse(d, train, test)
    first, second = axis.plot(np.arange(n_degrees), table, marker=".")
    first.set(color="#000000", label="Training set error")
    second.set(color=(1, 0, 0), label="Testing set error")
    axis.set(xlabel="polynomial order", ylabel="error")
    return table


# %% right: semilogy with format strings, test line first, keyword call and prints
def plot_mse(axis, n_degrees, train, test):
    on_train, on_test = [], []
    for d in range(n_degrees):
        a, b = mse(degree=d, train=train, test=test)
        print(d, a, b)
        on_train.append(a)
        on_test.append(b)
    axis.semilogy(on_test, "rs-", label="Test error")
    axis.semilogy(on_train, "ko-", label="Training error")
    axis.set_xlabel("Degree")
    axis.set_ylabel("MSE (log scale)")
    return np.column_stack((on_train, on_test))


# %% wrong: reshapes the two lists to (n_degrees, 2) instead of transposing them
def plot_mse(axis, n_degrees, train, test):
    on_train, on_test = zip(*[mse(d, train, test) for d in range(n_degrees)])
    axis.plot(range(n_degrees), on_train, "k", label="Training error")
    axis.plot(range(n_degrees), on_test, "r", label="Test error")
    axis.set_xlabel("Degree")
    axis.set_ylabel("MSE")
    return np.array([on_train, on_test]).reshape(n_degrees, 2)


# %% wrong: floors the errors at 1e-12 for a log scale, and returns the floored values
def plot_mse(axis, n_degrees, train, test):
    errors = np.maximum([mse(d, train, test) for d in range(n_degrees)], 1e-12)
    axis.plot(errors[:, 0], color="black", label="Training error")
    axis.plot(errors[:, 1], color="red", label="Test error")
    axis.set(xlabel="Degree", ylabel="MSE", yscale="log")
    return errors


# %% wrong: x values are linspace(0, n_degrees, n_degrees), which ends one degree too far
def plot_mse(axis, n_degrees, train, test):
    errors = np.array([mse(d, train, test) for d in range(n_degrees)])
    ds = np.linspace(0, n_degrees, n_degrees)
    axis.plot(ds, errors[:, 0], color="black", label="Training error")
    axis.plot(ds, errors[:, 1], color="red", label="Test error")
    axis.set(xlabel="Degree", ylabel="MSE")
    return errors


# %% wrong: assigns to axis.xlabel and axis.ylabel, so neither axis is labelled
def plot_mse(axis, n_degrees, train, test):
    errors = np.array([mse(d, train, test) for d in range(n_degrees)])
    axis.plot(errors[:, 0], color="black", label="Training error")
    axis.plot(errors[:, 1], color="red", label="Test error")
    axis.xlabel = "Degree"
    axis.ylabel = "MSE"
    return errors


# %% right: markers on the lines, on a logarithmic scale
def plot_mse(axis, n_degrees, train, test):
    errors = np.array([mse(degree, train, test) for degree in range(n_degrees)])
    axis.plot(errors[:, 0], "ko-", label="Training error")
    axis.plot(errors[:, 1], "rs--", label="Test error")
    axis.set(xlabel="d", ylabel="MSE", yscale="log")
    return errors
