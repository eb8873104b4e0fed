import json

import cairn
import numpy as np
from support import BIN, Case, floor_and_pillar


class Editing(Case):
    def test_a_sphere_is_its_formula(self) -> None:
        world = cairn.World()
        x, y, z = np.ogrid[-6:7, -6:7, -6:7]
        ball = x * x + y * y + z * z <= 36
        self.assertEqual(world.add(cairn.Sphere((0, 0, 0), 6), (200, 0, 0)), ball.sum())
        self.same(world.to_mask(), ball)

    def test_each_brush_is_a_step(self) -> None:
        world = floor_and_pillar()
        start = world.snapshot()
        top = cairn.FacePatch((5, 8, 5), "+y", world.bounds)
        changes = [
            world.extrude(top, 2),
            world.paint(cairn.Flood((0, 0, 0), world.bounds), "#000080"),
            world.replace("#000080", "sand", within=((0, 0, 0), (1, 0, 1))),
            world.add(cairn.Line((0, 20, 0), (9, 20, 0)), "glass"),
            world.add(cairn.Cylinder((0, 30, 0), (0, 31, 0), 1), "stone"),
            world.remove(np.array([[0, 20, 0], [1, 20, 0]])),
            world.remove(world.crop((0, 30, 0), (0, 31, 0))),
        ]
        self.assertEqual(changes, [32, 256, 4, 10, 10, 2, 2])
        self.assertGreater(world.smooth(cairn.Sphere((6, 9, 6), 5)), 0)
        self.assertTrue(all(world.undo() for _ in range(8)))
        self.assertEqual(world.diff(start), (0, 0, 0))
        self.assertTrue(world.redo())
        self.assertEqual(start.diff(world), (32, 0, 0))

    def test_the_overlap_of_boxes_that_do_not_meet_has_no_cells(self) -> None:
        world = cairn.from_array(np.ones((8, 2, 2), bool))
        nothing = cairn.Box((0, 0, 0), (1, 1, 1)).clipped(cairn.Box((6, 0, 0), (7, 1, 1)))
        del world[nothing]
        self.assertEqual((world.remove(nothing), world.count(), world.crop(nothing).count()), (0, 32, 0))
        self.assertEqual(world[nothing].shape, (0, 2, 2, 4))

    def test_the_palette_stays_true_through_undo(self) -> None:
        world = cairn.World()
        for name in ("stone", "dirt", "sand"):
            world[0, 0, 0] = name
            self.assertEqual(world.get((0, 0, 0)), cairn.block(name))
            world.undo()
            self.assertEqual(world.palette[0], cairn.AIR)

    def test_a_step_is_whole_or_nothing(self) -> None:
        world = cairn.from_array(np.ones((1, 1, 1), bool))
        with self.assertRaises(KeyError), world.step() as step:
            step.remove(world.bounds)
            raise KeyError
        with world.step() as step:
            step.add(((1, 0, 0), (4, 0, 0)), "stone")
            step.remove(((0, 0, 0), (1, 0, 0)))
        self.assertEqual((step.changed, world.count()), (6, 3))
        self.assertEqual((world.undo(), world.count(), world.undo()), (True, 1, False))

    def test_blocks_turn_with_a_stamp_and_keep_their_properties_when_replaced(self) -> None:
        model, world = cairn.World(), cairn.World()
        model[0:2, 0, 0] = cairn.block("oak_stairs", facing="east", half="top")
        world.stamp(model, (10, 0, 10), turns=1)
        world.replace("*_stairs", "spruce_stairs")
        found = world.find("spruce_stairs[facing=north,half=top]")
        self.same(found.positions, [[10, 0, 10], [10, 0, 11]])
        self.assertEqual((world.find("*_stairs", limit=0).total, world.replace("spruce_stairs", None)), (2, 2))
        self.assertEqual(world.count(), 0)

    def test_a_village_is_found_by_its_bell(self) -> None:
        world = cairn.World()
        world[3, 70, -5] = "bell"
        self.same(world.find("village").positions, [[3, 70, -5]])

    def test_a_stored_world_keeps_its_steps_and_has_one_writer(self) -> None:
        path = self.stored(floor_and_pillar())
        with cairn.open(path) as world:
            world[0, 5, 0] = "stone"
            self.assertEqual(world.path, path.resolve())
            self.assertRaises(cairn.BusyError, cairn.open(path).undo)
        self.assertEqual(
            json.loads(self.run_program(BIN / "cairn", "find", path, "--block", "stone", "--json"))["count"], 1
        )
        with cairn.open(path) as again:
            self.assertEqual((again.undo(), again.get((0, 5, 0))), (True, None))
