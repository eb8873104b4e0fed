"""Draws a job with Cycles: blender --background --factory-startup --python cycles_peer.py -- JOB"""

import math
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

sys.path.append(str(Path(__file__).parent))

from job import BOUNCES, HEIGHT, SUN_DEGREES, WIDTH, Floats, Job, Part


def add_material(part: Part, atlas: object) -> object:
    material = bpy.data.materials.new("part")
    material.use_nodes = True
    tree = material.node_tree

    def node(kind: str, inputs: dict[str | int, Any]) -> Any:  # noqa: ANN401
        made = tree.nodes.new(f"ShaderNode{kind}")
        for name, value in inputs.items():
            if isinstance(value, bpy.types.Node):
                tree.links.new(value.outputs[0], made.inputs[name])
            elif isinstance(value, bpy.types.NodeSocket):
                tree.links.new(value, made.inputs[name])
            else:
                made.inputs[name].default_value = value
        return made

    color: Any = [*part.color, 1]
    if part.uv is not None:
        color = node("TexImage", {})
        color.image, color.interpolation = atlas, "Closest"
    # The Principled shader is never quite Lambertian, and is slower.
    if part.is_matte():
        shader = node("BsdfDiffuse", {"Color": color})
    else:
        specular = ((part.ior - 1) / (part.ior + 1)) ** 2 / 0.08
        finish: dict[str | int, Any] = {"Roughness": part.roughness, "Metallic": part.metalness, "Specular": specular}
        shader = node("BsdfPrincipled", {"Base Color": color, **finish})
    if part.opacity < 1:
        # As in Cairn, shadow rays and diffuse light go straight through glass. That lowers the noise.
        path = node("LightPath", {})
        is_straight = node("Math", {0: path.outputs["Is Shadow Ray"], 1: path.outputs["Diffuse Depth"]})
        glass = node("BsdfGlass", {"Color": color, "Roughness": part.roughness, "IOR": part.ior})
        clear = node("MixShader", {0: is_straight, 1: glass, 2: node("BsdfTransparent", {"Color": color})})
        shader = node("MixShader", {0: part.coat(), 1: clear, 2: shader})
    if any(part.emission):
        shader = node("AddShader", {0: shader, 1: node("Emission", {"Color": [*part.emission, 1]})})
    tree.links.new(shader.outputs[0], tree.nodes["Material Output"].inputs[0])
    return material


def add_object(data: object, toward: list[float] | None = None, position: list[float] | None = None) -> object:
    """Adds an object whose -Z looks `toward` a direction. The scene keeps Cairn's axes, with Y up."""
    made = bpy.data.objects.new("object", data)
    bpy.context.scene.collection.objects.link(made)
    if toward is not None:
        back = -Vector(toward).normalized()
        right = Vector((0, 1, 0)).cross(back).normalized()
        made.rotation_euler = Matrix((right, back.cross(right), back)).transposed().to_euler()
    made.location = position or (0, 0, 0)
    return made


def add_mesh(job: Job) -> None:
    """Adds all parts as one object, so that they share a BVH."""
    parts = job.parts
    starts = np.cumsum([0] + [len(part.positions) for part in parts])
    triangles = np.concatenate([part.triangles + start for part, start in zip(parts, starts, strict=False)])
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(np.concatenate([part.positions for part in parts]).tolist(), [], triangles.tolist())
    uv = np.concatenate([part.positions[:, :2] if part.uv is None else part.uv for part in parts])
    mesh.uv_layers.new().data.foreach_set("uv", (uv * [1, -1] + [0, 1])[triangles].ravel())
    mesh.polygons.foreach_set("material_index", np.repeat(range(len(parts)), [len(p.triangles) for p in parts]))
    atlas = bpy.data.images.load(str(job.atlas))
    for part in parts:
        mesh.materials.append(add_material(part, atlas))
    add_object(mesh)


def add_view_and_light(values: dict[str, Any]) -> None:
    scene = bpy.context.scene
    camera = bpy.data.cameras.new("camera")
    camera.sensor_fit, camera.clip_end = "VERTICAL", 1e5
    camera.angle_y = math.radians(values["fov"])
    scene.camera = add_object(camera, np.subtract(values["target"], values["eye"]).tolist(), values["eye"])
    scene.world = bpy.data.worlds.new("sky")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = [*values["sky"], 1]
    if values["sun"]:
        sun = bpy.data.lights.new("sun", "SUN")
        sun.energy = max(values["irradiance"])
        sun.color = [value / sun.energy for value in values["irradiance"]]
        sun.angle = math.radians(SUN_DEGREES)
        add_object(sun, [-value for value in values["sun"]])


def main() -> None:
    job = Job()
    bpy.ops.wm.read_factory_settings(use_empty=True)
    add_mesh(job)
    add_view_and_light(job.values)
    render, cycles = bpy.context.scene.render, bpy.context.scene.cycles
    render.engine, render.threads_mode, render.threads = "CYCLES", "FIXED", 1
    render.resolution_x, render.resolution_y, render.resolution_percentage = WIDTH, HEIGHT, 100
    render.image_settings.file_format, render.image_settings.color_depth = "OPEN_EXR", "32"
    render.filepath = str(job.folder / "cycles.exr")
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.pixel_filter_type, cycles.filter_width = "BOX", 1
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    # Cycles does not count the scattering that only samples a light.
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = cycles.transmission_bounces = BOUNCES - 1

    def draw(samples: int, seed: int) -> Floats:
        cycles.samples, cycles.seed = samples, seed
        bpy.ops.render.render(write_still=True)
        pixels = np.empty(HEIGHT * WIDTH * 4, np.float32)
        bpy.data.images.load(render.filepath).pixels.foreach_get(pixels)
        return pixels.reshape(HEIGHT, WIDTH, 4)[::-1, :, :3]

    job.measure("cycles", draw)


main()
