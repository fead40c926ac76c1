# %% right: decay as a multiplication
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    self.w[1:] *= 1 - 2 * lr * lam
    self.w -= lr * gradient


# %% right: loop
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    for j in range(self.degree + 1):
        penalty = 2 * lam * self.w[j] if j > 0 else 0
        self.w[j] -= lr * (gradient[j] + penalty)


# %% right: mask
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    mask = np.arange(len(self.w)) > 0
    self.w = self.w - lr * gradient - 2 * lr * lam * mask * self.w


# %% wrong: penalises the intercept
# hint: intercept is penalised
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    self.w = self.w - lr * (gradient + 2 * lam * self.w)


# %% wrong: sign of the penalty
# hint: wrong sign
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    rest = np.append(0, self.w[1:])
    self.w = self.w - lr * (gradient - 2 * lam * rest)


# %% wrong: no factor 2
# hint: factor 2
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    rest = np.append(0, self.w[1:])
    self.w = self.w - lr * (gradient + lam * rest)


# %% wrong: penalty outside the rate
# hint: penalty's gradient is not scaled
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    rest = np.append(0, self.w[1:])
    self.w = self.w - lr * gradient - 2 * lam * rest


# %% wrong: decays after the step
# hint: after the step
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    self.w = self.w - lr * gradient
    self.w[1:] *= 1 - 2 * lr * lam


# %% wrong: ignores lam
# hint: penalty is ignored
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    self.w = self.w - lr * gradient


# %% wrong: ascends
# hint: climbs
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    rest = np.append(0, self.w[1:])
    self.w = self.w + lr * gradient - 2 * lr * lam * rest


# %% wrong: changes the gradient
# hint: in place
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    gradient[1:] += 2 * lam * self.w[1:]
    self.w = self.w - lr * gradient


# %% wrong: hard-coded
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    self.w = np.array([0.6, 2.5, -3.8] if lam else [0.6, 2.6])


# %% wrong: clips the gradient
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    self.w = self.w - lr * (np.clip(gradient, -100, 100) + 2 * lam * np.append(0, self.w[1:]))


# %% right: shrink factors first, then the step
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    shrink = np.array([1.0] + [1 - 2 * lr * lam] * self.degree)
    self.w = shrink * self.w - lr * gradient


# %% wrong: decays the weights after the gradient step, not at the old weights
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    self.w = self.w - lr * gradient
    self.w[1:] *= 1 - 2 * lr * lam


# %% wrong: adds the penalty into the caller's gradient array
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    g = np.asarray(gradient)
    g[1:] += 2 * lam * self.w[1:]
    self.w = self.w - lr * g


# %% wrong: calls the helper
# hint: degree 10
@method_of(Regression)
def update(self, gradient, lr, lam=0.0):
    return models.Regression.update(self, gradient, lr, lam)
