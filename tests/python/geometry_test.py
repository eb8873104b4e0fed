import pickle

import cairn
import numpy as np
from support import CUBE_QUADS, CUBE_VERTICES, Case, floor_and_pillar, random_rgba


class Meshes(Case):
    def test_a_cube_is_a_shell_or_a_solid_where_its_grid_says(self) -> None:
        for shift in (0.26, 4e9):
            with self.subTest(shift):
                world = cairn.voxelize(CUBE_VERTICES * 2 + shift, CUBE_QUADS, resolution=16)
                self.assertEqual(world.count(), 16**3 - 14**3)
                corners = world.grid.to_model([world.bounds.low, np.add(world.bounds.high, 1)])
                np.testing.assert_allclose(corners - shift, [[0] * 3, [2] * 3], atol=1e-6)
        self.assertEqual(cairn.voxelize(CUBE_VERTICES, CUBE_QUADS, voxel_size=0.125, fill=True).count(), 8**3)

    def test_each_source_of_color_reaches_the_voxels(self) -> None:
        color = (200, 30, 90)
        for given in (
            {"color": color},
            {"vertex_colors": np.tile(color, (8, 1)) / 255},
            {"face_colors": [color] * 6},
            {"texture": np.tile(color, (2, 2, 1)), "uvs": CUBE_VERTICES[:, :2]},
        ):
            with self.subTest(list(given)):
                self.same(cairn.voxelize(CUBE_VERTICES, CUBE_QUADS, resolution=8, **given)[0, 3, 3], (*color, 255))

    def test_labels_are_never_blended(self) -> None:
        labels = [1, 2, 3, 400, 5, 70_000]
        world = cairn.voxelize(CUBE_VERTICES, CUBE_QUADS, resolution=8, labels=labels)
        ids, palette = world.ids_at([[0, 3, 3], [7, 3, 3], [3, 0, 3], [3, 7, 3], [3, 3, 0], [3, 3, 7]])
        self.same(palette.labels[ids], labels)
        ids, palette = world.to_ids()
        self.same(np.unique(palette.labels[ids[world.to_mask()]]), sorted(labels))

    def test_a_mesh_encloses_the_volume_of_its_voxels(self) -> None:
        world = cairn.from_array(random_rgba(), (-20, -3, -70))
        for tier in (0, 1):
            mesh = world.to_mesh(tier=tier)
            self.assertAlmostEqual(np.linalg.det(mesh.vertices[mesh.faces]).sum() / 6, world.count(tier) * 8**tier, 3)

    def test_a_slab_is_meshed_in_its_own_shape(self) -> None:
        world = cairn.World()
        world[0, 0, 0] = "stone_slab"
        mesh = world.to_mesh()
        self.same(mesh.vertices.max(axis=0), [1, 0.5, 1])
        self.assertTrue((np.einsum("ij,ij->i", mesh.vertices - (0.5, 0.25, 0.5), mesh.normals) > 0).all())
        self.assertEqual(set(mesh.palette.names[mesh.material]), {"minecraft:stone_slab"})


class Rays(Case):
    def test_rays_hit_a_box_where_the_slab_test_says(self) -> None:
        world = cairn.from_array(np.ones((20, 20, 20), bool))
        random = np.random.default_rng(4)
        origins = random.uniform(-30, -1, (10_000, 3))
        directions = random.uniform(-10, 30, (10_000, 3)) - origins
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        planes = np.stack([-origins, 20 - origins]) / directions
        near, far = planes.min(axis=0).max(axis=1), planes.max(axis=0).min(axis=1)
        expected = np.where((near < far) & (near > 0), near, np.inf)
        hits = world.cast(origins, directions * 3)
        np.testing.assert_allclose(hits.distance, expected, 1e-6)
        points = origins[hits.hit] + directions[hits.hit] * hits.distance[hits.hit, None]
        self.same(hits.cell[hits.hit], np.floor(points - hits.normal[hits.hit] / 2))
        self.same(world.occluded(origins, directions, max_distance=25), expected < 25)
        with cairn.threads(1):
            self.same(world.cast(np.asfortranarray(origins), directions * 3).distance, hits.distance)

    def test_rays_broadcast_pass_water_and_follow_edits(self) -> None:
        world = floor_and_pillar()
        origins = np.array([[[0.5, 20, 0.5], [5.5, 20, 5.5], [99, 20, 0]]], np.float32)
        hits = world.cast(origins, (0, -1, 0))
        self.same(hits.distance, [[19, 11, np.inf]])
        self.same(hits.palette.names[hits.material], [["minecraft:air", "minecraft:gold_block", "minecraft:air"]])
        self.same(hits.object, [[0, 0, -1]])
        self.same(hits.color[0, 0], [0x30, 0xA0, 0x40, 255])
        world[0, 9, 0] = "water"
        self.assertLess(world.cast(origins[0, 0], (0, -1, 0)).distance, 11)
        self.same(world.cast(origins, (0, -1, 0), passes="water", max_distance=[30, 5, 5]).hit, [[True, False, False]])
        self.assertEqual(world.cast(np.empty((0, 3)), (0, 1, 0)).cell.shape, (0, 3))

    def test_the_fast_path_for_plain_cubes_equals_the_intersector(self) -> None:
        world = cairn.from_array(random_rgba((20, 9, 20)))
        world[3:9, 8, 3:9] = cairn.Material((1, 2, 3), opacity=0.5)
        origins, directions = np.random.default_rng(5).normal(size=(2, 5000, 3)) * 9
        for passes in ((), "glass"):
            fast = pickle.loads(pickle.dumps(world.cast(origins, directions, passes=passes)))
            general = world.cast(origins, directions, passes=passes, max_distance=np.full(5000, 1e9))
            for name in ("distance", "cell", "normal", "color", "material", "object"):
                np.testing.assert_allclose(getattr(fast, name), getattr(general, name), 1e-6, err_msg=name)
        self.same(world.cast((4.5, 20, 4.5), (0, -1, 0)).color, (1, 2, 3, 128))

    def test_objects_are_hit_where_they_are(self) -> None:
        scene = cairn.Scene(floor_and_pillar())
        crate = cairn.World()
        crate[0:2, 0:2, 0:2] = "oak_planks"
        first = scene.add(crate, (10, 1, 10), scale=2, name="crate")
        second = scene.add([crate, crate], (0, 1, 0), thresholds=[0.1])
        rays = [[11, 20, 11], [1, 20, 1], [5, 20, 5]], (0, -1, 0)
        hits = scene.cast(*rays)
        self.same(hits.distance, [15, 17, 11])
        self.same(hits.object, [first.id, second.id, 0])
        self.same(hits.palette.names[hits.material], ["minecraft:oak_planks"] * 2 + ["minecraft:gold_block"])
        first.position = (10, 2, 10)
        scene.remove(second)
        self.same(scene.cast(*rays).distance, [14, 19, 11])
        self.assertEqual(scene.objects, (first,))
        self.assertRaises(cairn.ArgumentError, setattr, second, "scale", 2)
