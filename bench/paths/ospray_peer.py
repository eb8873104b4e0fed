"""Draws a job with OSPRay 3's path tracer, through its C interface: ospray_peer.py PREFIX JOB"""

import ctypes
import functools
import sys
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np
from job import BOUNCES, HEIGHT, SUN_DEGREES, WIDTH, Floats, Job, Part
from numpy.typing import NDArray
from PIL import Image


class Type(IntEnum):
    """Values of OSPDataType."""

    BOOL = 250
    DATA = 0x8000000 + 100
    GEOMETRIC_MODEL = DATA + 4
    INSTANCE = DATA + 8
    LIGHT = DATA + 9
    MATERIAL = DATA + 10
    TEXTURE = DATA + 12
    VEC3UC = 2502
    INT = 4000
    UINT = 4500
    VEC3UI = 4502
    FLOAT = 6000
    VEC2F = 6001
    VEC3F = 6002


TEXTURE_SRGB, FILTER_NEAREST, FILTER_BOX, QUANTITY_RADIANCE, QUANTITY_IRRADIANCE = 4, 1, 1, 0, 1
FB_RGBA32F, FB_COLOR, FB_ACCUM = 3, 1, 4

# Each is `lightSamples` and `roulettePathLength`. The first is the default, which samples every light at each vertex.
SETTINGS = ((-1, 5), (-1, 2), (1, 2))

library = ctypes.CDLL(str(Path(sys.argv[1]) / "lib/libospray.so.3"))
shared_arrays: list[NDArray[Any]] = []

Parameter = tuple[Type, Any] | float | list[float]


def call(name: str, *arguments: object) -> ctypes.c_void_p:
    function = library[f"osp{name}"]
    function.restype = ctypes.c_void_p
    return ctypes.c_void_p(function(*arguments))


def committed(handle: ctypes.c_void_p, **parameters: Parameter) -> ctypes.c_void_p:
    for name, given in parameters.items():
        if isinstance(given, tuple):
            kind, value = given[0], given[1] if given[0] >= Type.DATA else ctypes.c_int(given[1])
        elif isinstance(given, list):
            kind, value = Type.VEC3F, (ctypes.c_float * 3)(*given)
        else:
            kind, value = Type.FLOAT, ctypes.c_float(given)
        call("SetParam", handle, name.encode(), kind, ctypes.byref(value))
    call("Commit", handle)
    return handle


def data(kind: Type, array: NDArray[Any]) -> tuple[Type, Any]:
    """Shares a list of vectors, or an image of them."""
    shared_arrays.append(np.ascontiguousarray(array))
    height, width = array.shape[:2] if array.ndim == 3 else (1, len(array))
    address = ctypes.c_void_p(shared_arrays[-1].ctypes.data)
    return Type.DATA, committed(call("NewSharedData2D", address, kind, ctypes.c_uint64(width), ctypes.c_uint64(height)))


def handles(kind: Type, objects: list[ctypes.c_void_p]) -> tuple[Type, Any]:
    return data(kind, np.array([each.value for each in objects], np.uint64))


def material_of(part: Part, atlas: ctypes.c_void_p) -> ctypes.c_void_p:
    def colored(kind: bytes, name: str, **more: Parameter) -> ctypes.c_void_p:
        if part.uv is not None:
            more[f"map_{name}"] = (Type.TEXTURE, atlas)
        return committed(call("NewMaterial", kind), **{name: part.color}, **more)

    if part.coat() < 0.5:
        # As in Cairn, shadow rays go straight through this glass. That lowers the noise.
        return colored(b"thinGlass", "attenuationColor", eta=part.ior)
    if part.is_matte() and not any(part.emission):
        return colored(b"obj", "kd")
    if part.is_matte():
        return colored(b"principled", "baseColor", specular=0, roughness=0, emissiveColor=part.emission)
    finish = {"roughness": part.roughness, "metallic": part.metalness, "ior": part.ior}
    return colored(b"principled", "baseColor", emissiveColor=part.emission, **finish)


