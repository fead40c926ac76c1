# %% right: small
grid = {"degrees": [2, 3, 4], "rates": [0.1, 0.01, 0.001], "epoch_counts": [20, 100]}


# %% right: ranges and arrays
grid = {"degrees": range(1, 7), "rates": np.logspace(-3, 0, 4), "epoch_counts": (50, 200)}


# %% right: built in steps
grid = {"epoch_counts": [30, 60, 120]}
grid["degrees"] = [3, 5, 7]
grid["rates"] = [3 * 10.0**-power for power in (1, 2, 3)]


# %% wrong: rates meant for raw features
# hint: misses the target
grid = {"degrees": [2, 3, 4], "rates": [1e-09, 1e-08, 1e-07], "epoch_counts": [100, 200]}


# %% wrong: every run diverges
# hint: misses the target
grid = {"degrees": [3, 4, 5], "rates": [1, 10, 100], "epoch_counts": [100, 200]}


# %% wrong: too few epochs
# hint: misses the target
grid = {"degrees": [1, 2, 3], "rates": [0.0001, 0.001, 0.01], "epoch_counts": [1, 2]}


# %% wrong: one setting
# hint: at least three degrees
grid = {"degrees": [3], "rates": [0.01], "epoch_counts": [50]}


# %% wrong: thousands of epochs
# hint: 1 to 200
grid = {"degrees": [1, 2, 3], "rates": [0.1, 0.01, 0.001], "epoch_counts": [1000, 8000]}


# %% right: range and logspace around the cubic
grid = {"degrees": range(1, 5), "rates": np.logspace(-4, -1, 7), "epoch_counts": (50, 100, 200)}


# %% wrong: epoch count above the limit
grid = {"degrees": [2, 3, 4], "rates": [0.001, 0.01, 0.1], "epoch_counts": [100, 500]}
