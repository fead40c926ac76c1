# %% right: np.var
def fit_variance(predictions):
    return np.var(predictions, axis=0).mean()


# %% right: mean square less squared mean
def fit_variance(predictions):
    return float(np.mean((predictions**2).mean(0) - predictions.mean(0) ** 2))


# %% right: statistics module
def fit_variance(predictions):
    from statistics import fmean, pvariance

    return fmean(pvariance(column.tolist()) for column in predictions.T)


# %% wrong: divides by m - 1
# hint: m - 1
def fit_variance(predictions):
    return np.var(predictions, axis=0, ddof=1).mean()


# %% wrong: wrong axis
# hint: along each curve
def fit_variance(predictions):
    return np.var(predictions, axis=1).mean()


# %% wrong: no axis
# hint: all the numbers
def fit_variance(predictions):
    return np.var(predictions)


# %% wrong: standard deviation
# hint: standard deviation
def fit_variance(predictions):
    return np.std(predictions, axis=0).mean()


# %% wrong: centres in place
# hint: in place
def fit_variance(predictions):
    predictions -= predictions.mean(axis=0)
    return (predictions**2).mean()


# %% wrong: hard-codes the visible answer
def fit_variance(predictions):
    return 7.0


# %% wrong: the median over the inputs
def fit_variance(predictions):
    return np.median(np.var(predictions, axis=0))


# %% right: own helper for the mean squared gap, measured against the mean fit
def mean_square_gap(rows, centre):
    return np.mean([np.mean((row - centre) ** 2) for row in rows])


def fit_variance(predictions):
    return mean_square_gap(predictions, sum(predictions) / len(predictions))


# %% right: statistics.pvariance of each column
import statistics


def fit_variance(predictions):
    return statistics.fmean(statistics.pvariance(column) for column in predictions.T.tolist())


# %% wrong: squares the mean standard deviation instead of averaging the variances
def fit_variance(predictions):
    return predictions.std(axis=0).mean() ** 2


# %% right: mean over the fits one by one
def fit_variance(predictions):
    """The variance of the fits, averaged over the inputs: a single number.

    predictions: array of shape (m, n), one row for each fit
    """
    average = np.average(predictions, axis=0)
    per_fit = [np.mean((row - average) ** 2) for row in predictions]
    return sum(per_fit) / len(per_fit)


# %% wrong: centres the predictions in place
def fit_variance(predictions):
    """The variance of the fits, averaged over the inputs: a single number.

    predictions: array of shape (m, n), one row for each fit
    """
    predictions -= predictions.mean(axis=0)
    return np.mean(predictions**2)


# %% wrong: squares the mean standard deviation
def fit_variance(predictions):
    """The variance of the fits, averaged over the inputs: a single number.

    predictions: array of shape (m, n), one row for each fit
    """
    return predictions.std(axis=0).mean() ** 2
