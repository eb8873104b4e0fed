"""Reads Cairn's float images, and measures their errors."""

import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from job import HEIGHT, WIDTH, Floats
from numpy.typing import NDArray


def read_pfm(path: Path) -> Floats:
    return np.frombuffer(path.read_bytes().split(b"\n", 3)[3], "<f4").reshape(HEIGHT, WIDTH, 3)[::-1]


def read_exr_layers(path: Path) -> tuple[Floats, Floats, Floats]:
    """Returns the radiance, the albedo and the normals of an opaque path-traced frame."""
    file = path.read_bytes()
    at = 8
    while file[at] != 0:
        at = file.index(0, file.index(0, at) + 1) + 1
        at += 4 + struct.unpack_from("<I", file, at)[0]
    # Each row has the channels in the order of their names.
    row = np.dtype([("bgr", "<f4", (3, WIDTH)), ("z", "<f4", WIDTH), ("layers", "<f2", (6, WIDTH))])
    blocks = []
    for offset in struct.unpack_from(f"<{-(-HEIGHT // 16)}Q", file, at + 1):
        (length,) = struct.unpack_from("<I", file, offset + 4)
        steps = np.frombuffer(zlib.decompress(file[offset + 8 : offset + 8 + length]), np.uint8)
        split = np.cumsum(steps + 128, dtype=np.uint8) + 128
        blocks.append(np.frombuffer(split.reshape(2, -1).T.tobytes(), row))
    rows = np.concatenate(blocks)
    layers = rows["layers"].transpose(0, 2, 1).astype(np.float32)
    return rows["bgr"].transpose(0, 2, 1)[..., ::-1], layers[..., 2::-1], layers[..., 3:]


class Reference:
    """Two independent images of a scene, which give the errors of others without a converged one."""

    def __init__(self, first: Floats, second: Floats) -> None:
        self.first, self.second = first, second
        self.mean = (first + second) / 2
        self._scale = self.mean**2 + (0.1 * self.mean.mean()) ** 2

    def error_of_pair(self, a: Floats, b: Floats) -> float:
        """Returns the relative MSE of either of two independent and unbiased images."""
        return self._relative((a - b) ** 2 / 2)

    def error_of(self, image: Floats) -> float:
        """Returns the relative MSE of a third image, bias included. The noise of the other two cancels out."""
        return self._relative((image - self.first) * (image - self.second))

    def _relative(self, squares: NDArray[Any]) -> float:
        """Leaves out the largest 0.1%, or a few fireflies would decide the result."""
        errors = (squares / self._scale).mean(axis=2).ravel()
        return float(errors[np.argsort(np.abs(errors))[: -(errors.size // 1000)]].mean())

    def difference_of_blocks(self, image: Floats) -> float:
        """Returns the mean absolute difference between blocks of 20 by 20 pixels, as a share of the mean radiance."""
        blocks = (image - self.mean).reshape(HEIGHT // 20, 20, WIDTH // 20, 20, 3).mean(axis=(1, 3))
        return float(np.abs(blocks).mean() / self.mean.mean())
