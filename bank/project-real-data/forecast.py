# %% right: a line through the last ten years
def forecast(past_years, past_co2, future_years):
    recent = past_years > past_years[-1] - 10
    return make_model(1, 3, 0.01).fit(past_years[recent], past_co2[recent]).predict(future_years)


# %% right: weights that fade, in NumPy alone
def forecast(past_years, past_co2, future_years):
    def columns(t):
        waves = [f(2 * np.pi * h * t) for h in (1, 2) for f in (np.sin, np.cos)]
        return np.column_stack([np.ones_like(t), t - past_years[-1], *waves])

    weights = 0.5 ** ((past_years[-1] - past_years) / 4)
    w = np.linalg.lstsq(columns(past_years) * weights[:, None], past_co2 * weights, rcond=None)[0]
    return list(columns(future_years) @ w)


# %% right: last year again, plus the recent growth
def forecast(past_years, past_co2, future_years):
    last = past_years[-1]
    growth = (
        past_co2[past_years > last - 1].mean() - past_co2[abs(past_years - last + 10.5) < 0.5].mean()
    ) / 10
    back = np.ceil(future_years - last)
    return pd.Series(np.interp(future_years - back, past_years, past_co2) + growth * back)


# %% right: a cubic, as the forward folds suggest
def forecast(past_years, past_co2, future_years):
    return make_model(3, 2, 0.001).fit(past_years, past_co2).predict(future_years)


# %% right: a line through the logarithm of the excess
def forecast(past_years, past_co2, future_years):
    recent = past_years > past_years[-1] - 8
    fitted = make_model(1, 2, 0.001).fit(past_years[recent], np.log(past_co2[recent] - 280))
    return 280 + np.exp(fitted.predict(future_years))


# %% wrong: the plain quadratic
# hint: not below 1.2
def forecast(past_years, past_co2, future_years):
    return make_model(2, 2, 0.001).fit(past_years, past_co2).predict(future_years)


# %% wrong: no seasons
# hint: not below 2
def forecast(past_years, past_co2, future_years):
    return make_model(3, 0, 0.001).fit(past_years, past_co2).predict(future_years)


# %% wrong: the degree that shuffled folds chose
# hint: not below 2
def forecast(past_years, past_co2, future_years):
    return make_model(6, 2, 0.001).fit(past_years, past_co2).predict(future_years)


# %% wrong: one line through everything
# hint: not below 7
def forecast(past_years, past_co2, future_years):
    return make_model(1, 2, 0.001).fit(past_years, past_co2).predict(future_years)


# %% wrong: a curve with its numbers typed in
# hint: Learn from
def forecast(past_years, past_co2, future_years):
    return 369 + 1.6 * (future_years - 2000) + 2.8 * np.sin(2 * np.pi * future_years)


# %% wrong: typed-in numbers that only seem to learn
# hint: does not rise
def forecast(past_years, past_co2, future_years):
    return 369 + 1.6 * (future_years - 2000) + 2.8 * np.sin(2 * np.pi * future_years) + 1e-6 * past_co2[-1]


# %% wrong: predicts the past
# hint: one finite number
def forecast(past_years, past_co2, future_years):
    return make_model(3, 2, 0.001).fit(past_years, past_co2).predict(past_years)


# %% wrong: fits the notebook's global years and co2 instead of its arguments
def forecast(past_years, past_co2, future_years):
    recent = years >= years.max() - 10
    return make_model(2, 3, 0.001).fit(years[recent], co2[recent]).predict(future_years)


# %% right: recent quadratic shifted by the last residuals
def forecast(past_years, past_co2, future_years):
    """Predict the CO2 at future_years.

    past_years, past_co2: arrays of shape (N,), in order of time, which cover 20 years or more
    future_years: an array of shape (M,), in order of time, within the two years that follow

    Returns an array of shape (M,).
    """
    recent = past_years >= past_years[-1] - 20
    model = make_model(2, 3, 0.001).fit(past_years[recent], past_co2[recent])
    last = past_years >= past_years[-1] - 1
    offset = np.mean(past_co2[last] - model.predict(past_years[last]))
    return model.predict(future_years) + offset


# %% wrong: fits the notebook's globals
def forecast(past_years, past_co2, future_years):
    """Predict the CO2 at future_years.

    past_years, past_co2: arrays of shape (N,), in order of time, which cover 20 years or more
    future_years: an array of shape (M,), in order of time, within the two years that follow

    Returns an array of shape (M,).
    """
    model = make_model(2, 3, 0.001).fit(years, co2)
    offset = np.mean(co2[-52:] - model.predict(years[-52:]))
    return model.predict(future_years) + offset
