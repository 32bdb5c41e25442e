"""The options that samplers and measures share."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from .arrays import Indices, copied, number_of
from .body import Body
from .callbacks import Callback
from .density import Density
from .errors import ArgumentError
from .progress import Reporter

# The number or the name of a face, or several of them.
Facets = int | str | Iterable[int | str]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _facet_numbers(body: Body, facets: Facets) -> Indices:
    chosen = facets if isinstance(facets, Iterable) and not isinstance(facets, str) else [facets]
    numbers = [number for facet in chosen for number in
               (body.facets_named(facet) if isinstance(facet, str) else [facet.__index__()])]
    if not numbers or min(numbers) < 0:
        raise ArgumentError("on_facets must name at least one face, and faces count from 0")
    return np.array(numbers, dtype=np.intp)


@dataclass(kw_only=True)
class Options:
    """The library's billiard_options. Sampler describes the fields."""

    density: Density | None = None
    on_facets: Facets | None = None
    seed: int | None = None
    threads: int | None = None
    chains: int | None = None
    first_chain: int = 0
    starts: ArrayLike | None = None
    walk: str | None = None
    thin: int | None = None
    rounding: bool = True

    def packed(self, body: Body, reporter: Reporter | None,
               inherited: tuple[Callback, ...] = ()) -> tuple[object, tuple[Callback, ...]]:
        """Gives the tuple that the extension takes, and the callbacks that the work may reach."""
        factors, callback = self.density._factors(body) if self.density else (None, None)
        callbacks = body._callbacks + inherited + ((callback,) if callback else ())
        starts = None if self.starts is None else copied("starts", self.starts, -1, body.variables)
        chains = len(starts) if starts is not None and self.chains is None else self.chains
        # Python functions hold the interpreter's lock, so more threads would only wait for it.
        threads = self.threads if self.threads is not None else 1 if callbacks else _cores()
        if 0 in (chains, threads, self.thin):
            raise ArgumentError("chains, threads and thin must be at least 1")
        facets = None if self.on_facets is None else _facet_numbers(body, self.on_facets)
        walk = 0 if self.walk is None else number_of(self.walk, _native.WALKS, "walk")
        return (self.seed is not None, self.seed or 0, self.rounding, walk, self.thin or 0,
                chains or 0, self.first_chain, threads, 0 if facets is None else len(facets),
                facets, starts, factors, reporter), callbacks
