import contextlib
import itertools
import warnings
from concurrent.futures import ThreadPoolExecutor

import cairn
import numpy as np
from support import CUBE_QUADS, CUBE_VERTICES, Case, floor_and_pillar

ODD_VALUES = [
    *(None, True, -1, 2**70, 1e300, float("nan"), "", "no\0ne", "\udcff", b"\xff", object(), {}, [], [[1], [1, 2]]),
    *((1, 2), (0, 0, 0), (1e300, 0, 0), ((2**31 - 1,) * 3, (2**31 - 1,) * 3), ((-(2**31),) * 3, (2**31 - 1,) * 3)),
    *(np.zeros(()), np.zeros((0, 3)), np.full((2, 3), np.inf), np.ones((2, 2, 2), complex), np.full((2, 3), -9)),
]


class Misuse(Case):
    def test_any_argument_gives_a_result_or_cairns_error(self) -> None:
        world, small = floor_and_pillar(), {"size": (8, 8)}
        cell, box, mesh = (1, 1, 1), ((0, 0, 0), (3, 3, 3)), {"vertices": CUBE_VERTICES, "faces": CUBE_QUADS}
        none = dict.fromkeys
        calls = [
            (cairn.from_array, {"array": np.ones((2, 2, 2), int), "origin": cell, **none(["palette", "progress"])}),
            (cairn.from_points, {"points": CUBE_VERTICES, "colors": "stone", "voxel_size": 1, "palette": None}),
            (cairn.from_heights, {"heights": [[1]], "colors": "stone", "below": None, "origin": cell}),
            (cairn.from_bytes, {"content": world.to_bytes(), **none(cairn.OpenOptions.__annotations__)}),
            (cairn.open, {"path": self.stored(world), "region": None}),
            (cairn.voxelize, {**mesh, "voxel_size": 0.5, **none(["color", "labels", "vertex_colors", "face_colors"])}),
            (cairn.Material, {"color": cell, "opacity": 1, "emission": 0, "block": "", "user_data": 0}),
            (cairn.Camera.from_matrices, {"intrinsics": np.eye(3), "pose": np.eye(4), **small}),
            (world.to_array, {"low": cell, "high": cell, "tier": 0, "out": None}),
            (world.to_mesh, {"low": box, "tier": 0}),
            (world.ids_at, {"cells": [cell], "tier": 0}),
            (world.find, {"pattern": "stone", "region": None, "limit": None}),
            (world.cast, {"origins": cell, "directions": cell, "max_distance": 9, "passes": (), "tier": 0}),
            (world.render_frame, {**none(cairn.RenderOptions.__annotations__), **small, "camera": None}),
            (world.add, {"shape": box, "ink": "stone"}),
            (world.replace, {"old": "stone", "new": "dirt", "within": None}),
            (world.write_points, {"cells": [cell], "values": "stone"}),
            (world.stamp, {"model": floor_and_pillar(), "at": cell, "turns": 0, "mirror": ""}),
            (lambda key, value: world.__setitem__(key, value), {"key": cell, "value": None}),
            (cairn.Scene().add, {"model": world, "position": cell, "scale": 1, "name": "", "thresholds": None}),
        ]
        warnings.simplefilter("ignore")
        for call, good in calls:
            call(**good)
            for name, odd in itertools.product(good, ODD_VALUES):
                before = world.snapshot()
                with self.subTest(call=call, name=name, value=odd), contextlib.suppress(cairn.Error):
                    call(**{**good, name: odd})
                if world.snapshot() is not before and before.diff(world) != (0, 0, 0):
                    world.undo()

    def test_errors_say_what_to_do(self) -> None:
        world = floor_and_pillar()
        for pattern, call in {
            "did you mean 'shading'": lambda: world.render(shadng="flat"),
            "spruce_planks": lambda: world.add(world.bounds, "spruce_plank"),
            r"\(X, Y, Z\)": lambda: cairn.from_array(np.ones((4, 4))),
            "mask": lambda: cairn.from_array(np.full((2, 2, 2), 0.5)),
            "label 2": lambda: cairn.from_array(np.full((2, 2, 2), 2), palette=[None, "stone"]),
            "label 0 is air": lambda: cairn.from_array(np.zeros((2, 2, 2), int), palette=["stone"]),
            "from 0 to 7": lambda: cairn.voxelize(CUBE_VERTICES, CUBE_QUADS + 1),
            "broadcast": lambda: world.cast(np.ones((2, 3)), np.ones((3, 3))),
            "as RGB": lambda: world.replace((1, 2, 3, 99), "stone"),
            "step": lambda: world[::2],
        }.items():
            self.assertRaisesRegex(cairn.ArgumentError, pattern, call)

    def test_a_closed_world_refuses_everything_but_closing(self) -> None:
        with floor_and_pillar() as world:
            step = world.step().__enter__()
            step.remove(world.bounds)
        world.close()
        for call in (world.count, world.undo, world.render, world.to_array, lambda: step.__exit__(None)):
            self.assertRaises(cairn.ClosedError, call)

    def test_threads_share_a_world_until_one_closes_it(self) -> None:
        world = cairn.World()

        def work(row: int) -> None:
            for x in range(30):
                world[x, 0, row] = "stone"
                self.assertEqual(world.cast((x + 0.5, 5, row + 0.5), (0, -1, 0)).distance, 4)
                world.render(size=(8, 8))

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(4)))
            self.assertEqual(world.count(), 120)
            running = [pool.submit(work, row) for row in range(4, 12)]
            world.close()
        self.assertLessEqual({type(each.exception()) for each in running}, {cairn.ClosedError, type(None)})

    def test_a_progress_callback_can_read_but_not_edit_and_its_exception_cancels(self) -> None:
        world = floor_and_pillar()
        for call in (world.undo, world.close):
            with cairn.threads(1), self.assertRaises(cairn.BusyError):
                world.add(cairn.Sphere((0, 0, 0), 99), "stone", progress=lambda *_, call=call: world.count() and call())
            self.assertEqual(world.count(), 384)

    def test_ctrl_c_stops_long_calls_and_changes_nothing(self) -> None:
        """The signal comes from a thread, which can run only because the call has released the interpreter's lock."""
        script = """
            import os, signal, threading
            import numpy as np
            import cairn
            signal.signal(signal.SIGINT, signal.default_int_handler)
            world = cairn.from_array(np.ones((8, 8, 8), bool))
            many = np.broadcast_to([4.0, 20, 4], (10**9, 3))
            for call in (
                lambda: world.render(size=(256, 256), shading="path", samples=2**20),
                lambda: world.add(cairn.Sphere((0, 0, 0), 2040), "stone"),
                lambda: world.occluded(many, (0, -1, 0)),
            ):
                try:
                    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
                    call()
                except KeyboardInterrupt:
                    print(world.count())
        """
        self.assertEqual(self.run_script(script).split(), ["512"] * 3)

    def test_python_exits_cleanly_while_a_daemon_thread_renders(self) -> None:
        script = """
            import threading
            import cairn
            world, started = cairn.World(), threading.Event()
            world[0:9, 0, 0:9] = "stone"
            options = {"size": (64, 64), "shading": "path", "samples": 2**20, "progress": lambda *_: started.set()}
            threading.Thread(target=world.render, kwargs=options, daemon=True).start()
            print(started.wait())
        """
        self.assertEqual(self.run_script(script), "True\n")
