"""Users' functions, as the extension calls them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from .arrays import Doubles
from .errors import CallbackError

Function = Callable[..., Any]
Result = TypeVar("Result")


def _numbers(answer: Any) -> Doubles:
    if answer is None:
        raise TypeError("the callback returned None")
    return np.asarray(answer, dtype=np.float64).ravel()


@dataclass(eq=False)
class Callback:
    """Each method takes two buffers of points and an integer, and gives a flat array."""

    variables: int
    function: Function
    gradient: Function | None = None  # For a body given by oracles, its normal.
    distance: Function | None = None
    vectorised: bool = False
    error: BaseException | None = None  # The extension stores what a method raised.

    def _apply(self, function: Function, x: bytearray) -> Doubles:
        points = np.frombuffer(x).reshape(-1, self.variables)
        if self.vectorised:
            return _numbers(function(points))
        return _numbers([_numbers(function(point)) for point in points])

    def values(self, x: bytearray, _: bytearray, with_gradients: int) -> Doubles:
        if not with_gradients or self.gradient is None:
            return self._apply(self.function, x)
        return np.concatenate([self._apply(self.function, x.copy()), self._apply(self.gradient, x)])

    def contains(self, x: bytearray, *_: object) -> Doubles:
        return _numbers(self.function(np.frombuffer(x)))

    def intersect(self, x: bytearray, v: bytearray, _: int) -> Doubles:
        assert self.distance is not None
        answer = _numbers(self.distance(np.frombuffer(x), np.frombuffer(v)))
        return np.append(answer, 0) if len(answer) == 1 else answer

    def normal(self, x: bytearray, _: bytearray, facet: int) -> Doubles:
        assert self.gradient is not None
        return _numbers(self.gradient(np.frombuffer(x), facet))


def call(callbacks: Iterable[Callback], function: Callable[..., Result], *arguments: Any) -> Result:
    """Calls the extension, and raises again whatever one of the callbacks raised meanwhile."""
    try:
        return function(*arguments)
    except CallbackError:
        raised = None
        for callback in callbacks:
            raised, callback.error = raised or callback.error, None
        if raised is None:
            raise
    raise raised
