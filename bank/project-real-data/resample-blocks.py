# %% right: a multinomial, and sorted rows
def resample_blocks(blocks, rng):
    names, which = np.unique(blocks, return_inverse=True)
    times = rng.multinomial(len(names), np.full(len(names), 1 / len(names)))
    return np.repeat(np.arange(len(blocks)), times[which])


# %% right: a dictionary, and one draw at a time
def resample_blocks(blocks, rng):
    groups = {}
    for row, block in enumerate(blocks):
        groups.setdefault(block, []).append(row)
    lists, rows = list(groups.values()), []
    for _ in lists:
        rows += lists[int(rng.random() * len(lists))]
    return np.array(rows)


# %% right: shuffles the rows afterwards
def resample_blocks(blocks, rng):
    names = pd.unique(blocks)
    drawn = names[rng.integers(len(names), size=len(names))]
    return rng.permutation(np.nonzero(drawn[:, None] == blocks)[1])


# %% wrong: without replacement
# hint: ever drawn twice
def resample_blocks(blocks, rng):
    names = np.unique(blocks)
    return np.concatenate([np.flatnonzero(blocks == name) for name in rng.permutation(names)])


# %% wrong: isin loses the repeats
# hint: counting repeats
def resample_blocks(blocks, rng):
    names = np.unique(blocks)
    return np.flatnonzero(np.isin(blocks, rng.choice(names, len(names))))


# %% wrong: single rows
# hint: drawn together
def resample_blocks(blocks, rng):
    return rng.integers(len(blocks), size=len(blocks))


# %% wrong: large blocks are likelier
# hint: equally likely
def resample_blocks(blocks, rng):
    names = np.unique(blocks)
    return np.concatenate([np.flatnonzero(blocks == name) for name in rng.choice(blocks, len(names))])


# %% wrong: one draw for each row
# hint: as many blocks
def resample_blocks(blocks, rng):
    names = np.unique(blocks)
    return np.concatenate([np.flatnonzero(blocks == name) for name in rng.choice(names, len(blocks))])


# %% wrong: the global generator
# hint: same seed
def resample_blocks(blocks, rng):
    names = np.unique(blocks)
    return np.concatenate([np.flatnonzero(blocks == name) for name in np.random.choice(names, len(names))])


# %% wrong: a generator of its own
# hint: same rows
def resample_blocks(blocks, rng):
    names = np.unique(blocks)
    return np.concatenate(
        [np.flatnonzero(blocks == name) for name in np.random.default_rng(0).choice(names, len(names))]
    )


# %% wrong: never the last block
# hint: equally likely
def resample_blocks(blocks, rng):
    names = np.unique(blocks)
    return np.concatenate(
        [np.flatnonzero(blocks == name) for name in names[rng.integers(0, len(names) - 1, len(names))]]
    )


# %% wrong: labels for positions
# hint: integer positions
def resample_blocks(blocks, rng):
    names = np.unique(blocks)
    return np.concatenate([blocks[blocks == name] for name in rng.choice(names, len(names))])


# %% wrong: one block, over and over
# hint: not independent
def resample_blocks(blocks, rng):
    names = np.unique(blocks)
    return np.concatenate([np.flatnonzero(blocks == name) for name in [rng.choice(names)] * len(names)])


# %% wrong: always three draws
# hint: too many blocks, or too few
def resample_blocks(blocks, rng):
    names = np.unique(blocks)
    return np.concatenate([np.flatnonzero(blocks == name) for name in rng.choice(names, 3)])


# %% right: multinomial counts for the blocks, and np.repeat
def resample_blocks(blocks, rng):
    names, which = np.unique(blocks, return_inverse=True)
    counts = rng.multinomial(len(names), np.ones(len(names)) / len(names))
    return np.repeat(np.arange(len(blocks)), counts[which])


# %% wrong: draws from the rows' labels, so larger blocks are more likely
def resample_blocks(blocks, rng):
    drawn = rng.choice(blocks, size=len(set(blocks)), replace=True)
    return np.concatenate([np.flatnonzero(blocks == b) for b in drawn])


# %% wrong: takes each block as a run from its first row, assuming its rows are adjacent
def resample_blocks(blocks, rng):
    _, starts, counts = np.unique(blocks, return_index=True, return_counts=True)
    drawn = rng.integers(len(starts), size=len(starts))
    return np.concatenate([np.arange(starts[i], starts[i] + counts[i]) for i in drawn])


# %% right: multinomial counts and repeat
def resample_blocks(blocks, rng):
    """Draw one resample of whole blocks.

    blocks: an array of N integers; the rows of a block need not be next to one another
    rng: a NumPy generator, as made by np.random.default_rng(seed)

    Returns a one-dimensional array of integer positions. Its length may differ from N.
    """
    labels, which = np.unique(blocks, return_inverse=True)
    B = len(labels)
    counts = rng.multinomial(B, np.full(B, 1 / B))
    return np.repeat(np.arange(len(blocks)), counts[which])


# %% wrong: draws labels from the rows
def resample_blocks(blocks, rng):
    """Draw one resample of whole blocks.

    blocks: an array of N integers; the rows of a block need not be next to one another
    rng: a NumPy generator, as made by np.random.default_rng(seed)

    Returns a one-dimensional array of integer positions. Its length may differ from N.
    """
    drawn = rng.choice(blocks, size=len(set(blocks)), replace=True)
    return np.concatenate([np.flatnonzero(blocks == b) for b in drawn])


# %% wrong: assumes the labels have no gaps
def resample_blocks(blocks, rng):
    """Draw one resample of whole blocks.

    blocks: an array of N integers; the rows of a block need not be next to one another
    rng: a NumPy generator, as made by np.random.default_rng(seed)

    Returns a one-dimensional array of integer positions. Its length may differ from N.
    """
    drawn = rng.integers(blocks.min(), blocks.max() + 1, size=len(np.unique(blocks)))
    return np.concatenate([np.where(blocks == b)[0] for b in drawn])
