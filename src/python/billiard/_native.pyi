"""The extension in ../native. Bodies, samplers and Gaussians are capsules, and so `object`."""

from collections.abc import Callable

VERSION: str
WALKS: dict[str, int]

_Maker = Callable[..., object]
_Filler = Callable[..., None]  # It writes its results into the arrays that it is given.

affine: _Maker
ball: _Maker
birkhoff: _Maker
box: _Maker
callbacks: _Maker
capsule: _Maker
cone: _Maker
constraints: _Maker
correlations: _Maker
cylinder: _Maker
derive: _Maker
ellipsoid: _Maker
hull: _Maker
intersection: _Maker
lp_ball: _Maker
membership: _Maker
mesh: _Maker
product: _Maker
read_file: _Maker
simplex: _Maker
slice: _Maker
spectrahedron: _Maker
sublevel: _Maker
zonotope: _Maker
continue_sampler: _Maker
load_sampler: _Maker
new_sampler: _Maker
new_gaussian: _Maker

basis: _Filler
bounce: _Filler
bounds: _Filler
chain_points: _Filler
contains: _Filler
enter: _Filler
facet_shares: _Filler
intersect: _Filler
mean: _Filler
measure: _Filler
rank_diagnose: _Filler
scatter: _Filler
step_gaussian: _Filler


def sizes(body: object) -> tuple[int, int]: ...
def variable_names(body: object) -> tuple[str, ...]: ...
def notes(body: object) -> tuple[str, ...]: ...
def info(body: object) -> tuple[str, str, int, int, float, float, bytes | None, list[bytes]]: ...
def facet_name(body: object, facet: int) -> str: ...
def objective(body: object) -> tuple[bytes, float, bool]: ...
def optimise(body: object, costs: object, maximise: bool, point: object) -> float: ...
def settings(sampler: object) -> tuple[int, str, bool, int, int, int, int]: ...
def draw(sampler: object, count: int, *arrays: object) -> str | None: ...
def draw_until(sampler: object, limit: int, ess: float, *arrays: object) -> str | None: ...
def diagnose(sampler: object, ess: object, rhat: object) -> tuple[int, float, float, int]: ...
def save_sampler(sampler: object) -> bytes: ...
def save_sampler_file(sampler: object, path: bytes) -> None: ...
def set_gaussian(gaussian: object, *arrays: object) -> None: ...
