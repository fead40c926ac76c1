# %% right: dealt like cards
def make_folds(n, k):
    return [np.arange(j, n, k) for j in range(k)]


# %% right: shuffled
def make_folds(n, k):
    return np.array_split(np.random.default_rng(3).permutation(n), k)


# %% right: boundaries and lists
def make_folds(n, k):
    return [list(range(j * n // k, (j + 1) * n // k)) for j in range(k)]


# %% wrong: drops the remainder
# hint: exactly one fold
def make_folds(n, k):
    size = n // k
    return [np.arange(j * size, (j + 1) * size) for j in range(k)]


# %% wrong: remainder in the last fold
# hint: differ by at most one
def make_folds(n, k):
    return np.split(np.arange(n), [j * (n // k) for j in range(1, k)])


# %% wrong: folds of size k
# hint: k folds
def make_folds(n, k):
    return [np.arange(j, min(j + k, n)) for j in range(0, n, k)]


# %% wrong: counts from 1
# hint: from 0
def make_folds(n, k):
    return np.array_split(np.arange(1, n + 1), k)


# %% wrong: floating-point indices
# hint: integers
def make_folds(n, k):
    return np.array_split(np.linspace(0, n - 1, n), k)


# %% wrong: hard-codes the visible answer
def make_folds(n, k):
    return [np.arange(4), np.arange(4, 8), np.arange(8, 11)]


# %% wrong: rounds the size up
# hint: differ by at most one
def make_folds(n, k):
    size = -(-n // k)
    return [np.arange(n)[j * size : (j + 1) * size] for j in range(k)]


# %% right: scikit-learn's shuffled KFold
from sklearn.model_selection import KFold


def make_folds(n, k):
    return [held for _, held in KFold(k, shuffle=True, random_state=1).split(np.arange(n))]


# %% wrong: the last fold takes the whole remainder, so sizes can differ by more than one
def make_folds(n, k):
    size = n // k
    return [np.arange(i * size, (i + 1) * size if i < k - 1 else n) for i in range(k)]


# %% right: deals like cards
def make_folds(n, k):
    """Deal n indices into k folds, for 2 <= k <= n.

    Returns a list of k arrays of integers.
    """
    folds = [[] for _ in range(k)]
    for i in range(n):
        folds[i % k].append(i)
    return [np.array(fold) for fold in folds]


# %% wrong: last fold takes the remainder
def make_folds(n, k):
    """Deal n indices into k folds, for 2 <= k <= n.

    Returns a list of k arrays of integers.
    """
    size = n // k
    folds = [np.arange(i * size, (i + 1) * size) for i in range(k - 1)]
    folds.append(np.arange((k - 1) * size, n))
    return folds
