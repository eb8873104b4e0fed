"""Colours, materials and palettes."""

from __future__ import annotations

import colorsys
import dataclasses
import functools
import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _checks, _core
from ._checks import Cell
from ._errors import ArgumentError

Color: TypeAlias = str | Sequence[int] | NDArray[np.integer[Any]]
"""A colour in sRGB: "#rrggbb", or three integers from 0 to 255."""

GREY = (200, 200, 200)
_FORMS = ("cube", "shaped", "slight")


def channels(name: str, value: object) -> tuple[int, ...]:
    """Returns the three or four bytes of a colour."""
    if isinstance(value, str):
        if not re.fullmatch("#?([0-9a-fA-F]{2}){3,4}", value):
            raise ArgumentError(f'{name} must be like "#ff8000", not {value!r}')
        return tuple(bytes.fromhex(value.removeprefix("#")))
    numbers = _checks.items(name, value, "a colour")
    if len(numbers) not in (3, 4):
        raise ArgumentError(f"{name} must have three or four channels, not {len(numbers)}")
    return tuple(_checks.integer(f"a channel of {name}", each, 0, 255) for each in numbers)


def rgb(name: str, value: object) -> Cell:
    r, g, b, *alpha = channels(name, value)
    if alpha not in ([], [255]):
        raise ArgumentError(f"{name} must be opaque")
    return r, g, b


@dataclasses.dataclass(frozen=True, repr=False)
class Material:
    """Describes a voxel that has more than a colour. `block` makes those of Minecraft.

    Attributes:
        color: Red, green and blue in sRGB, from 0 to 255.
        opacity: From 0, present but never drawn, to 1.
        emission: Light given off, as a multiple of the colour.
        roughness: From 0 to 1.
        metalness: From 0 to 1.
        ior: The index of refraction, from 1 to 4. Only path tracing uses it, and the next three.
        absorption: Light that crosses d voxels is multiplied by the colour to the power of `absorption` * d.
        scattering: How often light is scattered over a distance of one voxel.
        anisotropy: The mean cosine of that scattering, from -1 to 1.
        block: A Minecraft block's whole state, as in "minecraft:oak_slab[type=top,waterlogged=false]", or "".
        form: How much of its cell it fills: all, part as stairs do, or almost nothing as a torch does.
        tint: The biome's multiplier for a block's textures. `color` already includes it.
        palette_index: The index in the palette of the file that it came from, if any.
        user_data: A number of your own. Materials that differ in it stay apart.
    """

    color: Cell = GREY
    _: dataclasses.KW_ONLY
    opacity: float = 1.0
    emission: float = 0.0
    roughness: float = 1.0
    metalness: float = 0.0
    ior: float = 1.5
    absorption: float = 0.0
    scattering: float = 0.0
    anisotropy: float = 0.0
    block: str = ""
    form: Literal["cube", "shaped", "slight"] = "cube"
    tint: Cell = (255, 255, 255)
    palette_index: int | None = None
    user_data: int = 0

    def __post_init__(self) -> None:
        fields = vars(self)
        for name in ("color", "tint"):
            fields[name] = rgb(name, fields[name])
        for name, (low, high) in _RANGES.items():
            # The library keeps 32 bits, and a material must equal itself when it comes back.
            fields[name] = float(str(np.float32(_checks.real(name, fields[name], low, high))))
        _checks.text("block", self.block)
        _checks.choice(*_FORMS)("form", self.form)
        fields["user_data"] = _checks.integer("user_data", self.user_data, -(2**63), 2**63 - 1)
        if self.palette_index is not None:
            fields["palette_index"] = _checks.integer("palette_index", self.palette_index, 0, 255)

    @property
    def name(self) -> str:
        """The block without its properties, as in "minecraft:oak_slab"."""
        return self.block.partition("[")[0]

    @property
    def properties(self) -> dict[str, str]:
        """The block's properties, as in {"type": "top", "waterlogged": "false"}."""
        return dict(re.findall(r"([^\[,=]+)=([^,\]]*)", self.block))

    @property
    def rgba(self) -> tuple[int, int, int, int]:
        """The colour, and the opacity from 0 to 255."""
        return (*self.color, int(self.opacity * 255 + 0.5))

    @property
    def _form_number(self) -> int:
        return _FORMS.index(self.form)

    def __repr__(self) -> str:
        given = (each.name for each in dataclasses.fields(self) if getattr(self, each.name) != each.default)
        return f"Material({', '.join(f'{name}={getattr(self, name)!r}' for name in given)})"


Ink: TypeAlias = Color | Material
"""What a voxel can be given: a colour, RGBA, a `Material`, or a Minecraft block such as "oak_slab[type=top]"."""

PaletteLike: TypeAlias = Sequence[Ink | None] | Mapping[int, Ink | None] | NDArray[Any]

_RANGES = {
    "opacity": (0, 1),
    "emission": (0, 1e30),
    "roughness": (0, 1),
    "metalness": (0, 1),
    "ior": (1, 4),
    "absorption": (0, 1e30),
    "scattering": (0, 1e30),
    "anisotropy": (-1, 1),
}

