"""Shapes, and the brushes that use them."""

from __future__ import annotations

import abc
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _checks, _core, _geometry, _materials
from ._checks import CellLike, PointLike
from ._errors import ArgumentError
from ._geometry import BoxLike
from ._jobs import Progress
from ._materials import AIR, Ink, Material
from ._snapshot import Voxels, snapshot_of

Edit: TypeAlias = tuple[object, ...]
_Changed = TypeVar("_Changed")


@dataclass(frozen=True)
class Sphere:
    """The voxels whose integer coordinates are within `radius` of `center`."""

    center: PointLike
    radius: float


@dataclass(frozen=True)
class Cylinder:
    """A cylinder with flat ends. If they are the same point, it is a horizontal disc."""

    start: PointLike
    end: PointLike
    radius: float


@dataclass(frozen=True)
class Line:
    """A capsule: the voxels within `radius` of a segment."""

    start: PointLike
    end: PointLike
    radius: float = 0.5


@dataclass(frozen=True)
class Flood:
    """The voxels that match the one at `seed`, and are connected to it through faces without leaving `within`.

    Two voxels match if both are air, have the same material or show the same colour. With `any_solid`, all solid voxels
    match.
    """

    seed: CellLike
    within: BoxLike
    any_solid: bool = False


@dataclass(frozen=True)
class FacePatch:
    """A flat part of a surface: the voxels in the plane of `seed` that show their `face`, and join it as in `Flood`."""

    seed: CellLike
    face: Literal["-x", "+x", "-y", "+y", "-z", "+z"]
    within: BoxLike
    any_solid: bool = False


Shape: TypeAlias = Sphere | Cylinder | Line | Flood | FacePatch | BoxLike | Voxels | NDArray[np.integer[Any]]
"""What a brush covers. Besides the classes, it may be a box's two corners in a tuple, the solid cells of a world, or a
NumPy array of cells of shape (N, 3). A shape spans at most 4,096 voxels along each axis."""


def _shape(value: object) -> Edit:
    match value:
        case Sphere(center, radius):
            return "sphere", _checks.point("center", center), _checks.real("radius", radius, 0)
        case Cylinder(start, end, radius) | Line(start, end, radius):
            ends = _checks.point("start", start), _checks.point("end", end)
            return "line" if isinstance(value, Line) else "cylinder", *ends, _checks.real("radius", radius, 0)
        case Flood(seed, within, any_solid):
            return "flood", _checks.cell("seed", seed), _geometry.box("within", within), bool(any_solid)
        case FacePatch(seed, face, within, any_solid):
            side = _checks.choice("-x", "+x", "-y", "+y", "-z", "+z")("face", face)
            return "patch", _checks.cell("seed", seed), side, _geometry.box("within", within), bool(any_solid)
        case Voxels():
            return "stencil", value.snapshot()._native
        case np.ndarray():
            cells = _checks.cells("the cells of a shape", value)
            stencil = _core.World(_core.Snapshot())
            _core.write_cells(stencil, cells, np.full(len(cells), _arrays.UNCOLORED_WORD, np.uint32))
            return "stencil", stencil.snapshot()
        case tuple():
            return "box", _geometry.box("a box", value)
    return _checks.wrong_type("the shape", "a Sphere, a Box, another of Cairn's shapes, or an array of cells", value)


