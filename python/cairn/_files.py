"""The options of opening and saving, and what scenes and worlds share of both."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict

from . import _checks, _core, _geometry, _packs
from ._checks import Check, PathLike
from ._errors import ArgumentError, ExistsError, NotFoundError, warn_all, warn_of_losses
from ._geometry import BoxLike
from ._jobs import Progress, reporting
from ._packs import PacksLike

_LOD_RULE = _checks.choice("silhouette", "majority")


class OpenOptions(TypedDict, total=False):
    """The keywords of `open`, `open_scene` and `from_bytes`. None stands for an option's default.

    Attributes:
        max_memory: The cap for work on the voxels, in bytes or as "512M". It is 1 GiB by default. Voxels that do not
            fit spill to a temporary file.
        history_bytes: The oldest steps are forgotten once the history passes this.
        lod_rule: How coarser tiers are made.
        entry: The file to read from a zip, or the array from an .npz, if it holds several.
        dimension: Of a Minecraft save: "overworld", "nether", "end" or "namespace:name".
        unfinished: Whether to read the chunks at the edge of a save, which the game has only begun.
        strict: Whether a damaged chunk of a save is an error, instead of a loss.
        resolution: For a mesh, the number of voxels along its longest side. It is 256 by default.
        voxel_size: For a mesh or a Quake 2 map, the width of a voxel in its own units.
        fill: For a mesh, whether to make enclosed space solid.
        game_folders: For a Quake 2 map, where its textures are.
        wall_thickness: For a Quake 2 map, in voxels.
        keep_sky: For a Quake 2 map, whether the sky is a wall.
        lightmaps: For a Quake 2 map, whether its light is baked into the colours.
    """

    max_memory: int | str | None
    history_bytes: int | str | None
    lod_rule: Literal["silhouette", "majority"] | None
    entry: str | None
    dimension: str | None
    unfinished: bool
    strict: bool
    resolution: int | None
    voxel_size: float | None
    fill: bool
    game_folders: PathLike | Sequence[PathLike] | None
    wall_thickness: int | None
    keep_sky: bool
    lightmaps: bool


OPEN_CHECKS: dict[str, Check] = {
    **dict.fromkeys(("max_memory", "history_bytes"), _checks.byte_count),
    **dict.fromkeys(("entry", "dimension"), _checks.text),
    **dict.fromkeys(("unfinished", "strict", "fill", "keep_sky", "lightmaps"), _checks.flag),
    **dict.fromkeys(("resolution", "wall_thickness"), _checks.natural),
    "lod_rule": _LOD_RULE,
    "voxel_size": _checks.positive,
    "game_folders": _checks.paths,
}


class SaveOptions(TypedDict, total=False):
    """The keywords of `save` and `save_minecraft`. None stands for an option's default.

    Attributes:
        overwrite: Whether an existing file may be replaced. By default that raises `ExistsError`.
        strict: Makes any loss, in reading or in writing, an error. No file is written then.
        region: Two corners, in full-detail voxels. By default, the tight bounds.
        tier: The level of detail to write.
        voxel_size: For .cairn, the width of a voxel in metres.
        lod_rule: For .cairn, how coarser tiers are made.
        dialect: For .vxl.
        scale: For meshes, the width of a voxel in the file's units.
        vertex_colors: For meshes, colours the vertices instead of baking a texture.
        drop_sealed: For meshes, leaves out cavities that outside air cannot reach.
        open_sides: For meshes, leaves out the cut faces at the region's sides and bottom.
        watertight: For meshes, splits edges so that there are no T-junctions.
        compress: For glTF and 3D Tiles, compresses with meshoptimizer.
        lods: For glTF and 3D Tiles, how many levels of detail to write.
        packs: For meshes, Minecraft's models and textures.
        game_version: For Minecraft, the release to write for, as in "1.20.1".
        block_set: For Minecraft, the blocks that colours may become: a built-in set's name, or a list of blocks.
        dither: For Minecraft, mixes blocks so that an area has the right colour on average.
    """

    overwrite: bool
    strict: bool
    region: BoxLike | None
    tier: int | None
    voxel_size: float | None
    lod_rule: Literal["silhouette", "majority"] | None
    dialect: Literal["aos", "voxlap"] | None
    scale: float | None
    vertex_colors: bool
    drop_sealed: bool
    open_sides: bool
    watertight: bool
    compress: bool
    lods: int | None
    packs: PacksLike | None
    game_version: str | None
    block_set: str | Sequence[str] | None
    dither: bool


def _block_set(name: str, value: object) -> str | list[str]:
    if isinstance(value, str):
        return value
    if not (blocks := [_checks.text("a block", each) for each in _checks.items(name, value)]):
        raise ArgumentError(f"{name} names no blocks")
    return blocks


_SAVE_FLAGS = ("overwrite", "strict", "vertex_colors", "drop_sealed", "open_sides", "watertight", "compress", "dither")
SAVE_CHECKS: dict[str, Check] = {
    **dict.fromkeys(_SAVE_FLAGS, _checks.flag),
    **dict.fromkeys(("tier", "lods"), _checks.natural),
    **dict.fromkeys(("voxel_size", "scale"), _checks.positive),
    "region": _geometry.box,
    "lod_rule": _LOD_RULE,
    "dialect": _checks.choice("aos", "voxlap"),
    "packs": _packs.packs,
    "game_version": _checks.text,
    "block_set": _block_set,
}

# The options that only some formats have, where the library would ignore them in others. A save has no extension.
_MINECRAFT = (".schem", ".litematic", ".nbt", "")
_ONLY_FOR = {"dialect": (".vxl",), "game_version": _MINECRAFT, "block_set": _MINECRAFT, "dither": _MINECRAFT}


def existing(name: str, value: object) -> bytes:
    """Checks a path to read. It may lead into a zip."""
    path = _checks.path(name, value)
    try:
        Path(os.fsdecode(path)).stat()
    except FileNotFoundError:
        raise NotFoundError(f"{os.fsdecode(path)}: there is no such file") from None
    except OSError:
        pass  # The library says more about anything else.
    return path


def warn_of_opening(name: str, scene: _core.Scene, messages: list[str]) -> None:
    warn_all(messages)
    warn_of_losses(f"{name}: left out", _core.lost_in_reading(scene))


def save(
    scene: _core.Scene,
    target: object,
    given: Mapping[str, object],
    progress: Progress,
    *,
    voxel_size: float,
    game: Mapping[str, Any] | None = None,
) -> dict[str, int]:
    """Writes a file, or with the options of `game` the folder of a Minecraft save."""
    path = _checks.path("the path", target)
    name = os.fsdecode(path)
    options = _checks.keywords(given, SAVE_CHECKS)
    extension = Path(name).suffix.lower() if game is None else ""
    for option, formats in _ONLY_FOR.items():
        if options.get(option, False) is not False and extension not in formats:
            raise ArgumentError(f"{name}: {option} is only for {', '.join(each or 'saves' for each in formats)}")
    if isinstance(options.get("block_set"), list):
        options["blocks"] = options.pop("block_set")
    if extension == ".cairn" and voxel_size != scene.world().describe()["voxel_size"]:
        options.setdefault("voxel_size", voxel_size * 2 ** min(options.get("tier", 0), 32))
    _packs.warn_of_missing(options.get("packs"), scene.world())
    write = _core.save if game is None else _core.save_minecraft
    with reporting(progress) as report:
        try:
            lost, messages = write(scene, path, {**options, **(game or {})}, report)
        except ExistsError as error:
            if options.get("overwrite"):
                raise
            raise ExistsError(f"{error}; pass overwrite=True to replace it") from None
    warn_all(messages)
    unread = _core.lost_in_reading(scene)  # Opening has warned of these.
    warn_of_losses(f"{name} could not hold", {kind: count - unread.get(kind, 0) for kind, count in lost.items()})
    return lost
