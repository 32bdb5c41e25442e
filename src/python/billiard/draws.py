"""The result of sampling, and its diagnostics."""

from __future__ import annotations

import importlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _native
from .arrays import Doubles, Indices, number_of
from .errors import ArgumentError


class Diagnostics(NamedTuple):
    """How well the chains have mixed, judged by each variable and by its centred square."""

    verdict: str  # "mixed", "not mixed", or "not assessed" for a run too short to judge.
    ess: float  # The least effective sample size.
    rhat: float  # The greatest split R-hat.
    worst_variable: int
    ess_by_variable: Doubles
    rhat_by_variable: Doubles


class RankStatistics(NamedTuple):
    """The statistics of Vehtari et al. (2021) for each variable; NaN where one is not defined."""

    ess_bulk: Doubles
    ess_tail: Doubles
    rhat: Doubles
    ess_mean: Doubles


def rank_statistics(draws: ArrayLike) -> RankStatistics:
    """Diagnoses any draws of the shape (chains, draws, variables), as by_chain() gives them."""
    if np.ndim(draws) != 3:
        raise ArgumentError("the draws must have the shape (chains, draws, variables)")
    rounds = np.ascontiguousarray(np.swapaxes(draws, 0, 1), dtype=np.float64)
    length, chains, variables = rounds.shape
    table = np.empty((variables, 8))  # The struct has four fields, and room for four more.
    _native.rank_diagnose(variables, chains, length * chains, rounds, table)
    return RankStatistics(*table.T[:4])


@dataclass(eq=False, repr=False)
class Draws:
    """Points, one to a row. The chains take turns, so row r is from chain `(first + r) % chains`.

    It converts to a NumPy array without a copy, and `draws["name"]` is a variable's column.
    """

    points: Doubles
    facets: Indices | None  # On the boundary, the face of each point.
    normals: Doubles | None  # If they were asked for, the unit inward normals.
    names: tuple[str, ...]
    chains: int
    first: int  # How many draws the sampler had made before these.
    seed: int
    diagnostics: Diagnostics | None = None  # Set by sample(), and when the chains did not converge.

    def __len__(self) -> int:
        return len(self.points)

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> Any:
        return np.array(self.points, dtype) if copy else np.asarray(self.points, dtype)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: j for j, name in enumerate(self.names)}

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return self.points[:, number_of(key, self._columns, "variable")]
        return self.points[key]

    def __repr__(self) -> str:
        judged = self.diagnostics and f", {self.diagnostics.verdict}"
        return f"<billiard.Draws: {len(self)} of {len(self.names)} variables{judged or ''}>"

    def by_chain(self) -> Doubles:
        """Gives a view of the shape (chains, draws, variables), without any incomplete round."""
        skipped = -self.first % self.chains
        rounds = max(len(self) - skipped, 0) // self.chains
        whole = self.points[skipped:skipped + rounds * self.chains]
        return whole.reshape(rounds, self.chains, len(self.names)).swapaxes(0, 1)

    def to_dict(self) -> dict[str, Doubles]:
        """Gives each variable's view of the shape (chains, draws), for arviz.from_dict()."""
        chains = self.by_chain()
        return {name: chains[:, :, j] for j, name in enumerate(self.names)}

    def to_pandas(self) -> Any:
        """Gives a pandas DataFrame with a column for each variable, which shares the points."""
        frame = importlib.import_module("pandas").DataFrame
        return frame(self.points, columns=list(self.names), copy=False)
