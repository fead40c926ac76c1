# %% right: make_pipeline and a lambda
def make_model(degree, harmonics, alpha):
    from sklearn.pipeline import make_pipeline

    return make_pipeline(
        FunctionTransformer(lambda t: features(t, degree, harmonics)), StandardScaler(), Ridge(alpha)
    )


# %% right: another solver
def make_model(degree, harmonics, alpha):
    expand = FunctionTransformer(features, kw_args={"degree": degree, "harmonics": harmonics})
    return Pipeline([("f", expand), ("s", StandardScaler()), ("r", Ridge(alpha, solver="svd"))])


# %% right: set_params, and a partial
def make_model(degree, harmonics, alpha):
    from functools import partial

    expand = FunctionTransformer(partial(features, degree=degree, harmonics=harmonics))
    return Pipeline([("f", expand), ("s", StandardScaler()), ("r", Ridge())]).set_params(r__alpha=alpha)


# %% wrong: no scaler
def make_model(degree, harmonics, alpha):
    expand = FunctionTransformer(features, kw_args={"degree": degree, "harmonics": harmonics})
    return Pipeline([("f", expand), ("r", Ridge(alpha))])


# %% wrong: ignores alpha
def make_model(degree, harmonics, alpha):
    expand = FunctionTransformer(features, kw_args={"degree": degree, "harmonics": harmonics})
    return Pipeline([("f", expand), ("s", StandardScaler()), ("r", Ridge())])


# %% wrong: no intercept
def make_model(degree, harmonics, alpha):
    expand = FunctionTransformer(features, kw_args={"degree": degree, "harmonics": harmonics})
    return Pipeline([("f", expand), ("s", StandardScaler()), ("r", Ridge(alpha, fit_intercept=False))])


# %% wrong: swaps the settings
def make_model(degree, harmonics, alpha):
    expand = FunctionTransformer(features, kw_args={"degree": harmonics, "harmonics": degree})
    return Pipeline([("f", expand), ("s", StandardScaler()), ("r", Ridge(alpha))])


# %% wrong: scales to a range
def make_model(degree, harmonics, alpha):
    from sklearn.preprocessing import MinMaxScaler

    expand = FunctionTransformer(features, kw_args={"degree": degree, "harmonics": harmonics})
    return Pipeline([("f", expand), ("s", MinMaxScaler()), ("r", Ridge(alpha))])


# %% wrong: fitted already
# hint: not yet fitted
def make_model(degree, harmonics, alpha):
    expand = FunctionTransformer(features, kw_args={"degree": degree, "harmonics": harmonics})
    return Pipeline([("f", expand), ("s", StandardScaler()), ("r", Ridge(alpha))]).fit(
        np.arange(1980.0, 1990), np.arange(10.0)
    )


# %% wrong: a floor under the penalty
# hint: a tiny penalty
def make_model(degree, harmonics, alpha):
    expand = FunctionTransformer(features, kw_args={"degree": degree, "harmonics": harmonics})
    return Pipeline([("f", expand), ("s", StandardScaler()), ("r", Ridge(max(alpha, 0.1)))])


# %% right: make_pipeline with the SVD solver
from sklearn.pipeline import make_pipeline


def make_model(degree, harmonics, alpha):
    columns = FunctionTransformer(func=features, kw_args=dict(harmonics=harmonics, degree=degree))
    return make_pipeline(columns, StandardScaler(), Ridge(alpha, solver="svd"))


# %% wrong: one scaler made outside the function is shared by every model
scaler = StandardScaler()


def make_model(degree, harmonics, alpha):
    columns = FunctionTransformer(features, kw_args={"degree": degree, "harmonics": harmonics})
    return Pipeline([("features", columns), ("scale", scaler), ("ridge", Ridge(alpha=alpha))])


# %% wrong: ridge without an intercept
def make_model(degree, harmonics, alpha):
    """Return a new Pipeline of new steps: features, scaling and ridge regression, not yet fitted."""
    expand = FunctionTransformer(features, kw_args={"degree": degree, "harmonics": harmonics})
    ridge = Ridge(alpha=alpha, fit_intercept=False)
    return Pipeline([("expand", expand), ("scale", StandardScaler()), ("ridge", ridge)])
