"""Counts the ores of a Minecraft save at each height, as CSV: ores_by_height.py SAVE"""

import sys
from collections import Counter

import cairn
import numpy as np

counts: Counter[tuple[str, int]] = Counter()
with cairn.open(sys.argv[1], progress=True) as world:
    is_ore = np.array([name.endswith("_ore") for name in world.palette.names])
    for box in world.boxes(128):
        ids, palette = world.to_ids(box)
        x, y, z = np.nonzero(is_ore[ids])
        counts.update(zip(palette.names[ids[x, y, z]], (y + box.low[1]).tolist(), strict=True))

print("ore,y,count")
for (ore, height), count in sorted(counts.items()):
    print(f"{ore},{height},{count}")
