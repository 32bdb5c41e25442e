"""Sampling from the interior and the boundary of convex bodies.

    draws = billiard.sample(model, ess=1000)  # A cobra.Model, a path or a Body.
    draws.to_pandas()

Variables, rows and facets count from 0, but the names in the library's messages count from 1.
"""

from ._native import VERSION as __version__
from .body import Body, Info, Objective
from .cobra_models import from_cobra
from .density import Density
from .draws import Diagnostics, Draws, RankStatistics, rank_statistics
from .errors import (
    ArgumentError, CallbackError, EmptyError, Error, FileError, FormatError, LimitError,
    MismatchError, NotConvergedError, NumericalError, OutOfMemoryError, OutsideError,
    UnboundedError, UnsupportedError,
)
from .files import read
from .gaussian import TruncatedGaussian
from .measures import Estimate, Measures, facet_shares, mean, measure
from .polytopes import constraints, near_optimum, polytope, with_bounds
from .rays import Hits, Particles, contains, enter, intersect
from .sampler import Sampler, Settings, sample
from .shapes import (
    ball, birkhoff, box, capsule, cone, correlations, cube, cylinder, ellipsoid, hull, lp_ball,
    membership, mesh, oracles, simplex, spectrahedron, sublevel, zonotope,
)

__all__ = [
    "__version__", "Body", "Info", "Objective", "from_cobra", "Density", "Diagnostics", "Draws",
    "RankStatistics", "rank_statistics", "ArgumentError", "CallbackError", "EmptyError", "Error",
    "FileError", "FormatError", "LimitError", "MismatchError", "NotConvergedError",
    "NumericalError", "OutOfMemoryError", "OutsideError", "UnboundedError", "UnsupportedError",
    "read", "TruncatedGaussian", "Estimate", "Measures", "facet_shares", "mean", "measure",
    "constraints", "near_optimum", "polytope", "with_bounds", "Hits", "Particles", "contains",
    "enter", "intersect", "Sampler", "Settings", "sample", "ball", "birkhoff", "box", "capsule",
    "cone", "correlations", "cube", "cylinder", "ellipsoid", "hull", "lp_ball", "membership",
    "mesh", "oracles", "simplex", "spectrahedron", "sublevel", "zonotope",
]
