#version 460
#extension GL_GOOGLE_include_directive : require

// Adds some paths to the sums of each pixel of a band. It is the GPU's counterpart of path/wavefront_kernel.cpp.

#include "heap.glsl"

#include "gpu/ray_layout-glsl.hpp"

layout(constant_id = 0) const bool kNonSolids = true;
layout(constant_id = 1) const bool kObjects = true;
layout(constant_id = 2) const bool kBlocks = true;
layout(constant_id = 3) const bool kMayHaveFinishes = true;
layout(constant_id = 4) const bool kMayHaveLamps = true;
const bool kCoarse = true;
const bool kDebug = false;

layout(local_size_x = 8, local_size_y = 8) in;

uint word(uint at) { return heap.at[at]; }

#include "chunks.glsl"
#include "lanes.glsl"
#include "materials.glsl"
#include "walk.glsl"

PathScene scene;

#include "path_rays.glsl"

#include "path/serial-glsl.hpp"

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer Sums { vec4 at[]; };

void main() {
  const uvec2 at = gl_GlobalInvocationID.xy;
  if (at.x >= frame.camera.size.x || at.y >= band.rows) return;
  scene = PathScene(device_address(piece.scene));
  const uint stride = scene.layers == 0 ? 1 : kFirstLayerSum + kLayerSums * scene.layers;
  Sums sums = Sums(device_address(band.pixels + 4 * stride * (at.y * frame.camera.size.x + at.x)));
  // Neighbours start each sample together. Their rays stay coherent, which gains more than the waiting costs.
  for (uint index = piece.first_sample; index < piece.first_sample + piece.samples; ++index) {
    Sink sink;
    trace_sample(scene, sink, at.x, at.y + band.first_row, index, piece.medium);
    const vec4 light = sink.parts[kLitPart];
    const vec4 normal = sink.parts[kNormalPart];
    sums.at[0] += sink.parts[kSeenPart] + (normal.w == 0 ? vec4(light.rgb, 0) : vec4(0));
    if (normal.w == 0) continue;
    const uint layer = kFirstLayerSum + kLayerSums * (uint(normal.w) - 1);
    sums.at[1] += vec4(light.w, 1, 0, 0);
    sums.at[layer] += light_and_square(light, sink.parts[kAlbedoPart]);
    sums.at[layer + 1] += sink.parts[kAlbedoPart];
    sums.at[layer + 2] += vec4(normal.xyz, 1);
  }
}
