"""Reading voxels, and the immutable world that can be sent to other processes."""

from __future__ import annotations

import abc
import functools
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arrays, _checks, _core, _geometry
from ._checks import CellLike
from ._errors import ArgumentError, BusyError, NotFoundError, TooLargeError
from ._geometry import NOWHERE, Box, BoxLike, Grid, Key
from ._jobs import Callback, Progress, reporting
from ._materials import AIR, Labels, Material, Palette, material_from
from ._meshes import Mesh, mesh_from
from ._rays import Casters, MaterialIds
from ._viewable import Moment, Viewable

Corner: TypeAlias = CellLike | BoxLike | None


class Found(NamedTuple):
    """The result of `find`.

    Attributes:
        total: How many cells match, whether or not they are listed.
        positions: The first of them in order of X, Y and Z, of shape (N, 3).
    """

    total: int
    positions: NDArray[np.int32]


class Difference(NamedTuple):
    """How many cells became solid, became air, or are solid in both worlds and differ."""

    added: int
    removed: int
    changed: int


class Voxels(Viewable):
    """The calls that read a world or a snapshot.

    Those that take `low` and `high` read the box between those corners, both included. They also take one `Box`, or
    nothing for the tight bounds. With `tier`, cells are those of that level of detail, and each spans 2^tier voxels.
    """

    @abc.abstractmethod
    def snapshot(self) -> Snapshot:
        """Returns the voxels as they are now. It costs nothing, and later edits do not change it."""

    def _moment(self) -> Moment:
        return self.snapshot()._own_moment

    @property
    def bounds(self) -> Box | None:
        """The tight bounds of the solid cells, or None if there are none. In an endless world they are not tight."""
        found = self.snapshot()._native.bounds(0)
        return None if found is None else Box(*found)

    @property
    def palette(self) -> Palette:
        """`AIR`, and then each material that the voxels may have. An edit only adds to its end."""
        return self.snapshot()._palette

    @property
    def grid(self) -> Grid:
        """Where the voxels lie in the space of the arrays that `voxelize` or `from_points` made them from."""
        return self.snapshot()._grid

    @property
    def tier_count(self) -> int:
        """How many levels of detail there are. Tier 0 is full detail."""
        return self.snapshot()._native.tier_count()

    @property
    def format(self) -> str:
        """The format that it was read from, as `cairn info` prints it, or ""."""
        return str(self.snapshot()._facts["format"])

    @property
    def game_version(self) -> str | None:
        """The release of Minecraft that its blocks came from, as in "1.20.1", if that is known."""
        return self.snapshot()._facts["game_version"] or None

    @property
    def is_endless(self) -> bool:
        """Whether a generator makes it on demand. Calls on the whole of such a world are refused: give them a box."""
        return bool(self.snapshot()._facts["is_endless"])

    def count(self, tier: int = 0) -> int:
        """Returns how many cells are not air."""
        return self.snapshot()._native.count(_checks.natural("tier", tier))

    def count_blocks(self) -> dict[str, int]:
        """Returns how many cells hold each Minecraft block, by its name without properties."""
        return self.snapshot()._native.count_blocks()

    def to_array(
        self,
        low: Corner = None,
        high: CellLike | None = None,
        *,
        tier: int = 0,
        out: NDArray[np.uint8] | None = None,
        progress: Progress = None,
    ) -> NDArray[np.uint8]:
        """Returns the colours of a box, corners included, as uint8 RGBA of shape (X, Y, Z, 4). Only air has alpha 0.

        Args:
            low: One corner, or a `Box`. By default, the tight bounds are read.
            high: The opposite corner.
            tier: The level of detail.
            out: A C-contiguous array to fill, instead of a new one.
            progress: See `Progress`.
        """
        now = self.snapshot()
        with reporting(progress) as report:
            return now._read(now._box(low, high, tier), tier, _arrays.RGBA, report, out)

    def to_mask(
        self, low: Corner = None, high: CellLike | None = None, *, tier: int = 0, progress: Progress = None
    ) -> NDArray[np.bool_]:
        """Returns which cells of a box are solid, of shape (X, Y, Z). The arguments are as in `to_array`."""
        now = self.snapshot()
        with reporting(progress) as report:
            return now._read(now._box(low, high, tier), tier, _arrays.MASK, report)

    def to_ids(
        self, low: Corner = None, high: CellLike | None = None, *, tier: int = 0, progress: Progress = None
    ) -> Labels:
        """Returns a box as ids of shape (X, Y, Z), and their palette. The arguments are as in `to_array`.

        A material has the same id in every box of one snapshot, which is its index in `palette`. The plain colours of
        this box get the ids after those. `palette.blocks[ids]` is an array of Minecraft's block states.
        """
        now = self.snapshot()
        with reporting(progress) as report:
            return _arrays.labels_from(now._read(now._box(low, high, tier), tier, _arrays.IDS, report), now._palette)

    def to_points(
        self, low: Corner = None, high: CellLike | None = None, *, tier: int = 0
    ) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
        """Returns the solid cells of a box, of shape (N, 3), and their RGBA, of shape (N, 4). It skips empty space."""
        now = self.snapshot()
        cells, colors = [np.empty((0, 3), np.int32)], [np.empty((0, 4), np.uint8)]
        for box in now._boxes(now._box(low, high, tier), 64, tier):
            rgba = now._read(box, tier, _arrays.RGBA, None)
            is_solid = rgba[..., 3] != 0
            cells.append((np.argwhere(is_solid) + box.low).astype(np.int32))
            colors.append(rgba[is_solid])
        return np.concatenate(cells), np.concatenate(colors)

    def to_mesh(
        self, low: Corner = None, high: CellLike | None = None, *, tier: int = 0, progress: Progress = None
    ) -> Mesh:
        """Returns the surface as arrays. Faces of one colour are merged, and blocks have their built-in shapes.

        The corners are in full-detail voxels at any tier, and the surface is closed where they cut it. For textures, or
        a mesh without T-junctions, `save` a .glb.
        """
        now = self.snapshot() if low is None and high is None else self.crop(low, high)
        with reporting(progress) as report:
            boxes = list(now._boxes(now._box(None, None, tier), 128, tier))
            return mesh_from(_core.mesh(now._native, boxes, tier, report), now._palette)

    def to_bytes(self) -> bytes:
        """Returns the content of a .cairn file, of at most 2 GiB. `from_bytes` opens it."""
        return _core.to_bytes(self.snapshot()._native)

    def boxes(self, size: int | CellLike = 256, *, region: BoxLike | None = None, tier: int = 0) -> Iterator[Box]:
        """Walks a world of any size: yields boxes that together hold each solid cell once, and skips empty space.

        Args:
            size: The most cells along each axis. The boxes lie on a grid of this size, which is fastest at a multiple
                of 32.
            region: The cells to cover. By default, all.
            tier: The level of detail that the cells are of.
        """
        now = self.snapshot()
        return now._boxes(now._box(region, None, tier), size, tier)

    def colors_at(self, cells: ArrayLike, *, tier: int = 0) -> NDArray[np.uint8]:
        """Returns the RGBA of cells of shape (N, 3), of shape (N, 4)."""
        return self.snapshot()._read_cells(cells, tier, _arrays.RGBA).view(np.uint8).reshape(-1, 4)

    def ids_at(self, cells: ArrayLike, *, tier: int = 0) -> Labels:
        """Returns the ids of cells of shape (N, 3), as `to_ids` does."""
        now = self.snapshot()
        return _arrays.labels_from(now._read_cells(cells, tier, _arrays.IDS), now._palette)

    def get(self, cell: CellLike) -> Material | None:
        """Returns what one cell holds, or None for air."""
        ids, palette = self.ids_at([_checks.cell("the cell", cell)])
        return palette[ids[0]] if ids[0] else None

    def block_entity(self, cell: CellLike) -> str | None:
        """Returns a Minecraft block's data, such as a chest's items, as SNBT text."""
        return self.snapshot()._native.block_entity(_checks.cell("the cell", cell)) or None

    def biome(self, cell: CellLike) -> str | None:
        """Returns a name such as "minecraft:desert", if the world has a biome there."""
        return self.snapshot()._native.biome(_checks.cell("the cell", cell)) or None

    def find(
        self, pattern: str, *, region: BoxLike | None = None, limit: int | None = None, progress: Progress = None
    ) -> Found:
        """Finds Minecraft blocks.

        Args:
            pattern: A block's name, with * for any text, and any of its properties: "*_stairs[half=top]". Or a
                word that the `find` command knows, such as "village".
            region: Where to search. By default, everywhere.
            limit: The most positions to list. Without one, more than the world's memory cap allows is an error.
            progress: See `Progress`.
        """
        checks = {"region": _geometry.box, "limit": _checks.natural}
        options = _checks.keywords({"region": region, "limit": limit}, checks)
        with reporting(progress) as report:
            found = Found(*self.snapshot()._native.find(_checks.text("the pattern", pattern), options, report))
        if limit is None and found.total > len(found.positions):
            raise TooLargeError(
                f"{found.total:,} blocks are too many to list; give a limit or a region, or more max_memory"
            )
        return found

    def crop(self, low: Corner, high: CellLike | None = None) -> Snapshot:
        """Returns the part within a box. Its voxels keep their positions, and share their memory."""
        now = self.snapshot()
        box = now._box(low, high, 0)
        return Snapshot._of(now._native.cropped(box), now._grid, (now, box) if now._origin else None)

    def diff(self, after: Voxels) -> Difference:
        """Counts the cells that differ in another world. Between snapshots of one, it costs only what was edited."""
        return Difference(*self.snapshot()._native.diff(snapshot_of("the other world", after)._native))

    def __getitem__(self, key: Key) -> NDArray[np.uint8]:
        """Returns the RGBA of `world[x0:x1, y0:y1, z0:z1]`.

        As in NumPy, a slice leaves out its stop, and a number drops its axis. Unlike there, indices are coordinates, so
        -1 is the cell before 0. A missing start or stop is that of the tight bounds.
        """
        now = self.snapshot()
        box, shape = _geometry.select(key, lambda: now._box(None, None, 0))
        return now._read(box, 0, _arrays.RGBA, None).reshape(*shape, 4)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """Has `np.asarray(world)` give `world.to_array()`."""
        if copy is False:
            raise ArgumentError("a world is not an array, so it cannot be read without a copy")
        return np.asarray(self.to_array(), dtype)

    # Python would otherwise iterate by indexing, which never ends.
    __iter__ = None

    def _summary(self) -> str:
        box = self.bounds
        if box is None or self.is_endless:
            return "empty" if box is None else "endless"
        return f"{' x '.join(map(str, box.shape))} cells from {box.low}"


