"""A truncated Gaussian for use inside a Gibbs sampler."""

from __future__ import annotations

import threading
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from .arrays import Doubles, MatrixLike, copied, vector
from .errors import ArgumentError
from .polytopes import describe


class TruncatedGaussian:
    """A Gaussian, at first the standard one, within constraints as constraints() takes them.

    Nothing is tuned, so the mean, the covariance and the bounds may change between any two steps.
    """

    def __init__(self, A: MatrixLike | None = None, row_lower: ArrayLike | None = None,
                 row_upper: ArrayLike | None = None, *, lower: ArrayLike | None = None,
                 upper: ArrayLike | None = None) -> None:
        rows = describe(A, row_lower, row_upper, lower, upper)
        self.variables = rows.variables
        self._rows = 0 if rows.matrix is None else rows.matrix.rows
        self._handle = _native.new_gaussian(rows)
        self._lock = threading.Lock()

    def update(self, *, mean: ArrayLike | None = None, covariance: ArrayLike | None = None,
               precision: ArrayLike | None = None, lower: ArrayLike | None = None,
               upper: ArrayLike | None = None, row_lower: ArrayLike | None = None,
               row_upper: ArrayLike | None = None) -> None:
        """Changes what is given, and keeps the rest."""
        n = self.variables
        if covariance is not None and precision is not None:
            raise ArgumentError("give covariance or precision, not both")
        arrays = (vector("mean", mean, n),
                  None if covariance is None else copied("covariance", covariance, n, n),
                  None if precision is None else copied("precision", precision, n, n),
                  vector("lower", lower, n), vector("upper", upper, n),
                  vector("row_lower", row_lower, self._rows),
                  vector("row_upper", row_upper, self._rows))
        with self._lock:
            _native.set_gaussian(self._handle, *arrays)

    def step(self, point: ArrayLike, rng: np.random.Generator) -> Doubles:
        """Gives the next state, after `point`, of a chain that keeps the truncated Gaussian."""
        moved = copied("point", point, self.variables)
        bits: Any = rng.bit_generator  # NumPy's annotations leave out its capsule.
        with self._lock, bits.lock:
            _native.step_gaussian(self._handle, bits.capsule, moved)
        return moved
