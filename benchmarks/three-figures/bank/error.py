# %% right: a norm
def error(values, truth):
    return np.linalg.norm(values - truth) / np.sqrt(len(values))


# %% right: by the definition
def error(values, truth):
    return np.mean((values - truth) ** 2) ** 0.5


# %% wrong: absolute differences
def error(values, truth):
    return np.mean(np.abs(values - truth))
