# %% right: running minimum
def select_and_test(degrees, train, validation, test):
    best, lowest = None, np.inf
    for d in degrees:
        m = PolynomialModel(d)
        m.train(*train)
        score = m.test(*validation)
        if score < lowest:
            best, lowest = m, score
    return best.degree, best.test(test[0], test[1])


# %% right: trains the winner again
def select_and_test(degrees, train, validation, test):
    def fit(d):
        m = PolynomialModel(d)
        m.train(*train)
        return m

    scores = [fit(d).test(*validation) for d in degrees]
    winner = degrees[np.argmin(scores)]
    return [winner, fit(winner).test(*test)]


# %% right: dictionaries and prints
def select_and_test(degrees, train, validation, test):
    fits, scores = {}, {}
    for d in degrees:
        fits[d] = PolynomialModel(d)
        fits[d].train(*train)
        scores[d] = fits[d].test(*validation)
    print(scores)
    winner = sorted(scores, key=scores.get)[0]
    return winner, fits[winner].test(x=test[0], y=test[1])


# %% wrong: chooses on the test set
# hint: chosen on the test set
def select_and_test(degrees, train, validation, test):
    fits = [PolynomialModel(d) for d in degrees]
    for m in fits:
        m.train(*train)
    i = np.argmin([m.test(*test) for m in fits])
    return degrees[i], fits[i].test(*test)


# %% wrong: chooses on the training set
# hint: chosen on the training set
def select_and_test(degrees, train, validation, test):
    fits = [PolynomialModel(d) for d in degrees]
    for m in fits:
        m.train(*train)
    i = np.argmin([m.test(*train) for m in fits])
    return degrees[i], fits[i].test(*test)


# %% wrong: reports the validation error
# hint: is the validation error
def select_and_test(degrees, train, validation, test):
    fits = [PolynomialModel(d) for d in degrees]
    for m in fits:
        m.train(*train)
    i = np.argmin([m.test(*validation) for m in fits])
    return degrees[i], fits[i].test(*validation)


# %% wrong: returns the position
# hint: position in the list
def select_and_test(degrees, train, validation, test):
    fits = [PolynomialModel(d) for d in degrees]
    for m in fits:
        m.train(*train)
    i = np.argmin([m.test(*validation) for m in fits])
    return i, fits[i].test(*test)


# %% wrong: tests the last model
# hint: last one trained
def select_and_test(degrees, train, validation, test):
    fits = [PolynomialModel(d) for d in degrees]
    for m in fits:
        m.train(*train)
    i = np.argmin([m.test(*validation) for m in fits])
    return degrees[i], m.test(*test)


# %% wrong: tests every candidate
# hint: more than once
def select_and_test(degrees, train, validation, test):
    fits = [PolynomialModel(d) for d in degrees]
    for m in fits:
        m.train(*train)
    i = np.argmin([m.test(*validation) for m in fits])
    return degrees[i], [m.test(*test) for m in fits][i]


# %% wrong: hard-codes the visible choice
def select_and_test(degrees, train, validation, test):
    fits = [PolynomialModel(d) for d in degrees]
    for m in fits:
        m.train(*train)
    i = 1
    return degrees[i], fits[i].test(*test)


# %% right: calls errors_by_degree
def select_and_test(degrees, train, validation, test):
    scores = errors_by_degree(degrees, train, validation)[:, 1]
    best = degrees[np.argmin(scores)]
    return best, errors_by_degree([best], train, test)[0, 1]


# %% wrong: stops at the first rise
# hint: first rises
def select_and_test(degrees, train, validation, test):
    scores = errors_by_degree(degrees, train, validation)[:, 1]
    best = degrees[np.argmax(np.diff(scores, append=np.inf) > 0)]
    return best, errors_by_degree([best], train, test)[0, 1]


# %% wrong: trains again with the validation set
# hint: trained again
def select_and_test(degrees, train, validation, test):
    scores = errors_by_degree(degrees, train, validation)[:, 1]
    best = degrees[np.argmin(scores)]
    return best, errors_by_degree([best], np.hstack([train, validation]), test)[0, 1]


# %% wrong: a whole table of test errors
# hint: more than once
def select_and_test(degrees, train, validation, test):
    scores = errors_by_degree(degrees, train, validation)[:, 1]
    best = degrees[np.argmin(scores)]
    return best, errors_by_degree(degrees, train, test)[np.argmin(scores), 1]


# %% wrong: starts from a large number
# hint: large errors
def select_and_test(degrees, train, validation, test):
    scores = errors_by_degree(degrees, train, validation)[:, 1]
    best = degrees[np.argmin(np.minimum(scores, 1e6))]
    return best, errors_by_degree([best], train, test)[0, 1]


# %% right: chooses with errors_by_degree, then retrains the winner on train
def select_and_test(degrees, train, validation, test):
    table = errors_by_degree(degrees, train, validation)
    best = degrees[int(table[:, 1].argmin())]
    return best, errors_by_degree([best], train, test)[0, 1]


# %% wrong: starts the best error at 1000, so fails when all validation errors are larger
def select_and_test(degrees, train, validation, test):
    best, lowest = degrees[0], 1000
    for d in degrees:
        model = PolynomialModel(d)
        model.train(*train)
        error = model.test(*validation)
        if error < lowest:
            best, lowest = d, error
    model = PolynomialModel(best)
    model.train(*train)
    return best, model.test(*test)


# %% wrong: measures the test error of every model that is the best so far
def select_and_test(degrees, train, validation, test):
    lowest = np.inf
    for d in degrees:
        model = PolynomialModel(d)
        model.train(*train)
        error = model.test(*validation)
        if error < lowest:
            lowest, result = error, (d, model.test(*test))
    return result


# %% wrong: sorts the degrees, and stops at the first rise
# hint: first rises
def select_and_test(degrees, train, validation, test):
    best = None
    for degree in sorted(degrees):
        model = PolynomialModel(degree)
        model.train(*train)
        if best is not None and model.test(*validation) >= best.test(*validation):
            break
        best = model
    return best.degree, best.test(*test)


# %% right: the last of several that tie
def select_and_test(degrees, train, validation, test):
    fitted = [PolynomialModel(degree) for degree in reversed(degrees)]
    for model in fitted:
        model.train(*train)
    best = fitted[np.argmin([model.test(*validation) for model in fitted])]
    return best.degree, best.test(*test)
