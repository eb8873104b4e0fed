"""Exceptions and warnings."""

import sys
import warnings
from collections.abc import Iterable, Mapping
from types import FrameType

from . import _core


class Error(Exception):
    """The base of every exception that Cairn raises."""


class ArgumentError(Error, ValueError):
    """An argument has a wrong value or shape."""


class ArgumentTypeError(ArgumentError, TypeError):
    """An argument has a wrong type, or a keyword is unknown."""


class ClosedError(Error, ValueError):
    """The world has been closed."""


class FileError(Error, OSError):
    """The system could not read or write a file."""


class NotFoundError(FileError, FileNotFoundError):
    """There is no such file."""


class ExistsError(FileError, FileExistsError):
    """A file would be replaced, which needs `overwrite=True`."""


class DamagedError(Error):
    """Data breaks the rules of its own format."""


class UnsupportedError(Error):
    """Data is of a kind that Cairn does not handle, or the machine has no suitable GPU."""


class TooLargeError(Error):
    """A documented limit was exceeded, or an array does not fit in memory."""


class BusyError(Error):
    """Another writer has the world, or has changed its file."""


class DeviceError(Error):
    """A GPU was lost, or refused memory or work."""


class CairnWarning(UserWarning):
    """Something may not be as you expect, such as a missing texture."""


class LossWarning(CairnWarning):
    """Something was left out in reading, or a format could not hold it. `kind` and `count` say what."""

    def __init__(self, message: str, kind: str = "", count: int = 0) -> None:
        super().__init__(message)
        self.kind = kind
        self.count = count


# In the order of the library's `ErrorCode`. A cancelled job raises whatever cancelled it.
BY_CODE = (
    ArgumentError,
    FileError,
    DamagedError,
    UnsupportedError,
    TooLargeError,
    ExistsError,
    BusyError,
    Error,
    DeviceError,
)

for _public in (*BY_CODE, ArgumentTypeError, ClosedError, NotFoundError, CairnWarning, LossWarning):
    _public.__module__ = "cairn"


def warn(warning: Warning) -> None:
    """Blames the nearest caller that is outside this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(warning, stacklevel=level)


def warn_all(messages: Iterable[str]) -> None:
    for message in messages:
        warn(CairnWarning(message))


def warn_of_losses(prefix: str, losses: Mapping[str, int]) -> None:
    for kind, count in losses.items():
        if count > 0:
            warn(LossWarning(f"{prefix} {_core.describe_loss(kind, count)}", kind, count))
