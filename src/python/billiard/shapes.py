"""Bodies that are not given by rows. A centre that is None is the origin."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from .arrays import Doubles, copied, encoded, vector
from .body import Body
from .callbacks import Callback
from .errors import ArgumentError


def box(lower: ArrayLike, upper: ArrayLike) -> Body:
    """Makes the box `lower <= x <= upper`. Facets 2j and 2j + 1 are the ends of variable j."""
    n = np.size(lower) if np.ndim(lower) else np.size(upper)
    return Body(_native.box, (n, vector("lower", lower, n), vector("upper", upper, n)))


def cube(variables: int) -> Body:
    """Makes the cube from -1 to 1."""
    return box(np.full(variables, -1.0), 1.0)


def simplex(variables: int) -> Body:
    """Makes the simplex `x >= 0`, `sum(x) <= 1`. Its last facet is the slanted one."""
    return Body(_native.simplex, (variables,))


def birkhoff(order: int) -> Body:
    """Makes the set of doubly stochastic matrices, row by row."""
    return Body(_native.birkhoff, (order,))


def ball(variables: int, radius: float = 1.0, centre: ArrayLike | None = None) -> Body:
    """Makes a Euclidean ball."""
    return Body(_native.ball, (variables, vector("centre", centre, variables), radius))


def lp_ball(variables: int, p: float, radius: float = 1.0, centre: ArrayLike | None = None) -> Body:
    """Makes the ball of the l_p norm, for p from 1 to infinity."""
    return Body(_native.lp_ball, (variables, vector("centre", centre, variables), radius, p))


def ellipsoid(axes: ArrayLike, centre: ArrayLike | None = None) -> Body:
    """Makes an ellipsoid from the lengths of its semi-axes, or a matrix with one in each row."""
    given = np.asarray(axes, dtype=np.float64)
    n = len(given)
    rows = copied("axes", np.diag(given) if given.ndim == 1 else given, n, n)
    return Body(_native.ellipsoid, (n, vector("centre", centre, n), rows))


def cylinder(variables: int, radius: float, length: float) -> Body:
    """Makes a cylinder about the first axis. Facet 0 is the wall, and 1 and 2 are the caps."""
    return Body(_native.cylinder, (variables, radius, length))


def capsule(variables: int, radius: float, length: float) -> Body:
    """Makes a cylinder with half balls for caps."""
    return Body(_native.capsule, (variables, radius, length))


def cone(variables: int, lower_radius: float, upper_radius: float, length: float) -> Body:
    """Makes a cone or a frustum about the first axis, with the facets of a cylinder."""
    return Body(_native.cone, (variables, lower_radius, upper_radius, length))


def mesh(vertices: ArrayLike, triangles: ArrayLike,
         names: Iterable[object] | None = None) -> Body:
    """Makes the convex body inside a closed mesh. Triangle t is facet t, and may have a name."""
    points, corners = copied("vertices", vertices, -1, 3), copied("triangles", triangles, -1, 3)
    if not np.all((corners >= 0) & (corners < len(points)) & (corners == np.floor(corners))):
        raise ArgumentError(f"triangles must hold vertex numbers from 0 to {len(points) - 1}")
    return Body(_native.mesh,
                (len(points), points, len(corners), corners.astype(np.intp), encoded(names)))


def hull(points: ArrayLike) -> Body:
    """Makes the convex hull of the rows of an array."""
    rows = copied("points", points, -1, -1)
    return Body(_native.hull, (rows.shape[1], len(rows), rows))


def zonotope(generators: ArrayLike, centre: ArrayLike | None = None) -> Body:
    """Makes the set `centre + u @ generators`, with each entry of u from -1 to 1."""
    rows = copied("generators", generators, -1, -1)
    n = rows.shape[1]
    return Body(_native.zonotope, (n, len(rows), vector("centre", centre, n), rows))


def spectrahedron(matrices: ArrayLike) -> Body:
    """Makes the set where `F[0] + x[0] F[1] + x[1] F[2] + ...` is positive semidefinite."""
    order = np.shape(matrices)[-1]
    stack = copied("matrices", matrices, -1, order, order)
    return Body(_native.spectrahedron, (len(stack) - 1, order, stack))


def correlations(order: int) -> Body:
    """Makes the set of correlation matrices, as their entries above the diagonal, row by row."""
    return Body(_native.correlations, (order,))


def sublevel(function: Callable[[Doubles], float], gradient: Callable[[Doubles], ArrayLike],
             level: float, inner_point: ArrayLike) -> Body:
    """Makes the set where a convex function is at most `level`. It is less at `inner_point`."""
    point = copied("inner_point", inner_point, -1)
    callback = Callback(len(point), function, gradient)
    return Body(_native.sublevel, (len(point), callback, level, point))


def membership(contains: Callable[[Doubles], bool], inner_point: ArrayLike,
               outer_radius: float) -> Body:
    """Makes a body from a test of its points. It must lie within `outer_radius` of the point."""
    point = copied("inner_point", inner_point, -1)
    callback = Callback(len(point), contains)
    return Body(_native.membership, (len(point), callback, point, outer_radius))


def oracles(contains: Callable[[Doubles], bool],
            intersect: Callable[[Doubles, Doubles], float | tuple[float, int]],
            normal: Callable[[Doubles, int], ArrayLike], inner_point: ArrayLike,
            facets: int = 1) -> Body:
    """Makes a bounded body from three functions.

    `intersect(x, v)` gives the distance to the boundary along a unit vector, and may also give the
    facet there. `normal(x, facet)` gives an inward normal at a point of the boundary.
    """
    point = copied("inner_point", inner_point, -1)
    callback = Callback(len(point), contains, normal, intersect)
    return Body(_native.callbacks, (len(point), callback, facets, point))
