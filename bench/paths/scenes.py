"""The scenes of the path-tracing benchmark. Those that it makes have only matte and plainly emissive voxels."""

import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vector = tuple[float, float, float]
Cells = NDArray[np.uint8]  # Palette indices by x, y and z, with Y up.

GRASS, EARTH, STONE, DARK_STONE, PLANKS, PLASTER, ROOF, LEAVES, TORCH, LAVA = range(1, 11)
COLORS = ("5f8f3e", "866043", "8a8a8a", "5d5a58", "a2824e", "d8d0c0", "8e3c2e", "3c6e2a", "ffb45a", "ff6a14")
EMISSION = {TORCH: 16, LAVA: 4}


@dataclass(frozen=True)
class Scene:
    """A file with a view and its light: an even sky of an sRGB colour, and perhaps Cairn's sun from a direction."""

    name: str
    file: Path
    eye: Vector
    target: Vector
    fov: float
    sky: str
    sun: Vector | None = None
    is_diffuse: bool = True


def write_vox(cells: Cells, path: Path) -> Path:
    """Writes a .vox file in which each cell keeps its coordinates."""

    def chunk(tag: bytes, content: bytes) -> bytes:
        return tag + struct.pack("<II", len(content), 0) + content

    def pairs(**values: str) -> bytes:
        texts = [text.encode() for pair in values.items() for text in pair]
        return struct.pack("<I", len(values)) + b"".join(struct.pack("<I", len(text)) + text for text in texts)

    width, height, depth = cells.shape
    x, y, z = np.nonzero(cells)
    voxels = np.stack([x, depth - 1 - z, y, cells[x, y, z]], axis=1).astype(np.uint8)
    place = pairs(_t=f"{width // 2} {depth // 2 - depth} {height // 2}")
    chunks = [
        chunk(b"SIZE", struct.pack("<3I", width, depth, height)),
        chunk(b"XYZI", struct.pack("<I", len(voxels)) + voxels.tobytes()),
        chunk(b"nTRN", struct.pack("<6i", 0, 0, 1, -1, -1, 1) + place),
        chunk(b"nSHP", struct.pack("<5i", 1, 0, 1, 0, 0)),
        chunk(b"RGBA", b"".join(bytes.fromhex(color + "ff") for color in COLORS).ljust(1024, b"\xff")),
    ]
    for index, emission in EMISSION.items():
        properties = pairs(_type="_emit", _emit=str(emission / 16), _flux="4")
        chunks.append(chunk(b"MATL", struct.pack("<I", index) + properties))
    body = b"".join(chunks)
    path.write_bytes(b"VOX " + struct.pack("<I4sII", 150, b"MAIN", 0, len(body)) + body)
    return path


def noise(shape: tuple[int, ...], wavelength: float, seed: int) -> NDArray[np.float64]:
    """Returns a sum of plane waves, with a variance of about 1."""
    random = np.random.RandomState(seed)
    axes = np.ogrid[tuple(slice(size) for size in shape)]
    total = np.zeros(shape)
    for _ in range(8):
        wave = random.normal(size=len(shape)) * 2 * np.pi / wavelength
        total += np.sin(sum(k * axis for k, axis in zip(wave, axes, strict=True)) + random.uniform(0, 7))
    return total / 2


def build_house(cells: Cells, x: int, y: int, z: int) -> None:
    """Builds on 11 by 9 cells, with a torch inside and one on each side of the door."""
    cells[x : x + 11, :y, z : z + 9] = STONE
    cells[x : x + 11, y : y + 5, z : z + 9] = PLASTER
    cells[x : x + 11 : 10, y : y + 5, z : z + 9 : 8] = PLANKS
    cells[x + 1 : x + 10, y : y + 5, z + 1 : z + 8] = 0
    cells[x + 5, y : y + 3, z + 8] = 0
    cells[x + 2 : x + 9 : 6, y + 2, z : z + 9] = 0
    cells[x : x + 11, y + 2, z + 4] = 0
    for step in range(6):
        cells[x - 1 : x + 12, y + 5 + step, z - 1 + step : z + 10 - step] = ROOF
    cells[x + 5, y + 4, z + 4] = TORCH
    cells[x + 3 : x + 8 : 4, y + 3, z + 9] = TORCH


