"""Batches of rays, for simulations.

Points and directions are the rows of arrays. Each function takes a `placement`, a pair of a
rotation matrix and a translation, either of which may be None, that moves the body for that call.
The Hits of an earlier call of the same size can be given as `out`, to be filled in again.
"""

from __future__ import annotations

import secrets
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .arrays import Doubles, Indices, copied, number_of, vector
from .body import Body
from .callbacks import call
from .errors import ArgumentError

Placement = tuple[ArrayLike | None, ArrayLike | None] | None

_LAWS = {"cosine": 0, "uniform": 1, "two-sided cosine": 2, "two-sided uniform": 3}


class Hits(NamedTuple):
    """What each ray met. A miss has an infinite distance and the facet -1."""

    distance: Doubles  # The t of `x + t * v`.
    facet: Indices
    point: Doubles | None = None
    normal: Doubles | None = None  # Of unit length, on the side that the ray comes from.
    exit_distance: Doubles | None = None  # For enter(): where the ray leaves again.
    exit_facet: Indices | None = None


def _rows(name: str, values: ArrayLike, body: Body) -> Doubles:
    array = np.ascontiguousarray(values, dtype=np.float64)
    if array.shape[-1] != body.variables:
        raise ArgumentError(f"{name} has the shape {array.shape}, but a point has "
                            f"{body.variables} coordinates")
    return array


def _batch(body: Body, x: Doubles, v: Doubles | None, placement: Placement) -> tuple[object, ...]:
    n = body.variables
    if placement is None:
        return x.size // n, x, v, None, None
    rotation = None if placement[0] is None else copied("the rotation", placement[0], n, n)
    return x.size // n, x, v, rotation, vector("the translation", placement[1], n)


def _new_hits(x: Doubles, points: bool, normals: bool, exits: bool = False) -> Hits:
    shape = x.shape[:-1]
    return Hits(np.empty(shape), np.empty(shape, np.intp), np.empty(x.shape) if points else None,
                np.empty(x.shape) if normals else None, np.empty(shape) if exits else None,
                np.empty(shape, np.intp) if exits else None)


def _trace(function: Any, body: Body, x: ArrayLike, v: ArrayLike, points: bool, normals: bool,
           placement: Placement, out: Hits | None) -> Hits:
    origins, directions = _rows("x", x, body), _rows("v", v, body)
    if origins.shape != directions.shape:
        origins, directions = (rows.copy() for rows in np.broadcast_arrays(origins, directions))
    hits = out or _new_hits(origins, points, normals, function is _native.enter)
    rays = _batch(body, origins, directions, placement)
    call(body._callbacks, function, body._handle, rays, hits)
    return hits


def contains(body: Body, x: ArrayLike, *, placement: Placement = None) -> NDArray[np.bool_]:
    """Tells which points are in the closed body, to within rounding."""
    points = _rows("x", x, body)
    inside = np.empty(points.shape[:-1], np.bool_)
    rays = _batch(body, points, None, placement)
    call(body._callbacks, _native.contains, body._handle, rays, inside)
    return inside


def intersect(body: Body, x: ArrayLike, v: ArrayLike, *, points: bool = False,
              normals: bool = False, placement: Placement = None, out: Hits | None = None) -> Hits:
    """Follows rays from inside the body to where they leave it."""
    return _trace(_native.intersect, body, x, v, points, normals, placement, out)


def enter(body: Body, x: ArrayLike, v: ArrayLike, *, points: bool = False, normals: bool = False,
          placement: Placement = None, out: Hits | None = None) -> Hits:
    """Follows rays from anywhere to where they enter the body, and to where they leave it again."""
    return _trace(_native.enter, body, x, v, points, normals, placement, out)


class Particles:
    """Positions `x` and directions `v`, which change in place.

    A particle's random directions depend only on the seed, its entry in `numbers` and how many it
    has had, so they are the same however the particles are split among batches or processes.
    """

    def __init__(self, x: ArrayLike, v: ArrayLike | None = None, *, seed: int | None = None,
                 numbers: ArrayLike | None = None) -> None:
        self.x = copied("x", x, -1, -1)
        self.v = np.zeros_like(self.x) if v is None else copied("v", v, *self.x.shape)
        self.seed = secrets.randbits(64) if seed is None else seed
        self.numbers = np.array(np.arange(len(self.x)) if numbers is None else numbers, np.uint64)
        self.bounces = np.zeros(len(self.x), np.uint64)

    def _parts(self, body: Body, placement: Placement) -> tuple[object, object]:
        # The user may have replaced the arrays, for instance to drop absorbed particles.
        self.x, self.v = _rows("x", self.x, body), _rows("v", self.v, body)
        if not (self.x.flags.writeable and self.v.flags.writeable):
            self.x, self.v = self.x.copy(), self.v.copy()
        self.numbers = np.ascontiguousarray(self.numbers, np.uint64)
        self.bounces = np.ascontiguousarray(self.bounces, np.uint64)
        return _batch(body, self.x, self.v, placement), (self.seed, self.numbers, self.bounces)

    def keep(self, chosen: ArrayLike) -> None:
        """Drops all the particles but those that a mask or a list of positions chooses."""
        rows = np.asarray(chosen)
        self.x, self.v = self.x[rows], self.v[rows]
        self.numbers, self.bounces = self.numbers[rows], self.bounces[rows]

    def bounce(self, body: Body, *, normals: bool = False, placement: Placement = None,
               out: Hits | None = None) -> Hits:
        """Moves each particle to the wall, and gives it a new direction by the cosine law."""
        rays, keys = self._parts(body, placement)
        hits = out or _new_hits(self.x, False, normals)
        call(body._callbacks, _native.bounce, body._handle, rays, hits, keys)
        return hits

    def scatter(self, body: Body, normals: ArrayLike, law: str = "cosine", *,
                placement: Placement = None) -> None:
        """Gives a direction to each particle whose normal is not zero.

        The law is "cosine" or "uniform", or one of those after "two-sided ".
        """
        rays, keys = self._parts(body, placement)
        about = np.ascontiguousarray(np.broadcast_to(_rows("normals", normals, body), self.x.shape))
        _native.scatter(body._handle, rays, number_of(law, _LAWS, "law"), about, keys)