class Brushes(abc.ABC, Generic[_Changed]):
    """The brushes of a world or a step. On a world, each is one undoable step, and returns how many voxels it changed.

    A brush that fails or is interrupted changes nothing.
    """

    @abc.abstractmethod
    def _apply(self, edit: Edit, progress: Progress) -> _Changed: ...

    @abc.abstractmethod
    def _current(self) -> _core.Snapshot: ...

    def _ink(self, value: object) -> object:
        material = _materials.ink("the ink", value, self._current())
        word = _materials.plain_word(material)
        return material.color if word is not None and word >> 24 == 255 else material

    def _has_material(self, material: Material) -> bool:
        return material in map(_materials.material_from, self._current().materials_from(0))

    def add(self, shape: Shape, ink: Ink, *, progress: Progress = None) -> _Changed:
        """Fills a shape, as in `add(Sphere((0, 8, 0), 5), "#c04020")` or `add(((0, 0, 0), (9, 0, 9)), "stone")`."""
        return self._apply(("add", _shape(shape), self._ink(ink)), progress)

    def remove(self, shape: Shape, *, entities: bool = False, progress: Progress = None) -> _Changed:
        """Empties a shape. With `entities`, Minecraft's item frames and the like go too."""
        return self._apply(("remove", _shape(shape), _checks.flag("entities", entities)), progress)

    def paint(self, shape: Shape, ink: Ink, *, progress: Progress = None) -> _Changed:
        """Gives the solid voxels in a shape another colour or material."""
        return self._apply(("paint", _shape(shape), self._ink(ink)), progress)

    def replace(self, old: Ink, new: Ink | None, *, within: Shape | None = None, progress: Progress = None) -> _Changed:
        """Replaces a colour, a material, or the blocks that fit a pattern such as "*_stairs[half=top]".

        A property that both blocks have keeps its value unless `new` gives it, so stairs keep their facing. A * in
        `new` stands for what it matched, as in "oak_*" and "spruce_*". Without `within`, it applies to the whole world.
        """
        shape = None if within is None else _shape(within)
        if _materials.is_block_text(old):
            return self._apply(
                ("replace_blocks", old, new if _materials.is_block_text(new) else self._ink(new), shape), progress
            )
        if (before := self._ink(old)) == AIR:
            return self._apply(("replace_blocks", "air", self._ink(new), shape), progress)
        if isinstance(before, Material) and _materials.plain_word(before) and not self._has_material(before):
            raise ArgumentError("a colour is matched whatever its alpha; give the old one as RGB")
        return self._apply(("replace", before, self._ink(new), shape), progress)

    def stamp(
        self, model: Voxels, at: CellLike, *, turns: int | CellLike = 0, mirror: str = "", progress: Progress = None
    ) -> _Changed:
        """Copies the solid voxels of a model, with the data of its blocks. Minecraft's blocks turn with it.

        Args:
            model: A world or a snapshot, such as a `crop`.
            at: Where the lowest corner of the model's bounds lands, after mirroring and turning.
            turns: Right-handed quarter turns about Y; or three numbers of them, about X, then Y, then Z.
            mirror: The axes along which it is mirrored before it is turned, as in "x" or "xz".
            progress: See `Progress`.
        """
        quarters = _checks.cell("turns", (0, turns, 0) if isinstance(turns, int | np.integer) else turns)
        if set(axes := _checks.text("mirror", mirror).lower()) - set("xyz"):
            raise ArgumentError(f'mirror must name axes, as in "x" or "xz", not {mirror!r}')
        source = snapshot_of("the model", model)._native
        flips = [int(axis in axes) for axis in "xyz"]
        return self._apply(("stamp", source, _checks.cell("at", at), [each % 4 for each in quarters], flips), progress)

    def extrude(
        self, patch: FacePatch, distance: int, ink: Ink | None = None, *, progress: Progress = None
    ) -> _Changed:
        """Pulls a flat part of a surface out, or in for a negative distance. By default its voxels repeat."""
        shape = _shape(_checks.instance("the patch", patch, FacePatch))
        filling = None if ink is None else self._ink(ink)
        return self._apply(("extrude", shape, _checks.integer("distance", distance), filling), progress)

    def smooth(self, shape: Shape, radius: int = 1, *, progress: Progress = None) -> _Changed:
        """Moves the surface within a shape one voxel toward a smoother one. `radius` is from 1 to 8."""
        return self._apply(("smooth", _shape(shape), _checks.integer("radius", radius)), progress)


class Step(Brushes[None]):
    """Collects brushes in a `with` block, and applies them at its end as one step. `World.step` makes one.

    If the block raises, nothing is applied.

    Attributes:
        changed: After the block, the sum of the voxels that each brush changed.
    """

    def __init__(self, start: _core.Snapshot, commit: Callable[[list[Edit]], int]) -> None:
        self.changed = 0
        self._start = start
        self._commit = commit
        self._edits: list[Edit] | None = None

    def __enter__(self) -> Step:
        if self._edits is not None:
            raise ArgumentError("this step is already open")
        self._edits = []
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        edits, self._edits = self._edits, None
        if kind is None and edits:
            self.changed = self._commit(edits)

    def _current(self) -> _core.Snapshot:
        return self._start

    def _apply(self, edit: Edit, progress: Progress) -> None:
        if self._edits is None:
            raise ArgumentError("a step takes brushes only inside its block, as in: with world.step() as step")
        if progress is not None:
            raise ArgumentError("a step's brushes run at its end; give progress to world.step()")
        self._edits.append(edit)
