"""Bodies from cobrapy's models. cobrapy has no type annotations, so its objects are Any."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from .arrays import Matrix, encoded
from .body import Body
from .errors import UnsupportedError
from .polytopes import Rows, from_rows
from .progress import Progress

Terms = dict[str, float]  # The coefficient of each of the solver's variables, by its name.
Sides = tuple[float, float]

_SHUT = (0.0, 0.0)


def _sides(item: Any) -> Sides:
    return (-math.inf if item.lb is None else float(item.lb),
            math.inf if item.ub is None else float(item.ub))


def _terms(item: Any, solver_variables: dict[str, Sides]) -> tuple[Terms, float] | None:
    """Gives the terms and the constant of an expression, or None if it is not linear."""
    terms, constant = {}, 0.0
    for symbol, coefficient in item.expression.as_coefficients_dict().items():
        if getattr(symbol, "is_Number", True):
            constant += float(symbol * coefficient)
        elif symbol.is_Symbol and symbol.name in solver_variables:
            terms[symbol.name] = float(coefficient)
        else:
            return None
    return terms, constant


class _Columns:
    """The body's variables: each reaction's net flux, and then the solver's other variables."""

    def __init__(self, model: Any) -> None:
        for variable in model.variables:
            if variable.type != "continuous":
                raise UnsupportedError(f"variable {variable.name} is {variable.type}, and a convex "
                                       "body has only continuous variables")
        self.solver_variables = {variable.name: _sides(variable) for variable in model.variables}
        self.reverse = {reaction.id: reaction.reverse_id for reaction in model.reactions}
        self.forward = {reverse: name for name, reverse in self.reverse.items()}
        self.names = [*self.reverse, *(name for name in self.solver_variables
                                       if name not in self.reverse and name not in self.forward)]
        self.numbers = {name: j for j, name in enumerate(self.names)}

    def sides(self, name: str) -> Sides:
        lower, upper = self.solver_variables[name]
        least, most = self.solver_variables[self.reverse[name]] if name in self.reverse else _SHUT
        return lower - most, upper - least

    def row(self, terms: Terms, subject: str) -> dict[int, float]:
        """Turns terms in the halves of reactions into terms in their net fluxes."""
        row = {}
        for name in dict.fromkeys(self.forward.get(name, name) for name in terms):
            coefficient, reverse = terms.get(name, 0.0), self.reverse.get(name)
            if reverse is not None and self.solver_variables[reverse] != _SHUT:
                backwards = -terms.get(reverse, 0.0)
                if backwards != coefficient and self.solver_variables[name] != _SHUT:
                    raise UnsupportedError(
                        f"{subject} treats the two directions of reaction {name} apart, so it is "
                        "not linear in the net flux: use flux_expression, fix the reaction's "
                        "direction, or split it into two reactions")
                coefficient = backwards
            row[self.numbers[name]] = coefficient
        return row


def _objective(model: Any, columns: _Columns) -> tuple[Any, float, bool]:
    """An objective that is not linear is left out, since the body does not depend on it."""
    terms, constant = _terms(model.objective, columns.solver_variables) or ({}, 0.0)
    costs = np.zeros(len(columns.names))
    try:
        row = columns.row(terms, "the objective")
    except UnsupportedError:
        row = {}
    costs[list(row)] = list(row.values())
    return costs if costs.any() else None, constant, model.objective.direction == "max"


def from_cobra(model: Any, progress: Progress = None) -> Body:
    """Makes the body of a cobra.Model's net fluxes, with every constraint that its solver holds.

    The variables are the reactions, in their order. Variables that were added to the solver follow
    them, and are drawn too.
    """
    model.solver.update()
    columns = _Columns(model)
    rows, sides = [], []
    for constraint in model.constraints:
        linear = _terms(constraint, columns.solver_variables)
        if linear is None:
            raise UnsupportedError(f"constraint {constraint.name} is not linear")
        rows.append(columns.row(linear[0], f"constraint {constraint.name}"))
        sides.append([side - linear[1] for side in _sides(constraint)])
    matrix = Matrix(len(rows), np.array([a for row in rows for a in row.values()], dtype=float),
                    np.cumsum([0, *map(len, rows)], dtype=np.intp),
                    np.array([j for row in rows for j in row], dtype=np.intp))
    row_lower, row_upper = np.reshape(sides, (-1, 2)).T.copy()
    lower, upper = np.reshape([columns.sides(name) for name in columns.names], (-1, 2)).T.copy()
    return from_rows(Rows(len(columns.names), matrix, row_lower, row_upper, lower, upper,
                          encoded(columns.names), encoded(row.name for row in model.constraints),
                          _objective(model, columns)), progress)
