"""Densities to draw from and to integrate."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Doubles, Matrix, MatrixLike, copied, matrix, vector
from .body import Body
from .callbacks import Callback
from .errors import ArgumentError

# One number for all the variables, one for each, or a mapping or pandas Series of some by name.
ByVariable = ArrayLike | Mapping[str, float]


def _has_names(labels: Any) -> bool:
    return any(isinstance(label, str) for label in labels)


def _by_variable(name: str, given: Any, body: Body, default: float) -> Doubles | None:
    if not (hasattr(given, "keys") and (isinstance(given, Mapping) or _has_names(given.keys()))):
        return vector(name, given, body.variables)
    values = np.full(body.variables, default)
    for variable, value in given.items():
        values[body.variable(variable)] = value
    return values


def _in_order(name: str, given: Any, body: Body) -> Any:
    """Puts the rows and columns of a pandas DataFrame with names into the body's order."""
    if not hasattr(given, "columns") or not _has_names(given.columns):
        return given
    if sorted(map(body.variable, given.columns)) != list(range(body.variables)):
        raise ArgumentError(f"{name} must have one column for each variable")
    rows = given if _has_names(given.index) else given.set_axis(given.columns, axis=0)
    return rows.loc[list(body.names), list(body.names)]


@dataclass(frozen=True, kw_only=True, eq=False)
class Density:
    """The product of the factors that are given. It need not be normalised.

    rate: the factor `exp(-rate @ x)`.
    mean: the mean of a Gaussian, whose spread is one of `sd`, `covariance` and `precision`. A
        variable with an infinite deviation, or one that a mapping leaves out, is not affected.
    measured: independent normal measurements, either as `{name: (value, sd)}` or as the tuple
        `(matrix, values, sds)` for combinations of variables.
    dirichlet: the parameters `a` of the factor `prod(x ** (a - 1))`.
    log_density: a function that gives the logarithm of any other factor at a point.
    gradient: the gradient of that function. It is optional, but makes sampling far faster.
    vectorised: whether those two functions take many points at once, one to a row.
    """

    rate: ByVariable | None = None
    mean: ByVariable | None = None
    sd: ByVariable | None = None
    covariance: ArrayLike | None = None
    precision: MatrixLike | None = None
    measured: (Mapping[str, tuple[float, float]] | tuple[MatrixLike, ArrayLike, ArrayLike]
               | None) = None
    dirichlet: ByVariable | None = None
    log_density: Callable[[Doubles], ArrayLike] | None = None
    gradient: Callable[[Doubles], ArrayLike] | None = None
    vectorised: bool = False

    def _measurements(self, body: Body) -> tuple[Matrix | None, Doubles | None, Doubles | None]:
        if not self.measured:
            return None, None, None
        if not isinstance(self.measured, Mapping):
            rows, _ = matrix("the measured matrix", self.measured[0], body.variables)
            return (rows, vector("the measured values", self.measured[1], rows.rows),
                    vector("the measured deviations", self.measured[2], rows.rows))
        count = len(self.measured)
        columns = np.array([body.variable(name) for name in self.measured], dtype=np.intp)
        values, sds = copied("measured", list(self.measured.values()), count, 2).T.copy()
        starts = np.arange(count + 1, dtype=np.intp)
        return Matrix(count, np.ones(count), starts, columns), values, sds

    def _factors(self, body: Body) -> tuple[tuple[object, ...], Callback | None]:
        """Gives the fields of the library's billiard_density, and the callback among them."""
        n = body.variables
        callback = covariance = precision = None
        if self.log_density is not None:
            callback = Callback(n, self.log_density, self.gradient, vectorised=self.vectorised)
        elif self.gradient is not None:
            raise ArgumentError("gradient needs log_density")
        if self.covariance is not None:
            covariance = copied("covariance", _in_order("covariance", self.covariance, body), n, n)
        if self.precision is not None:
            precision, _ = matrix("precision", _in_order("precision", self.precision, body), n)
        return (_by_variable("rate", self.rate, body, 0.0),
                _by_variable("mean", self.mean, body, 0.0), covariance,
                _by_variable("sd", self.sd, body, np.inf), precision, *self._measurements(body),
                _by_variable("dirichlet", self.dirichlet, body, 1.0), callback,
                self.gradient is not None), callback
