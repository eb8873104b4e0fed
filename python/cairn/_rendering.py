"""Renderers, their options and their frames."""

from __future__ import annotations

import datetime
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _checks, _core, _files, _materials, _packs
from ._cameras import Camera, Size, image_size
from ._checks import Check, PathLike, PointLike
from ._errors import ArgumentError, DeviceError, TooLargeError, UnsupportedError, warn_all
from ._jobs import Callback, Exclusive
from ._materials import Color, Palette
from ._packs import PacksLike

Backend: TypeAlias = Literal["auto", "cpu", "gpu", "raster"]
Layer: TypeAlias = Literal["image", "radiance", "depth", "normal", "material", "object"]

DEFAULT_LAYERS: tuple[Layer, ...] = ("image", "depth", "normal", "material", "object")


class Renderer:
    """A back end, with what it has prepared. Pass it as `backend` to keep that from call to call.

    It also remembers the tiers that it chose, so that an animation does not flicker. Threads that share one take turns.

    Args:
        backend: "gpu" casts rays in a compute shader, and "raster" draws quads; both need Vulkan 1.2. "auto" takes a
            real GPU if there is one, and falls back to the CPU for a view that the GPU cannot draw in full.
        gpu_memory: What the GPU may hold, in bytes or as "1G". It is 512 MiB by default.
    """

    def __init__(self, backend: Backend = "cpu", *, gpu_memory: int | str | None = None) -> None:
        _checks.choice("auto", "cpu", "gpu", "raster")("backend", backend)
        options: dict[str, object] = {"allow_software": backend != "auto"}
        if backend != "cpu":
            options["method"] = int(backend == "raster")
        if gpu_memory is not None:
            options["memory"] = _checks.byte_count("gpu_memory", gpu_memory)
        self._is_automatic = backend == "auto"
        self._lock = Exclusive("renderer")
        try:
            self._native = _core.Renderer(options)
        except (UnsupportedError, DeviceError):
            if not self._is_automatic:
                raise
            self._native = _core.Renderer({})
        self._status = self._native.backend(), self._native.device()

    @property
    def backend(self) -> str:
        """The back end in use: "cpu", "gpu" or "raster"."""
        return self._status[0]

    @property
    def device(self) -> str:
        """A label for display, as in "16 threads, AVX2" or "NVIDIA H100 80GB HBM3"."""
        return self._status[1]

    def __repr__(self) -> str:
        return f"<cairn.Renderer {self.backend}: {self.device}>"

    def _draw(
        self, scene: _core.Scene, options: Mapping[str, object], report: Callback | None, *, is_parallel: bool
    ) -> tuple[NDArray[np.uint8], NDArray[np.float32] | None]:
        with self._lock.held():
            drawn = None
            if self._is_automatic and self.backend != "cpu":
                # A GPU holds only surfaces, so it cannot colour the cross-section that a parallel view may start in.
                drawn = None if is_parallel else self._try_on_gpu(scene, options, report)
                if drawn is None:
                    self._native = _core.Renderer({})
                    self._status = self._native.backend(), self._native.device()
            image, radiance, coarsening, messages = drawn or self._native.draw(scene, options, report)
        if coarsening > 1:
            messages.append(f"cells are up to {coarsening:.2g} times coarser than asked, to fit gpu_memory")
        warn_all(messages)
        return image, radiance

    def _try_on_gpu(
        self, scene: _core.Scene, options: Mapping[str, object], report: Callback | None
    ) -> tuple[NDArray[np.uint8], NDArray[np.float32] | None, float, list[str]] | None:
        try:
            drawn = self._native.draw(scene, options, report)
        except (DeviceError, TooLargeError):
            return None
        return drawn if drawn[2] <= 1 else None


