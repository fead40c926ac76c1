# %% right: a list
labels = ["under", "under", "well", "over"]


# %% right: a tuple with capitals
labels = ("Under", "Under", "Well", "Over")


# %% right: built up
labels = 2 * ["under"] + ["well", "over"]


# %% wrong: accepts the line
labels = ["under", "well", "well", "over"]


# %% wrong: judges by training error
labels = ["under", "under", "under", "well"]


# %% wrong: terms reversed
labels = ["over", "over", "well", "under"]


# %% wrong: three words
labels = ["under", "well", "over"]


# %% wrong: calls the line a good fit
labels = ["under", "well", "well", "over"]
