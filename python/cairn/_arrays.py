"""Converts users' arrays to what the extension writes, and what it reads to arrays.

A *word* is a cell's value in 32 bits: 0 for air, the RGBA bytes of a colour, or a tag and a material's number.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _checks, _core, _materials
from ._errors import ArgumentError, TooLargeError, warn_of_losses
from ._geometry import Box
from ._jobs import Callback
from ._materials import AIR, Labels, Material, Palette

# What the extension reads cells as.
RGBA, MASK, IDS = range(3)

UNCOLORED_WORD = 1 << 24
_FIRST_COLOR_WORD = 16 << 24
_MOST_LABELS = 1 << 22
_MOST_TABLE_ENTRIES = 1 << 16


@dataclass(frozen=True)
class Values:
    """Cells to write: indices into `materials`, or without those, RGB or RGBA bytes on one more axis."""

    array: NDArray[Any]
    materials: Sequence[Material] | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return self.array.shape if self.materials is not None else self.array.shape[:-1]

    def reshaped(self, shape: tuple[int, ...]) -> "Values":
        return Values(self.array.reshape(shape + self.array.shape[len(self.shape) :]), self.materials)


def color_bytes(name: str, colors: NDArray[Any]) -> NDArray[np.uint8]:
    """Integers are from 0 to 255, or in uint16 to 65,535. Floats are from 0 to 1, or to 255 if any is 2 or more."""
    if colors.dtype == np.uint8 or colors.size == 0:
        return colors.astype(np.uint8, copy=False)
    converted = np.empty(colors.shape, np.uint8)
    for part in (np.s_[..., :3], np.s_[..., 3:]):
        given = colors[part]
        if given.size == 0:
            continue
        low, high = float(given.min()), float(given.max())
        is_unit = colors.dtype.kind == "b" or (colors.dtype.kind == "f" and high < 2)
        top = 1 if is_unit else (65535 if colors.dtype == np.uint16 and high > 255 else 255)
        slack = top / 1000 if colors.dtype.kind == "f" else 0
        if not -slack <= low <= high <= top + slack:
            raise ArgumentError(f"{name} must be from 0 to {top}, but they are from {low:g} to {high:g}")
        converted[part] = np.clip(np.rint(given.astype(np.float32) * (255 / top)), 0, 255)
    return converted


def values_of(given: object, axes: int, palette: object, world: _core.Snapshot) -> Values:
    """Interprets an array that has `axes` axes of cells, and for colours one more."""
    if isinstance(given, Labels):
        if palette is not None:
            raise ArgumentError("Labels have their own palette")
        given, palette = given
    array = _checks.array("the array", given, "biufUO")
    if array.ndim == axes + 1 and array.shape[-1] in (3, 4) and array.dtype.kind in "biuf":
        if palette is not None:
            raise ArgumentError("a palette is for an array of labels, and this one holds colours")
        return Values(color_bytes("colours", array))
    if array.ndim != axes:
        names = {1: "N", 2: "X, Z", 3: "X, Y, Z"}.get(axes, "")
        raise ArgumentError(
            f"the array must have the shape ({names}) for a mask or labels, or one more axis of 3 or 4 for colours, "
            f"not {array.shape}"
        )
    if array.dtype.kind in "UO":
        return _named_values(array, palette, world)
    if array.dtype.kind == "b":
        off, on = (
            (AIR, _materials.ink("", _materials.GREY, world)) if palette is None else _inks([0, 1], palette, world)
        )
        # A boolean that was viewed from other bytes may be any of them.
        return Values(array.view(np.uint8), [off, *[on] * 255])
    return _labelled_values(_whole_numbers(array), palette, world)


def _whole_numbers(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.kind != "f":
        return array
    with np.errstate(invalid="ignore"):
        whole = array.astype(np.int64)
    if not np.array_equal(whole, array):
        raise ArgumentError("the array has fractions, which may be densities or distances; give a mask, as in a > 0.5")
    return whole


def _named_values(array: NDArray[Any], palette: object, world: _core.Snapshot) -> Values:
    """Takes strings or inks, in which "" and None are air."""
    if palette is not None:
        raise ArgumentError("a palette is for an array of integers")
    numbers: dict[object, int] = {}
    try:
        indices = np.fromiter((numbers.setdefault(each, len(numbers)) for each in array.flat), np.uint32, array.size)
    except TypeError as error:
        raise ArgumentError(f"the array must hold blocks, colours or materials: {error}") from None
    inks = [_materials.ink("an item of the array", None if each == "" else each, world) for each in numbers]
    return Values(indices.reshape(array.shape), inks)


def _labelled_values(array: NDArray[Any], palette: object, world: _core.Snapshot) -> Values:
    if array.size == 0:
        return Values(array.astype(np.uint8), [])
    low, high = int(array.min()), int(array.max())
    if low < 0 or high >= _MOST_TABLE_ENTRIES:
        labels, indices = np.unique(array, return_inverse=True)
        if len(labels) > _MOST_LABELS:
            raise TooLargeError(f"the array passes the limit of {_MOST_LABELS:,} different labels")
        return Values(indices.reshape(array.shape).view(np.uintp), _inks(labels.tolist(), palette, world))
    # Only the labels that occur become materials of the world.
    unsigned = array.view(f"u{array.itemsize}")
    used = np.flatnonzero(np.frombuffer(_core.occurrences(np.atleast_3d(unsigned), high + 1), np.uint8)).tolist()
    materials = [AIR] * (high + 1)
    for label, material in zip(used, _inks(used, palette, world), strict=True):
        materials[label] = material
    return Values(unsigned, materials)


def palette_entries(palette: object) -> Mapping[int, object]:
    """Returns a palette as a mapping. The rows of an array are colours."""
    if isinstance(palette, Mapping):
        return {_checks.integer("a palette's key", key, -(2**63), 2**64): value for key, value in palette.items()}
    if isinstance(palette, np.ndarray) and palette.dtype.kind in "iuf":
        if palette.ndim != 2 or palette.shape[1] not in (3, 4):
            raise ArgumentError(f"a palette of colours must have the shape (N, 3) or (N, 4), not {palette.shape}")
        palette = color_bytes("the palette's colours", palette).tolist()
    return dict(enumerate(_checks.items("the palette", palette, "a list, a dict or an array")))


def _inks(labels: list[int], palette: object, world: _core.Snapshot) -> list[Material]:
    """Label 0 is always air, so a palette that gives it a block or a material is refused."""
    if palette is None:
        return [_materials.label_material(label) for label in labels]
    entries = palette_entries(palette)
    first = entries.get(0)
    is_named = isinstance(first, Material) or _materials.is_block_text(first)
    if is_named and _materials.ink("the palette's entry 0", first, world) != AIR:
        raise ArgumentError(f"label 0 is air, but the palette has {first!r} for it; start the palette with None")
    for label in labels:
        if label != 0 and label not in entries:
            raise ArgumentError(f"the array has the label {label}, which is not in the palette")
    return [_materials.ink(f"the palette's entry {each}", entries[each], world) if each else AIR for each in labels]


def words_for(world: _core.World, materials: Sequence[Material]) -> NDArray[np.uint32]:
    """Adds the materials that the world lacks."""
    words = {material: _materials.plain_word(material) for material in dict.fromkeys(materials)}
    listed = [material for material, word in words.items() if word is None]
    if listed:
        words.update(zip(listed, world.add_materials(listed), strict=True))
    return np.array([words[material] for material in materials], np.uint32)


def words_of(world: _core.World, values: Values) -> NDArray[np.uint32]:
    """Returns a word for each of a moderate number of values."""
    if values.materials is not None:
        return np.asarray(words_for(world, values.materials)[values.array])
    rgba = np.full((*values.shape, 4), 255, np.uint8)
    rgba[..., : values.array.shape[-1]] = values.array
    alpha = rgba[..., 3]
    warn_of_faint(int(np.count_nonzero((alpha > 0) & (alpha < 16))))
    rgba[..., 3] = np.where(alpha > 0, np.maximum(alpha, 16), 0)
    return np.where(alpha > 0, rgba.view(np.uint32)[..., 0], np.uint32(0))


def warn_of_faint(count: int) -> None:
    warn_of_losses("the world could not hold", {"faint_opacity": count})


def write_box(world: _core.World, box: Box, values: Values, report: Callback | None) -> int:
    """Writes values of the box's shape as one step, and returns how many cells changed."""
    if box.is_empty:
        return 0
    scratch = _checks.allocate(box.shape, np.uint32, "write it in parts")
    table = np.empty(0, np.uint32) if values.materials is None else words_for(world, values.materials)
    changed, faint = _core.write(world, box, values.array, table, scratch, report)
    warn_of_faint(faint)
    return changed


def labels_from(ids: NDArray[np.uint32], palette: Palette) -> Labels:
    """Replaces the words of plain colours among `ids` with ids that follow those of the palette."""
    if ids.size == 0 or ids.max() < _FIRST_COLOR_WORD:
        return Labels(ids, palette)
    is_color = ids >= _FIRST_COLOR_WORD
    words, indices = np.unique(ids[is_color], return_inverse=True)
    ids[is_color] = indices + len(palette)
    return Labels(ids, Palette((*palette, *map(_materials.plain_material, words.tolist()))))
