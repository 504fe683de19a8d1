"""Logistic regression fits the weights by which the listener turns features into a probability."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import numpy.typing as npt
import scipy.optimize
import scipy.special

L2_PENALTY = 0.3

Floats = npt.NDArray[np.float64]


def logistic_regression(features: Floats, labels: npt.NDArray[np.bool_]) -> Floats:
    """Returns a weight for each column of `features`, fitted by BFGS with L2 regularisation.

    The last column is the constant for the bias, whose weight is not penalised.
    """
    targets = labels.astype(np.float64)

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        log_odds = features @ weights
        cross_entropy = np.logaddexp(0, log_odds) - targets * log_odds
        gradient = features.T @ (scipy.special.expit(log_odds) - targets)
        penalty_gradient = L2_PENALTY * np.append(weights[:-1], 0)
        penalty = penalty_gradient @ weights / 2
        return cross_entropy.sum() + penalty, gradient + penalty_gradient

    start = np.zeros(features.shape[1])
    return np.asarray(scipy.optimize.minimize(loss_and_gradient, start, jac=True).x)


def write_weights(weights: Mapping[str, float], path: Path, written_by: str) -> None:
    """Writes the weights as TOML, under a comment that names the file that fitted them."""
    lines = [f"# Written by {written_by}.\n"]
    lines += [f"{name} = {weight:.3f}\n" for name, weight in weights.items()]
    path.write_text("".join(lines), encoding="utf-8")
