"""The world that can be edited."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _checks, _core, _geometry, _materials
from ._arrays import Values
from ._brushes import Brushes, Edit, Step
from ._checks import CellLike
from ._errors import ArgumentError, ClosedError, TooLargeError, warn_all
from ._geometry import Box, Grid, Key
from ._jobs import Exclusive, Progress, reporting
from ._materials import AIR, Ink, Labels, Material, PaletteLike
from ._snapshot import Shared, Snapshot, StoredFile, Voxels, snapshot_of

_BRUSH_SPAN = 4096
_MOST_BRUSHES = 1024


def is_one_ink(value: object) -> bool:
    """Whether a value stands for every cell. A tuple or a list of three or four integers is a colour."""
    if value is None or isinstance(value, str | Material):
        return True
    is_list = isinstance(value, tuple | list) and len(value) in (3, 4)
    return is_list and all(isinstance(each, int | np.integer) for each in value)  # type: ignore[attr-defined]


class World(Voxels, Brushes[int]):
    """A sparse voxel world, with signed 32-bit coordinates and a history of steps.

    A world that `open` read from a .cairn file stores each step in that file before the call returns. Any other lives
    in memory. Threads may share a world: edits take turns, and each read sees it between two steps.

    Args:
        start: The voxels to start from, which are shared and not changed. By default it is empty.
    """

    def __init__(self, start: Voxels | None = None) -> None:
        first = Snapshot() if start is None else snapshot_of("start", start)
        self._adopt(_core.World(first._native), first._grid, None)

    @classmethod
    def _of(cls, native: _core.World, grid: Grid | None = None, file: StoredFile | None = None) -> World:
        made = cls.__new__(cls)
        made._adopt(native, grid, file)
        return made

    def _adopt(self, native: _core.World, grid: Grid | None, file: StoredFile | None) -> None:
        self._native = native
        self._given_grid = grid
        self._file = file
        self._lock = Exclusive("world")
        self._shared = Shared()
        self._now: Snapshot | None = None
        self._publish()

    def _publish(self) -> None:
        now = Snapshot._of(self._native.snapshot(), self._given_grid, self._file)
        now._shared = self._shared
        self._now = now

    @contextlib.contextmanager
    def _editing(self) -> Iterator[_core.World]:
        with self._lock.held():
            self.snapshot()
            try:
                yield self._native
            finally:
                self._publish()

    def snapshot(self) -> Snapshot:
        """Returns the voxels as they are now. It costs nothing, and later edits do not change it."""
        if (now := self._now) is None:
            raise ClosedError("the world is closed")
        return now

    @property
    def path(self) -> Path | None:
        """The .cairn file that stores its steps, or None if it lives in memory."""
        return None if self._file is None else Path(os.fsdecode(self._file.path))

    @property
    def closed(self) -> bool:
        """Whether it has been closed."""
        return self._now is None

    def close(self) -> None:
        """Frees the world, and lets others write its file. It waits for another thread's edit. Snapshots live on."""
        with self._lock.held():
            self._now = None
            self._native.close()
            self._shared.casters.clear()

    def __enter__(self) -> Self:
        self.snapshot()
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def __repr__(self) -> str:
        try:
            return f"<cairn.World: {self._summary()}{f', in {self.path}' if self.path else ''}>"
        except ClosedError:
            return "<cairn.World: closed>"

    def write(
        self,
        array: ArrayLike | Labels,
        origin: CellLike = (0, 0, 0),
        *,
        palette: PaletteLike | None = None,
        progress: Progress = None,
    ) -> int:
        """Writes every cell of an array, air included, as one step. Returns how many changed.

        Args:
            array: Any array that `from_array` takes.
            origin: Where `array[0, 0, 0]` goes.
            palette: As in `from_array`.
            progress: See `Progress`.
        """
        values = _arrays.values_of(array, 3, palette, self._current())
        box = _geometry.box_at(origin, values.shape)
        with reporting(progress) as report, self._editing() as native:
            return _arrays.write_box(native, box, values, report)

    def write_points(
        self, cells: ArrayLike, values: ArrayLike | Labels | Ink | None, *, palette: PaletteLike | None = None
    ) -> int:
        """Writes scattered cells in order, as one step. Returns how many changed.

        Args:
            cells: Integers of shape (N, 3).
            values: One ink for all, or None for air. Or an array with a label, a block, RGB or RGBA for each cell.
            palette: As in `from_array`.
        """
        places = _checks.cells("cells", cells)
        checked = spread(values, (len(places),), palette, self._current())
        with self._editing() as native:
            return _core.write_cells(native, places, np.ascontiguousarray(_arrays.words_of(native, checked)))

    def __setitem__(self, key: Key, value: ArrayLike | Labels | Ink | None) -> None:
        """Writes `world[x0:x1, y0:y1, z0:z1]` as one step.

        The value is one ink for all, None for air, or an array of the slice's shape that `from_array` takes. Reading a
        slice gives only colours, so to copy blocks or materials, assign the result of `to_ids`.
        """
        now = self.snapshot()
        box, shape = _geometry.select(key, lambda: now._box(None, None, 0))
        if is_one_ink(value):
            material = _materials.ink("the value", value, now._native)
            if material == AIR or material.opacity == 1:
                self._fill(box, material)
                return
        values = spread(value, shape, None, now._native).reshaped(box.shape)
        with self._editing() as native:
            _arrays.write_box(native, box, values, None)

    def __delitem__(self, key: Key) -> None:
        """Empties `world[x0:x1, y0:y1, z0:z1]`."""
        self[key] = None

    def step(self, *, progress: Progress = None) -> Step:
        """Groups brushes into one step, which is also faster than a step for each.

        with world.step() as step:
            step.add(cairn.Sphere((0, 0, 0), 9), "glass")
            step.remove(cairn.Sphere((0, 0, 0), 8))
        """
        return Step(self._current(), lambda edits: self._apply_all(edits, progress))

    def undo(self) -> bool:
        """Goes back one step. Returns False if there is none."""
        with self._editing() as native:
            return native.undo()

    def redo(self) -> bool:
        """Goes forward one step. Returns False if there is none."""
        with self._editing() as native:
            return native.redo()

    def set_history(self, is_on: bool) -> None:
        """With False, nothing is kept for `undo`, and the next step drops what was kept, in a file too."""
        with self._editing() as native:
            native.set_history(_checks.flag("is_on", is_on))

    def _fill(self, box: Box, material: Material) -> None:
        """Uses brushes, which need no array. A box that is larger than a brush takes several."""
        now = self._current()
        parts = _geometry.tiles(box, (_BRUSH_SPAN,) * 3, lambda part: material != AIR or now.has_solid(part, 0))
        boxes = [box] if 0 < min(box.shape) <= max(box.shape) <= _BRUSH_SPAN else [*islice(parts, _MOST_BRUSHES + 1)]
        if len(boxes) > _MOST_BRUSHES:
            raise TooLargeError(f"a slice of shape {box.shape} is too large to fill in one step")
        if boxes:
            self._apply_all([("add", ("box", each), self._ink(material)) for each in boxes], None)

    def _current(self) -> _core.Snapshot:
        return self.snapshot()._native

    def _apply(self, edit: Edit, progress: Progress) -> int:
        return self._apply_all([edit], progress)

    def _apply_all(self, edits: list[Edit], progress: Progress) -> int:
        with reporting(progress) as report, self._editing() as native:
            changed, unturned = _core.apply(native, edits, report)
        if unturned:
            warn_all([f"{unturned:,} blocks have no state for the new orientation, and keep what cannot turn"])
        return changed


def spread(value: object, shape: tuple[int, ...], palette: object, world: _core.Snapshot) -> Values:
    """Returns values for cells of `shape`, given one ink or one number for all, or an array of that shape."""
    if is_one_ink(value) and (palette is None or not isinstance(value, tuple | list)):
        if isinstance(value, list) and shape == (len(value),):
            raise ArgumentError(f"{value} could be a colour or labels; give a tuple for a colour, or a NumPy array")
        one = Values(np.zeros((), np.uint8), [_materials.ink("the value", value, world)])
    elif isinstance(value, int | np.integer | np.bool_):
        one = _arrays.values_of(value, 0, palette, world)
    elif isinstance(value, np.ndarray) and value.shape in ((3,), (4,)) and value.shape != shape:
        color = _arrays.color_bytes("the colour", _checks.array("the colour", value))
        one = Values(np.zeros((), np.uint8), [_materials.ink("the colour", color, world)])
    else:
        values = _arrays.values_of(value, len(shape), palette, world)
        if values.shape != shape:
            raise ArgumentError(f"the values must be for cells of shape {shape}, not {values.shape}")
        return values
    return Values(np.broadcast_to(one.array, shape), one.materials)
