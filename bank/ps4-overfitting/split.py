# %% right: np.split
def split(x, y, sizes):
    cuts = np.cumsum(sizes)[:-1]
    return list(zip(np.split(x, cuts), np.split(y, cuts), strict=True))


# %% right: peels off the front
def split(x, y, sizes):
    out = []
    for count in sizes:
        out.append([x[:count].copy(), y[:count].copy()])
        x, y = x[count:], y[count:]
    return out


# %% right: masks
def split(x, y, sizes):
    owner = np.repeat(range(len(sizes)), sizes)
    return [(x[owner == j], y[owner == j]) for j in range(len(sizes))]


# %% wrong: every part from the start
# hint: overlap
def split(x, y, sizes):
    return [(x[:count], y[:count]) for count in sizes]


# %% wrong: sizes used as cut points
def split(x, y, sizes):
    cuts = sizes[:-1]
    return list(zip(np.split(x, cuts), np.split(y, cuts), strict=True))


# %% wrong: an empty last part
# hint: number of parts
def split(x, y, sizes):
    cuts = np.cumsum(sizes)
    return list(zip(np.split(x, cuts), np.split(y, cuts), strict=True))


# %% wrong: sorts x without y
# hint: sorted without y
def split(x, y, sizes):
    cuts = np.cumsum(sizes)[:-1]
    return list(zip(np.split(np.sort(x), cuts), np.split(y, cuts), strict=True))


# %% wrong: x parts, then y parts
# hint: pair for each part
def split(x, y, sizes):
    cuts = np.cumsum(sizes)[:-1]
    return np.split(x, cuts), np.split(y, cuts)


# %% wrong: only the visible sizes
def split(x, y, sizes):
    return [(x[:3], y[:3]), (x[3:4], y[3:4]), (x[4:], y[4:])]


# %% right: peels each part off the front
def split(x, y, sizes):
    if len(sizes) == 0:
        return []
    k = sizes[0]
    return [(x[:k].copy(), y[:k].copy())] + split(x[k:], y[k:], sizes[1:])


# %% wrong: finds each offset with sizes.index, which fails for repeated sizes
def split(x, y, sizes):
    parts = []
    for size in sizes:
        start = sum(sizes[: sizes.index(size)])
        parts.append((x[start : start + size], y[start : start + size]))
    return parts


# %% right: peels parts off the front
def split(x, y, sizes):
    """Cut the points into consecutive sets.

    x, y: arrays of shape (N,)
    sizes: a list of any number of positive integers that add up to N

    Returns a list with one pair (x_part, y_part) for each size.
    """
    parts = []
    for size in sizes:
        parts.append((x[:size].copy(), y[:size].copy()))
        x, y = x[size:], y[size:]
    return parts


# %% wrong: start is set and not advanced
def split(x, y, sizes):
    """Cut the points into consecutive sets.

    x, y: arrays of shape (N,)
    sizes: a list of any number of positive integers that add up to N

    Returns a list with one pair (x_part, y_part) for each size.
    """
    parts, start = [], 0
    for size in sizes:
        parts.append((x[start : start + size], y[start : start + size]))
        start = size
    return parts
