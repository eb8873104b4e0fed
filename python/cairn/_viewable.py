"""What worlds, snapshots and scenes share: they can be drawn, hit by rays, and saved."""

from __future__ import annotations

import abc
import dataclasses
import math
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _core, _files, _packs, _rendering
from ._cameras import DEFAULT_SIZE, Camera, Canvas, Size, image_size
from ._checks import LEAST, MOST, PathLike
from ._errors import ArgumentError, Error
from ._files import SaveOptions
from ._jobs import Callback, Progress, part_of, reporting
from ._packs import PacksLike
from ._rays import HIT_FIELDS, Casters, Hits, MaterialIds, Passes, Rays
from ._rendering import DEFAULT_LAYERS, Frame, Layer, Renderer, RenderOptions

View: TypeAlias = Literal["overview", "top", "front", "side", "isometric", "stored"]

_VIEWS = ("overview", "top", "front", "side", "isometric", "stored")
_NOTEBOOK_SIZE = (640, 400)


@dataclasses.dataclass(frozen=True)
class Moment:
    """Everything that one call looks at. Its scene never changes."""

    scene: _core.Scene
    ids: MaterialIds
    casters: Casters
    voxel_size: float


class Viewable(abc.ABC):
    """The calls of anything that can be seen. Each works on things as they were when it began."""

    @abc.abstractmethod
    def _moment(self) -> Moment: ...

    def camera(
        self,
        view: View | None = None,
        *,
        azimuth: float | None = None,
        elevation: float | None = None,
        size: Size = DEFAULT_SIZE,
    ) -> Camera:
        """Returns a camera that frames everything in an image of `size`. With no arguments it is the default camera.

        Args:
            view: A named view, of which all but "overview" are orthographic; or "stored" for the file's own camera.
            azimuth: Instead of `view`, the side to look from, in degrees: 0 is +Z, and 90 is +X.
            elevation: Instead of `view`, the angle above the horizon, in degrees.
            size: The width and the height, which the camera keeps.
        """
        if view is not None and (azimuth is not None or elevation is not None):
            raise ArgumentError("view, and azimuth or elevation, both place the camera; give one of them")
        angles = _checks.keywords(
            {"azimuth": azimuth, "elevation": elevation},
            {"azimuth": _checks.real, "elevation": lambda name, value: _checks.real(name, value, -90, 90)},
        )
        return _camera_for(self._moment().scene, view, {**angles, "size": image_size("size", size)})

    def render(
        self, camera: Camera | View | None = None, *, progress: Progress = None, **options: Unpack[RenderOptions]
    ) -> NDArray[np.uint8]:
        """Draws a picture, and returns its RGBA as uint8 of shape (height, width, 4).

        Args:
            camera: A camera, or the name of a view. By default, one that suits the world.
            progress: See `Progress`.
            **options: See `RenderOptions`. By default each place shows the coarsest tier whose cells fit in a pixel.
        """
        with reporting(progress) as report:
            return _Shoot(self._moment(), {"image"}, options, is_exact=False).frame(camera, report).image

    def render_frame(
        self,
        camera: Camera | View | None = None,
        *,
        layers: Collection[Layer] = DEFAULT_LAYERS,
        progress: Progress = None,
        **options: Unpack[RenderOptions],
    ) -> Frame:
        """Draws a picture with its depth, normals, and material and object ids.

        Args:
            camera: As in `render`.
            layers: The layers of `Frame` to make. Without "image" and "radiance", nothing is shaded.
            progress: See `Progress`.
            **options: See `RenderOptions`. Unless the world is endless, the default is full detail everywhere.
        """
        with reporting(progress) as report:
            return _Shoot(self._moment(), _rendering.layer_names(layers), options).frame(camera, report)

    def render_frames(
        self,
        cameras: Iterable[Camera | View],
        *,
        layers: Collection[Layer] = DEFAULT_LAYERS,
        progress: Progress = None,
        **options: Unpack[RenderOptions],
    ) -> Iterator[Frame]:
        """Works like `render_frame` for each camera, and reuses what it has prepared.

        Each frame is drawn when the iterator reaches it, so a long batch takes the memory of one frame.
        """
        listed = _checks.items("cameras", cameras, "a list of cameras")
        shoot = _Shoot(self._moment(), _rendering.layer_names(layers), options)

        def frames() -> Iterator[Frame]:
            with reporting(progress) as report:
                for number, camera in enumerate(listed):
                    yield shoot.frame(camera, part_of(report, number, len(listed)))

        return frames()

    def cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        max_distance: ArrayLike = math.inf,
        passes: Passes = (),
        tier: int = 0,
        packs: PacksLike | None = None,
        progress: Progress = None,
    ) -> Hits:
        """Finds the first surface along each ray, on all cores. What it prepares is kept for the next call.

        Args:
            origins: Points in full-detail voxels, of shape (..., 3).
            directions: Vectors of any length but 0. They broadcast with `origins`, so either may be a single one.
            max_distance: One limit, or one for each ray.
            passes: What rays go through: any of "water", "glass" and "plants".
            tier: The level of detail that rays meet.
            packs: Minecraft's models and textures.
            progress: See `Progress`.
        """
        moment = self._moment()
        arrays = _cast(moment, Rays(origins, directions, max_distance, passes), HIT_FIELDS, tier, packs, progress)
        return Hits(arrays, moment.ids.palette, moment.scene.world())

    def occluded(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        max_distance: ArrayLike = math.inf,
        passes: Passes = (),
        tier: int = 0,
        packs: PacksLike | None = None,
        progress: Progress = None,
    ) -> NDArray[np.bool_]:
        """Returns whether each ray hits anything. It takes the arguments of `cast`, and is faster."""
        rays = Rays(origins, directions, max_distance, passes)
        return _cast(self._moment(), rays, ["occluded"], tier, packs, progress)["occluded"]

    def save(self, path: PathLike, *, progress: Progress = None, **options: Unpack[SaveOptions]) -> dict[str, int]:
        """Writes the format that the extension names. The file appears whole or not at all.

        The formats are .cairn, .vox, .vxl, .kv6, .npy, .schem, .litematic, .nbt, .glb, .gltf, .obj, and .json for 3D
        Tiles. Each kind of thing that the format cannot hold gives a `LossWarning`. See `SaveOptions` for the keywords.

        Returns:
            A count for each kind of thing that the file lacks, including what was left out in reading.
        """
        moment = self._moment()
        return _files.save(moment.scene, path, options, progress, voxel_size=moment.voxel_size)

    def save_minecraft(
        self,
        folder: PathLike,
        *,
        base: PathLike | None = None,
        dimension: str | None = None,
        progress: Progress = None,
        **options: Unpack[SaveOptions],
    ) -> dict[str, int]:
        """Writes the folder of a Minecraft Java save, and returns its losses as `save` does.

        Args:
            folder: The new save.
            base: A save to copy, with this world's blocks in it. It is only read. Without one, the save is new and
                otherwise empty.
            dimension: Where in `base` the blocks go. By default, where they came from, or else the overworld.
            progress: See `Progress`.
            **options: See `SaveOptions`.
        """
        game = _checks.keywords(
            {"base": base, "dimension": dimension}, {"base": _files.existing, "dimension": _checks.text}
        )
        if base is None and dimension is not None:
            raise ArgumentError("dimension needs a base")
        return _files.save(self._moment().scene, folder, options, progress, voxel_size=1, game=game)

    def _repr_png_(self) -> bytes | None:
        """Shows a picture in a notebook. If there can be none, the notebook shows the text instead."""
        try:
            image = self.render(size=_NOTEBOOK_SIZE, samples=4)
        except Error:
            return None
        with tempfile.TemporaryDirectory() as folder:
            _rendering.write_image(path := Path(folder) / "view.png", image)
            return path.read_bytes()

    def __reduce__(self) -> tuple[Any, ...]:
        name = type(self).__name__
        raise ArgumentError(f"a {name} can change, so it cannot be pickled; send the snapshot() of a world instead")


