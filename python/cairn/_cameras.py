"""Cameras, and their matrices."""

from __future__ import annotations

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks
from ._checks import Point, PointLike
from ._errors import ArgumentError, TooLargeError
from ._geometry import Grid

Size: TypeAlias = tuple[int, int]
"""The width and the height of an image, in pixels."""

Convention: TypeAlias = Literal["opencv", "opengl"]

DEFAULT_SIZE = (1280, 720)


def image_size(name: str, value: object) -> Size:
    width, height = (_checks.integer(name, each, 1) for each in _checks.items(name, value, "a width and a height", 2))
    if max(width, height) > 65536 or width * height > 2**28:
        raise TooLargeError(f"a picture of {width}x{height} is past the limit of 65,536 pixels a side and 2^28 in all")
    return width, height


def _flips(convention: object) -> NDArray[np.float64]:
    """Returns what takes a camera's axes between OpenCV's and those of `convention`."""
    return np.array([[1.0, 1, 1], [1, -1, -1]][_checks.choice("opencv", "opengl")("convention", convention)])


def _matrix(name: str, value: object, *shapes: tuple[int, int]) -> NDArray[np.float64]:
    matrix = _checks.finite(name, _checks.array(name, value)).astype(np.float64)
    if matrix.shape not in shapes:
        raise ArgumentError(f"{name} must have the shape {' or '.join(map(str, shapes))}, not {matrix.shape}")
    return matrix


@dataclass(frozen=True, init=False)
class Camera:
    """A point of view, in full-detail voxels. `from_matrices` makes one from calibration data.

    Attributes:
        eye: Where it stands.
        target: What it looks at.
        up: The direction that is up in the image. When the camera looks along it, -Z takes its place.
        fov: The vertical angle of a perspective, in degrees.
        ortho_height: Makes it orthographic, and this many voxels tall.
        size: The size of its images, unless a call gives another.
    """

    eye: Point
    target: Point
    _: KW_ONLY
    up: Point
    fov: float
    ortho_height: float | None
    size: Size | None
    # fx, fy, cx, cy and skew, in pixels of `size` with centres at halves. None for centred, square pixels.
    _lens: tuple[float, ...] | None

    def __init__(
        self,
        eye: PointLike,
        target: PointLike,
        *,
        up: PointLike = (0, 1, 0),
        fov: float = 60,
        ortho_height: float | None = None,
        size: Size | None = None,
    ) -> None:
        vars(self).update(
            eye=_checks.point("eye", eye),
            target=_checks.point("target", target),
            up=_checks.point("up", up),
            fov=_checks.real("fov", fov, 1e-9, 180 - 1e-9),
            ortho_height=None if ortho_height is None else _checks.positive("ortho_height", ortho_height),
            size=None if size is None else image_size("size", size),
            _lens=None,
        )
        if self.eye == self.target or not any(self.up):
            raise ArgumentError("a camera's eye and target must differ, and its up vector must have a length")

    @classmethod
    def from_matrices(
        cls,
        intrinsics: ArrayLike,
        pose: ArrayLike,
        size: Size,
        *,
        convention: Convention = "opencv",
        pixel_center: float = 0.5,
        grid: Grid | None = None,
    ) -> Camera:
        """Makes a pinhole camera.

        Args:
            intrinsics: [[fx, skew, cx], [0, fy, cy], [0, 0, 1]], in pixels, with rows counted from the top.
            pose: The camera-to-world matrix, 4 x 4 or 3 x 4. Invert an extrinsic matrix first.
            size: The width and the height that the intrinsics are for.
            convention: The camera's own axes. In "opencv", as in COLMAP and Open3D, it looks along +Z with +Y down. In
                "opengl", as in Blender and NeRF, it looks along -Z with +Y up.
            pixel_center: The coordinate of the first pixel's centre: 0.5 as in COLMAP, or 0 as in OpenCV's calibration.
            grid: Give `world.grid` if the pose is in the units of the mesh that the world was made from.
        """
        k = _matrix("intrinsics", intrinsics, (3, 3))
        if k[0, 0] <= 0 or k[1, 1] <= 0 or not np.allclose([k[1, 0], *k[2]], [0, 0, 0, 1]):
            raise ArgumentError("intrinsics must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above 0")
        matrix = _matrix("pose", pose, (4, 4), (3, 4))
        axes = matrix[:3, :3] * _flips(convention)
        is_rotation = np.allclose(axes.T @ axes, np.eye(3), atol=1e-3) and np.linalg.det(axes) > 0
        if not is_rotation or not np.allclose(matrix[3:], [0, 0, 0, 1]):
            raise ArgumentError("pose must be a rotation and a translation, with the translation in its last column")
        eye = _checks.instance("grid", grid or Grid(), Grid).to_voxels(matrix[:3, 3])
        width, height = image_size("size", size)
        shift = 0.5 - _checks.real("pixel_center", pixel_center, 0, 1)
        fov = math.degrees(2 * math.atan2(height / 2, k[1, 1]))
        camera = cls(eye, eye + axes[:, 2], up=-axes[:, 1], fov=fov, size=(width, height))
        vars(camera)["_lens"] = tuple(map(float, (k[0, 0], k[1, 1], k[0, 2] + shift, k[1, 2] + shift, k[0, 1])))
        return camera

    def pose(self, convention: Convention = "opencv") -> NDArray[np.float64]:
        """Returns the 4 x 4 camera-to-world matrix, in voxels. `from_matrices` explains the conventions."""
        forward = np.subtract(self.target, self.eye) / math.dist(self.target, self.eye)
        ups = (np.divide(self.up, math.hypot(*self.up)), (0, 0, -1), (0, 1, 0))
        right = next(side for up in ups if np.linalg.norm(side := np.cross(forward, up)) > 1e-9)
        right /= np.linalg.norm(right)
        matrix = np.eye(4)
        matrix[:3, :3] = np.column_stack([right, np.cross(forward, right), forward]) * _flips(convention)
        matrix[:3, 3] = self.eye
        return matrix

    def intrinsics(self, size: Size | None = None) -> NDArray[np.float64]:
        """Returns the 3 x 3 matrix for an image of `size`, with the centres of pixels at halves."""
        if self.ortho_height is not None:
            raise ArgumentError("an orthographic camera has no intrinsic matrix")
        width, height = self._size(size)
        if self._lens is None or self.size is None:
            focal = height / 2 / math.tan(math.radians(self.fov) / 2)
            return np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
        fx, fy, cx, cy, skew = self._lens
        scale = [[width / self.size[0]], [height / self.size[1]], [1]]
        return np.asarray(np.array([[fx, skew, cx], [0, fy, cy], [0, 0, 1]]) * scale)

    def rays(self, size: Size | None = None) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Returns the origins and the unit directions through the pixels' centres, each of shape (height, width, 3)."""
        width, height = self._size(size)
        right, down, forward = self.pose()[:3, :3].T
        x, y = self._image_plane((width, height))
        across = _checks.allocate((height, width, 3), np.float64, "use a smaller image")
        for axis in range(3):
            np.add(x * right[axis], y * down[axis], out=across[..., axis])
        if self.ortho_height is not None:
            return across + self.eye, np.broadcast_to(forward, across.shape)
        across += forward
        across /= np.sqrt(x * x + (y * y + 1))[..., np.newaxis]
        return np.broadcast_to(self.eye, across.shape), across

    def _size(self, size: Size | None) -> Size:
        return image_size("size", size) if size is not None else self.size or DEFAULT_SIZE

    def _image_plane(self, size: Size) -> tuple[NDArray[Any], NDArray[Any]]:
        """Returns how far right and down the pixels' centres lie at a depth of 1, as arrays that broadcast."""
        width, height = size
        u, v = np.arange(width)[np.newaxis] + 0.5, np.arange(height)[:, np.newaxis] + 0.5
        if self.ortho_height is not None:
            return (u - width / 2) * self.ortho_height / height, (v - height / 2) * self.ortho_height / height
        (fx, skew, cx), (_, fy, cy), _ = self.intrinsics(size)
        y = (v - cy) / fy
        return (u - cx - (skew * y if skew else 0)) / fx, y

    def _native(self) -> tuple[object, ...]:
        return self.eye, self.target, self.up, self.fov, self.ortho_height


