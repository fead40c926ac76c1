# %% right: by hand, on clones
def cv_error(model, years, co2, folds):
    from sklearn.base import clone

    errors = [np.mean((clone(model).fit(years[a], co2[a]).predict(years[b]) - co2[b]) ** 2) for a, b in folds]
    return sum(errors) / len(errors)


# %% right: by hand, refitting the model itself
def cv_error(model, years, co2, folds):
    total = 0
    for train, validation in folds:
        model.fit(years[train], co2[train])
        total += np.mean((model.predict(years[validation]) - co2[validation]) ** 2)
    return total / len(folds)


# %% right: cross_validate
def cv_error(model, years, co2, folds):
    from sklearn.model_selection import cross_validate

    scores = cross_validate(model, years, co2, cv=folds, scoring="neg_mean_squared_error")
    return float(np.abs(scores["test_score"]).mean())


# %% wrong: keeps the minus sign
# hint: cannot be negative
def cv_error(model, years, co2, folds):
    return cross_val_score(model, years, co2, cv=folds, scoring="neg_mean_squared_error").mean()


# %% wrong: the default score
def cv_error(model, years, co2, folds):
    return -cross_val_score(model, years, co2, cv=folds).mean()


# %% wrong: folds of its own
def cv_error(model, years, co2, folds):
    return -cross_val_score(model, years, co2, cv=len(folds), scoring="neg_mean_squared_error").mean()


# %% wrong: the root
def cv_error(model, years, co2, folds):
    return np.sqrt(-cross_val_score(model, years, co2, cv=folds, scoring="neg_mean_squared_error")).mean()


# %% wrong: the median
def cv_error(model, years, co2, folds):
    return -np.median(cross_val_score(model, years, co2, cv=folds, scoring="neg_mean_squared_error"))


# %% wrong: weighs folds by size
def cv_error(model, years, co2, folds):
    return -np.average(
        cross_val_score(model, years, co2, cv=folds, scoring="neg_mean_squared_error"),
        weights=[len(rows) for _, rows in folds],
    )


# %% wrong: fits on every row
def cv_error(model, years, co2, folds):
    model.fit(years, co2)
    return np.mean([np.mean((model.predict(years[rows]) - co2[rows]) ** 2) for _, rows in folds])


# %% wrong: one error for each fold
def cv_error(model, years, co2, folds):
    return -cross_val_score(model, years, co2, cv=folds, scoring="neg_mean_squared_error")


# %% right: own loop with clone
from sklearn.base import clone


def cv_error(model, years, co2, folds):
    total = 0.0
    for a, b in folds:
        predicted = clone(model).fit(years[a], co2[a]).predict(years[b])
        total += ((predicted - co2[b]) ** 2).mean()
    return total / len(folds)


# %% wrong: squares the mean of the folds' RMSEs instead of averaging their MSEs
def cv_error(model, years, co2, folds):
    scores = cross_val_score(model, years, co2, cv=folds, scoring="neg_root_mean_squared_error")
    return scores.mean() ** 2


# %% right: clones the model by hand
def cv_error(model, years, co2, folds):
    from sklearn.base import clone

    errors = []
    for train, validation in folds:
        fitted = clone(model).fit(years[train], co2[train])
        errors.append(np.mean((fitted.predict(years[validation]) - co2[validation]) ** 2))
    return float(np.mean(errors))


# %% wrong: passes only the number of folds
def cv_error(model, years, co2, folds):
    """The mean of the folds' validation errors, as one number.

    model: any scikit-learn model that can be fitted to (years, co2), two arrays of shape (N,)
    folds: a list of pairs (training positions, validation positions)
    """
    scores = cross_val_score(model, years, co2, cv=len(folds), scoring="neg_mean_squared_error")
    return -scores.mean()
