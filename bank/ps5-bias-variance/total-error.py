# %% right: fit by fit
def total_error(predictions, truth):
    return sum(np.square(row - truth).mean() for row in predictions) / len(predictions)


# %% right: Frobenius norm
def total_error(predictions, truth):
    return np.linalg.norm(predictions - truth[None, :]) ** 2 / predictions.size


# %% right: loops
def total_error(predictions, truth):
    m, n = predictions.shape
    total = 0
    for j in range(m):
        for i in range(n):
            total += (predictions[j][i] - truth[i]) ** 2
    return total / (m * n)


# %% right: the sum of the two terms
def total_error(predictions, truth):
    return squared_bias(predictions, truth) + fit_variance(predictions)


# %% wrong: averages the fits first
# hint: squared bias
def total_error(predictions, truth):
    return ((predictions.mean(0) - truth) ** 2).mean()


# %% wrong: sums the squares
# hint: sum of the squared
def total_error(predictions, truth):
    return ((predictions - truth) ** 2).sum()


# %% wrong: divides by m alone
# hint: sums over the inputs
def total_error(predictions, truth):
    return ((predictions - truth) ** 2).sum() / len(predictions)


# %% wrong: takes the root
# hint: root
def total_error(predictions, truth):
    return np.sqrt(((predictions - truth) ** 2).mean())


# %% wrong: hard-codes the visible answer
def total_error(predictions, truth):
    return 16.0


# %% wrong: adds the noise variance
def total_error(predictions, truth):
    return ((predictions - truth) ** 2).mean() + 0.019**2


# %% right: adds own squared_bias and fit_variance
def total_error(predictions, truth):
    parts = [squared_bias(predictions, truth), fit_variance(predictions)]
    return sum(parts)


# %% wrong: matrix 2-norm (largest singular value) in place of the Frobenius norm
def total_error(predictions, truth):
    return np.linalg.norm(predictions - truth, 2) ** 2 / predictions.size


# %% wrong: rounds the result to ten decimal places
def total_error(predictions, truth):
    return round(float(np.mean((predictions - truth) ** 2)), 10)


# %% right: adds the two earlier terms
def total_error(predictions, truth):
    """The squared distance from the truth, averaged over fits and inputs: a single number.

    predictions: array of shape (m, n), one row for each fit
    truth: array of shape (n,), the true curve at the same inputs
    """
    return squared_bias(predictions, truth) + fit_variance(predictions)


# %% wrong: divides by len and not size
def total_error(predictions, truth):
    """The squared distance from the truth, averaged over fits and inputs: a single number.

    predictions: array of shape (m, n), one row for each fit
    truth: array of shape (n,), the true curve at the same inputs
    """
    return np.sum((predictions - truth) ** 2) / len(predictions)
