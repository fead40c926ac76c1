"""Polynomial least squares, shared by the references. Weights come lowest power first."""

import numpy as np


def features(x: np.ndarray, degree: int) -> np.ndarray:
    """The (N, degree + 1) matrix with columns x^0 .. x^degree."""
    return np.vander(np.asarray(x, dtype=float), degree + 1, increasing=True)


def predict(w: np.ndarray, x: np.ndarray) -> np.ndarray:
    return features(x, len(w) - 1) @ w


def mse(y: np.ndarray, y_pred: np.ndarray) -> float:
    return float(np.mean((y - y_pred) ** 2))


def least_squares(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The weights that minimise |Xw - y|². Columns are scaled first, since powers of x differ in size."""
    scale = np.linalg.norm(X, axis=0)
    scale[scale == 0] = 1
    return np.linalg.lstsq(X / scale, y)[0] / scale


def ridge(X: np.ndarray, y: np.ndarray, penalty: float, *, penalise_bias: bool = True) -> np.ndarray:
    """The weights that minimise |Xw - y|² + penalty |w|². For MSE + λ|w|², pass N λ."""
    rows = np.sqrt(penalty) * np.eye(X.shape[1])[0 if penalise_bias else 1 :]
    return least_squares(np.vstack([X, rows]), np.concatenate([y, np.zeros(len(rows))]))


def fit(x: np.ndarray, y: np.ndarray, degree: int) -> np.ndarray:
    """The least-squares polynomial of this degree."""
    return least_squares(features(x, degree), y)
