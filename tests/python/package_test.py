"""The installation as a whole: its commands, its documentation, and the guide's examples."""

import importlib.util
import inspect
import os
import re
import sys
import unittest
import warnings
from pathlib import Path

import cairn
import numpy as np
from support import BIN, CUBE_QUADS, CUBE_VERTICES, Case, random_rgba

HERE = Path(__file__).resolve().parent
# scripts/wheel puts copies beside the tests, outside the checkout.
EXAMPLES, GUIDE = HERE.parent / "examples", HERE.parent / "python.md"
if not GUIDE.exists():
    EXAMPLES, GUIDE = HERE.parents[1] / "examples/python", HERE.parents[1] / "docs/python.md"

# What every manylinux system has.
SYSTEM_LIBRARIES = r"(linux-vdso|libc|libm|libdl|libpthread|libgcc_s|libstdc\+\+|libz)\.so|.*ld-linux"


class Package(Case):
    def test_the_commands_are_installed(self) -> None:
        self.assertIn(cairn.__version__, self.run_program(BIN / "cairn", "--version"))
        self.assertIn("--scheduler", self.run_program(BIN / "cairn-dask", "--help"))

    @unittest.skipUnless(os.environ.get("CAIRN_IS_WHEEL"), "an installation from source uses the system's libraries")
    def test_the_wheel_holds_its_own_libraries(self) -> None:
        package = Path(cairn.__file__).parent
        for binary in (next(package.glob("_core.*.so")), package / "bin/cairn"):
            for line in self.run_program("ldd", binary).splitlines():
                self.assertTrue(re.match(SYSTEM_LIBRARIES, line.strip()) or "cairn.libs/" in line, line)

    def test_everything_public_has_a_docstring_and_types(self) -> None:
        self.assertTrue((Path(cairn.__file__).parent / "py.typed").exists())
        public = [getattr(cairn, name) for name in cairn.__all__]
        classes = [each for each in public if inspect.isclass(each)]
        members = [value for each in classes for name, value in inspect.getmembers(each) if not name.startswith("_")]
        for each in (*public, *(value.fget if isinstance(value, property) else value for value in members)):
            if each in classes or inspect.isfunction(each):
                self.assertTrue(each.__doc__, each)
            if inspect.isfunction(each):
                self.assertIn("return", each.__annotations__, each)

    @unittest.skipUnless(importlib.util.find_spec("distributed"), "it needs Dask")
    def test_dask_workers_read_a_snapshot_and_run_the_command(self) -> None:
        from distributed import Client, LocalCluster

        warnings.simplefilter("ignore")
        loopback = {
            "host": "127.0.0.1",
            "dashboard_address": None,
            "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
        }
        with (
            cairn.open(self.stored(cairn.from_array(random_rgba()))) as world,
            LocalCluster(n_workers=1, threads_per_worker=2, **loopback) as cluster,
            Client(cluster) as client,
        ):
            before = world.snapshot()
            del world[:]
            masks = client.gather([client.submit(cairn.Snapshot.to_mask, before, box) for box in before.boxes(64)])
            self.assertEqual(sum(mask.sum() for mask in masks), before.count())
            driver = [BIN / "cairn-dask", "--scheduler", cluster.scheduler_address, "--cairn", BIN / "cairn"]
            self.run_program(*driver, "--shards", 2, "generate", "land.cairn", "--size", 64)
        self.assertEqual(cairn.open(self.folder / "land.cairn").bounds.shape[::2], (64, 64))


class Guide(Case):
    def run_example(self, name: str, *words: object) -> str:
        code = (EXAMPLES / name).read_text().split('"""\n\n', 1)[1]
        self.assertIn(f"```python\n{code}```", GUIDE.read_text(), "the guide must show the example as it is")
        return self.run_program(sys.executable, "-W", "error", EXAMPLES / name, *words)

    def test_training_images_unproject_onto_the_labelled_side(self) -> None:
        np.savez(self.folder / "cube.npz", vertices=CUBE_VERTICES * 3 + 0.1, faces=CUBE_QUADS, labels=np.arange(1, 7))
        self.run_example("training_images.py", "cube.npz", "views")
        files = sorted((self.folder / "views").iterdir())
        self.assertEqual(len(files), 100)
        for file in files[::9]:
            with np.load(file) as view:
                self.same(view["labels"] > 0, np.isfinite(view["depth"]))
                v, u = np.nonzero(view["labels"])
                ones, side = np.ones(len(u)), view["labels"][v, u] - 1
                local = np.linalg.inv(view["intrinsics"]) @ [u + 0.5, v + 0.5, ones] * view["depth"][v, u]
                points = view["pose"] @ [*local, ones]
                np.testing.assert_allclose(points[side // 2, np.arange(len(u))], side % 2 * 3 + 0.1, atol=0.013)

    def test_ores_are_counted_by_height(self) -> None:
        world = cairn.World()
        world[-20:20, -10:10, 0:8] = "stone"
        world[-3:4, -5, 2] = "diamond_ore"
        world[0, 3:5, 0:2] = "iron_ore"
        world.save_minecraft(self.folder / "save")
        rows = ["ore,y,count", "minecraft:diamond_ore,-5,7", "minecraft:iron_ore,3,2", "minecraft:iron_ore,4,2"]
        self.assertEqual(self.run_example("ores_by_height.py", "save").split(), rows)

    def test_the_dome_opens_with_its_blocks(self) -> None:
        self.run_example("gyroid_dome.py", "dome.litematic")
        dome = cairn.open(self.folder / "dome.litematic")
        self.assertEqual(
            (dome.bounds.shape, dome.game_version, dome.find("lantern").total), ((65, 33, 65), "1.20.1", 1)
        )
        self.assertEqual(len(dome.count_blocks()), 4)
