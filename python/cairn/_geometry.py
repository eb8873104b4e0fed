"""Boxes of cells, the slices that name them, and the place of a grid in a model's space."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import EllipsisType
from typing import NamedTuple, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks
from ._checks import Cell, CellLike, Point
from ._errors import ArgumentError


class Box(NamedTuple):
    """The cells from `low` to `high`, both included. It is also a brush's shape, and an index into a world."""

    low: Cell
    high: Cell

    @property
    def shape(self) -> Cell:
        """How many cells it has along each axis."""
        x, y, z = (max(int(high) - int(low) + 1, 0) for low, high in zip(self.low, self.high, strict=True))
        return x, y, z

    @property
    def is_empty(self) -> bool:
        """Whether it has no cells."""
        return 0 in self.shape

    def clipped(self, other: Box) -> Box:
        """Returns the cells that are in both boxes, which may be none."""
        lx, ly, lz = map(max, self.low, other.low)
        hx, hy, hz = map(min, self.high, other.high)
        return Box((lx, ly, lz), (hx, hy, hz))


Key: TypeAlias = Box | SupportsIndex | slice | EllipsisType | tuple[SupportsIndex | slice | EllipsisType, ...]

BoxLike: TypeAlias = Box | tuple[CellLike, CellLike]

NOWHERE = Box((0, 0, 0), (-1, -1, -1))


def box(name: str, value: object) -> Box:
    """Takes two opposite corners, in any order. A `Box` is taken as it is, so an empty one stays empty."""
    a, b = (_checks.cell(name, each) for each in _checks.items(name, value, "two corners", 2))
    if isinstance(value, Box):
        return Box(a, b)
    lx, ly, lz = map(min, a, b)
    hx, hy, hz = map(max, a, b)
    return Box((lx, ly, lz), (hx, hy, hz))


def box_at(origin: object, shape: tuple[int, ...]) -> Box:
    x, y, z = _checks.cell("the origin", origin)
    high = x + shape[0] - 1, y + shape[1] - 1, z + shape[2] - 1
    if max(high) > _checks.MOST:
        raise ArgumentError("the array reaches past 32-bit coordinates")
    return Box((x, y, z), high)


def select(key: object, bounds: Callable[[], Box]) -> tuple[Box, tuple[int, ...]]:
    """Returns the box that an index names, and the shape of its array, which lacks the axes that are given a number."""
    if isinstance(key, Box):
        return (found := box("the index", key)), found.shape
    parts = list(key) if isinstance(key, tuple) else [key]
    gaps = [i for i, part in enumerate(parts) if part is Ellipsis]
    if len(parts) - len(gaps) > 3 or len(gaps) > 1:
        raise ArgumentError("a world has three axes, as in world[0:16, 64, 0:16]")
    gap = gaps[0] if gaps else len(parts)
    parts[gap : gap + 1] = [slice(None)] * (3 - len(parts) + len(gaps))
    low, high, shape = [], [], []
    for axis, part in enumerate(parts):
        if not isinstance(part, slice):
            low.append(_checks.integer("an index that is not a slice", part))
            high.append(low[-1])
            continue
        if part.step is not None and _checks.integer("a slice's step", part.step) != 1:
            raise ArgumentError("a slice of a world cannot have a step; slice the array, or read a coarser tier")
        start = bounds().low[axis] if part.start is None else part.start
        stop = bounds().high[axis] + 1 if part.stop is None else part.stop
        low.append(_checks.integer("a slice's start", start))
        high.append(_checks.integer("a slice's stop", stop, high=_checks.MOST + 1) - 1)
        shape.append(max(high[-1] - low[-1] + 1, 0))
    return Box((low[0], low[1], low[2]), (high[0], high[1], high[2])), tuple(shape)


def tiles(within: Box, size: Cell, is_wanted: Callable[[Box], bool]) -> Iterator[Box]:
    """Yields the parts of `within` in each tile of a grid. It bisects, so an unwanted region costs one test."""
    pending = [] if within.is_empty else [within]
    while pending:
        part = pending.pop()
        if not is_wanted(part):
            continue
        spans = [part.high[axis] // size[axis] - part.low[axis] // size[axis] for axis in range(3)]
        if max(spans) == 0:
            yield part
            continue
        axis = spans.index(max(spans))
        cut = (part.low[axis] // size[axis] + (spans[axis] + 1) // 2) * size[axis]
        pending += [Box(_with(part.low, axis, cut), part.high), Box(part.low, _with(part.high, axis, cut - 1))]


def _with(cell: Cell, axis: int, value: int) -> Cell:
    x, y, z = (value if each == axis else cell[each] for each in range(3))
    return x, y, z


@dataclass(frozen=True)
class Grid:
    """Where a world's voxels lie in the space of the mesh or the points that it was made from.

    Attributes:
        origin: The lowest corner of voxel (0, 0, 0), in the model's units.
        voxel_size: The width of a voxel, in those units.
    """

    origin: Point = (0.0, 0.0, 0.0)
    voxel_size: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "origin", _checks.point("origin", self.origin))
        object.__setattr__(self, "voxel_size", _checks.positive("voxel_size", self.voxel_size))

    def to_voxels(self, points: ArrayLike) -> NDArray[np.float64]:
        """Converts points of shape (..., 3) from the model's space to the world's."""
        return np.asarray((vectors("points", points) - np.array(self.origin)) / self.voxel_size, np.float64)

    def to_model(self, points: ArrayLike) -> NDArray[np.float64]:
        """Converts points of shape (..., 3) from the world's space to the model's. A cell's centre is cell + 0.5."""
        return np.asarray(vectors("points", points).astype(np.float64) * self.voxel_size + self.origin, np.float64)


def vectors(name: str, value: object) -> NDArray[np.float64]:
    """Returns an array of shape (..., 3). It keeps 32-bit floats as they are."""
    found = _checks.array(name, value)
    if found.shape[-1:] != (3,):
        raise ArgumentError(f"{name} must have the shape (..., 3), not {found.shape}")
    return found if found.dtype in (np.float32, np.float64) else found.astype(np.float64)
