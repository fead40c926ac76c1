# %% right: one line
@method_of(OnlineModel)
def backward(self, y_hat, y):
    return y_hat - y


# %% right: chain rule spelled out
@method_of(OnlineModel)
def backward(self, y_hat, y):
    d_square = 2 * (y_hat - y)
    return 0.5 * d_square


# %% right: negated error, as a float
@method_of(OnlineModel)
def backward(self, y_hat, y):
    error = y - y_hat
    return float(-error)


# %% wrong: target minus prediction
# hint: sign is reversed
@method_of(OnlineModel)
def backward(self, y_hat, y):
    return y - y_hat


# %% wrong: no half
# hint: twice too large
@method_of(OnlineModel)
def backward(self, y_hat, y):
    return 2 * (y_hat - y)


# %% wrong: returns the loss
# hint: loss itself
@method_of(OnlineModel)
def backward(self, y_hat, y):
    return 0.5 * (y_hat - y) ** 2


# %% wrong: absolute error
# hint: sign is lost
@method_of(OnlineModel)
def backward(self, y_hat, y):
    return abs(y_hat - y)


# %% wrong: hard-coded
@method_of(OnlineModel)
def backward(self, y_hat, y):
    return -3.0 if y == 5 else 0.5


# %% wrong: clips at 100
@method_of(OnlineModel)
def backward(self, y_hat, y):
    return np.clip(y_hat - y, -100, 100)


# %% wrong: clips at 1e12
# hint: very large residuals
@method_of(OnlineModel)
def backward(self, y_hat, y):
    return np.clip(y_hat - y, -1e12, 1e12)


# %% wrong: overlooks a near miss
# hint: a near miss
@method_of(OnlineModel)
def backward(self, y_hat, y):
    return 0.0 if np.isclose(y_hat, y) else y_hat - y


# %% right: chain rule written out with the half and the two
@method_of(OnlineModel)
def backward(self, y_hat, y):
    gap = np.subtract(y_hat, y)
    return float(0.5 * 2 * gap)


# %% wrong: clips the residual to plus or minus 1e6 to avoid overflow
@method_of(OnlineModel)
def backward(self, y_hat, y):
    return np.clip(y_hat - y, -1e6, 1e6)


# %% wrong: calls the helper
# hint: very large residuals
@method_of(OnlineModel)
def backward(self, y_hat, y):
    return stand_ins.backward(y_hat, y)
