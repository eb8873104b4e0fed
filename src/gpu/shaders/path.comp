#version 460
#extension GL_GOOGLE_include_directive : require

// Adds some paths to the sums of each pixel of a band. It is the GPU's counterpart of path/wavefront_kernel.cpp.

#include "heap.glsl"

#include "gpu/ray_layout-glsl.hpp"

layout(constant_id = 0) const bool kNonSolids = true;
layout(constant_id = 1) const bool kObjects = true;
layout(constant_id = 2) const bool kBlocks = true;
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

void add_sample(Sums sums, Sink sink) {
  const vec4 light = sink.parts[kLitPart];
  const vec4 normal = sink.parts[kNormalPart];
  sums.at[0] += sink.parts[kSeenPart] + (normal.w == 0 ? vec4(light.rgb, 0) : vec4(0));
  if (normal.w == 0) return;
  const uint layer = kFirstLayerSum + kLayerSums * (uint(normal.w) - 1);
  sums.at[1] += vec4(light.w, 1, 0, 0);
  sums.at[layer] += light_and_square(light, sink.parts[kAlbedoPart]);
  sums.at[layer + 1] += sink.parts[kAlbedoPart];
  sums.at[layer + 2] += vec4(normal.xyz, 1);
}

void main() {
  const uvec2 at = gl_GlobalInvocationID.xy;
  if (at.x >= frame.camera.size.x || at.y >= band.rows) return;
  scene = PathScene(device_address(piece.scene));
  const uint stride = scene.layers == 0 ? 1 : kFirstLayerSum + kLayerSums * scene.layers;
  Sums sums = Sums(device_address(band.pixels + 4 * stride * (at.y * frame.camera.size.x + at.x)));

  // A thread starts its next sample at once, and does not wait for its neighbours' longer paths.
  Sink sink;
  Walker walker;
  bool is_busy = false;
  for (uint done = 0; done < piece.samples;) {
    if (!is_busy) walker = start_sample(scene, sink, at.x, at.y + band.first_row, piece.first_sample + done, piece.medium);
    is_busy = trace_next_ray(scene, sink, walker);
    if (!is_busy) {
      add_sample(sums, sink);
      ++done;
    }
  }
}
