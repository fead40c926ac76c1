# %% right: slices
def residuals(values, width):
    half = width // 2
    return values[half:-half] - smooth(values, width)


# %% wrong: the sign
def residuals(values, width):
    half = width // 2
    return smooth(values, width) - values[half:-half]
