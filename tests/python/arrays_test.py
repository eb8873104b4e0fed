import cairn
import numpy as np
from support import Case, floor_and_pillar, random_rgba


class Arrays(Case):
    def test_colors_come_back_from_any_layout_and_type(self) -> None:
        rgba = random_rgba()
        unaligned = np.zeros(rgba.size + 1, np.uint8)[1:].reshape(rgba.shape)
        unaligned[...] = rgba
        forms = {
            "C": rgba,
            "Fortran": np.asfortranarray(rgba),
            "reversed": rgba[::-1, :, ::-1].copy()[::-1, :, ::-1],
            "gapped": rgba.repeat(2, axis=1)[:, ::2],
            "unaligned": unaligned,
            "read-only": np.frombuffer(rgba.tobytes(), np.uint8).reshape(rgba.shape),
            "RGB": rgba[..., :3],
            "unit floats": (rgba / 255).astype(np.float32),
            "floats": rgba.astype(float),
            "int64": rgba.astype(np.int64),
            "big-endian uint16": (rgba.astype(np.uint16) * 257).astype(">u2"),
        }
        for name, form in forms.items():
            with self.subTest(name):
                self.same(cairn.from_array(form, (-20, -3, -70)).to_array((-20, -3, -70), (16, 5, 69)), rgba)

    def test_alpha_0_is_air_and_a_faint_alpha_is_a_loss(self) -> None:
        with self.assertWarns(cairn.LossWarning) as caught:
            world = cairn.from_array(np.array([[[[9, 9, 9, 0], [1, 0, 0, 3], [0, 0, 0, 255]]]], np.uint8))
        self.assertEqual((caught.warning.count, caught.filename), (1, __file__))
        self.same(world[0, 0, 0:3], [[0, 0, 0, 0], [1, 0, 0, 16], [0, 0, 0, 255]])

    def test_masks_and_labels_come_back(self) -> None:
        labels = np.random.default_rng(2).integers(0, 5, (33, 6, 7))
        self.same(cairn.from_array(labels > 2).to_mask(), labels > 2)
        forms = [labels.astype(kind) for kind in ("u1", "i2", ">i4", "u8", "f4")]
        for form in (*forms, np.asfortranarray(labels), labels * 300, labels * -(10**12)):
            with self.subTest(form.dtype):
                ids, palette = cairn.from_array(form).to_ids()
                self.same(palette.labels[ids], form)

    def test_a_palette_gives_blocks_colors_and_materials(self) -> None:
        lamp = cairn.Material((255, 200, 0), emission=2.5, roughness=0.3, user_data=7)
        labels = np.arange(4).reshape(1, 1, 4)
        world = cairn.from_array(labels, palette=[None, "oak_slab[type=top]", "#102030", lamp, "dirt"])
        ids, palette = world.to_ids((0, 0, 0), (0, 0, 3))
        expected = [cairn.AIR, cairn.block("oak_slab", type="top"), cairn.Material((16, 32, 48)), lamp]
        self.assertEqual([palette[each] for each in ids.flat], expected)
        self.assertEqual(len(world.palette), 3)
        self.assertEqual(palette.blocks[ids][0, 0, 1], "minecraft:oak_slab[type=top,waterlogged=false]")
        self.same(palette.colors[ids], world[0:1, 0:1, 0:4])
        self.assertEqual(cairn.from_array(cairn.Labels(ids, palette)).diff(world), (0, 0, 0))

    def test_an_array_of_block_states_goes_in(self) -> None:
        names = np.array([[["stone", "", "air", "minecraft:dirt"]]])
        self.assertEqual(cairn.from_array(names).count_blocks(), {"minecraft:dirt": 1, "minecraft:stone": 1})

    def test_slices_act_on_a_world_as_on_an_array(self) -> None:
        model = random_rgba((12, 12, 12))
        world = cairn.from_array(model)
        for key, value in (
            (np.s_[1:5, 2, 3:9], (1, 2, 3, 255)),
            (np.s_[3, 4, 5], (9, 8, 7, 100)),
            (np.s_[..., 2:4], random_rgba((12, 12, 2), 2)),
            (np.s_[7], random_rgba((1, 12, 12), 3)[0]),
            (np.s_[2:2], (1, 1, 1, 255)),
            (np.s_[4:6, 4:6, 4:6], 0),
        ):
            whole = (*key, slice(None)) if isinstance(key, tuple) else key
            world[key] = model[whole] = value
            self.same(world[key], model[whole])
        self.same(np.asarray(world), model)
        del world[:, 6:]
        self.assertEqual(world.bounds, ((0, 0, 0), (11, 5, 11)))

    def test_negative_indices_are_coordinates(self) -> None:
        world = cairn.World()
        world[-3:-1, -1, -1] = "stone"
        self.assertEqual(world.bounds, ((-3, -1, -1), (-2, -1, -1)))
        self.assertEqual(world.get((-3, -1, -1)).name, "minecraft:stone")
        self.assertIsNone(world.get((-1, -1, -1)))

    def test_boxes_cover_two_far_specks_and_nothing_between(self) -> None:
        world = cairn.World()
        cells = np.array([[-(2**31)] * 3, [2**31 - 1] * 3])
        self.assertEqual(world.write_points(cells, "#ff0000"), 2)
        self.assertEqual([int(world.to_mask(box).sum()) for box in world.boxes(32)], [1, 1])
        self.same(world.to_points()[0], cells)
        self.same(world.colors_at(cells), [[255, 0, 0, 255]] * 2)
        self.assertRaises(cairn.TooLargeError, world.to_array)
        del world[:0]
        self.same(world.to_points()[0], cells[1:])

    def test_boxes_hold_each_cell_of_a_stored_world_once(self) -> None:
        with cairn.open(self.stored(cairn.from_array(random_rgba(), (-9, -4, -50))), max_memory="16M") as world:
            for tier in (0, 1):
                counts = [world.to_mask(box, tier=tier).sum() for box in world.boxes((20, 7, 32), tier=tier)]
                self.assertEqual(sum(counts), world.count(tier))

    def test_an_empty_world_gives_empty_arrays(self) -> None:
        world = cairn.from_array(np.zeros((0, 4, 4), int))
        self.assertEqual((world.bounds, world.to_array().shape, list(world.boxes())), (None, (0, 0, 0, 4), []))
        self.assertEqual((world.to_mesh().faces.shape, world.colors_at([]).shape), ((0, 3), (0, 4)))

    def test_points_give_their_mean_color_or_their_commonest_label(self) -> None:
        points = [[0.1, 0.1, 0.1], [-0.1, 0, 0.6], [0.4, 0.2, 0.3], [0.2, 0.2, 0.2]]
        world = cairn.from_points(points, np.array([[10, 0, 0], [0, 0, 0], [20, 0, 0], [60, 0, 0]]), voxel_size=0.5)
        self.same(world.colors_at([[0, 0, 0], [-1, 0, 1]]), [[30, 0, 0, 255], [0, 0, 0, 255]])
        ids, palette = cairn.from_points(points, np.array([7, 5, 3, 7]), voxel_size=0.5).ids_at([[0, 0, 0], [-1, 0, 1]])
        self.same(palette.labels[ids], [7, 5])

    def test_a_survey_is_moved_into_range(self) -> None:
        world = cairn.from_points([[5e8, 2, 4e8]], voxel_size=0.01)
        np.testing.assert_allclose(world.grid.to_model(world.to_points()[0]), [[5e8, 2, 4e8]], rtol=0, atol=0.011)

    def test_heights_become_columns(self) -> None:
        heights = np.random.default_rng(3).integers(0, 300, (130, 5)).astype(float)
        heights[0, 0] = np.nan
        colors = random_rgba((130, 1, 5))[:, 0, :, :3]
        world = cairn.from_heights(heights, colors, origin=(-5, -10, 3))
        solid = np.arange(300)[:, None] < heights[:, None, :]
        expected = np.insert(colors, 3, 255, axis=-1)[:, None] * solid[..., None]
        self.same(world[-5:125, -10:290, 3:8], expected)
        grass = cairn.from_heights([[3, 1]], "grass_block", below="dirt")
        self.assertEqual(grass.count_blocks(), {"minecraft:dirt": 2, "minecraft:grass_block": 2})

    def test_a_snapshot_does_not_change(self) -> None:
        world = floor_and_pillar()
        before = world.snapshot()
        world.write(np.zeros((16, 1, 16), bool))
        world.close()
        self.assertEqual(before.count(), 256 + 128)
