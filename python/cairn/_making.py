"""The functions that make a world: from a file, an array, points, heights or a mesh."""

import os
from collections.abc import Callable
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _checks, _core, _files, _geometry
from ._arrays import Values
from ._checks import CellLike, PathLike
from ._errors import ArgumentError, TooLargeError, warn_all
from ._files import OpenOptions
from ._geometry import Box, BoxLike, Grid
from ._jobs import Progress, reporting
from ._materials import GREY, Color, Ink, Labels, PaletteLike
from ._meshes import Triangles
from ._snapshot import StoredFile
from ._world import World, spread

_DEFAULT_MAX_MEMORY = 1 << 30
_DEFAULT_RESOLUTION = 256
_MOST_HEIGHT = 65536


def open(
    path: PathLike, *, region: BoxLike | None = None, progress: Progress = None, **options: Unpack[OpenOptions]
) -> World:
    """Reads a voxel file, a mesh, a Quake 2 map, or a Minecraft schematic or save. It may be gzipped or zipped.

    The format is recognised by content. Each kind of thing that is left out gives a `LossWarning`.

    A .cairn file is loaded on demand, and each edit is stored in it. To edit a copy in memory instead, use
    `World(open(path))`. Files of other formats are never written to.

    Args:
        path: The file, or the folder of a save.
        region: Two corners. Only this part is kept, as a world in memory, and of a save only it is read.
        progress: See `Progress`.
        **options: See `OpenOptions`.
    """
    file = _files.existing("the path", path)
    settings = _checks.keywords(options, _files.OPEN_CHECKS)
    box = None if region is None else _geometry.box("region", region)
    with reporting(progress) as report:
        native, messages = _core.open(file, {**settings, "regions": [box] if box else []}, report)
    _files.warn_of_opening(os.fsdecode(file), _core.Scene(native.snapshot()), messages)
    stored = StoredFile.at(file, settings.get("max_memory", _DEFAULT_MAX_MEMORY)) if native.is_stored() else None
    world = World._of(native, file=stored)
    return world if box is None else World(world.crop(box))


def from_bytes(
    content: bytes | bytearray | memoryview, *, progress: Progress = None, **options: Unpack[OpenOptions]
) -> World:
    """Works like `open` on the content of a file. The world lives in memory."""
    if not isinstance(content, bytes | bytearray | memoryview):
        _checks.wrong_type("the content", "bytes", content)
    settings = _checks.keywords(options, _files.OPEN_CHECKS)
    with reporting(progress) as report:
        native, messages = _core.from_bytes(bytes(content), settings, report)
    _files.warn_of_opening("the content", _core.Scene(native.snapshot()), messages)
    return World._of(native)


def _built(fill: Callable[[_core.World], object], grid: Grid | None = None) -> World:
    """Returns a world that `fill` has written, with nothing to undo."""
    draft = _core.World(_core.Snapshot())
    draft.set_history(False)
    fill(draft)
    return World._of(_core.World(draft.snapshot()), grid)


def from_array(
    array: ArrayLike | Labels,
    origin: CellLike = (0, 0, 0),
    *,
    palette: PaletteLike | None = None,
    progress: Progress = None,
) -> World:
    """Makes a world of an array that is indexed [x, y, z], with Y up. It may have any order, strides and usual type.

    | Shape        | Holds                         | Air is     |
    | ------------ | ----------------------------- | ---------- |
    | (X, Y, Z)    | Booleans, for light grey      | False      |
    | (X, Y, Z)    | Whole numbers, as labels      | 0          |
    | (X, Y, Z)    | Strings or inks               | "" or None |
    | (X, Y, Z, 3) | RGB in sRGB                   | Black      |
    | (X, Y, Z, 4) | RGBA                          | Alpha 0    |

    Integer colours are from 0 to 255, or in uint16 to 65,535. Float colours are from 0 to 1, or to 255 if any is 2 or
    more. The world keeps no reference to the array.

    Args:
        array: The cells, or the result of `to_ids`.
        origin: Where `array[0, 0, 0]` goes.
        palette: The ink of each label, as a list, a dict or an array of colours, as in `[None, "stone", "#3080ff"]`.
            Without one, each label gets a colour of its own, and `Palette.labels` gives the numbers back.
        progress: See `Progress`.
    """
    values = _arrays.values_of(array, 3, palette, _core.Snapshot())
    box = _geometry.box_at(origin, values.shape)
    with reporting(progress) as report:
        return _built(lambda world: _arrays.write_box(world, box, values, report))


