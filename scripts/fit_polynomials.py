"""Derives the coefficients of the standard library's math functions, highest power first."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Curve = Callable[[Array], Array]


class Fit(NamedTuple):
    """function(x) = leading(x) + the sum of c * x**power, over low <= x <= high."""

    function: Curve
    leading: Curve
    powers: range
    low: float
    high: float


ROOT_TWO = 2**0.5
LOG_RANGE = (ROOT_TWO / 2 - 1, ROOT_TWO - 1)
FITS = {
    "fast exp2": Fit(np.exp2, np.ones_like, range(1, 6), 0, 1),
    "expm1": Fit(np.expm1, np.positive, range(2, 7), -0.3466, 0.3466),
    "log": Fit(np.log1p, np.positive, range(2, 10), *LOG_RANGE),
    "fast log2": Fit(lambda x: np.log1p(x) / np.log(2), np.zeros_like, range(1, 9), *LOG_RANGE),
    "atanh, for pow": Fit(np.arctanh, np.positive, range(3, 10, 2), 0, 0.1716),
    "fast sin": Fit(np.sin, np.positive, range(3, 10, 2), 0, np.pi / 2),
    "sin": Fit(np.sin, np.positive, range(3, 8, 2), 0, 0.79),
    "cos": Fit(np.cos, np.ones_like, range(2, 9, 2), 0, 0.79),
    "asin": Fit(np.arcsin, np.positive, range(3, 12, 2), 0, 0.5),
    "atan": Fit(np.arctan, np.positive, range(3, 18, 2), 0, 1),
}


def minimax(basis: Array, target: Array) -> Array:
    """Lawson's method: least squares, with the weight moving to where the error is largest."""
    weight = np.ones_like(target)
    for _ in range(300):
        root = np.sqrt(weight)
        solution = np.linalg.lstsq(basis * root[:, None], target * root)[0]
        weight *= np.abs(basis @ solution - target)
        weight /= weight.sum()
    return np.asarray(solution, dtype=np.float64)


def derive(fit: Fit) -> tuple[list[np.float32], float]:
    """Rounds one coefficient at a time, so that the later ones make up for the rounding."""
    x = fit.low + (fit.high - fit.low) * (np.arange(1000.0) + 0.5) / 1000
    exact = fit.function(x)
    basis = np.stack([x**power / exact for power in fit.powers], axis=1)
    rest = 1 - fit.leading(x) / exact
    coefficients = []
    for i in range(len(fit.powers)):
        coefficients.append(np.float32(minimax(basis[:, i:], rest)[0]))
        rest -= basis[:, i] * coefficients[-1]
    return coefficients, float(np.abs(rest).max())


if __name__ == "__main__":
    for name, fit in FITS.items():
        coefficients, error = derive(fit)
        literals = ", ".join(f"{c!s}f" for c in reversed(coefficients))
        print(f"{name} (relative error {error:.1e}): {literals}")
