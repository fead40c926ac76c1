# %% right: the words
overshoot = "flips and grows"


# %% right: capitals
overshoot = "Flips and grows "


# %% right: computed
factor = 1 - 1e-7 * (1 + 20**2 + 20**4 + 20**6)
print(factor)
overshoot = "flips and grows" if factor < -1 else "shrinks"


# %% wrong: trusts a small rate
overshoot = "shrinks"


# %% wrong: misses the sign
overshoot = "grows"


# %% wrong: misses the size
overshoot = "flips and shrinks"


# %% wrong: not a choice
# hint: should be one of
overshoot = "diverges"


# %% right: computes the factor and builds the answer from it
factor = 1 - 1e-7 * sum((-20.0) ** (2 * j) for j in range(4))
print("factor:", factor)
overshoot = ("flips and " if factor < 0 else "") + ("grows" if abs(factor) > 1 else "shrinks")


# %% right: works out the factor
phi = (-20.0) ** np.arange(4)
factor = 1 - 1e-7 * (phi @ phi)
print(factor)
overshoot = ("flips and " if factor < 0 else "") + ("grows" if abs(factor) > 1 else "shrinks")
