import pickle
import warnings

import cairn
from support import Case, floor_and_pillar, random_rgba


class Files(Case):
    def test_every_format_comes_back(self) -> None:
        world = floor_and_pillar()
        warnings.simplefilter("ignore", cairn.CairnWarning)
        for extension in ("cairn", "VOX", "kv6", "npy", "schem", "litematic", "nbt"):
            with self.subTest(extension):
                world.save(path := self.folder / f"a.{extension}")
                self.assertEqual(cairn.open(path).count(), world.count())
                self.assertEqual(cairn.from_bytes(path.read_bytes()).count(), world.count())
        for extension in ("glb", "gltf", "obj"):
            with self.subTest(extension):
                world.save(str(path := self.folder / f"{extension}.{extension}"))
                self.same(cairn.open(path, voxel_size=1, fill=True).to_mask(), world.to_mask())
        world.save(self.folder / "a.vxl", dialect="aos")
        self.assertEqual(cairn.open(self.folder / "a.vxl").format, "aos-vxl")

    def test_a_loss_warns_or_with_strict_fails(self) -> None:
        world = floor_and_pillar()
        self.assertRaises(cairn.Error, world.save, self.folder / "a.npy", strict=True)
        self.assertEqual(list(self.folder.iterdir()), [])
        with self.assertWarns(cairn.LossWarning) as caught:
            lost = world.save(self.folder / "a.npy")
        self.assertEqual(lost[caught.warning.kind], caught.warning.count)

    def test_failures_are_also_pythons_own_exceptions(self) -> None:
        path = self.stored(world := floor_and_pillar())
        self.assertRaisesRegex(FileExistsError, "overwrite=True", world.save, path)
        world.save(path, overwrite=True)
        self.assertRaises(FileNotFoundError, cairn.open, self.folder / "none.vox")
        self.assertRaises(OSError, world.save, self.folder / "none/a.cairn")
        self.assertRaises(cairn.DamagedError, cairn.from_bytes, b"VOX \x96\0\0\0MAIN")

    def test_a_save_is_edited_into_a_copy(self) -> None:
        world = cairn.World()
        world[0:16, 64, 0:40] = "stone"
        world.save_minecraft(self.folder / "home")
        with cairn.open(self.folder / "home") as home:
            home[3, 65, 3] = "torch"
            home.save_minecraft(self.folder / "copy", base=self.folder / "home")
        part = cairn.open(self.folder / "copy", region=((0, 0, 0), (3, 99, 3)))
        self.assertEqual(part.count_blocks(), {"minecraft:stone": 16, "minecraft:torch": 1})

    def test_a_stored_snapshot_pickles_as_a_reference_to_its_own_step(self) -> None:
        rgba = random_rgba((64, 64, 64))
        path = self.stored(cairn.from_array(rgba))
        with cairn.open(path) as world:
            sent = pickle.dumps(world.snapshot())
            corner = pickle.dumps(world.crop((0, 0, 0), (9, 9, 9)))
            self.assertLess(len(sent), 10_000)
            world[0:40, 0:40, 0:40] = "stone"
            self.same(pickle.loads(sent).to_array(), rgba)
            self.same(pickle.loads(corner).to_array(), rgba[:10, :10, :10])
            edited = pickle.dumps(world.snapshot())
            world.undo()
            self.assertEqual(pickle.loads(edited).find("stone").total, 40**3)
            world[0, 0, 0] = "dirt"
            self.assertRaisesRegex(cairn.BusyError, "history", pickle.loads, edited)
            kept = world.snapshot()
        kept.save(path, overwrite=True)
        self.assertRaisesRegex(cairn.BusyError, "replaced", pickle.loads, sent)

    def test_a_snapshot_in_memory_pickles_whole(self) -> None:
        world = floor_and_pillar()
        self.assertEqual(pickle.loads(pickle.dumps(world.snapshot())).diff(world), (0, 0, 0))
        self.assertRaisesRegex(cairn.Error, "snapshot", pickle.dumps, world)
