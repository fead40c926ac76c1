# %% right: preallocated
def errors_by_degree(degrees, train, test):
    table = np.zeros((len(degrees), 2))
    for i, d in enumerate(degrees):
        m = PolynomialModel(degree=d)
        m.train(train[0], train[1])
        table[i] = m.test(train[0], train[1]), m.test(test[0], test[1])
    return table


# %% right: two lists
def errors_by_degree(degrees, train, test):
    (a, b), (c, d) = train, test
    seen, unseen = [], []
    for order in degrees:
        m = PolynomialModel(order)
        m.train(x=a, y=b)
        unseen.append(m.test(c, d))
        seen.append(m.test(a, b))
        print(order, seen[-1], unseen[-1])
    return np.column_stack([seen, unseen])


# %% right: inner function, forward and loss
def errors_by_degree(degrees, train, test):
    def row(d):
        m = PolynomialModel(d)
        m.train(*train)
        return [m.loss(m.forward(x), y) for x, y in (train, test)]

    return np.array(list(map(row, degrees)))


# %% wrong: trains again on the test set
# hint: trained again
def errors_by_degree(degrees, train, test):
    out = []
    for d in degrees:
        m = PolynomialModel(d)
        m.train(*train)
        first = m.test(*train)
        m.train(*test)
        out.append((first, m.test(*test)))
    return np.array(out)


# %% wrong: never trains
# hint: never trained
def errors_by_degree(degrees, train, test):
    out = []
    for d in degrees:
        m = PolynomialModel(d)
        first = m.test(*train)
        out.append((first, m.test(*test)))
    return np.array(out)


# %% wrong: position for degree
# hint: position in the list
def errors_by_degree(degrees, train, test):
    out = []
    for d in range(len(degrees)):
        m = PolynomialModel(d)
        m.train(*train)
        first = m.test(*train)
        out.append((first, m.test(*test)))
    return np.array(out)


# %% wrong: swaps the columns
# hint: swapped
def errors_by_degree(degrees, train, test):
    out = []
    for d in degrees:
        m = PolynomialModel(d)
        m.train(*train)
        first = m.test(*train)
        out.append((m.test(*test), first))
    return np.array(out)


# %% wrong: transposed
# hint: transposed
def errors_by_degree(degrees, train, test):
    out = []
    for d in degrees:
        m = PolynomialModel(d)
        m.train(*train)
        first = m.test(*train)
        out.append((first, m.test(*test)))
    return np.array(out).T


# %% wrong: hard-codes the visible degrees
def errors_by_degree(degrees, train, test):
    out = []
    for d in [1, 4, 2]:
        m = PolynomialModel(d)
        m.train(*train)
        first = m.test(*train)
        out.append((first, m.test(*test)))
    return np.array(out)


# %% right: polyfit
def errors_by_degree(degrees, train, test):
    fits = [np.polyfit(*train, d) for d in degrees]
    return np.array([[np.mean((np.polyval(p, x) - y) ** 2) for x, y in (train, test)] for p in fits])


# %% wrong: sorts the degrees
# hint: order given
def errors_by_degree(degrees, train, test):
    fits = [np.polyfit(*train, d) for d in sorted(degrees)]
    return np.array([[np.mean((np.polyval(p, x) - y) ** 2) for x, y in (train, test)] for p in fits])


# %% right: two lists transposed, using forward and loss, with prints
def errors_by_degree(degrees, train, test):
    inside, outside = [], []
    for d in degrees:
        model = PolynomialModel(degree=d)
        model.train(x=train[0], y=train[1])
        inside.append(model.loss(model.forward(train[0]), train[1]))
        outside.append(model.loss(model.forward(test[0]), test[1]))
        print(d, inside[-1], outside[-1])
    return np.array([inside, outside]).T


# %% wrong: rows come in sorted order of degree, not the order given
def errors_by_degree(degrees, train, test):
    rows = []
    for d in sorted(degrees):
        model = PolynomialModel(d)
        model.train(*train)
        rows.append((model.test(*train), model.test(*test)))
    return np.array(rows)


# %% wrong: calls the helper
# hint: degrees up to 9
def errors_by_degree(degrees, train, test):
    return models.PolynomialModel.names({})["errors_by_degree"](degrees, train, test)
