"""A line on standard error that shows how far a long call has come."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable

# True shows the line, False hides it, and None shows it on a terminal and in a notebook. A function
# gets the stage's name and the fraction of it that is done.
Progress = bool | Callable[[str, float], object] | None

_STAGES = {0: "warming up", 1: "drawing", 2: "preparing"}
_QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_LINES = 0.2


class Reporter:
    """Hears from the extension during one call, and clears its line at the end of a `with`."""

    __slots__ = ("_progress", "_began", "_due", "_width")

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._began = time.monotonic()
        self._due = _QUIET_SECONDS
        self._width = 0

    def __enter__(self) -> Reporter:
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            self._show("")
            print(end="\r", file=sys.stderr, flush=True)

    def __call__(self, stage: int, fraction: float) -> None:
        name, seconds = _STAGES.get(stage, "working"), time.monotonic() - self._began
        if self._progress is None:
            self._progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        if callable(self._progress):
            self._progress(name, fraction)
        elif self._progress and seconds >= self._due:
            self._due = seconds + _SECONDS_BETWEEN_LINES
            done = f" {fraction:.0%}" if name == "drawing" else ""
            self._show(f"billiard: {name}{done}, {seconds:.0f} s")

    def _show(self, line: str) -> None:
        print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
        self._width = len(line)
