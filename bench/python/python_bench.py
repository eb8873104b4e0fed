"""Times the Python package beside trimesh, Open3D and the C++ library, and prints Markdown. scripts/bench runs it."""

import argparse
import functools
import statistics
import subprocess
import tempfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cairn
import numpy as np
import open3d
import trimesh
from numpy.typing import NDArray

RESOLUTION = 512
RAYS = 1_000_000


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    kept = call()
    taken = time.perf_counter() - start
    del kept
    return taken


def medians(rounds: int, *timers: Callable[[], float]) -> list[float]:
    """The timers take turns, so that a busy machine slows them alike."""
    return [
        statistics.median(times) for times in zip(*([timer() for timer in timers] for _ in range(rounds)), strict=True)
    ]


def timed(call: Callable[[], object]) -> Callable[[], float]:
    return functools.partial(seconds, call)


def digest(array: NDArray[Any]) -> str:
    return f"{zlib.crc32(array.tobytes()):08x}"


def row(job: str, peer: str, theirs: float, ours: float, result: str) -> None:
    print(f"| {job} | {peer} | {theirs * 1e3:,.1f} | {ours * 1e3:,.1f} | {theirs / ours:.2f} | {result} |", flush=True)


def knotted_tube(along: int = 512, around: int = 64) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    t = np.linspace(0, 2 * np.pi, along, endpoint=False)
    spine = np.column_stack([(2 + np.cos(3 * t)) * np.cos(2 * t), np.sin(3 * t), (2 + np.cos(3 * t)) * np.sin(2 * t)])
    tangent = np.roll(spine, -1, axis=0) - np.roll(spine, 1, axis=0)
    side = np.cross(tangent, (0, 1, 0))
    up = np.cross(side, tangent)
    side, up = (each[:, None] / np.linalg.norm(each, axis=1)[:, None, None] for each in (side, up))
    angle = np.linspace(0, 2 * np.pi, around, endpoint=False)[:, None]
    vertices = spine[:, None] + 0.45 * (np.cos(angle) * side + np.sin(angle) * up)
    a = np.arange(along * around).reshape(along, around)
    b, c, d = np.roll(a, -1, 0), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 1)
    return vertices.reshape(-1, 3), np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def voxelizing(vertices: NDArray[np.float64], faces: NDArray[np.int64]) -> cairn.World:
    ours = functools.partial(cairn.voxelize, vertices, faces, resolution=RESOLUTION)
    world = ours()
    pitch = world.grid.voxel_size
    legacy = open3d.geometry.TriangleMesh(open3d.utility.Vector3dVector(vertices), open3d.utility.Vector3iVector(faces))
    by_open3d = functools.partial(open3d.geometry.VoxelGrid.create_from_triangle_mesh, legacy, pitch)
    own, other = medians(3, timed(ours), timed(by_open3d))
    result = f"{world.count():,} voxels, {digest(world.to_mask())}"
    row("Voxelize", f"Open3D {open3d.__version__}", other, own, result)
    slow = seconds(lambda: trimesh.Trimesh(vertices, faces, process=False).voxelized(pitch))
    row("Voxelize", f"trimesh {trimesh.__version__}", slow, own, result)
    return world


def casting(world: cairn.World) -> None:
    """Open3D gets the voxels' own surface, as merged quads. Both have prepared their scenes before the clock starts."""
    mesh = world.to_mesh()
    peer = open3d.t.geometry.RaycastingScene()
    peer.add_triangles(mesh.vertices.astype(np.float32), mesh.faces.astype(np.uint32))
    random = np.random.default_rng(1)
    low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
    scattered = random.normal(size=(RAYS, 3))
    scattered /= np.linalg.norm(scattered, axis=1, keepdims=True)
    loads = {
        "Rays of a camera": np.concatenate(world.camera(azimuth=30, size=(1000, 1000)).rays(), axis=-1),
        "Random rays": np.column_stack([random.uniform(low, high, (RAYS, 3)), scattered]),
    }
    for name, load in loads.items():
        rays = load.reshape(-1, 6).astype(np.float32)
        ours = functools.partial(world.cast, rays[:, :3], rays[:, 3:])
        theirs = functools.partial(peer.cast_rays, open3d.core.Tensor(rays))
        distance = ours().distance
        # A ray that starts inside a voxel hits it at once, where Open3D finds the face by which it leaves.
        same = np.isclose(distance, theirs()["t_hit"].numpy(), atol=0.01)[distance > 0].mean()
        own, other = medians(11, timed(ours), timed(theirs))
        row(name, f"Open3D {open3d.__version__}", other, own, f"{same:.3%} agree, {digest(np.isfinite(distance))}")


def moving(program: Path) -> None:
    """The array is rolling ground in layers of 16 colours, with air above."""
    x, y, z = np.ogrid[:256, :256, :256]
    depth = (128 + 60 * np.sin(x / 23) * np.cos(z / 31)).astype(int) - y
    colors = np.random.default_rng(1).integers(0, 256, (17, 4), np.uint8)
    colors[:, 3], colors[0] = 255, 0
    array = colors[np.where(depth < 0, 0, 1 + depth // 3 % 16)]
    world = cairn.from_array(array)
    corners = (0, 0, 0), (255, 255, 255)
    calls = (
        ("256³ array in", "in", "`World::write`", lambda: cairn.from_array(array)),
        ("256³ array out, with `out`", "out", "`GridView::read`", lambda: world.to_array(*corners, out=array)),
        ("256³ array out, to a new array", "new", "The same, to a new vector", lambda: world.to_array(*corners)),
    )
    with tempfile.NamedTemporaryFile() as file:
        array.tofile(file.name)
        with subprocess.Popen([program, file.name], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:

            def in_cpp(call: str) -> float:
                assert peer.stdout is not None
                print(call, file=peer.stdin, flush=True)
                return float(peer.stdout.readline())

            for job, call, name, ours in calls:
                own, other = medians(21, timed(ours), functools.partial(in_cpp, call))
                row(job, name, other, own, digest(world.to_array(*corners)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="cairn_array_bench")
    program = parser.parse_args().program
    print("| Job | Peer | Peer, ms | Cairn, ms | Speed-up | Result |\n| --- | --- | --- | --- | --- | --- |")
    moving(program)
    casting(voxelizing(*knotted_tube()))


if __name__ == "__main__":
    main()
