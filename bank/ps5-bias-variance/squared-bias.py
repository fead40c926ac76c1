# %% right: mean of the misses
def squared_bias(predictions, truth):
    return np.square(np.mean(predictions - truth, axis=0)).mean()


# %% right: loops
def squared_bias(predictions, truth):
    total = 0.0
    for i, target in enumerate(truth):
        centre = sum(row[i] for row in predictions) / len(predictions)
        total += (centre - target) ** 2
    return total / len(truth)


# %% right: dot product
def squared_bias(predictions, truth):
    gap = truth - np.average(predictions, 0)
    return float(gap @ gap) / gap.size


# %% wrong: the total error
# hint: total error
def squared_bias(predictions, truth):
    return ((predictions - truth) ** 2).mean()


# %% wrong: sums over the inputs
# hint: sum over the inputs
def squared_bias(predictions, truth):
    return ((predictions.mean(0) - truth) ** 2).sum()


# %% wrong: squares last
# hint: Square first
def squared_bias(predictions, truth):
    return (predictions.mean(0) - truth).mean() ** 2


# %% wrong: does not square
# hint: not squared
def squared_bias(predictions, truth):
    return (predictions.mean(0) - truth).mean()


# %% wrong: one value for each input
# hint: single number
def squared_bias(predictions, truth):
    return (predictions.mean(0) - truth) ** 2


# %% wrong: median for mean
def squared_bias(predictions, truth):
    return ((np.median(predictions, 0) - truth) ** 2).mean()


# %% wrong: hard-codes the visible answer
def squared_bias(predictions, truth):
    return 9.0


# %% right: averages the misses first, then a dot product
def squared_bias(predictions, truth):
    bias = np.average(predictions - truth[None, :], axis=0)
    return bias.dot(bias) / bias.size


# %% wrong: averages the bias over the inputs before squaring it
def squared_bias(predictions, truth):
    return np.mean(predictions.mean(axis=0) - truth) ** 2


# %% wrong: accumulates the mean in a view of the first row, changing predictions
def squared_bias(predictions, truth):
    total = predictions[0]
    for row in predictions[1:]:
        total += row
    return np.mean((total / len(predictions) - truth) ** 2)


# %% right: built-in sum over the rows
def squared_bias(predictions, truth):
    """The squared bias, averaged over the inputs: a single number.

    predictions: array of shape (m, n), one row for each fit
    truth: array of shape (n,), the true curve at the same inputs
    """
    gap = sum(predictions) / len(predictions) - truth
    return float(gap @ gap) / len(truth)


# %% wrong: squares after averaging over the inputs
def squared_bias(predictions, truth):
    """The squared bias, averaged over the inputs: a single number.

    predictions: array of shape (m, n), one row for each fit
    truth: array of shape (n,), the true curve at the same inputs
    """
    bias = np.mean(predictions.mean(axis=0) - truth)
    return bias**2