def world_of(job: Job) -> ctypes.c_void_p:
    texels = data(Type.VEC3UC, np.asarray(Image.open(job.atlas).convert("RGB")))
    atlas = call("NewTexture", b"texture2d")
    committed(atlas, data=texels, format=(Type.UINT, TEXTURE_SRGB), filter=(Type.UINT, FILTER_NEAREST))
    models = []
    for part in job.parts:
        arrays = {"vertex.position": data(Type.VEC3F, part.positions), "index": data(Type.VEC3UI, part.triangles)}
        if part.uv is not None:
            arrays["vertex.texcoord"] = data(Type.VEC2F, part.uv)
        model = call("NewGeometricModel", committed(call("NewGeometry", b"mesh"), **arrays))
        models.append(committed(model, material=(Type.MATERIAL, material_of(part, atlas))))
    group = committed(call("NewGroup"), geometry=handles(Type.GEOMETRIC_MODEL, models))
    contents = {"instance": handles(Type.INSTANCE, [committed(call("NewInstance", group))])}

    values = job.values
    lights = []
    if any(values["sky"]):
        sky = call("NewLight", b"ambient")
        lights.append(committed(sky, color=values["sky"], intensityQuantity=(Type.UINT, QUANTITY_RADIANCE)))
    if values["sun"]:
        sun = call("NewLight", b"distant")
        committed(sun, color=values["irradiance"], intensityQuantity=(Type.UINT, QUANTITY_IRRADIANCE))
        lights.append(committed(sun, direction=[-value for value in values["sun"]], angularDiameter=SUN_DEGREES))
    if lights:
        contents["light"] = handles(Type.LIGHT, lights)
    return committed(call("NewWorld"), **contents)


def main() -> None:
    job = Job()
    if library.ospLoadModule(b"cpu") != 0:
        sys.exit("OSPRay did not start")
    device = call("NewDevice", b"cpu")
    call("DeviceSetParam", device, b"numThreads", Type.INT, ctypes.byref(ctypes.c_int(1)))
    # MIP maps would blend the atlas's patches.
    call("DeviceSetParam", device, b"disableMipMapGeneration", Type.BOOL, ctypes.byref(ctypes.c_int(1)))
    call("DeviceCommit", device)
    call("SetCurrentDevice", device)
    world = world_of(job)
    eye, direction = job.values["eye"], np.subtract(job.values["target"], job.values["eye"]).tolist()
    camera = call("NewCamera", b"perspective")
    committed(camera, position=eye, direction=direction, up=[0, 1, 0], fovy=job.values["fov"], aspect=WIDTH / HEIGHT)

    def draw(renderer: ctypes.c_void_p, samples: int, seed: int) -> Floats:
        # OSPRay has no seed. A camera that is upside down gives each pixel another's random numbers.
        turn = -1 if seed == 2 else 1
        committed(camera, up=[0, turn, 0])
        frame = committed(call("NewFrameBuffer", WIDTH, HEIGHT, FB_RGBA32F, FB_COLOR | FB_ACCUM))
        call("RenderFrameBlocking", frame, committed(renderer, pixelSamples=(Type.INT, samples)), camera, world)
        mapped = ctypes.cast(call("MapFrameBuffer", frame, FB_COLOR), ctypes.POINTER(ctypes.c_float))
        return np.array(np.ctypeslib.as_array(mapped, (HEIGHT, WIDTH, 4))[::-turn, ::turn, :3])

    for number, (light_samples, roulette) in enumerate(SETTINGS):
        renderer = committed(
            call("NewRenderer", b"pathtracer"),
            pixelFilter=(Type.UINT, FILTER_BOX),
            maxScatteringEvents=(Type.INT, BOUNCES),
            maxPathLength=(Type.INT, BOUNCES),
            roulettePathLength=(Type.INT, roulette),
            lightSamples=(Type.INT, light_samples),
            minContribution=0,
        )
        job.measure(f"ospray{number}", functools.partial(draw, renderer))


main()
