# %% right: sums
def sum_of_squares(n):
    return sum(squares(n))


# %% wrong: does not call squares
def sum_of_squares(n):
    return n * (n + 1) * (2 * n + 1) // 6
