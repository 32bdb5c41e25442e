"""Polytopes from NumPy arrays and SciPy's sparse ones.

With m rows and n variables, row i is facet i, the lower and upper bounds of variable j are facets
m + 2j and m + 2j + 1, and the lower side of a row with two different sides is facet m + 2n + i.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from .arrays import Doubles, Matrix, MatrixLike, Names, copied, encoded, matrix, stacked, vector
from .body import Body, Objective
from .errors import ArgumentError, UnsupportedError
from .progress import Progress, Reporter

# For each name, the lower and the upper bound, or one number for both. None keeps a bound.
Bounds = Mapping[str, float | tuple[float | None, float | None]]


class Rows(NamedTuple):
    """The library's billiard_polytope."""

    variables: int
    matrix: Matrix | None = None
    row_lower: Doubles | None = None
    row_upper: Doubles | None = None
    lower: Doubles | None = None
    upper: Doubles | None = None
    names: Names | None = None
    row_names: Names | None = None
    objective: tuple[Doubles | None, float, bool] = (None, 0.0, False)


def from_rows(rows: Rows, progress: Progress, base: Body | None = None) -> Body:
    with Reporter(progress) as reporter:
        if base is None:
            return Body(_native.constraints, (rows,), reporter)
        return Body(_native.derive, (base, rows), reporter)


def describe(A: MatrixLike | None, row_lower: ArrayLike | None, row_upper: ArrayLike | None,
             lower: ArrayLike | None, upper: ArrayLike | None, variables: int = -1) -> Rows:
    """Checks and copies the arrays of a polytope, and finds its number of variables."""
    rows = None
    if A is not None:
        rows, variables = matrix("A", A, variables)
    elif variables < 0:
        lengths = [np.size(side) for side in (lower, upper) if side is not None and np.ndim(side)]
        if not lengths:
            raise ArgumentError("give a matrix, or a bound for each variable")
        variables = lengths[0]
    count = 0 if rows is None else rows.rows
    return Rows(variables, rows, vector("row_lower", row_lower, count),
                vector("row_upper", row_upper, count), vector("lower", lower, variables),
                vector("upper", upper, variables))


def constraints(A: MatrixLike | None = None, row_lower: ArrayLike | None = None,
                row_upper: ArrayLike | None = None, *, lower: ArrayLike | None = None,
                upper: ArrayLike | None = None, names: Iterable[object] | None = None,
                row_names: Iterable[object] | None = None, objective: Objective | None = None,
                progress: Progress = None) -> Body:
    """Makes the polytope `row_lower <= A @ x <= row_upper`, `lower <= x <= upper`.

    Equal sides make an equation, and a side that is None or infinite is absent. One number can
    stand for all the sides or bounds.
    """
    rows = describe(A, row_lower, row_upper, lower, upper)
    if objective is not None:
        costs = copied("the objective", objective.coefficients, rows.variables)
        rows = rows._replace(objective=objective._replace(coefficients=costs))
    return from_rows(rows._replace(names=encoded(names), row_names=encoded(row_names)), progress)


def polytope(A: MatrixLike | None = None, b: ArrayLike | None = None, *,
             A_eq: MatrixLike | None = None, b_eq: ArrayLike | None = None,
             lower: ArrayLike | None = None, upper: ArrayLike | None = None,
             names: Iterable[object] | None = None, progress: Progress = None) -> Body:
    """Makes the polytope `A @ x <= b`, `A_eq @ x == b_eq`, `lower <= x <= upper`.

    The variables have no bounds unless they are given some. The equations are the last rows.
    """
    if (A is None) != (b is None) or (A_eq is None) != (b_eq is None):
        raise ArgumentError("A needs b, and A_eq needs b_eq")
    if A is None:
        return constraints(A_eq, b_eq, b_eq, lower=lower, upper=upper, names=names,
                           progress=progress)
    rows = describe(A, None, b, lower, upper)._replace(names=encoded(names))
    if A_eq is not None and rows.matrix is not None and rows.row_upper is not None:
        equations, _ = matrix("A_eq", A_eq, rows.variables)
        sides = np.asarray(vector("b_eq", b_eq, equations.rows))
        rows = rows._replace(matrix=stacked(rows.matrix, equations),
                             row_lower=np.concatenate([np.full(rows.matrix.rows, -np.inf), sides]),
                             row_upper=np.concatenate([rows.row_upper, sides]))
    return from_rows(rows, progress)


def with_bounds(body: Body, bounds: Bounds, progress: Progress = None) -> Body:
    """Replaces the bounds of some variables. A body that is no polytope is cut by them."""
    try:
        lower, upper = body.bounds
        base: Body | None = body
    except UnsupportedError:
        base, lower, upper = None, np.full(body.variables, -np.inf), np.full(body.variables, np.inf)
    for name, sides in bounds.items():
        j = body.variable(name)
        low, high = np.broadcast_to(np.array(sides, dtype=object), 2)
        lower[j], upper[j] = lower[j] if low is None else low, upper[j] if high is None else high
        if not (lower[j] <= upper[j] and lower[j] < np.inf and upper[j] > -np.inf):
            raise ArgumentError(f"no value of {name} lies between {lower[j]} and {upper[j]}")
    changed = from_rows(Rows(body.variables, lower=lower, upper=upper), progress, base)
    return body & changed if base is None else changed


def near_optimum(body: Body, fraction: float, progress: Progress = None) -> Body:
    """Keeps the points whose objective is within `1 - fraction` of the optimum, relative to it."""
    if not 0 <= fraction <= 1:
        raise ArgumentError(f"the fraction of the optimum is {fraction}, but must be from 0 to 1")
    costs, constant, maximise = body.objective
    best, _ = body.optimise()
    slack = (1 - fraction) * abs(best)
    sides = (best - slack - constant, None) if maximise else (None, best + slack - constant)
    rows = describe([costs], *sides, None, None)
    return from_rows(rows._replace(row_names=(b"objective",)), progress, body)
