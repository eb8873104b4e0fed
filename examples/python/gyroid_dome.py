"""Builds a dome from a formula, for Litematica: gyroid_dome.py OUT.litematic"""

import sys

import cairn
import numpy as np

x, y, z = np.ogrid[-32:33, 0:33, -32:33]
radius = np.sqrt(x**2 + y**2 + z**2)
gyroid = np.sin(x / 3) * np.cos(y / 3) + np.sin(y / 3) * np.cos(z / 3) + np.sin(z / 3) * np.cos(x / 3)
shell = (radius > 30) & (radius <= 32)
labels = np.select([(y == 0) & (radius <= 32), shell & (abs(gyroid) < 0.5), shell], [1, 2, 3])

palette = [None, "smooth_stone", "quartz_block", "light_blue_stained_glass"]
world = cairn.from_array(labels, origin=(-32, 0, -32), palette=palette)
del world[-1:2, 1:4, 28:]  # The doorway.
world[0, 1, 0] = cairn.block("lantern", hanging=False)
world.save(sys.argv[1], game_version="1.20.1", strict=True)
