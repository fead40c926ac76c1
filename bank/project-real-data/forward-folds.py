# %% right: masks on a range
def forward_folds(years, cutoffs, horizon):
    rows = np.arange(len(years))
    return [[rows[years < c], rows[~(years < c) & (years < c + horizon)]] for c in cutoffs]


# %% right: loops
def forward_folds(years, cutoffs, horizon):
    folds = []
    for cutoff in cutoffs:
        train = [i for i, year in enumerate(years) if year < cutoff]
        later = [i for i, year in enumerate(years) if 0 <= year - cutoff < horizon]
        folds.append((np.array(train), np.array(later)))
    return folds


# %% right: a binary search
def forward_folds(years, cutoffs, horizon):
    order = np.argsort(years)
    ends = [np.searchsorted(years[order], [c, c + horizon]) for c in cutoffs]
    return [(np.sort(order[:start]), np.sort(order[start:end])) for start, end in ends]


# %% wrong: trains on the cutoff too
def forward_folds(years, cutoffs, horizon):
    return [
        (np.flatnonzero(years <= c), np.flatnonzero((years >= c) & (years < c + horizon))) for c in cutoffs
    ]


# %% wrong: includes the end
def forward_folds(years, cutoffs, horizon):
    return [
        (np.flatnonzero(years < c), np.flatnonzero((years >= c) & (years <= c + horizon))) for c in cutoffs
    ]


# %% wrong: no horizon
def forward_folds(years, cutoffs, horizon):
    return [(np.flatnonzero(years < c), np.flatnonzero(years >= c)) for c in cutoffs]


# %% wrong: trains on the future too
def forward_folds(years, cutoffs, horizon):
    return [
        (
            np.flatnonzero((years < c) | (years >= c + horizon)),
            np.flatnonzero((years >= c) & (years < c + horizon)),
        )
        for c in cutoffs
    ]


# %% wrong: masks for positions
# hint: integer positions
def forward_folds(years, cutoffs, horizon):
    return [(np.array(years < c), np.array((years >= c) & (years < c + horizon))) for c in cutoffs]


# %% wrong: the tuples of np.where
# hint: flat arrays
def forward_folds(years, cutoffs, horizon):
    return [(np.where(years < c), np.where((years >= c) & (years < c + horizon))) for c in cutoffs]


# %% wrong: sorts the cutoffs
def forward_folds(years, cutoffs, horizon):
    return [
        (np.flatnonzero(years < c), np.flatnonzero((years >= c) & (years < c + horizon)))
        for c in sorted(cutoffs)
    ]


# %% wrong: whole years only
# hint: with fractions
def forward_folds(years, cutoffs, horizon):
    years = years.astype(int)
    return [
        (np.flatnonzero(years < c), np.flatnonzero((years >= c) & (years < c + horizon))) for c in cutoffs
    ]


# %% right: list comprehensions over enumerate
def forward_folds(years, cutoffs, horizon):
    folds = []
    for c in cutoffs:
        past = [i for i, t in enumerate(years) if t < c]
        later = [i for i, t in enumerate(years) if c <= t < c + horizon]
        folds.append((np.array(past, dtype=int), np.array(later, dtype=int)))
    return folds


# %% wrong: Series.between includes the row at exactly cutoff + horizon
def forward_folds(years, cutoffs, horizon):
    t = pd.Series(years)
    return [(np.flatnonzero(t < c), np.flatnonzero(t.between(c, c + horizon))) for c in cutoffs]


# %% right: masks on a position array
def forward_folds(years, cutoffs, horizon):
    """Folds that train on the past and validate on what came next.

    years: an array of shape (N,), not necessarily sorted
    cutoffs: a list of years
    horizon: a number of years

    Returns a list with a pair (training positions, validation positions) for each cutoff, in the
    order given. Each is an array of integer positions in `years`, in rising order.
    """
    positions = np.arange(len(years))
    return [(positions[years < c], positions[(years >= c) & (years < c + horizon)]) for c in cutoffs]


# %% wrong: slices of argsort are not in rising order
def forward_folds(years, cutoffs, horizon):
    """Folds that train on the past and validate on what came next.

    years: an array of shape (N,), not necessarily sorted
    cutoffs: a list of years
    horizon: a number of years

    Returns a list with a pair (training positions, validation positions) for each cutoff, in the
    order given. Each is an array of integer positions in `years`, in rising order.
    """
    order = np.argsort(years)
    folds = []
    for cutoff in cutoffs:
        a, b = np.searchsorted(years[order], [cutoff, cutoff + horizon])
        folds.append((order[:a], order[a:b]))
    return folds
