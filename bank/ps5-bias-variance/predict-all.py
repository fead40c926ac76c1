# %% right: fills an array
def predict_all(k, training_sets, x):
    out = np.empty((len(training_sets), len(x)))
    for j in range(len(training_sets)):
        out[j, :] = np.poly1d(np.polyfit(training_sets[j, :, 0], training_sets[j, :, 1], k))(x)
    return out


# %% right: nested lists
def predict_all(k, training_sets, x):
    rows = []
    for one_set in training_sets:
        xs, ys = zip(*one_set, strict=True)
        p = np.polyfit(xs, ys, k)
        rows.append([np.polyval(p, value) for value in x])
    return np.array(rows)


# %% right: batched pseudo-inverse
def predict_all(k, training_sets, x):
    powers = np.arange(k + 1)
    w = np.linalg.pinv(training_sets[:, :, :1] ** powers) @ training_sets[:, :, 1:]
    return w[:, :, 0] @ (x[:, None] ** powers).T


# %% wrong: transposed
# hint: transposed
def predict_all(k, training_sets, x):
    rows = []
    for s in training_sets:
        p = np.polyfit(s[:, 0], s[:, 1], k)
        rows.append(np.polyval(p, x))
    return np.column_stack(rows)


# %% wrong: predicts at the training inputs
# hint: own training inputs
def predict_all(k, training_sets, x):
    rows = []
    for s in training_sets:
        p = np.polyfit(s[:, 0], s[:, 1], k)
        rows.append(np.polyval(p, s[:, 0]))
    return np.array(rows)


# %% wrong: always the first set
# hint: first training set
def predict_all(k, training_sets, x):
    rows = []
    for _ in training_sets:
        s = training_sets[0]
        p = np.polyfit(s[:, 0], s[:, 1], k)
        rows.append(np.polyval(p, x))
    return np.array(rows)


# %% wrong: pools the sets
# hint: pooled
def predict_all(k, training_sets, x):
    rows = []
    for _ in training_sets:
        s = training_sets.reshape(-1, 2)
        p = np.polyfit(s[:, 0], s[:, 1], k)
        rows.append(np.polyval(p, x))
    return np.array(rows)


# %% wrong: order one too high
# hint: one too high
def predict_all(k, training_sets, x):
    rows = []
    for s in training_sets:
        p = np.polyfit(s[:, 0], s[:, 1], k + 1)
        rows.append(np.polyval(p, x))
    return np.array(rows)


# %% wrong: at most eleven sets
def predict_all(k, training_sets, x):
    rows = []
    for s in training_sets[:11]:
        p = np.polyfit(s[:, 0], s[:, 1], k)
        rows.append(np.polyval(p, x))
    return np.array(rows)


# %% wrong: hard-codes the visible answer
def predict_all(k, training_sets, x):
    return np.array([[1, 2.5, 5], [4, 1, -4]])


# %% wrong: always a line
# hint: always a line
def predict_all(degree, training_sets, x):
    return np.array([np.polyval(np.polyfit(*rows.T, 1), x) for rows in training_sets])


# %% wrong: sorts the inputs
# hint: Keep the order
def predict_all(degree, training_sets, x):
    return np.array([np.polyval(np.polyfit(*rows.T, degree), np.sort(x)) for rows in training_sets])


# %% wrong: squeezes the result
def predict_all(degree, training_sets, x):
    return np.squeeze([np.polyval(np.polyfit(*rows.T, degree), x) for rows in training_sets])
