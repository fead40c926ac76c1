# %% right: fills a matrix by slices
def features(years, degree, harmonics):
    X = np.empty((len(years), degree + 2 * harmonics))
    X[:, :degree] = ((years[:, None] - 1980) / 20) ** np.arange(1, degree + 1)
    angles = 2 * np.pi * np.outer(years, np.arange(1, harmonics + 1))
    X[:, degree::2], X[:, degree + 1 :: 2] = np.sin(angles), np.cos(angles)
    return X


# %% right: the waves from the time of year
def features(years, degree, harmonics):
    waves = [f(2 * np.pi * h * (years % 1)) for h in range(1, harmonics + 1) for f in (np.sin, np.cos)]
    return np.column_stack([np.vander((years - 1980) / 20, degree + 1, increasing=True)[:, 1:], *waves])


# %% right: row by row
def features(years, degree, harmonics):
    rows = []
    for t in years:
        row = [(t / 20 - 99) ** (j + 1) for j in range(degree)]
        for h in range(harmonics):
            row += [np.sin(2 * np.pi * (h + 1) * t), np.cos(2 * np.pi * (h + 1) * t)]
        rows.append(row)
    return np.array(rows)


# %% wrong: a column of ones
def features(years, degree, harmonics):
    u = (years - 1980) / 20
    waves = [f(2 * np.pi * h * years) for h in range(1, harmonics + 1) for f in (np.sin, np.cos)]
    return np.column_stack([u**j for j in range(degree + 1)] + waves)


# %% wrong: waves in u
def features(years, degree, harmonics):
    u = (years - 1980) / 20
    waves = [f(2 * np.pi * h * u) for h in range(1, harmonics + 1) for f in (np.sin, np.cos)]
    return np.column_stack([u**j for j in range(1, degree + 1)] + waves)


# %% wrong: no 2 pi
def features(years, degree, harmonics):
    u = (years - 1980) / 20
    waves = [f(h * years) for h in range(1, harmonics + 1) for f in (np.sin, np.cos)]
    return np.column_stack([u**j for j in range(1, degree + 1)] + waves)


# %% wrong: all the sines first
def features(years, degree, harmonics):
    u = (years - 1980) / 20
    waves = [f(2 * np.pi * h * years) for f in (np.sin, np.cos) for h in range(1, harmonics + 1)]
    return np.column_stack([u**j for j in range(1, degree + 1)] + waves)


# %% wrong: every harmonic is the first
def features(years, degree, harmonics):
    u = (years - 1980) / 20
    waves = [f(2 * np.pi * years) for h in range(1, harmonics + 1) for f in (np.sin, np.cos)]
    return np.column_stack([u**j for j in range(1, degree + 1)] + waves)


# %% wrong: centres on the data
def features(years, degree, harmonics):
    u = (years - years.mean()) / 20
    waves = [f(2 * np.pi * h * years) for h in range(1, harmonics + 1) for f in (np.sin, np.cos)]
    return np.column_stack([u**j for j in range(1, degree + 1)] + waves)


# %% wrong: doubles the frequency each time
# hint: wrong value
def features(years, degree, harmonics):
    u = (years - 1980) / 20
    waves = [f(2**h * np.pi * years) for h in range(1, harmonics + 1) for f in (np.sin, np.cos)]
    return np.column_stack([u**j for j in range(1, degree + 1)] + waves)


# %% wrong: transposed
def features(years, degree, harmonics):
    u = (years - 1980) / 20
    waves = [f(2 * np.pi * h * years) for h in range(1, harmonics + 1) for f in (np.sin, np.cos)]
    return np.array([u**j for j in range(1, degree + 1)] + waves)


# %% right: fills a preallocated matrix by strided slices
def features(years, degree, harmonics):
    X = np.empty((len(years), degree + 2 * harmonics))
    X[:, :degree] = np.vander((years - 1980) / 20, degree + 1, increasing=True)[:, 1:]
    angles = 2 * np.pi * np.outer(years, np.arange(1, harmonics + 1))
    X[:, degree::2] = np.sin(angles)
    X[:, degree + 1 :: 2] = np.cos(angles)
    return X


# %% wrong: doubles the frequency each time (1, 2, 4), wrong from the third harmonic
def features(years, degree, harmonics):
    u = (years - 1980) / 20
    columns = [u**j for j in range(1, degree + 1)]
    for h in range(1, harmonics + 1):
        columns += [np.sin(2**h * np.pi * years), np.cos(2**h * np.pi * years)]
    return np.column_stack(columns)


# %% right: fills strided slices
def features(years, degree, harmonics):
    """The feature matrix for a trend and the seasons.

    years: the times t, an array of shape (N,)
    degree: 1 or more
    harmonics: 0 or more

    Returns an array of shape (N, degree + 2 * harmonics).
    """
    X = np.empty((len(years), degree + 2 * harmonics))
    X[:, :degree] = ((years[:, None] - 1980) / 20) ** np.arange(1, degree + 1)
    angles = 2 * np.pi * np.outer(years, np.arange(1, harmonics + 1))
    X[:, degree::2] = np.sin(angles)
    X[:, degree + 1 :: 2] = np.cos(angles)
    return X


# %% wrong: doubles the frequency each time, again
def features(years, degree, harmonics):
    """The feature matrix for a trend and the seasons.

    years: the times t, an array of shape (N,)
    degree: 1 or more
    harmonics: 0 or more

    Returns an array of shape (N, degree + 2 * harmonics).
    """
    u = (years - 1980) / 20
    columns = [u**j for j in range(1, degree + 1)]
    for h in range(1, harmonics + 1):
        columns += [np.sin(2**h * np.pi * years), np.cos(2**h * np.pi * years)]
    return np.column_stack(columns)