def _cast(
    moment: Moment, rays: Rays, fields: Collection[str], tier: object, packs: object, progress: Progress
) -> dict[str, NDArray[Any]]:
    detail = _checks.keywords({"tier": tier, "packs": packs}, {"tier": _checks.natural, "packs": _packs.packs})
    with reporting(progress) as report:
        return moment.casters.cast(moment.scene, detail, rays, fields, moment.ids, report)


def _camera_for(scene: _core.Scene, view: object, options: dict[str, Any]) -> Camera:
    if view is not None:
        number = _checks.choice(*_VIEWS)("a camera that is not a Camera", view)
        options = {**options, "stored": True} if view == "stored" else {**options, "view": number}
    eye, target, up, fov, height = scene.camera(options)
    return Camera(eye, target, up=up, fov=fov, ortho_height=height, size=options["size"])


class _Shoot:
    """Draws any number of frames with the same options."""

    def __init__(
        self, moment: Moment, layers: set[str], options: Mapping[str, object], *, is_exact: bool = True
    ) -> None:
        self._moment = moment
        self._layers = layers
        self._settings = _rendering.render_settings(options)
        self._renderer: Renderer = self._settings.pop("backend", None) or Renderer()
        world = moment.scene.world()
        if is_exact and "lod_pixels" not in self._settings and not world.describe()["is_endless"]:
            self._settings.setdefault("tier", 0)
        _packs.warn_of_missing(self._settings.get("packs"), world)
        self._fields: list[str] = [name for name in ("normal", "material", "object") if name in layers]
        if "depth" in layers:
            self._fields.append("distance")
        self._ray_scene = moment.scene
        if self._fields and "slice" in self._settings:
            self._ray_scene = moment.scene.copy()
            self._ray_scene.set_world(world.cropped(((LEAST, LEAST, LEAST), (MOST, self._settings["slice"], MOST))))

    def frame(self, given: object, report: Callback | None) -> Frame:
        settings = dict(self._settings)
        if isinstance(given, Camera):
            camera = given
        else:
            framing = {"size": settings.get("size", DEFAULT_SIZE), "slice": settings.get("slice")}
            camera = _camera_for(self._moment.scene, given, framing)
        if (
            given is None
            and settings.get("shading") == _rendering.PATH_SHADING
            and not settings.keys() & {"sun", "time"}
        ):
            settings["default_sun"] = True
        size = camera._size(settings.get("size"))
        canvas = Canvas(camera, size)
        settings.update(camera=canvas.camera._native(), size=canvas.size, radiance="radiance" in self._layers)
        is_shaded = bool(self._layers & {"image", "radiance"})
        parts = is_shaded + bool(self._fields)
        layers: dict[str, NDArray[Any]] = {}
        if is_shaded:
            image, radiance = self._renderer._draw(
                self._moment.scene, settings, part_of(report, 0, parts), is_parallel=camera.ortho_height is not None
            )
            drawn = {"image": image, "radiance": radiance}
            layers = {
                name: canvas.cut(each) for name, each in drawn.items() if name in self._layers and each is not None
            }
        if self._fields:
            layers |= self._geometry(camera, size, settings, part_of(report, parts - 1, parts))
        return Frame(camera, layers, self._moment.ids.palette)

    def _geometry(
        self, camera: Camera, size: Size, settings: Mapping[str, object], report: Callback | None
    ) -> dict[str, NDArray[Any]]:
        names = ("tier", "packs") if "tier" in settings else ("camera", "size", "lod_pixels", "packs")
        detail = {name: settings[name] for name in names if name in settings}
        origins, directions = camera.rays(size)
        moment = self._moment
        layers = moment.casters.cast(
            self._ray_scene, detail, Rays(origins, directions), self._fields, moment.ids, report
        )
        if "distance" in layers:
            cosines = np.einsum("...i,i", directions, camera.pose()[:3, 2])
            layers["depth"] = (layers.pop("distance") * cosines).astype(np.float32)
        return layers