class Canvas:
    """The image that the renderer must draw for a camera, since its own pixels are square and centred on the axis.

    If the camera's pixels coincide with such pixels, they are cut out exactly. Otherwise they are interpolated from an
    image of twice the resolution.
    """

    def __init__(self, camera: Camera, size: Size) -> None:
        self.camera = camera
        self.size = size
        self._wanted = size
        self._corner = (0, 0)
        self._samples: tuple[NDArray[Any], NDArray[Any]] | None = None
        if camera._lens is None:
            return
        (fx, skew, cx), (_, fy, cy), _ = camera.intrinsics(size)
        halves = np.array([2 * cx, 2 * cy])
        if math.isclose(fx, fy, rel_tol=1e-7) and skew == 0 and np.allclose(halves, halves.round(), 0, 1e-3):
            focal = fy
            before = halves.round().astype(int)
            width, height = np.maximum(before, 2 * np.array(size) - before).tolist()
            self._corner = int(width - before[0]) // 2, int(height - before[1]) // 2
        else:
            focal = 2 * max(fx, fy)
            x, y = (focal * each for each in camera._image_plane(size))
            width, height = (2 * math.ceil(np.abs(each).max()) + 2 for each in (x, y))
            self._samples = x + width / 2 - 0.5, y + height / 2 - 0.5
        self.size = image_size("size", (width, height))
        fov = math.degrees(2 * math.atan2(height / 2, focal))
        self.camera = Camera(camera.eye, camera.target, up=camera.up, fov=fov)

    def cut(self, image: NDArray[Any]) -> NDArray[Any]:
        """Returns the camera's pixels, given straight RGBA bytes or linear RGB."""
        if self._samples is None:
            (left, top), (width, height) = self._corner, self._wanted
            return np.ascontiguousarray(image[top : top + height, left : left + width])
        x, y = self._samples
        left, top = np.floor(x).astype(int), np.floor(y).astype(int)
        mixed = np.zeros((*self._wanted[::-1], image.shape[2]), np.float32)
        for column, row in ((left, top), (left + 1, top), (left, top + 1), (left + 1, top + 1)):
            pixels = image[row, column].astype(np.float32)
            if image.dtype == np.uint8:
                pixels[..., :3] *= pixels[..., 3:]
            mixed += pixels * ((1 - np.abs(x - column)) * (1 - np.abs(y - row)))[..., np.newaxis]
        if image.dtype != np.uint8:
            return mixed
        mixed[..., :3] /= np.maximum(mixed[..., 3:], 1e-6)
        return np.asarray(np.rint(mixed), np.uint8)
