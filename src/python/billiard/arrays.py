"""From what users have to the plain arrays that the library takes."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import ArgumentError

Doubles = NDArray[np.float64]
Indices = NDArray[np.intp]
Names = tuple[bytes | None, ...]

# A SciPy sparse matrix or array, or anything that NumPy takes. SciPy has no type annotations.
MatrixLike = Any


class Matrix(NamedTuple):
    """Dense if `starts` is None, and otherwise compressed by rows."""

    rows: int
    values: Doubles
    starts: Indices | None
    columns: Indices | None


def copied(name: str, values: ArrayLike, *shape: int) -> Doubles:
    """Copies an array that must have a shape, in which -1 stands for any length."""
    array = np.array(values, dtype=np.float64, order="C")
    if array.ndim != len(shape) or any(n not in (-1, m) for n, m in zip(shape, array.shape)):
        wanted = " by ".join("any number" if n < 0 else str(n) for n in shape)
        raise ArgumentError(f"{name} has the shape {array.shape}, but must be {wanted} long")
    return array


def vector(name: str, values: ArrayLike | None, length: int) -> Doubles | None:
    """Copies a vector, for which one number may stand."""
    if values is None:
        return None
    array = np.asarray(values, dtype=np.float64)
    return np.full(length, array) if array.ndim == 0 else copied(name, array, length)


def matrix(name: str, values: MatrixLike, width: int = -1) -> tuple[Matrix, int]:
    """Copies a dense or sparse matrix, and gives its width."""
    if not hasattr(values, "tocsr"):
        dense = copied(name, values, -1, width)
        return Matrix(len(dense), dense, None, None), dense.shape[1]
    rows = values.tocsr()
    if len(rows.shape) != 2 or width not in (-1, rows.shape[1]):
        raise ArgumentError(f"{name} has the shape {rows.shape}, but must have {width} columns")
    return Matrix(rows.shape[0], np.array(rows.data[:rows.nnz], dtype=np.float64),
                  np.array(rows.indptr, dtype=np.intp),
                  np.array(rows.indices[:rows.nnz], dtype=np.intp)), rows.shape[1]


def _compressed(rows: Matrix) -> tuple[Doubles, Indices, Indices]:
    if rows.starts is not None and rows.columns is not None:
        return rows.values, rows.starts, rows.columns
    places = np.nonzero(rows.values)
    return rows.values[places], np.searchsorted(places[0], np.arange(rows.rows + 1)), places[1]


def stacked(top: Matrix, bottom: Matrix) -> Matrix:
    """Puts one matrix above another."""
    values, starts, columns = _compressed(top)
    more_values, more_starts, more_columns = _compressed(bottom)
    return Matrix(top.rows + bottom.rows, np.concatenate([values, more_values]),
                  np.concatenate([starts, starts[-1] + more_starts[1:]]),
                  np.concatenate([columns, more_columns]))


def encoded(names: Iterable[object] | None) -> Names | None:
    """Turns names into UTF-8."""
    if names is None:
        return None
    return tuple(None if name is None else str(name).encode() for name in names)


def number_of(name: str, numbers: Mapping[str, Any], kind: str) -> Any:
    """Looks up a name, and offers the nearest ones if it is unknown."""
    if name in numbers:
        return numbers[name]
    known = {other.lower(): other for other in numbers}
    near = " or ".join(repr(known[k]) for k in difflib.get_close_matches(str(name).lower(), known))
    hint = f"; did you mean {near}?" if near else ""
    raise ArgumentError(f"no {kind} is called {name!r}{hint}")