def from_points(
    points: ArrayLike,
    colors: ArrayLike | Labels | Ink = GREY,
    *,
    voxel_size: float = 1,
    palette: PaletteLike | None = None,
) -> World:
    """Makes a voxel wherever there is a point. Point p is in the cell floor(p / voxel_size).

    A cloud that would lie beyond the range of coordinates is moved to the origin. `World.grid` converts either way.

    Args:
        points: Positions of shape (N, 3).
        colors: One ink for all; RGB or RGBA for each point, of which a voxel takes the mean; or a label or a block for
            each, of which it takes the most common.
        voxel_size: The width of a voxel, in the points' units.
        palette: As in `from_array`.
    """
    size = _checks.positive("voxel_size", voxel_size)
    scaled = _checks.finite("points", np.floor(_checks.rows("points", points).astype(np.float64) / size))
    values = spread(colors, (len(scaled),), palette, _core.Snapshot())
    if len(scaled) == 0:
        return _built(lambda _: None, Grid(voxel_size=size))
    shift = scaled.min(axis=0) if np.abs(scaled).max() > _checks.MOST else np.zeros(3)
    if (scaled - shift).max() > _checks.MOST:
        raise TooLargeError("the points span more than 2^31 voxels; give a larger voxel_size")
    cells, merged = _merge_points((scaled - shift).astype(np.int32), values)
    grid = Grid(_checks.point("the origin", shift * size), size)
    return _built(lambda world: _core.write_cells(world, cells, _arrays.words_of(world, merged)), grid)


def _merge_points(cells: NDArray[np.int32], values: Values) -> tuple[NDArray[np.int32], Values]:
    """Returns each cell once, with the mean of its colours or the most common of its labels."""
    order = np.lexsort(cells.T if values.materials is None else (values.array, *cells.T))
    cells, items = cells[order], values.array[order]
    is_new_cell = np.concatenate([[True], (cells[1:] != cells[:-1]).any(axis=1)])
    firsts = np.flatnonzero(is_new_cell)
    if values.materials is None:
        means = np.add.reduceat(items, firsts, dtype=np.int64) / np.diff(firsts, append=len(cells))[:, np.newaxis]
        return cells[firsts], Values(np.rint(means).astype(np.uint8))
    runs = np.flatnonzero(is_new_cell | np.concatenate([[True], items[1:] != items[:-1]]))
    longest_first = np.lexsort((-np.diff(runs, append=len(cells)), np.cumsum(is_new_cell)[runs]))
    return cells[firsts], Values(items[runs[longest_first][is_new_cell[runs]]], values.materials)


def from_heights(
    heights: ArrayLike,
    colors: ArrayLike | Labels | Ink = GREY,
    *,
    below: Ink | None = None,
    origin: CellLike = (0, 0, 0),
    palette: PaletteLike | None = None,
    progress: Progress = None,
) -> World:
    """Makes terrain: column (x, z) gets `heights[x, z]` voxels, from the origin upward.

    Args:
        heights: Numbers of shape (X, Z), from 0 to 65,536, which are rounded. NaN leaves a column empty. Transpose an
            image first, since its rows are Z.
        colors: One ink for all, or an array with a label, a block, RGB or RGBA for each column.
        below: The ink under each column's top voxel. By default the whole column looks alike.
        origin: The lowest voxel of column (0, 0).
        palette: As in `from_array`.
        progress: See `Progress`.
    """
    given = _checks.array("heights", heights)
    if given.ndim != 2:
        raise ArgumentError(f"heights must have the shape (X, Z), not {given.shape}")
    rounded = np.rint(np.nan_to_num(given)) if given.dtype.kind == "f" else given
    if given.size and not 0 <= float(rounded.min()) <= float(rounded.max()) <= _MOST_HEIGHT:
        raise ArgumentError(
            f"heights must be from 0 to {_MOST_HEIGHT:,}; subtract the lowest, and give it as the origin"
        )
    counts = rounded.astype(np.int32)
    tops = spread(colors, given.shape, palette, _core.Snapshot())
    under = None if below is None else spread(below, (), None, _core.Snapshot())
    whole = _geometry.box_at(origin, (counts.shape[0], int(counts.max(initial=0)), counts.shape[1]))

    def columns(box: Box) -> tuple[slice, slice]:
        (x, _, z), (last_x, _, last_z) = np.subtract(box, whole.low)
        return slice(x, last_x + 1), slice(z, last_z + 1)

    def fill(world: _core.World) -> None:
        top_words = _arrays.words_of(world, tops)
        # An uncoloured voxel shows the colour of its column's top, and costs one bit.
        under_words = np.where(top_words >> 24 == 255, np.uint32(_arrays.UNCOLORED_WORD), top_words)
        if under is not None:
            under_words = np.where(top_words != 0, _arrays.words_of(world, under), top_words)
        parts = _geometry.tiles(
            whole, (128, 256, 128), lambda box: counts[columns(box)].max() > box.low[1] - whole.low[1]
        )
        # An uncoloured voxel takes its colour as it is written, so the top of its column must be there first.
        boxes = sorted(parts, key=lambda box: -box.low[1])
        for number, box in enumerate(boxes):
            if report is not None:
                report(number / len(boxes), "building columns")
            area = columns(box)
            levels = np.arange(box.shape[1], dtype=np.int32) + (box.low[1] - whole.low[1] + 1)
            _write_columns(world, box, counts[area][..., np.newaxis] - levels, top_words[area], under_words[area])

    with reporting(progress) as report:
        return _built(fill)


