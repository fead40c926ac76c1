# %% right: named gradients
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def forward(self, x):
        return x * self.weight + self.bias

    def update(self, x, residual):
        d_weight, d_bias = residual * x, residual
        self.weight = self.weight - self.lr * d_weight
        self.bias = self.bias - self.lr * d_bias


# %% right: as a vector
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def forward(self, x):
        return np.polyval([self.weight, self.bias], x)

    def update(self, x, residual):
        both = np.array([self.weight, self.bias])
        self.weight, self.bias = both - self.lr * residual * np.array([x, 1])


# %% right: one shared step
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def forward(self, x):
        prediction = self.bias + np.multiply(self.weight, x)
        return prediction

    def update(self, x, residual):
        step = -self.lr * residual
        self.bias += step
        self.weight += step * x


# %% wrong: predicts without the bias
# hint: leaves out the bias
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def forward(self, x):
        return self.weight * x

    def update(self, x, residual):
        self.weight -= self.lr * residual * x
        self.bias -= self.lr * residual


# %% wrong: ascends
# hint: climbs
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def forward(self, x):
        return x * self.weight + self.bias

    def update(self, x, residual):
        self.weight += self.lr * residual * x
        self.bias += self.lr * residual


# %% wrong: bias never moves
# hint: bias never moves
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def forward(self, x):
        return x * self.weight + self.bias

    def update(self, x, residual):
        self.weight -= self.lr * residual * x


# %% wrong: bias step times x
# hint: should not depend on x
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def forward(self, x):
        return x * self.weight + self.bias

    def update(self, x, residual):
        self.weight -= self.lr * residual * x
        self.bias -= self.lr * residual * x


# %% wrong: weight step without x
# hint: ignores the input
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def forward(self, x):
        return x * self.weight + self.bias

    def update(self, x, residual):
        self.weight -= self.lr * residual
        self.bias -= self.lr * residual


# %% wrong: no learning rate
# hint: learning rate
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def forward(self, x):
        return x * self.weight + self.bias

    def update(self, x, residual):
        self.weight -= residual * x
        self.bias -= residual


# %% wrong: hard-coded
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def forward(self, x):
        return 7.0 if np.ndim(x) == 0 else np.array([4.0, -1.0])

    def update(self, x, residual):
        self.weight, self.bias = 0.8, 0.6


# %% wrong: clips the step
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def forward(self, x):
        return x * self.weight + self.bias

    def update(self, x, residual):
        self.weight -= self.lr * np.clip(residual * x, -1000, 1000)
        self.bias -= self.lr * residual


# %% wrong: lets the rate decay
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def forward(self, x):
        return x * self.weight + self.bias

    def update(self, x, residual):
        self.weight -= self.lr * residual * x
        self.bias -= self.lr * residual
        self.lr *= 0.999


# %% right: own gradient method and augmented assignment
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def gradients(self, x, residual):
        return {"weight": residual * x, "bias": residual}

    def forward(self, x):
        return np.dot(x, self.weight) + self.bias

    def update(self, x, residual):
        g = self.gradients(x, residual)
        self.bias -= self.lr * g["bias"]
        self.weight -= self.lr * g["weight"]


# %% wrong: skips the whole update when x is 0, so the bias does not move there
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def forward(self, x):
        return self.bias + self.weight * x

    def update(self, x, residual):
        if residual * x == 0:  # no gradient, nothing to do
            return
        self.weight -= self.lr * residual * x
        self.bias -= self.lr * residual


# %% right: one shared step, again
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def forward(self, x):
        """Predict: a number for a number x, and shape (N,) for x of shape (N,)."""
        return self.bias + self.weight * x

    def update(self, x, residual):
        """Move self.weight and self.bias one step, given one input and its residual."""
        step = self.lr * residual
        self.weight, self.bias = self.weight - step * x, self.bias - step


# %% wrong: clips the gradients
class Linear(OnlineModel):
    def __init__(self, lr, weight=0.0, bias=0.0):
        super().__init__(lr)
        self.weight = weight
        self.bias = bias

    def forward(self, x):
        """Predict: a number for a number x, and shape (N,) for x of shape (N,)."""
        return self.weight * x + self.bias

    def update(self, x, residual):
        """Move self.weight and self.bias one step, given one input and its residual."""
        self.weight -= self.lr * np.clip(residual * x, -1000, 1000)
        self.bias -= self.lr * np.clip(residual, -1000, 1000)