class RenderOptions(TypedDict, total=False):
    """The keywords of `render`, `render_frame` and `render_frames`. None stands for an option's default.

    Attributes:
        size: The width and the height. By default the camera's, or else (1280, 720).
        backend: "cpu" by default, another back end's name, or a `Renderer` to reuse.
        shading: "lit" is real-time light, "flat" each voxel's own colour, and "path" path tracing.
        samples: Rays for each pixel, to smooth edges: 1 by default. Or paths: 64 by default.
        tier: One level of detail everywhere.
        lod_pixels: Instead of `tier`, the most pixels that a coarse cell may span.
        slice: Leaves out the world's voxels above this Y.
        packs: Minecraft's models and textures.
        background: A colour in place of the sky, or "transparent" for straight alpha.
        ground: True or a colour, for an endless floor.
        sky: An even surround, as a colour; or an environment map, as a path or linear RGB of shape (H, W, 3). Either
            has no haze, and no sun unless `sun` or `time` is given.
        sky_strength: Multiplies the sky's light.
        sky_rotation: Turns the map anticlockwise, in degrees.
        time: The hour, which places the sun and the moon: 17.5, "17:30", or "dawn", "day", "dusk" or "night".
        sun: The direction to the sun.
        sun_strength: Multiplies the light of the sun or the moon.
        sun_size: The sun's diameter in degrees. A wider sun casts softer path-traced shadows.
        haze: 0 for clear air. It is 1 by default.
        exposure: Brighter or darker, in stops.
        bounces: For paths, the most scattering events.
        denoise: For paths. With False, the radiance is the raw estimate.
        seed: For paths, chooses the random sequence.
        time_limit: For paths, the seconds to spend on each frame.
        aperture: For paths, the lens's diameter in voxels.
        focus: For paths, the depth that is sharp. By default it is the target's.
        bloom: For paths, how much bright light glows, from 0 to 16.
    """

    size: Size | None
    backend: Backend | Renderer | None
    shading: Literal["lit", "flat", "path"] | None
    samples: int | None
    tier: int | None
    lod_pixels: float | None
    slice: int | None
    packs: PacksLike | None
    background: Color | None
    ground: bool | Color | None
    sky: Color | PathLike | NDArray[Any] | None
    sky_strength: float | None
    sky_rotation: float | None
    time: float | str | datetime.time | None
    sun: PointLike | None
    sun_strength: float | None
    sun_size: float | None
    haze: float | None
    exposure: float | None
    bounces: int | None
    denoise: bool | None
    seed: int | None
    time_limit: float | None
    aperture: float | None
    focus: float | None
    bloom: float | None


def _hour(name: str, value: object) -> float:
    if isinstance(value, datetime.time):
        return value.hour + value.minute / 60 + value.second / 3600
    if isinstance(value, str):
        if (named := _core.named_hours.get(value.strip().lower())) is not None:
            return named
        if not (found := re.fullmatch(r"(\d\d?):([0-5]\d)", value.strip())):
            raise ArgumentError(f'{name} must be like "17:30" or "night", not {value!r}')
        value = int(found[1]) + int(found[2]) / 60
    return _checks.real(name, value, 0, 24)


def _sky(name: str, value: object) -> object:
    if isinstance(value, np.ndarray) and value.ndim > 1:
        radiance = _checks.finite(name, _checks.array(name, value, "f"))
        if radiance.ndim != 3 or radiance.shape[2] != 3 or radiance.size == 0 or radiance.min() < 0:
            raise ArgumentError(f"{name} must be linear RGB of shape (H, W, 3), from 0 upward")
        image_size(name, radiance.shape[:2])
        return _core.Environment.of(np.ascontiguousarray(radiance, np.float32))
    if isinstance(value, os.PathLike | bytes) or (
        isinstance(value, str) and not re.fullmatch(r"#.*|[\da-fA-F]{6}", value)
    ):
        return _core.Environment.read(_files.existing(name, value))
    return _materials.rgb(name, value)


def _background(name: str, value: object) -> object:
    return value if isinstance(value, str) and value == "transparent" else _materials.rgb(name, value)


def _ground(name: str, value: object) -> object:
    return bool(value) if isinstance(value, bool | np.bool_) else _materials.rgb(name, value)


def _amount(name: str, value: object) -> float:
    return _checks.real(name, value, 0)


_PATH_CHECKS: dict[str, Check] = {
    "bounces": _checks.natural,
    "denoise": _checks.flag,
    "seed": lambda name, value: _checks.integer(name, value, 0, 2**32 - 1),
    **dict.fromkeys(("time_limit", "focus"), _checks.positive),
    **dict.fromkeys(("aperture", "bloom"), _amount),
}
_SHADINGS = ("lit", "flat", "path")
PATH_SHADING = _SHADINGS.index("path")
RENDER_CHECKS: dict[str, Check] = {
    "size": image_size,
    "backend": lambda _, value: value if isinstance(value, Renderer) else Renderer(value),
    "shading": _checks.choice(*_SHADINGS),
    "samples": lambda name, value: _checks.integer(name, value, 1),
    "tier": _checks.natural,
    "slice": _checks.integer,
    "packs": _packs.packs,
    "background": _background,
    "ground": _ground,
    "sky": _sky,
    "time": _hour,
    "sun": _checks.point,
    **dict.fromkeys(("lod_pixels", "sky_strength", "sun_strength", "sun_size", "haze"), _amount),
    **dict.fromkeys(("sky_rotation", "exposure"), _checks.real),
    **_PATH_CHECKS,
}


