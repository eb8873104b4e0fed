"""Voxels, rays and pictures as NumPy arrays.

    import cairn

    world = cairn.open("harbor.vxl")
    cells = world.to_array((0, 0, 0), (63, 63, 63))  # RGBA of shape (64, 64, 64, 4)
    image = world.render(size=(640, 360))            # RGBA of shape (360, 640, 4)
    hits = world.cast(origins, directions)
    world.save("harbor.glb")

Axes are right-handed with Y up, and arrays of cells are indexed [x, y, z]. Voxel (x, y, z) fills the unit cube from
(x, y, z) to (x + 1, y + 1, z + 1). Every failure raises a subclass of `Error`, and every loss warns with `LossWarning`.
"""

from . import _core
from ._brushes import Cylinder, FacePatch, Flood, Line, Shape, Sphere, Step
from ._cameras import Camera, Size
from ._errors import (
    ArgumentError,
    ArgumentTypeError,
    BusyError,
    CairnWarning,
    ClosedError,
    DamagedError,
    DeviceError,
    Error,
    ExistsError,
    FileError,
    LossWarning,
    NotFoundError,
    TooLargeError,
    UnsupportedError,
)
from ._files import OpenOptions, SaveOptions
from ._geometry import Box, Grid
from ._jobs import Progress, threads
from ._making import from_array, from_bytes, from_heights, from_points, open, voxelize
from ._materials import AIR, Color, Ink, Labels, Material, Palette, block
from ._meshes import Mesh
from ._packs import Packs
from ._rays import Hits
from ._rendering import Frame, Renderer, RenderOptions, write_image
from ._scene import Light, Scene, SceneObject, open_scene
from ._snapshot import Difference, Found, Snapshot
from ._world import World

__version__: str = _core.version

__all__ = [
    "AIR",
    "ArgumentError",
    "ArgumentTypeError",
    "Box",
    "BusyError",
    "CairnWarning",
    "Camera",
    "ClosedError",
    "Color",
    "Cylinder",
    "DamagedError",
    "DeviceError",
    "Difference",
    "Error",
    "ExistsError",
    "FacePatch",
    "FileError",
    "Flood",
    "Found",
    "Frame",
    "Grid",
    "Hits",
    "Ink",
    "Labels",
    "Light",
    "Line",
    "LossWarning",
    "Material",
    "Mesh",
    "NotFoundError",
    "OpenOptions",
    "Packs",
    "Palette",
    "Progress",
    "RenderOptions",
    "Renderer",
    "SaveOptions",
    "Scene",
    "SceneObject",
    "Shape",
    "Size",
    "Snapshot",
    "Sphere",
    "Step",
    "TooLargeError",
    "UnsupportedError",
    "World",
    "block",
    "from_array",
    "from_bytes",
    "from_heights",
    "from_points",
    "open",
    "open_scene",
    "threads",
    "voxelize",
    "write_image",
]
