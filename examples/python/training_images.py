"""Renders depth and label images of a mesh from 100 cameras: training_images.py MESH.npz FOLDER"""

import sys
from pathlib import Path

import cairn
import numpy as np

mesh, folder = np.load(sys.argv[1]), Path(sys.argv[2])
vertices = mesh["vertices"]
world = cairn.voxelize(vertices, mesh["faces"], labels=mesh["labels"], resolution=256)

# The cameras lie on a Fibonacci sphere around the mesh, in its own units.
center = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
radius = 2.5 * np.linalg.norm(vertices - center, axis=1).max()
heights, turns = np.linspace(-0.99, 0.99, 100), np.arange(100) * 2.39996
rings = np.sqrt(1 - heights**2)
eyes = center + radius * np.column_stack([rings * np.cos(turns), heights, rings * np.sin(turns)])
poses = [cairn.Camera(eye, center).pose() for eye in eyes]
intrinsics = np.array([[140, 0, 80], [0, 140, 64], [0, 0, 1]])
cameras = [cairn.Camera.from_matrices(intrinsics, pose, (160, 128), grid=world.grid) for pose in poses]

folder.mkdir(exist_ok=True)
for number, frame in enumerate(world.render_frames(cameras, layers=["depth", "material"], progress=True)):
    depth = frame.depth * world.grid.voxel_size
    labels = frame.palette.labels[frame.material]
    np.savez(folder / f"{number:03}.npz", depth=depth, labels=labels, pose=poses[number], intrinsics=intrinsics)
