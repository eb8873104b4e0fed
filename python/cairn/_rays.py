"""Casts arrays of rays."""

from __future__ import annotations

import functools
import math
import threading
from collections.abc import Collection, Mapping
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _checks, _core, _geometry
from ._errors import ArgumentError
from ._jobs import Callback
from ._materials import Material, Palette, material_from

_Passable: TypeAlias = Literal["water", "glass", "plants"]
Passes: TypeAlias = _Passable | Collection[_Passable]

_PASSABLE = ("water", "glass", "plants")

# The arrays that a cast can fill: each one's type, and its shape for one ray.
_OUTPUTS: dict[str, tuple[type, tuple[int, ...]]] = {
    "distance": (np.float64, ()),
    "cell": (np.int32, (3,)),
    "normal": (np.float32, (3,)),
    "color": (np.uint8, (4,)),
    "material": (np.int32, ()),
    "object": (np.int32, ()),
    "occluded": (np.bool_, ()),
}
PLACE_FIELDS = ("distance", "cell", "normal")
HIT_FIELDS = (*PLACE_FIELDS, "color", "material", "object")


class Hits:
    """What rays hit. Each array starts with the shape of the rays. For a miss, all but `distance` and `object` are 0.

    Attributes:
        distance: From the ray's origin, in full-detail voxels, however long its direction. It is infinite for a miss,
            and 0 for a ray that starts inside a voxel.
        cell: The voxel, in the grid of the world or of the object's model.
        normal: A unit vector that faces the ray, in the world's space.
        palette: The world's palette, followed by the materials of objects.
    """

    def __init__(self, arrays: dict[str, NDArray[Any]], palette: Palette, world: _core.Snapshot | None = None) -> None:
        """With a `world`, the arrays have only the places, and the rest is read from it when it is first needed."""
        self.distance: NDArray[np.float64] = arrays["distance"]
        self.cell: NDArray[np.int32] = arrays["cell"]
        self.normal: NDArray[np.float32] = arrays["normal"]
        self.palette = palette
        self._arrays = arrays
        self._world = world

    @property
    def hit(self) -> NDArray[np.bool_]:
        """Whether each ray hit anything."""
        return np.asarray(np.isfinite(self.distance))

    @property
    def color(self) -> NDArray[np.uint8]:
        """The unlit RGBA at each point."""
        if "color" not in self._arrays:
            self._arrays["color"] = self._read(_arrays.RGBA)[..., np.newaxis].view(np.uint8)
        return self._arrays["color"]

    @property
    def material(self) -> NDArray[np.int32]:
        """Indices into `palette`. A voxel that has only a colour is 0."""
        if "material" not in self._arrays:
            ids = self._read(_arrays.IDS)
            self._arrays["material"] = np.where(ids < len(self.palette), ids, 0).astype(np.int32)
        return self._arrays["material"]

    @property
    def object(self) -> NDArray[np.int32]:
        """The `SceneObject.id` of what each ray hit, 0 for the world, or -1 for a miss."""
        if "object" not in self._arrays:
            self._arrays["object"] = np.where(self.hit, np.int32(0), np.int32(-1))
        return self._arrays["object"]

    def __repr__(self) -> str:
        return f"<cairn.Hits: {self.hit.sum():,} of {self.distance.size:,} rays>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Hits, ({name: getattr(self, name) for name in HIT_FIELDS}, self.palette)

    def _read(self, kind: int) -> NDArray[np.uint32]:
        assert self._world is not None
        words, hit = np.zeros(self.distance.shape, np.uint32), self.hit
        words[hit] = _core.read_cells(self._world, self.cell[hit], 0, kind)
        return words


