# %% right: the letter
disagreement = "b"


# %% right: a capital
disagreement = "B"


# %% right: with reasoning
# Both interpolate, so both errors are really zero.
disagreement = "b"
print(disagreement)


# %% wrong: trusts the higher degree
disagreement = "a"


# %% wrong: credits the search with judgement
disagreement = "c"


# %% wrong: blames a seed
disagreement = "d"


# %% wrong: thinks the error rises
disagreement = "e"


# %% wrong: believes the exact error rises
disagreement = "e"
