"""Drawing points."""

from __future__ import annotations

import os
import threading
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from .arrays import Doubles
from .body import Body
from .callbacks import Callback, call
from .density import Density
from .draws import Diagnostics, Draws
from .errors import ArgumentError, Error, NotConvergedError
from .files import Model, as_body
from .options import Facets, Options
from .polytopes import Bounds, near_optimum, with_bounds
from .progress import Progress, Reporter

DEFAULT_DRAWS = 1000
_VERDICTS = ("not assessed", "mixed", "not mixed")


class Settings(NamedTuple):
    """What a sampler settled on."""

    seed: int
    walk: str
    boundary: bool
    thin: int
    chains: int
    first_chain: int
    draws: int  # How many it has made.


class _Turn:
    """Keeps a second thread, or a callback, from using a sampler while it works."""

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def __enter__(self) -> None:
        if not self._lock.acquire(blocking=False):
            raise Error("the sampler is in use: give each thread a sampler of its own")

    def __exit__(self, *_: object) -> None:
        self._lock.release()


class Sampler:
    """Chains that warm up once, and then give any number of draws.

    model: a Body, a path or a cobra.Model.
    boundary: whether to draw on the boundary, by area, and not inside.
    density: by default uniform.
    on_facets: the only faces to draw on, by number or name. It implies `boundary`.
    seed: by default a fresh one, which `settings` gives.
    threads: by default all the cores, or one with callbacks. The draws do not depend on it.
    chains, first_chain: how many chains to run, by default 32, and the number of the first.
    starts: a point for each chain to begin at.
    walk, thin, rounding: these override what warm-up would choose.
    progress: True or False to show or hide a progress line, or a function of a stage's name and the
        fraction that is done. By default the line shows on a terminal and in a notebook.

    A sampler is pickled with its chains, so a copy goes on with the same draws.
    """

    def __init__(self, model: Model, *, boundary: bool = False, density: Density | None = None,
                 on_facets: Facets | None = None, seed: int | None = None,
                 threads: int | None = None, chains: int | None = None, first_chain: int = 0,
                 starts: ArrayLike | None = None, walk: str | None = None, thin: int | None = None,
                 rounding: bool = True, progress: Progress = None) -> None:
        options = Options(density=density, on_facets=on_facets, seed=seed, threads=threads,
                          chains=chains, first_chain=first_chain, starts=starts, walk=walk,
                          thin=thin, rounding=rounding)
        self._start(as_body(model, progress), options, progress, _native.new_sampler,
                    boundary or on_facets is not None)

    def _start(self, body: Body, options: Options, progress: Progress, maker: Any, source: object,
               inherited: tuple[Callback, ...] = ()) -> Sampler:
        self.body, self.progress = body, progress
        self._density, self._threads, self._turn = options.density, options.threads, _Turn()
        with Reporter(progress) as reporter:
            packed, callbacks = options.packed(body, reporter, inherited)
            self._handle: object = call(callbacks, maker, body._handle, source, packed)
        self._callbacks: tuple[Callback, ...] = callbacks
        return self

    @property
    def settings(self) -> Settings:
        """The seed, the walk and the rest of what the sampler settled on."""
        with self._turn:
            return Settings(*_native.settings(self._handle))

    def draw(self, n: int | None = None, *, ess: float | None = None,
             normals: bool = False) -> Draws:
        """Gives the next `n` draws, by default 1000.

        With `ess` it draws until every variable's effective sample size, over all the sampler's
        draws, reaches that, and `n` is then only a limit. Raises NotConvergedError, which holds the
        draws, if the chains have not mixed or the limit comes first.
        """
        if n is not None and (n < 0 or n != int(n)):
            raise ArgumentError(f"the number of draws is {n}, but must be a whole number")
        with self._turn, Reporter(self.progress) as reporter:
            seed, _, boundary, _, chains, _, first = _native.settings(self._handle)
            if normals and not boundary:
                raise ArgumentError("only draws on the boundary have normals")
            if ess is None:
                count = DEFAULT_DRAWS if n is None else int(n)
                arrays, doubt = self._draw_count(count, boundary, normals, reporter)
            else:
                arrays, doubt = self._draw_until(int(n or 0), ess, boundary, normals, reporter)
        draws = Draws(arrays[0], arrays[1], arrays[2], self.body.names, chains, first, seed)
        if doubt is not None:
            draws.diagnostics = self.diagnose()
            raise NotConvergedError(doubt, draws)
        return draws

    def _draw_count(self, count: int, boundary: bool, normals: bool,
                    reporter: Reporter) -> tuple[tuple[Any, ...], str | None]:
        shape = count, self.body.variables
        arrays = (np.empty(shape), np.empty(count, np.intp) if boundary else None,
                  np.empty(shape) if normals else None)
        return arrays, call(self._callbacks, _native.draw, self._handle, count, *arrays, reporter)

    def _draw_until(self, limit: int, ess: float, boundary: bool, normals: bool,
                    reporter: Reporter) -> tuple[tuple[Any, ...], str | None]:
        if not ess > 0:
            raise ArgumentError(f"ess is {ess}, but must be above 0")
        points, facets, vectors = bytearray(), bytearray(), bytearray()
        doubt = call(self._callbacks, _native.draw_until, self._handle, limit, ess, normals, points,
                     facets, vectors, reporter)
        shape = -1, self.body.variables
        return (np.frombuffer(points).reshape(shape),
                np.frombuffer(facets, np.intp) if boundary else None,
                np.frombuffer(vectors).reshape(shape) if normals else None), doubt

    def diagnose(self) -> Diagnostics:
        """Judges all the draws that the sampler has made."""
        ess, rhat = np.empty(self.body.variables), np.empty(self.body.variables)
        with self._turn:
            verdict, least, greatest, worst = _native.diagnose(self._handle, ess, rhat)
        return Diagnostics(_VERDICTS[verdict], least, greatest, worst, ess, rhat)

    def points(self) -> Doubles:
        """Gives the point at which each chain stands. They can serve as another's `starts`."""
        points = np.empty((self.settings.chains, self.body.variables))
        with self._turn:
            call(self._callbacks, _native.chain_points, self._handle, points)
        return points

    def continue_in(self, model: Model, *, density: Density | None = None) -> Sampler:
        """Makes a sampler that carries these chains into a slightly changed body or density."""
        options = Options(density=density or self._density, threads=self._threads)
        with self._turn:
            return Sampler.__new__(Sampler)._start(
                as_body(model, self.progress), options, self.progress, _native.continue_sampler,
                self._handle, self._callbacks)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves a checkpoint, whole or not at all. The C library can load it too."""
        with self._turn:
            _native.save_sampler_file(self._handle, os.fsencode(path))

    @staticmethod
    def load(path: str | os.PathLike[str], model: Model, *, density: Density | None = None,
             threads: int | None = None, progress: Progress = None) -> Sampler:
        """Goes on from a checkpoint of the same body. A density with a callback is given again."""
        return _restored(as_body(model, progress), Path(path).read_bytes(), density, threads,
                         progress)

    def __reduce__(self) -> tuple[Any, ...]:
        with self._turn:
            saved = _native.save_sampler(self._handle)
        return _restored, (self.body, saved, self._density, self._threads, self.progress)


def _restored(body: Body, saved: bytes, density: Density | None, threads: int | None,
              progress: Progress) -> Sampler:
    return Sampler.__new__(Sampler)._start(body, Options(density=density, threads=threads),
                                           progress, _native.load_sampler, saved)


def sample(model: Model, n: int | None = None, *, ess: float | None = None, boundary: bool = False,
           density: Density | None = None, bounds: Bounds | None = None,
           fraction_of_optimum: float | None = None, normals: bool = False,
           seed: int | None = None, progress: Progress = None, **options: Any) -> Draws:
    """Draws points from a Body, a path or a cobra.Model.

    It gives `n` draws, by default 1000, or as many as bring every variable's effective sample size
    to `ess`. `bounds` replaces the bounds of some variables, as with_bounds() does, and
    `fraction_of_optimum` then keeps the model's objective near its best, as near_optimum() does.
    The other arguments are those of Sampler. Raises NotConvergedError, which holds the draws, if
    the chains have not mixed.
    """
    body = as_body(model, progress)
    if bounds is not None:
        body = with_bounds(body, bounds, progress)
    if fraction_of_optimum is not None:
        body = near_optimum(body, fraction_of_optimum, progress)
    sampler = Sampler(body, boundary=boundary, density=density, seed=seed, progress=progress,
                      **options)
    draws = sampler.draw(n, ess=ess, normals=normals)
    draws.diagnostics = sampler.diagnose()
    return draws
