# %% right: an import at the top
from sklearn.linear_model import LinearRegression


def slope(x, y):
    return LinearRegression().fit(x.reshape(-1, 1), y).coef_[0]


# %% right: the whole module
from sklearn import linear_model


def slope(x, y):
    return linear_model.LinearRegression().fit(x[:, None], y).coef_.item()


# %% right: an import in the function
def slope(x, y):
    from sklearn.linear_model import Ridge

    return Ridge(1e-12).fit(x[:, None], y).coef_[0]


# %% wrong: the intercept
from sklearn.linear_model import LinearRegression


def slope(x, y):
    return LinearRegression().fit(x[:, None], y).intercept_
