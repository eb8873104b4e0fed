"""Scenes: a world, with objects and lights in it."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Unpack

from . import _checks, _core, _files, _materials
from ._checks import PathLike, Point, PointLike
from ._errors import ArgumentError
from ._files import OpenOptions
from ._jobs import Exclusive, Progress, reporting
from ._materials import Color
from ._rays import Casters, MaterialIds
from ._snapshot import Snapshot, Voxels, snapshot_of
from ._viewable import Moment, Viewable


@dataclass(frozen=True)
class Light:
    """A point light, or a spot light if `cone` is below 360. It casts shadows, and cannot itself be seen.

    Attributes:
        position: In voxels.
        color: In sRGB.
        intensity: A white surface that faces it from d voxels away has a radiance of `intensity` / d². Sunlight gives
            about 1.
        direction: Where a spot light points.
        cone: The whole angle of its beam, in degrees.
        softness: The share of that angle over which the beam fades out, from 0 to 1.
    """

    position: PointLike
    color: Color = (255, 255, 255)
    intensity: float = 25
    _: KW_ONLY
    direction: PointLike = (0, -1, 0)
    cone: float = 360
    softness: float = 0.2


def _place(position: object, rotation: object, scale: object) -> tuple[Point, Point, float]:
    return _checks.point("position", position), _checks.point("rotation", rotation), _checks.positive("scale", scale)


class SceneObject:
    """A model in a scene. It is scaled, rotated about its own origin, and then moved. `Scene.add` makes one."""

    def __init__(self, scene: Scene, key: int, name: str, place: tuple[Point, Point, float]) -> None:
        self._scene = scene
        self._key = key
        self._name = name
        self._place = place

    @property
    def id(self) -> int:
        """Its number in `Hits.object` and `Frame.object`, from 1. Once it is removed, another may take that number."""
        return self._key % 2**32 + 1

    @property
    def name(self) -> str:
        """The name that it was given."""
        return self._name

    @property
    def position(self) -> Point:
        """Where the model's origin lies, in voxels. It can be assigned."""
        return self._place[0]

    @position.setter
    def position(self, value: PointLike) -> None:
        self._move(value, self.rotation, self.scale)

    @property
    def rotation(self) -> Point:
        """Degrees about X, then Y, then Z. It can be assigned."""
        return self._place[1]

    @rotation.setter
    def rotation(self, value: PointLike) -> None:
        self._move(self.position, value, self.scale)

    @property
    def scale(self) -> float:
        """The width of one of its voxels. It can be assigned."""
        return self._place[2]

    @scale.setter
    def scale(self, value: float) -> None:
        self._move(self.position, self.rotation, value)

    def set_model(self, model: Voxels) -> None:
        """Replaces its voxels with those that `model` has now."""
        voxels = snapshot_of("the model", model)._native
        with self._scene._changing() as native:
            native.set_model(self._key, voxels)

    def __repr__(self) -> str:
        return f"<cairn.SceneObject {self.id} {self.name!r} at {self.position}>"

    def _move(self, position: object, rotation: object, scale: object) -> None:
        place = _place(position, rotation, scale)
        with self._scene._changing() as native:
            native.move(self._key, place)
            self._place = place


