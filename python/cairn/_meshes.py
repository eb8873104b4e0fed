"""Meshes as arrays, in both directions."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _checks, _core, _materials
from ._errors import ArgumentError, TooLargeError
from ._materials import Material, Palette
from ._rendering import rgba_image

_QUAD = np.dtype([("corners", np.float64, (4, 3)), ("color", np.uint8, 4), ("material", np.int32)])
_MOST_LABELS = 65536
_OPAQUE, _MASK, _BLEND = range(3)

_SRGB = np.arange(256) / 255
_LINEAR = np.where(_SRGB <= 0.04045, _SRGB / 12.92, ((_SRGB + 0.055) / 1.055) ** 2.4).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Mesh:
    """A surface as triangles, in full-detail voxels. Faces 2n and 2n + 1 are one quad, with vertices 4n to 4n + 3.

    Attributes:
        vertices: Positions, of shape (V, 3).
        faces: Indices into `vertices`, anticlockwise from the front, of shape (F, 3).
        normals: A unit vector for each vertex.
        colors: RGBA in sRGB for each vertex.
        material: An index into `palette` for each face. It is 0 for a voxel that has only a colour.
        palette: The world's palette.
    """

    vertices: NDArray[np.float64]
    faces: NDArray[np.int64]
    normals: NDArray[np.float32]
    colors: NDArray[np.uint8]
    material: NDArray[np.int32]
    palette: Palette = field(repr=False)


def mesh_from(quad_bytes: NDArray[np.uint8], palette: Palette) -> Mesh:
    quads = quad_bytes.view(_QUAD)
    corners = np.ascontiguousarray(quads["corners"])
    normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    faces = 4 * np.arange(len(quads), dtype=np.int64)[:, np.newaxis] + np.array([0, 1, 2, 0, 2, 3], np.int64)
    return Mesh(
        corners.reshape(-1, 3),
        faces.reshape(-1, 3),
        normals.astype(np.float32).repeat(4, axis=0),
        quads["color"].repeat(4, axis=0),
        quads["material"].repeat(2),
        palette,
    )


def _linear(colors: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Converts rows of sRGB bytes to the linear RGBA that the voxelizer blends."""
    linear = np.ones((len(colors), 4), np.float32)
    linear[:, :3] = _LINEAR[colors[:, :3]]
    linear[:, 3 : colors.shape[1]] = colors[:, 3:] / 255
    return linear


def _color_rows(name: str, value: object, count: int, each: str) -> NDArray[np.uint8]:
    colors = _checks.array(name, value)
    if colors.shape not in ((count, 3), (count, 4)):
        raise ArgumentError(
            f"{name} must have RGB or RGBA for each of the {count} {each}, not the shape {colors.shape}"
        )
    return _arrays.color_bytes(name, colors)


class Triangles:
    """A user's mesh, as the arrays and the options that the extension voxelizes."""

    def __init__(self, vertices: object, faces: object) -> None:
        self.vertices = np.ascontiguousarray(_checks.finite("vertices", _checks.rows("vertices", vertices)), np.float64)
        indices = _checks.array("faces", faces, "iu")
        if indices.ndim != 2 or indices.shape[1] not in (3, 4) or len(indices) == 0:
            raise ArgumentError(f"faces must have the shape (N, 3) or (N, 4), with N above 0, not {indices.shape}")
        if indices.min() < 0 or indices.max() >= len(self.vertices):
            raise ArgumentError(f"faces must have indices from 0 to {len(self.vertices) - 1}, one for each vertex")
        self._face_count = len(indices)
        self._per_face = indices.shape[1] - 2
        # A row has three corners and a material.
        self._rows = np.zeros((len(indices) * self._per_face, 4), np.uint32)
        self._rows[:, :3] = indices if self._per_face == 1 else indices[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
        self._arrays: dict[str, NDArray[Any]] = {"color": _linear(np.array([_materials.GREY], np.uint8))}
        self.options: dict[str, object] = {}

    def bounds(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Returns the lowest and the highest corner of the vertices that faces use."""
        is_used = np.zeros(len(self.vertices), bool)
        is_used[self._rows[:, :3]] = True
        columns = np.ascontiguousarray((self.vertices if is_used.all() else self.vertices[is_used]).T)
        return columns.min(axis=1), columns.max(axis=1)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {"vertices": self.vertices, "triangles": self._rows, **self._arrays}

    def color_all(self, color: object) -> None:
        self._set_colors("color", np.array([_materials.channels("color", color)], np.uint8))

    def color_vertices(self, colors: object) -> None:
        self._set_colors("colors", _color_rows("vertex_colors", colors, len(self.vertices), "vertices"))

    def color_faces(self, colors: object) -> None:
        checked = _color_rows("face_colors", colors, self._face_count, "faces")
        self.vertices = self.vertices[self._rows[:, :3].ravel()]
        self._rows[:, :3] = np.arange(len(self.vertices)).reshape(-1, 3)
        self._set_colors("colors", checked.repeat(3 * self._per_face, axis=0))

    def _set_colors(self, name: str, colors: NDArray[np.uint8]) -> None:
        del self._arrays["color"]
        self._arrays[name] = _linear(colors)
        self.options["alpha"] = _BLEND if (colors[:, 3:] < 255).any() else _OPAQUE

    def texture(self, image: object, uvs: object) -> None:
        rgba = rgba_image("texture", image)
        places = _checks.finite("uvs", _checks.rows("uvs", uvs, 2))
        if len(places) != len(self.vertices):
            raise ArgumentError(f"uvs must have a row for each of the {len(self.vertices)} vertices, not {len(places)}")
        self._arrays = {"texture": rgba, "uvs": np.ascontiguousarray(places, np.float32)}
        self.options.update(texture_size=rgba.shape[1::-1], alpha=_MASK)

    def label_faces(self, labels: object, palette: object) -> None:
        given = _checks.array("labels", labels, "iuUO")
        if given.shape != (self._face_count,):
            raise ArgumentError(
                f"labels must have one item for each of the {self._face_count} faces, not {given.shape}"
            )
        values = _arrays.values_of(given, 1, palette, _core.Snapshot())
        used, numbers = np.unique(values.array, return_inverse=True)
        materials: list[Material] = [(values.materials or [])[each] for each in used]
        if _materials.AIR in materials:
            raise ArgumentError("a face cannot be air, which label 0 stands for; number the labels from 1")
        if len(materials) > _MOST_LABELS:
            raise TooLargeError(f"the mesh passes the limit of {_MOST_LABELS:,} different labels")
        self._rows[:, 3] = numbers.repeat(self._per_face)
        self.options["palette"] = materials
