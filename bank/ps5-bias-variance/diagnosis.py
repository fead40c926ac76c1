# %% right: the letter
diagnosis = "d"


# %% right: a capital
diagnosis = "D"


# %% right: with reasoning
# The fits disagree with each other, and more points would pin them down.
diagnosis = "d"
print(diagnosis)


# %% wrong: blames bias, raises the order
diagnosis = "a"


# %% wrong: blames bias, adds data
diagnosis = "b"


# %% wrong: raises the order
diagnosis = "c"


# %% wrong: blames the noise
diagnosis = "e"


# %% wrong: right remedy for the wrong disease
diagnosis = "b"
