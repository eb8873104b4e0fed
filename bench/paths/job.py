"""What a peer is asked to draw. A peer runs as a program of its own, with the job's file as its last argument."""

import json
import struct
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Floats = NDArray[np.float32]
WIDTH, HEIGHT = 320, 180
BOUNCES = 8  # Scattering events on a path.
SUN_DEGREES = 2.5


def linear(srgb: NDArray[Any]) -> NDArray[Any]:
    """Decodes sRGB bytes."""
    values = srgb / 255
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


@dataclass
class Part:
    """The triangles of one material. The colour of a part with texture coordinates is in the job's atlas."""

    positions: Floats
    triangles: NDArray[np.uint32]
    uv: Floats | None  # V runs down the atlas.
    color: list[float]
    opacity: float
    emission: list[float]
    roughness: float
    metalness: float
    ior: float

    def is_matte(self) -> bool:
        return self.roughness == 1 and self.metalness == 0

    def coat(self) -> float:
        """Returns the share of the surface that Cairn draws as opaque, and not as glass."""
        return 1 if self.opacity == 1 else max((self.opacity - 0.102) / 0.898, 0)


class Job:
    def __init__(self) -> None:
        self.folder = Path(sys.argv[-1]).parent
        self.values: dict[str, Any] = json.loads(Path(sys.argv[-1]).read_text())
        glb = (self.folder / "mesh.glb").read_bytes()
        (length,) = struct.unpack_from("<I", glb, 12)
        self._gltf = json.loads(glb[20 : 20 + length])
        self._data = glb[28 + length :]
        self.atlas = self.folder / "atlas.png"
        (image,) = self._gltf["images"]
        self.atlas.write_bytes(self._view(image["bufferView"]))
        parts = [
            self._part(primitive, node.get("translation", [0, 0, 0]))
            for node in self._gltf["nodes"]
            if "mesh" in node
            for primitive in self._gltf["meshes"][node["mesh"]]["primitives"]
        ]
        self.parts = [each for part in parts for each in ([part] if part.opacity == 1 else self._panes(part))]

    def measure(self, name: str, draw: Callable[[int, int], Floats]) -> None:
        """Saves two images of `draw(samples, seed)`, and the CPU time of one.

        The time of a single sample is taken off, and with it all that does not grow with the samples.
        """

        def timed(samples: int, seed: int) -> tuple[Floats, float]:
            start = time.process_time()
            return draw(samples, seed), time.process_time() - start

        samples = self.values["samples"]
        draw(1, 0)
        (first, a), (_, fixed), (second, b) = timed(samples, 1), timed(1, 0), timed(samples, 2)
        seconds = ((a + b) / 2 - fixed) * samples / (samples - 1)
        np.savez(self.folder / f"{name}.npz", first=first, second=second, seconds=seconds)

    def _panes(self, glass: Part) -> list[Part]:
        """Divides glass by colour, and gives it the tint that Cairn's has.

        Cairn tints once, by the colour over the root of its largest channel. The peers tint at both faces.
        """
        colors = np.tile(glass.color, (len(glass.triangles), 1))
        if glass.uv is not None:
            atlas = Image.open(self.atlas).convert("RGB")
            x, y = (glass.uv[glass.triangles].mean(axis=1) * atlas.size).astype(int).T
            colors = linear(np.asarray(atlas)[y, x])
        return [
            replace(
                glass,
                triangles=glass.triangles[(colors == color).all(axis=1)],
                uv=None,
                color=np.sqrt(color / np.sqrt(color.max() or 1)).tolist(),
            )
            for color in np.unique(colors, axis=0)
        ]

    def _view(self, number: int) -> bytes:
        view = self._gltf["bufferViews"][number]
        return self._data[view["byteOffset"] :][: view["byteLength"]]

    def _array(self, number: int, columns: int) -> NDArray[Any]:
        accessor = self._gltf["accessors"][number]
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        return np.frombuffer(self._view(accessor["bufferView"]), kind).reshape(-1, columns)

    def _part(self, primitive: dict[str, Any], offset: list[float]) -> Part:
        material = self._gltf["materials"][primitive["material"]]
        surface = material["pbrMetallicRoughness"]
        extensions = material.get("extensions", {})
        strength = extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
        attributes = primitive["attributes"]
        return Part(
            positions=np.add(self._array(attributes["POSITION"], 3), offset, dtype=np.float32),
            triangles=self._array(primitive["indices"], 3).astype(np.uint32),
            uv=self._array(attributes["TEXCOORD_0"], 2) if "baseColorTexture" in surface else None,
            color=surface["baseColorFactor"][:3],
            opacity=surface["baseColorFactor"][3],
            emission=[strength * value for value in material.get("emissiveFactor", [0, 0, 0])],
            roughness=surface["roughnessFactor"],
            metalness=surface["metallicFactor"],
            ior=extensions.get("KHR_materials_ior", {}).get("ior", 1.5),
        )