def village() -> Cells:
    """Returns 36 houses among trees and lamp posts, with 144 torches in all."""
    heights = (6 + 1.2 * noise((160, 160), 110, 1)).round().astype(int).clip(1)
    below_top = heights[:, None, :] - np.arange(32)[None, :, None]
    cells = np.select([below_top == 1, below_top > 1], [GRASS, EARTH]).astype(np.uint8)
    random = np.random.RandomState(2)
    for plot in range(36):
        x, z = 6 + 25 * (plot % 6) + random.randint(4), 6 + 25 * (plot // 6) + random.randint(4)
        build_house(cells, x, heights[x : x + 11, z : z + 9].max(), z)
        y = heights[x + 16, z + 15]
        cells[x + 16, y : y + 3, z + 15] = PLANKS
        cells[x + 16, y + 3, z + 15] = TORCH
        y = heights[x + 16, z + 2]
        cells[x + 14 : x + 19, y + 4 : y + 6, z : z + 5] = LEAVES
        cells[x + 15 : x + 18, y + 6 : y + 8, z + 1 : z + 4] = LEAVES
        cells[x + 16, y : y + 4, z + 2] = EARTH
    return cells


def cave() -> Cells:
    """Returns a closed cavern with pillars, whose lowest parts are lakes of lava."""
    shape = (160, 64, 160)
    x, y, z = np.ogrid[:160, :64, :160]
    radius = ((x - 80) / 70) ** 2 + ((y - 32) / 20) ** 2 + ((z - 80) / 70) ** 2
    pillars = (noise((160, 160), 45, 3)[:, None, :] - 1.2).clip(0)
    is_air = radius + 0.2 * noise(shape, 50, 4) + 0.05 * noise(shape, 14, 5) + 1.5 * pillars < 0.9
    is_air |= (x - 80) ** 2 + (y - 32) ** 2 + (z - 128) ** 2 < 64  # Room for the camera.
    cells = np.where(noise(shape, 20, 6) > 0.4, DARK_STONE, STONE).astype(np.uint8)
    inner = (slice(1, -1),) * 3
    cells[inner][is_air[inner]] = 0
    cells[:, :16][cells[:, :16] == 0] = LAVA
    return cells


def cave_with_lamps(count: int) -> Cells:
    """Returns the cavern with stone for lava, and `count` of the voxels that face it as torches."""
    cells = cave()
    cells[cells == LAVA] = STONE
    faces_air = np.any([np.roll(cells == 0, step, axis) for axis in range(3) for step in (-1, 1)], axis=0)
    surface = np.flatnonzero(faces_air & (cells != 0))
    cells.flat[np.random.RandomState(7).permutation(surface)[:count]] = TORCH
    return cells


def cave_scene(name: str, cells: Cells, folder: Path) -> Scene:
    return Scene(name, write_vox(cells, folder / f"{name}.vox"), (80.3, 32.2, 128.7), (76, 22, 60), 60, "000000")


def compared_scenes(corpus: Path, folder: Path) -> list[Scene]:
    day, sun = "a0b8d8", (-0.52, 0.7, 0.49)
    night = write_vox(village(), folder / "village.vox")
    return [
        Scene("harbor2", corpus / "voxels/aos-vxl/harbor2.vxl", (100.3, 62.2, 120.7), (300, 10, 300), 60, day, sun),
        Scene("monu7", corpus / "voxels/vox/monu7.vox", (-72, 197, 161), (65, 30, -55), 18, day, sun),
        Scene("study", corpus / "scenes/study.vox", (-230, 190, -420), (0, 20, -80), 30, day, is_diffuse=False),
        Scene("village", night, (30.3, 44.2, 172.7), (80, 0, 90), 45, "141c34"),
        cave_scene("cave", cave(), folder),
    ]
