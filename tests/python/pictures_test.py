import json
import struct

import cairn
import numpy as np
from support import BIN, Case, floor_and_pillar

SIZE = (64, 48)
CAMERA = cairn.Camera((22.3, 17.1, 26.2), (7, 2, 7), size=SIZE)


class Pictures(Case):
    def test_a_picture_is_the_commands(self) -> None:
        path = self.stored(world := floor_and_pillar())
        for shading in ("lit", "flat", "path"):
            with self.subTest(shading):
                flags = f"--size 64x48 --backend cpu --samples 2 --time 17:30 --no-game-jar --shading {shading}"
                self.run_program(BIN / "cairn", "render", path, "-o", "theirs.png", *flags.split())
                cairn.write_image(
                    self.folder / "ours.png", world.render(size=SIZE, samples=2, time="17:30", shading=shading)
                )
                self.assertEqual((self.folder / "ours.png").read_bytes(), (self.folder / "theirs.png").read_bytes())

    def test_a_named_time_and_an_elevation_mean_what_they_do_in_the_command(self) -> None:
        world = floor_and_pillar()
        path = self.stored(world)
        flags = "--size 64x48 --backend cpu --time dusk --elevation 10 --no-game-jar"
        self.run_program(BIN / "cairn", "render", path, "-o", "theirs.png", *flags.split())
        cairn.write_image(self.folder / "ours.png", world.render(world.camera(elevation=10, size=SIZE), time="Dusk"))
        self.assertEqual((self.folder / "ours.png").read_bytes(), (self.folder / "theirs.png").read_bytes())

    def test_a_time_of_day_keeps_the_ground_that_a_file_stores(self) -> None:
        words = b"".join(struct.pack("<I", len(word)) + word for word in (b"_type", b"_setting", b"_ground", b"1"))
        chunks = {
            b"SIZE": struct.pack("<3I", 1, 1, 1),
            b"XYZI": struct.pack("<I4B", 1, 0, 0, 0, 1),
            b"rOBJ": struct.pack("<I", 2) + words,
        }
        main = b"".join(name + struct.pack("<2I", len(data), 0) + data for name, data in chunks.items())
        content = struct.pack("<4sI4s2I", b"VOX ", 150, b"MAIN", 0, len(main)) + main
        world = cairn.from_bytes(content)
        usual, with_ground, without = (
            world.render(size=SIZE, shading="path", samples=1, time="17:30", ground=ground)
            for ground in (None, True, False)
        )
        self.same(usual, with_ground)
        self.assertFalse(np.array_equal(usual, without))

    def test_each_back_end_draws_the_same(self) -> None:
        world = floor_and_pillar()
        expected = world.render(CAMERA, shading="flat")
        for backend in ("auto", "gpu", "raster"):
            with self.subTest(backend):
                image = world.render(CAMERA, shading="flat", backend=cairn.Renderer(backend))
                self.assertLess((np.abs(image.astype(int) - expected) > 2).mean(), 0.01)

    def test_depth_unprojects_onto_the_floor_through_any_intrinsics(self) -> None:
        world = floor_and_pillar()
        lenses = {
            "centred": ([[50, 0, 32], [0, 50, 24], [0, 0, 1]], 0.003),
            "shifted": ([[50, 0, 20.5], [0, 50, 30], [0, 0, 1]], 0.003),
            "general": ([[70, 4, 29.3], [0, 45, 20.9], [0, 0, 1]], 0.04),
        }
        for name, (k, edges) in lenses.items():
            with self.subTest(name):
                camera = cairn.Camera.from_matrices(k, CAMERA.pose("opengl"), SIZE, convention="opengl")
                frame = world.render_frame(camera, shading="flat", background="transparent")
                v, u = np.nonzero((frame.object == 0) & (frame.material == 0) & (frame.normal[..., 1] == 1))
                self.assertGreater(len(u), 200)
                local = np.linalg.inv(k) @ [u + 0.5, v + 0.5, np.ones(len(u))] * frame.depth[v, u]
                np.testing.assert_allclose((CAMERA.pose() @ [*local, np.ones(len(u))])[1], 1, atol=1e-3)
                self.assertLess(((frame.image[..., 3] > 127) != (frame.object == 0)).mean(), edges / 4)
                self.assertLess((frame.image[v, u] != (0x30, 0xA0, 0x40, 255)).any(axis=1).mean(), edges * 4)

    def test_a_batch_equals_single_frames(self) -> None:
        world = floor_and_pillar()
        cameras = [world.camera(azimuth=angle, size=SIZE) for angle in (0, 100, 200)] + [world.camera("top", size=SIZE)]
        fractions = []
        frames = list(world.render_frames(cameras, progress=lambda fraction, _: fractions.append(fraction)))
        self.assertEqual((fractions, fractions[-1]), (sorted(fractions), 1))
        for camera, frame in zip(cameras, frames, strict=True):
            for name, layer in world.render_frame(camera).layers.items():
                self.same(frame.layers[name], layer)

    def test_layers_follow_a_slice_and_coarser_tiers(self) -> None:
        world = floor_and_pillar()
        above = cairn.Camera((6, 20, 6), (6, 0, 6), ortho_height=2, size=(4, 4))
        self.same(world.render_frame(above, layers="depth", slice=3).depth, np.full((4, 4), 16))
        self.same(world.render_frame(above, lod_pixels=1).depth, np.full((4, 4), 11))
        self.assertRaises(cairn.ArgumentError, getattr, world.render_frame(above, layers="depth"), "image")

    def test_an_even_sky_has_its_radiance(self) -> None:
        for sky in ("#ffffff", np.ones((2, 4, 3))):
            frame = cairn.World().render_frame(CAMERA, layers="radiance", shading="path", samples=1, sky=sky)
            np.testing.assert_allclose(frame.radiance, 1, atol=1e-3)

    def test_a_scene_file_is_lit_by_a_light(self) -> None:
        self.stored(floor_and_pillar())
        (self.folder / "scene.json").write_text(json.dumps({"objects": [{"model": "world.cairn", "name": "a"}]}))
        scene = cairn.open_scene(self.folder / "scene.json")
        night = scene.render_frame(CAMERA, time=0)
        self.assertEqual(set(night.object.flat), {-1, scene.objects[0].id})
        scene.lights = [cairn.Light((12, 5, 12), intensity=40)]
        self.assertEqual(scene.lights[0].position, (12, 5, 12))
        self.assertGreater(scene.render(CAMERA, time=0).mean(), night.image.mean() + 3)

    def test_a_notebook_gets_a_png(self) -> None:
        world = floor_and_pillar()
        png = world._repr_png_()
        self.assertEqual((png[1:4], struct.unpack(">II", png[16:24])), (b"PNG", (640, 400)))
        world.close()
        self.assertEqual((world._repr_png_(), repr(world)), (None, "<cairn.World: closed>"))
