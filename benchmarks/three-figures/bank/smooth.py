# %% right: convolution
def smooth(values, width):
    return np.convolve(values, np.ones(width), "valid") / width


# %% right: a loop
def smooth(values, width):
    return np.array([values[i : i + width].mean() for i in range(len(values) - width + 1)])


# %% wrong: sums
def smooth(values, width):
    return np.convolve(values, np.ones(width), "valid")


# %% wrong: always halves
def smooth(values, width):
    return np.convolve(values, np.ones(width), "valid") / 2
