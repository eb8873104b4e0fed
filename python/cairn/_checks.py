"""Checks of arguments. Each takes the argument's name for its message, and returns a plain value."""

import difflib
import math
import numbers
import operator
import os
import re
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NoReturn, SupportsIndex, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._errors import ArgumentError, ArgumentTypeError, TooLargeError

Cell: TypeAlias = tuple[int, int, int]
Point: TypeAlias = tuple[float, float, float]
CellLike: TypeAlias = Sequence[int] | NDArray[np.integer[Any]]
PointLike: TypeAlias = Sequence[float] | NDArray[Any]
PathLike: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Check: TypeAlias = Callable[[str, Any], object]

LEAST = -(2**31)
MOST = 2**31 - 1

_T = TypeVar("_T")


def wrong_type(name: str, wanted: str, value: object) -> NoReturn:
    raise ArgumentTypeError(f"{name} must be {wanted}, not {reprlib.repr(value)}") from None


def instance(name: str, value: object, kind: type[_T]) -> _T:
    if not isinstance(value, kind):
        wrong_type(name, f"a {kind.__name__}", value)
    return value


def integer(name: str, value: object, low: int = LEAST, high: int = MOST) -> int:
    try:
        number = operator.index(cast(SupportsIndex, value))
    except TypeError:
        wrong_type(name, "an integer", value)
    if not low <= number <= high:
        raise ArgumentError(f"{name} must be from {low} to {high}, not {number}")
    return number


def natural(name: str, value: object) -> int:
    return integer(name, value, 0)


def real(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    if not isinstance(value, numbers.Real):
        wrong_type(name, "a number", value)
    try:
        number = float(value)
    except OverflowError:
        number = math.inf
    if not math.isfinite(number):
        raise ArgumentError(f"{name} must be finite, not {number}")
    if not low <= number <= high:
        raise ArgumentError(f"{name} must be from {low:g} to {high:g}, not {number:g}")
    return number


def positive(name: str, value: object) -> float:
    if (number := real(name, value)) <= 0:
        raise ArgumentError(f"{name} must be above 0, not {number:g}")
    return number


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_) and not (isinstance(value, int) and value in (0, 1)):
        wrong_type(name, "True or False", value)
    return bool(value)


def text(name: str, value: object) -> str:
    return instance(name, value, str)


def items(name: str, value: object, wanted: str = "a list", length: int | None = None) -> list[Any]:
    """Returns the items of a collection. A string is not one."""
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0:
        wrong_type(name, wanted, value)
    listed = list(value)
    if length is not None and len(listed) != length:
        raise ArgumentError(f"{name} must be {wanted}, not {reprlib.repr(value)}")
    return listed


def cell(name: str, value: object) -> Cell:
    x, y, z = (integer(f"a coordinate of {name}", each) for each in items(name, value, "three integers", 3))
    return x, y, z


def point(name: str, value: object) -> Point:
    x, y, z = (real(f"a coordinate of {name}", each) for each in items(name, value, "three numbers", 3))
    return x, y, z


def path(name: str, value: object) -> bytes:
    try:
        encoded = os.fsencode(cast(str, value))
    except (TypeError, UnicodeError):
        wrong_type(name, "a path", value)
    if not encoded or b"\0" in encoded:
        raise ArgumentError(f"{name} is not a valid path: {value!r}")
    return os.path.expanduser(encoded)  # noqa: PTH111 (A Path cannot hold bytes.)


def paths(name: str, value: object) -> list[bytes]:
    """Takes one path, or several."""
    return [
        path(name, each) for each in ([value] if isinstance(value, str | bytes | os.PathLike) else items(name, value))
    ]


def byte_count(name: str, value: object) -> int:
    """Takes a number, or text such as "512M"."""
    if isinstance(value, str):
        if not (found := re.fullmatch(r"(\d+(?:\.\d+)?) ?([KMGT]?)(?:I?B)?", value.strip().upper())):
            raise ArgumentError(f'{name} must be a number of bytes, or like "512M" or "8G", not {value!r}')
        value = int(float(found[1]) * 1024 ** " KMGT".index(found[2] or " "))
    return integer(name, value, 0, 2**62)


def choice(*choices: str) -> Callable[[str, object], int]:
    """Returns a check that gives the index of one of these words."""

    def check(name: str, value: object) -> int:
        if not isinstance(value, str) or value not in choices:
            raise ArgumentError(f"{name} must be one of {', '.join(map(repr, choices))}, not {reprlib.repr(value)}")
        return choices.index(value)

    return check


def keywords(given: Mapping[str, object], checks: Mapping[str, Check]) -> dict[str, Any]:
    """Checks keyword options, and leaves out those that are None."""
    for name in given.keys() - checks.keys():
        close = difflib.get_close_matches(name, list(checks), 1)
        hint = f"did you mean {close[0]!r}?" if close else f"the options are {', '.join(checks)}"
        raise ArgumentTypeError(f"there is no option {name!r}; {hint}")
    return {name: checks[name](name, value) for name, value in given.items() if value is not None}


def array(name: str, value: object, kinds: str = "iuf") -> NDArray[Any]:
    """Returns an array of one of NumPy's `kinds`, aligned and in this machine's byte order, with no needless copy."""
    if isinstance(value, np.ma.MaskedArray):
        raise ArgumentTypeError(f"{name} is a masked array; call its filled() to say what the masked items are")
    try:
        found = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise ArgumentTypeError(f"{name} is not an array: {error}") from None
    if found.dtype.kind not in kinds and not (found.size == 0 and found.dtype.kind == "f"):
        wanted = "numbers" if "f" in kinds else "integers"
        raise ArgumentTypeError(f"{name} must hold {wanted}, not {found.dtype}")
    if not found.dtype.isnative or not found.flags.aligned:
        return found.astype(found.dtype.newbyteorder("="))
    return found


def rows(name: str, value: object, width: int = 3, kinds: str = "iuf") -> NDArray[Any]:
    """Returns an array of shape (N, width)."""
    found = array(name, value, kinds)
    if found.shape == (0,):
        return found.reshape(0, width)
    if found.ndim != 2 or found.shape[1] != width:
        raise ArgumentError(f"{name} must have the shape (N, {width}), not {found.shape}")
    return found


def finite(name: str, values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise ArgumentError(f"{name} must not hold NaN or infinity")
    return values


def cells(name: str, value: object) -> NDArray[np.int32]:
    found = rows(name, value, 3, "iu")
    if found.size and not LEAST <= int(found.min()) <= int(found.max()) <= MOST:
        raise ArgumentError(f"{name} must fit in 32 bits")
    return np.ascontiguousarray(found, np.int32)


def allocate(shape: Sequence[int], dtype: DTypeLike, advice: str) -> NDArray[Any]:
    """Refuses an array that is larger than the machine's memory, which the system might grant and then not supply."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    try:
        if size <= os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"):
            return np.empty(shape, dtype)
    except MemoryError:
        pass
    raise TooLargeError(f"an array of shape {tuple(shape)} needs {size / 2**30:,.1f} GiB of memory; {advice}")
