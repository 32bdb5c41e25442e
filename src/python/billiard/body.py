"""A convex body, what is known about it, and the bodies that can be made from it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from .arrays import Doubles, Indices, copied, number_of, vector
from .callbacks import Callback, call
from .progress import Reporter


@dataclass(frozen=True)
class Info:
    """What the preparation of a body found. The last five arrays list variables or facets."""

    status: str  # "bounded", "unbounded" or "empty".
    cause: str  # Why the body is unbounded or empty.
    facets: int  # How many faces are not known to be redundant.
    facet_numbers: int  # Every facet number is below this.
    aspect_ratio: float  # The longest over the shortest axis; 0 if it is not known.
    miss: float  # By how much the conflict, or the worst forgiven row, misses.
    interior_point: Doubles | None
    fixed: Indices  # Variables that can take only one value.
    implied: Indices  # Inequalities that are always tight.
    redundant: Indices  # Inequalities that are needless.
    conflict: Indices  # In an empty body, constraints that cannot all hold.
    forgiven: Indices  # Constraints that are met only to the tolerance of LP solvers.


class Objective(NamedTuple):
    """The linear function that a model asks to make least or greatest."""

    coefficients: Doubles
    constant: float = 0.0
    maximise: bool = False


class Body:
    """A convex set, prepared for sampling. It is immutable, and threads can share it.

    Make one with `read`, `polytope`, `ball` or another of the package's constructors. A body is
    pickled as its description, and is prepared again when it is loaded.
    """

    def __init__(self, maker: Callable[..., object], arguments: tuple[Any, ...],
                 reporter: Reporter | None = None) -> None:
        self._description = maker, arguments
        callbacks = {part for part in arguments if isinstance(part, Callback)}
        callbacks.update(*(part._callbacks for part in arguments if isinstance(part, Body)))
        self._callbacks: tuple[Callback, ...] = tuple(callbacks)
        plain = [part._handle if isinstance(part, Body) else part for part in arguments]
        self._handle: object = call(callbacks, maker, *plain, *([reporter] if reporter else []))
        self._variables, self._dimension = _native.sizes(self._handle)

    def __reduce__(self) -> tuple[Any, ...]:
        return Body, self._description

    def __repr__(self) -> str:
        return f"<billiard.Body of {self.dimension} dimensions in {self.variables} variables>"

    @property
    def variables(self) -> int:
        """The number of coordinates of a point."""
        return self._variables

    @property
    def dimension(self) -> int:
        """The dimension of the body's affine hull, which equations make less than `variables`."""
        return self._dimension

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the variables: x1, x2 and so on if they were given none."""
        return _native.variable_names(self._handle)

    @cached_property
    def _variable_numbers(self) -> dict[str, int]:
        return {name: j for j, name in enumerate(self.names)}

    def variable(self, name: str) -> int:
        """Gives the number of the variable with a name."""
        return int(number_of(name, self._variable_numbers, "variable"))

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what the reading of the body's file changed or forgave."""
        return _native.notes(self._handle)

    @cached_property
    def info(self) -> Info:
        """What preparation found, also for a body that is empty or unbounded."""
        status, cause, facets, numbers, aspect, miss, point, lists = _native.info(self._handle)
        return Info(status, cause, facets, numbers, aspect, miss,
                    None if point is None else np.frombuffer(point),
                    *(np.frombuffer(items, dtype=np.intp) for items in lists))

    def facet_name(self, facet: int) -> str:
        """Gives the name of a face, such as "upper bound of PGI" or a mesh's "inlet"."""
        return _native.facet_name(self._handle, facet)

    @cached_property
    def _facet_numbers(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for facet in range(self.info.facet_numbers):
            numbers.setdefault(self.facet_name(facet), []).append(facet)
        return numbers

    def facets_named(self, name: str) -> list[int]:
        """Gives the numbers of all the faces with a name."""
        return list(number_of(name, self._facet_numbers, "facet"))

    def basis(self) -> Doubles:
        """Gives an orthonormal basis of the affine hull's directions, one to a row."""
        rows = np.empty((self.dimension, self.variables))
        _native.basis(self._handle, rows)
        return rows

    @property
    def bounds(self) -> tuple[Doubles, Doubles]:
        """The lower and the upper bounds that a polytope was given for its variables."""
        lower, upper = np.empty(self.variables), np.empty(self.variables)
        _native.bounds(self._handle, lower, upper)
        return lower, upper

    @property
    def objective(self) -> Objective:
        """The model's own objective. Raises UnsupportedError, with the reason, if it has none."""
        coefficients, constant, maximise = _native.objective(self._handle)
        return Objective(np.frombuffer(coefficients), constant, maximise)

    def optimise(self, objective: Objective | None = None) -> tuple[float, Doubles]:
        """Gives the best value of an objective, by default the model's, and a point with it."""
        costs, constant, maximise = self.objective if objective is None else objective
        point = np.empty(self.variables)
        costs = copied("the objective", costs, self.variables)
        return _native.optimise(self._handle, costs, maximise, point) + constant, point

    def __and__(self, other: Body) -> Body:
        """Gives the intersection with another body, whose facet numbers follow this one's."""
        if not isinstance(other, Body):
            return NotImplemented
        return Body(_native.intersection, (self, other))

    def __mul__(self, other: Body) -> Body:
        """Gives the Cartesian product: this body's variables, and then the other's."""
        if not isinstance(other, Body):
            return NotImplemented
        return Body(_native.product, (self, other))

    def affine(self, matrix: ArrayLike, offset: ArrayLike | None = None) -> Body:
        """Gives the points `matrix @ x + offset`. The map must not flatten the body."""
        rows = copied("matrix", matrix, -1, self.variables)
        return Body(_native.affine, (self, len(rows), rows, vector("offset", offset, len(rows))))

    def slice(self, matrix: ArrayLike, sides: ArrayLike) -> Body:
        """Gives the body's points with `matrix @ x == sides`."""
        rows = copied("matrix", matrix, -1, self.variables)
        return Body(_native.slice, (self, len(rows), rows, vector("sides", sides, len(rows))))