def render_settings(given: Mapping[str, object]) -> dict[str, Any]:
    """Checks `RenderOptions`, and returns them as the extension takes them."""
    settings = _checks.keywords(given, RENDER_CHECKS)
    if settings.get("shading") != PATH_SHADING:
        for name in settings.keys() & _PATH_CHECKS.keys():
            raise ArgumentError(f'{name} needs shading="path"')
    for one, other in (("tier", "lod_pixels"), ("sun", "time")):
        if one in settings and other in settings:
            raise ArgumentError(f"{one} and {other} set the same thing; give one of them")
    if "time_limit" in settings:
        settings.setdefault("samples", 2**20)
    if settings.get("background") == "transparent":
        settings.update(background=None, transparent=True)
    if isinstance(settings.get("ground"), tuple):
        settings.update(ground=True, ground_color=settings["ground"])
    if (sky := settings.pop("sky", None)) is not None:
        settings["sky_color" if isinstance(sky, tuple) else "sky_map"] = sky
    return settings


def layer_names(layers: object) -> set[str]:
    names = [layers] if isinstance(layers, str) else _checks.items("layers", layers)
    for name in names:
        _checks.choice("radiance", *DEFAULT_LAYERS)("a layer", name)
    return set(names)


@dataclass(frozen=True, eq=False)
class Frame:
    """The layers of one view. Each starts with the shape (height, width). Reading one that was not asked for raises.

    Depth, normals and ids are those of the ray through each pixel's centre, so they are never blended. They show
    voxels, translucent ones too, and not the ground.

    Attributes:
        camera: The camera that it was drawn with.
        layers: The layers that were asked for, by name. `np.savez(path, **frame.layers)` stores them.
        palette: What `material` indexes.
    """

    camera: Camera
    layers: Mapping[str, NDArray[Any]] = field(repr=False)
    palette: Palette = field(repr=False)

    def _layer(self, name: str) -> NDArray[Any]:
        if name not in self.layers:
            raise ArgumentError(f"this frame has no {name}; add {name!r} to layers")
        return self.layers[name]

    @property
    def image(self) -> NDArray[np.uint8]:
        """RGBA in sRGB, with straight alpha."""
        return self._layer("image")

    @property
    def radiance(self) -> NDArray[np.float32]:
        """Linear RGB, before exposure and tone mapping."""
        return self._layer("radiance")

    @property
    def depth(self) -> NDArray[np.float32]:
        """The distance along the camera's axis, in voxels. It is infinite for a miss."""
        return self._layer("depth")

    @property
    def normal(self) -> NDArray[np.float32]:
        """Unit vectors in the world's space, or 0 for a miss."""
        return self._layer("normal")

    @property
    def material(self) -> NDArray[np.int32]:
        """Indices into `palette`. A miss, and a voxel that has only a colour, are 0."""
        return self._layer("material")

    @property
    def object(self) -> NDArray[np.int32]:
        """The `SceneObject.id` of what each pixel shows, 0 for the world, or -1 for a miss."""
        return self._layer("object")


def write_image(path: PathLike, image: ArrayLike) -> None:
    """Writes RGB or RGBA of shape (height, width, 3 or 4) as .png or .jpg. It atomically replaces any file there."""
    target = _checks.path("the path", path)
    extension = target.lower().rpartition(b".")[2]
    if extension not in (b"png", b"jpg", b"jpeg"):
        raise UnsupportedError(f"{os.fsdecode(target)}: the name must end in .png or .jpg")
    _core.write_image(target, rgba_image("the image", image), extension != b"png")


def rgba_image(name: str, value: object) -> NDArray[np.uint8]:
    image = _checks.array(name, value)
    if image.ndim != 3 or image.shape[2] not in (3, 4):
        raise ArgumentError(f"{name} must have the shape (height, width, 3 or 4), not {image.shape}")
    image_size(f"a side of {name}", image.shape[1::-1])
    rgba = np.full((*image.shape[:2], 4), 255, np.uint8)
    rgba[..., : image.shape[2]] = _arrays.color_bytes(f"the colours of {name}", image)
    return rgba
