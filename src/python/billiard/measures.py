"""Volumes, areas, integrals and means, each to a requested standard error."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from . import _native
from .arrays import Doubles
from .body import Body
from .callbacks import Callback, call
from .density import Density
from .files import Model, as_body
from .options import Options
from .progress import Progress, Reporter

# The library's billiard_estimate.
_ESTIMATE = np.dtype([("value", "f8"), ("error", "f8"), ("seed", "u8"), ("reserved", "u8")])


class Estimate(NamedTuple):
    """A value and its standard error, which is 0 for a closed form."""

    value: float
    standard_error: float
    seed: int


class Measures(NamedTuple):
    """Natural logarithms, within the body's affine hull. What was not computed is NaN."""

    log_volume: Estimate
    log_area: Estimate
    log_integral: Estimate  # Of the density's factors as they are written.
    log_probability: Estimate  # Of the body, if the density is a proper Gaussian.


def _estimate(function: Any, body: Body, error: float, count: int, options: Options,
              progress: Progress, *more: object) -> Any:
    found = np.zeros(count, _ESTIMATE)
    with Reporter(progress) as reporter:
        packed, callbacks = options.packed(body, reporter)
        callbacks += tuple(argument for argument in more if isinstance(argument, Callback))
        call(callbacks, function, (body._handle, error, packed, found), *more)
    return found


def measure(model: Model, error: float = 0.05, *, density: Density | None = None,
            seed: int | None = None, threads: int | None = None,
            progress: Progress = None) -> Measures:
    """Finds the volume and the area or, with a density, its integral and the body's probability."""
    found = _estimate(_native.measure, as_body(model, progress), error, len(Measures._fields),
                      Options(density=density, seed=seed, threads=threads), progress)
    return Measures(*(Estimate(*entry[:3]) for entry in found.tolist()))


def facet_shares(model: Model, error: float = 0.005, *, progress: Progress = None,
                 **options: Any) -> tuple[Doubles, Doubles]:
    """Gives each facet's share of the area and its standard error, with a Sampler's options."""
    body = as_body(model, progress)
    found = _estimate(_native.facet_shares, body, error, body.info.facet_numbers,
                      Options(**options), progress)
    return found["value"], found["error"]


def mean(model: Model, function: Callable[[Doubles], float], error: float, *,
         boundary: bool = False, progress: Progress = None, **options: Any) -> Estimate:
    """Finds the mean of a function of a point, with a Sampler's options."""
    body = as_body(model, progress)
    callback, chosen = Callback(body.variables, function), Options(**options)
    on_boundary = boundary or chosen.on_facets is not None
    found = _estimate(_native.mean, body, error, 1, chosen, progress, on_boundary, callback)
    return Estimate(*found.tolist()[0][:3])