def _write_columns(
    world: _core.World, box: Box, depths: NDArray[Any], tops: NDArray[np.uint32], unders: NDArray[np.uint32]
) -> None:
    """`depths` has the shape (X, Z, Y), and says how far each cell lies under the top of its column."""
    table = np.concatenate([[0], np.stack([tops, unders], axis=-1).ravel()]).astype(np.uint32)
    firsts = 1 + 2 * np.arange(tops.size, dtype=np.int32).reshape(*tops.shape, 1)
    indices = ((firsts + (depths > 0)) * (depths >= 0)).view(np.uint32).transpose(0, 2, 1)
    _core.write(world, box, indices, table, np.empty(box.shape, np.uint32), None)


def voxelize(
    vertices: ArrayLike,
    faces: ArrayLike,
    *,
    resolution: int | None = None,
    voxel_size: float | None = None,
    fill: bool = False,
    color: Color | None = None,
    vertex_colors: ArrayLike | None = None,
    face_colors: ArrayLike | None = None,
    texture: ArrayLike | None = None,
    uvs: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    palette: PaletteLike | None = None,
    max_memory: int | str | None = None,
    progress: Progress = None,
) -> World:
    """Makes each cell that a triangle passes through solid, so that no surface leaks.

    Point p lands at p / voxel_size. With a resolution, the mesh also moves by up to half a voxel, so that its bounds
    start on the grid. `World.grid` converts either way. Give at most one source of colour; the default is light grey.

    Args:
        vertices: Positions of shape (V, 3), with Y up.
        faces: Indices of triangles or convex quads, of shape (F, 3) or (F, 4).
        resolution: The number of voxels along the longest side. It is 256 by default.
        voxel_size: Instead of `resolution`, the width of a voxel in the mesh's units.
        fill: Whether to make enclosed space solid.
        color: One colour for all.
        vertex_colors: RGB or RGBA for each vertex.
        face_colors: RGB or RGBA for each face.
        texture: An RGB or RGBA image, in which alpha below a half is a hole. It needs `uvs`.
        uvs: Texture coordinates for each vertex. As in glTF, (0, 0) is the top left.
        labels: A label from 1, or a block, for each face. They are never blended: a voxel takes the nearest face's.
            The inside that `fill` adds has none.
        palette: The ink of each label, as in `from_array`.
        max_memory: As in `OpenOptions`.
        progress: See `Progress`.
    """
    given = {"resolution": resolution, "voxel_size": voxel_size, "fill": fill, "max_memory": max_memory}
    settings = _checks.keywords(given, _files.OPEN_CHECKS)
    if sum(each is not None for each in (color, vertex_colors, face_colors, texture, labels)) > 1:
        raise ArgumentError("give only one of color, vertex_colors, face_colors, texture and labels")
    if (texture is None) != (uvs is None) or (palette is not None and labels is None):
        raise ArgumentError("texture and uvs need each other, and palette needs labels")
    mesh = Triangles(vertices, faces)
    if color is not None:
        mesh.color_all(color)
    elif vertex_colors is not None:
        mesh.color_vertices(vertex_colors)
    elif face_colors is not None:
        mesh.color_faces(face_colors)
    elif texture is not None:
        mesh.texture(texture, uvs)
    elif labels is not None:
        mesh.label_faces(labels, palette)
    grid = _grid_for(*mesh.bounds(), settings)
    mesh.vertices = mesh.vertices - grid.origin
    with reporting(progress) as report:
        native, messages = _core.voxelize(mesh.arrays(), {**settings, **mesh.options}, report)
    warn_all(messages)
    return World._of(native, grid)


def _grid_for(low: NDArray[np.float64], high: NDArray[np.float64], settings: dict[str, Any]) -> Grid:
    """Makes the moves that the voxelizer would, so that it makes none, and the caller can learn of them."""
    resolution = _checks.integer("resolution", settings.get("resolution", _DEFAULT_RESOLUTION), 1)
    size = settings.get("voxel_size", float((high - low).max()) / resolution)
    if size == 0:
        raise ArgumentError("the mesh is a single point, so there is nothing to voxelize")
    first = low / size if "voxel_size" in settings else np.round(low / size)
    is_far = np.maximum(-low, high).max() / size > 2**29
    if not is_far and "voxel_size" in settings:
        return Grid(voxel_size=size)
    return Grid(_checks.point("the origin", low - (first % 1 if is_far else first) * size), size)