def snapshot_of(name: str, value: object) -> Snapshot:
    if not isinstance(value, Voxels):
        _checks.wrong_type(name, "a World or a Snapshot", value)
    return value.snapshot()


@dataclass(frozen=True)
class StoredFile:
    """The .cairn file that a world lives in. Its inode tells it from a file that has replaced it."""

    path: bytes
    inode: int
    max_memory: int

    @classmethod
    def at(cls, path: bytes, max_memory: int) -> StoredFile:
        whole = Path(os.fsdecode(path)).resolve()
        return cls(bytes(whole), whole.stat().st_ino, max_memory)


class Shared:
    """What the snapshots of one world reuse. Its materials only grow, so each palette starts with those before it."""

    def __init__(self) -> None:
        self.casters = Casters()
        self.palette = Palette((AIR,))


class Snapshot(Voxels):
    """A world at one moment, which never changes. Any number of threads may use it, even once its world is closed.

    It can be pickled, and so sent to Dask's workers. A snapshot of a .cairn file travels as a reference of a few
    kilobytes, so workers must see that file under the same path. Any other travels as its compressed voxels.
    """

    def __init__(self) -> None:
        """Makes an empty snapshot. `World.snapshot` and `crop` make the others."""
        self._native = _core.Snapshot()
        self._grid = Grid()
        # How another process can find it: in a file, or as a crop of a snapshot that is in one.
        self._origin: StoredFile | tuple[Snapshot, Box] | None = None
        self._shared = Shared()

    @classmethod
    def _of(
        cls, native: _core.Snapshot, grid: Grid | None = None, origin: StoredFile | tuple[Snapshot, Box] | None = None
    ) -> Snapshot:
        made = cls()
        made._native = native
        made._grid = grid or Grid(voxel_size=made._facts["voxel_size"])
        made._origin = origin
        return made

    def snapshot(self) -> Snapshot:
        """Returns itself."""
        return self

    def __repr__(self) -> str:
        return f"<cairn.Snapshot: {self._summary()}>"

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self._origin, StoredFile):
            return _reopen, (self._origin, _core.bookmark(self._native), self._grid)
        if self._origin is not None:
            return Voxels.crop, self._origin
        return _unpack, (self._packed, self._grid)

    def __dask_tokenize__(self) -> object:
        return self.__reduce__()

    def __deepcopy__(self, memo: object) -> Snapshot:
        return self

    def __copy__(self) -> Snapshot:
        return self

    @functools.cached_property
    def _packed(self) -> bytes:
        return self.to_bytes()

    @functools.cached_property
    def _facts(self) -> dict[str, Any]:
        return self._native.describe()

    @functools.cached_property
    def _palette(self) -> Palette:
        known, length = self._shared.palette, self._native.material_count() + 1
        if len(known) < length:
            known = Palette((*known, *map(material_from, self._native.materials_from(len(known) - 1))))
            self._shared.palette = known
        return known if len(known) == length else Palette(known[:length])

    @functools.cached_property
    def _own_moment(self) -> Moment:
        return Moment(
            _core.Scene(self._native), MaterialIds(self._palette), self._shared.casters, self._grid.voxel_size
        )

    def _box(self, low: object, high: object, tier: object) -> Box:
        number = _checks.natural("tier", tier)
        if low is not None or high is not None:
            return _geometry.box("the box", low if high is None else (low, high))
        if self.is_endless:
            raise TooLargeError("this world is endless; give the corners of a box")
        return Box(*(self._native.bounds(number) or NOWHERE))

    def _boxes(self, within: Box, size: object, tier: int) -> Iterator[Box]:
        sides = _checks.cell("size", (size,) * 3 if np.ndim(size) == 0 else size)  # type: ignore[arg-type]
        if min(sides) < 1:
            raise ArgumentError(f"size must be 1 or more, not {size}")
        return _geometry.tiles(within, sides, lambda box: self._native.has_solid(box, tier))

    def _read(self, box: Box, tier: int, kind: int, report: Callback | None, out: object = None) -> NDArray[Any]:
        shape = (*box.shape, 4) if kind == _arrays.RGBA else box.shape
        dtype = {_arrays.RGBA: np.uint8, _arrays.MASK: np.bool_, _arrays.IDS: np.uint32}[kind]
        if out is None:
            array = _checks.allocate(shape, dtype, "walk the world with boxes(), or read a coarser tier")
        else:
            array = _checks.instance("out", out, np.ndarray)
            if array.shape != shape or array.dtype != dtype or not (array.flags.c_contiguous and array.flags.writeable):
                raise ArgumentError(f"out must be a writeable, C-contiguous array of uint8 with the shape {shape}")
            if array.ctypes.data % 4 != 0:
                raise ArgumentError("out must start at an address that is a multiple of 4")
        if array.size:
            _core.read(self._native, box, tier, kind, np.asarray(array).view(np.uint8), report)
        return array

    def _read_cells(self, cells: object, tier: object, kind: int) -> NDArray[np.uint32]:
        return _core.read_cells(self._native, _checks.cells("cells", cells), _checks.natural("tier", tier), kind)


def _reopen(file: StoredFile, bookmark: bytes, grid: Grid) -> Snapshot:
    name = os.fsdecode(file.path)
    try:
        inode = Path(name).stat().st_ino
    except FileNotFoundError:
        raise NotFoundError(f"{name}: there is no such file; each worker must see it under this path") from None
    if inode != file.inode:
        raise BusyError(f"{name}: the file was replaced after the snapshot was taken; open it again")
    return Snapshot._of(_core.open_bookmark(file.path, bookmark, file.max_memory), grid, file)


def _unpack(content: bytes, grid: Grid) -> Snapshot:
    return Snapshot._of(_core.from_bytes(content, {}, None)[0].snapshot(), grid)
