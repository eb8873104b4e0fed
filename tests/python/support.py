"""What the tests share. They run on an installed package, as scripts/wheel --test does."""

import subprocess
import sys
import tempfile
import textwrap
import unittest
import warnings
from pathlib import Path

import cairn
import numpy as np

BIN = Path(sys.executable).parent

CUBE_VERTICES = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)], float)
# The sides at -X, +X, -Y, +Y, -Z and +Z.
CUBE_QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


def random_rgba(shape: tuple[int, int, int] = (37, 9, 140), seed: int = 1) -> np.ndarray:
    random = np.random.default_rng(seed)
    rgba = random.integers(1, 256, (*shape, 4), np.uint8)
    rgba[..., 3] = 255
    rgba[random.random(shape) < 0.5] = 0
    return rgba


def floor_and_pillar() -> cairn.World:
    world = cairn.World()
    world[0:16, 0, 0:16] = "#30a040"
    world[4:8, 1:9, 4:8] = "gold_block"
    return world


class Case(unittest.TestCase):
    """Each test has a folder, and fails on a warning that it does not expect."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "földer"
        self.folder.mkdir()
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error")

    def same(self, actual: object, expected: object) -> None:
        self.assertEqual(np.shape(actual), np.shape(expected))
        np.testing.assert_array_equal(actual, expected)

    def stored(self, world: cairn.World) -> Path:
        world.save(path := self.folder / "world.cairn")
        return path

    def run_program(self, *words: object) -> str:
        done = subprocess.run(list(map(str, words)), cwd=self.folder, capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def run_script(self, script: str) -> str:
        return self.run_program(sys.executable, "-c", textwrap.dedent(script))