class MaterialIds:
    """Gives the materials of objects lasting ids after those of the world, as rays find them."""

    def __init__(self, world: Palette) -> None:
        self.world = world
        self.palette = world
        self._ids: dict[Material, int] = {}
        self._lock = threading.Lock()

    @functools.cached_property
    def are_cubes(self) -> bool:
        """Whether every voxel of the world fills its cell with one colour."""
        return all(not each.block and each.form == "cube" for each in self.world[1:])

    def renumber(self, ids: NDArray[np.int32], found: list[Material]) -> None:
        """`ids` has numbers past the world's that stand for `found`, whose order depends on the threads."""
        with self._lock:
            self._ids = self._ids or {each: i for i, each in reversed(list(enumerate(self.world)))}
            new = sorted(set(found) - self._ids.keys(), key=repr)
            self._ids.update({each: i for i, each in enumerate(new, len(self.palette))})
            self.palette = Palette((*self.palette, *new)) if new else self.palette
            table = np.array([*range(len(self.world)), *(self._ids[each] for each in found)], np.int32)
        ids[...] = table[ids]


class Casters:
    """Keeps each kind of caster, and what it has prepared, from call to call and across edits."""

    def __init__(self) -> None:
        # A call takes one for itself, so a call on another thread, or from a progress callback, makes its own.
        self._idle: dict[type, tuple[_core.Caster, _core.Scene, Mapping[str, object]]] = {}

    def clear(self) -> None:
        self._idle.clear()

    def cast(
        self,
        scene: _core.Scene,
        detail: Mapping[str, object],
        rays: Rays,
        fields: Collection[str],
        ids: MaterialIds,
        report: Callback | None,
    ) -> dict[str, NDArray[Any]]:
        """`detail` chooses the tiers and the packs. For plain cubes, the result has only the `PLACE_FIELDS`."""
        is_plain = detail == {"tier": 0} and scene.object_count() == 0 and rays.limits.size == 1 and ids.are_cubes
        kind = _core.CubeCaster if is_plain and fields is HIT_FIELDS else _core.Caster
        outputs = {
            name: _checks.allocate((len(rays.origins), *_OUTPUTS[name][1]), _OUTPUTS[name][0], "cast them in parts")
            for name in (PLACE_FIELDS if kind is _core.CubeCaster else fields)
        }
        caster, *prepared = self._idle.pop(kind, None) or (kind(),)
        if prepared != [scene, detail]:
            caster.update(scene, detail)
        found = caster.cast(rays.origins, rays.directions, rays.limits, rays.passes, outputs, report)
        self._idle[kind] = caster, scene, detail
        if found:
            ids.renumber(outputs["material"], [material_from(each) for each in found])
        return {name: array.reshape(rays.shape + array.shape[1:]) for name, array in outputs.items()}


class Rays:
    """Checked rays, as flat arrays. `shape` is the shape to which their origins, directions and limits broadcast."""

    def __init__(
        self, origins: object, directions: object, max_distance: object = math.inf, passes: object = ()
    ) -> None:
        starts, aims = _geometry.vectors("origins", origins), _geometry.vectors("directions", directions)
        limits = _checks.array("max_distance", max_distance).astype(np.float64, copy=False)
        if not (limits >= 0).all():
            raise ArgumentError("max_distance must be 0 or more")
        try:
            self.shape = np.broadcast_shapes(starts.shape[:-1], aims.shape[:-1], limits.shape)
        except ValueError:
            shapes = f"origins {starts.shape}, directions {aims.shape} and max_distance {limits.shape}"
            raise ArgumentError(f"the shapes of {shapes} do not broadcast together") from None
        self.origins = np.broadcast_to(starts, (*self.shape, 3)).reshape(-1, 3)
        self.directions = np.broadcast_to(aims, (*self.shape, 3)).reshape(-1, 3)
        self.limits = np.ravel(limits if limits.size == 1 else np.broadcast_to(limits, self.shape))
        names = [passes] if isinstance(passes, str) else _checks.items("passes", passes)
        chosen = {_checks.choice(*_PASSABLE)("passes", each) for each in names}
        self.passes = [i in chosen for i in range(len(_PASSABLE))]
