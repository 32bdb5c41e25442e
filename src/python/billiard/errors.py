"""The exceptions of the package. Their messages are the library's."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .draws import Draws


class Error(Exception):
    """The base of all the package's exceptions."""


class ArgumentError(Error, ValueError):
    """An argument is invalid."""


class OutOfMemoryError(Error, MemoryError):
    """The library ran out of memory."""


class LimitError(Error):
    """The problem is past one of the library's size limits."""


class EmptyError(Error):
    """The body has no points. The message names constraints that conflict."""


class UnboundedError(Error):
    """The body is unbounded. The message names a variable that has no limit."""


class OutsideError(Error, ValueError):
    """A point that must be in the body is outside it."""


class CallbackError(Error):
    """A callback gave NaN or contradicted itself. One that raises gets its own exception back."""


class NumericalError(Error):
    """Double precision is not enough for the problem."""


class FileError(Error, OSError):
    """The library could not read or write a file."""


class FormatError(Error, ValueError):
    """A file or a checkpoint is malformed."""


class MismatchError(Error):
    """A checkpoint was saved for another body or density."""


class UnsupportedError(Error):
    """The operation is not defined for this body or walk."""


class NotConvergedError(Error):
    """The chains did not converge. `draws` holds what was drawn, or None for a measure."""

    def __init__(self, message: str, draws: Draws | None = None) -> None:
        super().__init__(message)
        self.draws = draws


_BY_STATUS: dict[int, type[Error]] = {
    1: ArgumentError, 2: OutOfMemoryError, 3: LimitError, 4: EmptyError, 5: UnboundedError,
    6: OutsideError, 7: CallbackError, 8: NumericalError, 9: FileError, 10: FormatError,
    11: MismatchError, 12: UnsupportedError, 14: NotConvergedError,
}


def from_status(status: int, message: str) -> Error:
    """Makes the exception for one of the library's statuses."""
    return _BY_STATUS.get(status, Error)(message)