class Scene(Viewable):
    """A world, and voxel models that are placed in it at any angle and scale. Objects of one model share its memory.

    It holds snapshots, so it does not follow later edits: assign `world` again, or call `SceneObject.set_model`.
    Threads may share it. Only mesh formats can save its objects.

    Args:
        world: The voxels that lie on the grid. By default there are none.
    """

    def __init__(self, world: Voxels | None = None) -> None:
        self._world = Snapshot() if world is None else snapshot_of("world", world)
        self._native = _core.Scene(self._world._native)
        self._objects: dict[int, SceneObject] = {}
        self._lock = Exclusive("scene")
        self._casters = Casters()
        self._ids: MaterialIds | None = None
        self._seen: Moment | None = None  # A copy for readers, which is made on demand after each change.

    @contextlib.contextmanager
    def _changing(self) -> Iterator[_core.Scene]:
        with self._lock.held():
            self._seen = None
            yield self._native

    def _moment(self) -> Moment:
        with self._lock.held():
            if self._seen is None:
                if self._ids is None or self._ids.world != self._world.palette:
                    self._ids = MaterialIds(self._world.palette)
                self._seen = Moment(self._native.copy(), self._ids, self._casters, self._world.grid.voxel_size)
            return self._seen

    @property
    def world(self) -> Snapshot:
        """The voxels that lie on the grid. It can be assigned a world or a snapshot."""
        return self._world

    @world.setter
    def world(self, value: Voxels) -> None:
        voxels = snapshot_of("world", value)
        with self._changing() as native:
            native.set_world(voxels._native)
            self._world = voxels

    @property
    def objects(self) -> tuple[SceneObject, ...]:
        """Its objects and LOD groups, in the order that they were added."""
        return tuple(self._objects.values())

    @property
    def lights(self) -> tuple[Light, ...]:
        """Its point and spot lights. It can be assigned."""
        with self._lock.held():
            found = self._native.lights()
        return tuple(Light(*each[:3], direction=each[3], cone=each[4], softness=each[5]) for each in found)

    @lights.setter
    def lights(self, lights: Iterable[Light]) -> None:
        checked = [
            (
                _checks.point("position", each.position),
                _materials.rgb("color", each.color),
                _checks.real("intensity", each.intensity, 0),
                _checks.point("direction", each.direction),
                _checks.positive("cone", each.cone),
                _checks.real("softness", each.softness, 0, 1),
            )
            for each in (_checks.instance("a light", item, Light) for item in _checks.items("lights", lights))
        ]
        with self._changing() as native:
            native.set_lights(checked)

    @property
    def duration(self) -> float:
        """The seconds that its longest animation takes to play once, or 0."""
        with self._lock.held():
            return self._native.duration()

    def set_time(self, seconds: float) -> None:
        """Shows the frame for this time of each animation that `open_scene` read."""
        with self._changing() as native:
            native.set_time(_checks.real("seconds", seconds))
            self._world = Snapshot._of(native.world(), self._world.grid)

    def add(
        self,
        model: Voxels | Sequence[Voxels],
        position: PointLike = (0, 0, 0),
        *,
        rotation: PointLike = (0, 0, 0),
        scale: float = 1,
        name: str = "",
        thresholds: Sequence[float] | None = None,
    ) -> SceneObject:
        """Places a model.

        Args:
            model: A world or a snapshot. Or for a LOD group, a list of them, finest first.
            position: Where the model's origin goes.
            rotation: Degrees about X, then Y, then Z.
            scale: The width of one of its voxels.
            name: For messages and exported meshes.
            thresholds: For a LOD group of N levels, N - 1 descending sizes, as fractions of the image's height. A view
                shows the first level whose threshold the group reaches, or else the last.
        """
        models = [model] if isinstance(model, Voxels) else _checks.items("the model", model, "a World or a Snapshot")
        levels = [snapshot_of("a model", each)._native for each in models]
        sizes = [
            _checks.positive("a threshold", each)
            for each in _checks.items("thresholds", () if thresholds is None else thresholds)
        ]
        if len(sizes) != len(levels) - 1 or sizes != sorted(set(sizes), reverse=True):
            raise ArgumentError("a LOD group of N levels needs N - 1 strictly descending thresholds")
        place = _place(position, rotation, scale)
        with self._changing() as native:
            key = native.add(levels, sizes or None, place, _checks.text("name", name))
            return self._objects.setdefault(key, SceneObject(self, key, name, place))

    def remove(self, item: SceneObject) -> None:
        """Takes an object out."""
        with self._changing() as native:
            if self._objects.get(_checks.instance("the object", item, SceneObject)._key) is not item:
                raise ArgumentError(f"{item} is not in this scene")
            native.remove(item._key)
            del self._objects[item._key]

    def __repr__(self) -> str:
        return f"<cairn.Scene: {len(self._objects)} objects in a world of {self._world._summary()}>"


def open_scene(path: PathLike, *, progress: Progress = None, **options: Unpack[OpenOptions]) -> Scene:
    """Reads a scene file with the models that it names, or any file that `open` reads, with a .vox file's animation."""
    file = _files.existing("the path", path)
    settings = _checks.keywords(options, _files.OPEN_CHECKS)
    with reporting(progress) as report:
        native, messages = _core.open_scene(file, settings, report)
    _files.warn_of_opening(os.fsdecode(file), native, messages)
    scene = Scene(Snapshot._of(native.world()))
    scene._native = native
    for key, name, position, rotation, scale in native.objects():
        scene._objects[key] = SceneObject(scene, key, name, (position, rotation, scale))
    return scene