AIR = Material((0, 0, 0), opacity=0, block="minecraft:air")
"""The first entry of every palette. Writing it empties a cell."""


def material_from(fields: dict[str, Any]) -> Material:
    return Material(**{**fields, "form": _FORMS[fields["form"]]})


def plain_material(word: int) -> Material:
    """Returns a material that stands for a voxel with only a colour, and is written as one."""
    r, g, b, a = word.to_bytes(4, "little")
    made = object.__new__(Material)  # A scan has millions of colours, and these need no checks.
    vars(made).update(_PLAIN_FIELDS, color=(r, g, b), opacity=_OPACITIES[a])
    return made


_PLAIN_FIELDS = vars(Material())
_OPACITIES = [float(str(np.float32(alpha / 255))) for alpha in range(256)]


def block(state: str, **properties: str | int | bool) -> Material:
    """Returns a Minecraft block, with defaults for the properties that are not given.

    `block("oak_slab", type="top")` equals `block("minecraft:oak_slab[type=top]")`. A name or a property that the game
    lacks raises `ArgumentError`, with a suggestion. Blocks of other namespaces are accepted as they are.
    """
    name, _, given = _checks.text("a block", state).partition("[")
    if properties:
        pairs = [given.removesuffix("]"), *(f"{key}={str(value).lower()}" for key, value in properties.items())]
        state = f"{name}[{','.join(filter(None, pairs))}]"
    return _known_block(state)


@functools.lru_cache(maxsize=4096)
def _known_block(state: str) -> Material:
    return _or_air(material_from(_core.Snapshot().block(state)))


def _or_air(material: Material) -> Material:
    return AIR if material.name in ("minecraft:air", "minecraft:cave_air", "minecraft:void_air") else material


def is_block_text(value: object) -> bool:
    return isinstance(value, str) and not value.startswith("#")


def ink(name: str, value: object, world: _core.Snapshot) -> Material:
    """Returns any ink as a material. None is air. The blocks of `world` count even if they are newer than Cairn."""
    if value is None:
        return AIR
    if isinstance(value, Material):
        return _or_air(value)
    if isinstance(value, str) and is_block_text(value):
        try:
            return _known_block(value)
        except ArgumentError as error:
            if re.fullmatch("[0-9a-fA-F]{6}", value):
                raise ArgumentError(f'{error}; for a colour, write "#{value}"') from None
        return _or_air(material_from(world.block(value)))
    r, g, b, *alpha = channels(name, value)
    return AIR if alpha == [0] else plain_material(int.from_bytes([r, g, b, *(alpha or [255])], "little"))


def plain_word(material: Material) -> int | None:
    """Returns the word of air or of a mere colour, which need no entry in a world's materials."""
    if material == AIR:
        return 0
    word = int.from_bytes(material.rgba, "little")
    return word if word >> 24 >= 16 and material == plain_material(word) else None


def label_material(label: int) -> Material:
    """Returns a material for a label that has no palette. Hues are spaced by the golden angle."""
    if label == 0:
        return AIR
    bits = label * 0x9E3779B97F4A7C15 % 2**64
    shade = colorsys.hsv_to_rgb(bits / 2**64, 0.55 + (bits >> 16) % 31 / 100, 0.7 + (bits >> 24) % 26 / 100)
    r, g, b = GREY if label == 1 else (round(255 * each) for each in shade)
    if 1 <= label <= 255:
        return Material((r, g, b), palette_index=label)
    return Material((r, g, b), user_data=(label + 2**63) % 2**64 - 2**63)


class Palette(tuple[Material, ...]):
    """The materials that ids stand for. Entry 0 is `AIR`. Index its arrays with ids, as in `palette.blocks[ids]`."""

    @functools.cached_property
    def blocks(self) -> NDArray[np.object_]:
        """Each entry's whole block state as a string, or "" if it is not a block."""
        return _frozen(np.array([each.block for each in self], object))

    @functools.cached_property
    def names(self) -> NDArray[np.object_]:
        """Each entry's block without its properties."""
        return _frozen(np.array([each.name for each in self], object))

    @functools.cached_property
    def colors(self) -> NDArray[np.uint8]:
        """Each entry's RGBA, of shape (N, 4)."""
        return _frozen(np.array([each.rgba for each in self], np.uint8))

    @functools.cached_property
    def labels(self) -> NDArray[np.int64]:
        """Each entry's `user_data`, or else its `palette_index`, or 0. Labels with no palette come back as these."""
        return _frozen(np.array([each.user_data or each.palette_index or 0 for each in self], np.int64))


def _frozen(values: NDArray[Any]) -> NDArray[Any]:
    values.flags.writeable = False
    return values


class Labels(NamedTuple):
    """Cells as ids into a palette. It can be assigned to a slice of any world.

    Attributes:
        ids: An array of uint32, in which 0 is air.
        palette: What each id stands for.
    """

    ids: NDArray[np.uint32]
    palette: Palette
