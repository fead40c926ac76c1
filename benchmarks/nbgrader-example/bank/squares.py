# %% right: a list
def squares(n):
    if n < 1:
        raise ValueError(n)
    return [k * k for k in range(1, n + 1)]


# %% wrong: accepts any n
def squares(n):
    return [k * k for k in range(1, n + 1)]


# %% wrong: starts at 0
def squares(n):
    if n < 1:
        raise ValueError(n)
    return [k * k for k in range(n)]
