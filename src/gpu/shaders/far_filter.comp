#version 460
#extension GL_GOOGLE_include_directive : require

// Applies the far filter of view/frame_plan.hpp, as render/far_filter_kernel.cpp does.

#include "heap.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

CAIRN_GLSL_PUSH_CONSTANTS Arguments {
  WordPointer heap;
  FarFilterRows job;
};

uint word(uint at) { return heap.at[at]; }

uint place_of(ivec2 pixel) {
  pixel = clamp(pixel, ivec2(0), job.size - 1);
  return (pixel.y - job.first_drawn_row) * job.size.x + pixel.x;
}

void main() {
  const ivec2 local = ivec2(gl_GlobalInvocationID.xy);
  if (local.x >= job.size.x || local.y >= job.rows) return;
  const ivec2 pixel = local + ivec2(0, job.first_row);
  vec4 sum = vec4(0);
  uint tiers = 0;
  for (int i = 0; i < 9; ++i) {
    const ivec2 offset = ivec2(i % 3, i / 3) - 1;
    const uint place = place_of(pixel + offset);
    const vec2 weights = mix(vec2(job.weight), vec2(1 - 2 * job.weight), equal(offset, ivec2(0)));
    const vec4 color = unpackUnorm4x8(word(job.pixels + place));
    sum += weights.x * weights.y * color.a * vec4(color.rgb * color.rgb, 1);
    tiers |= word(job.tiers + place);
  }
  Results(heap).at[job.filtered + local.y * job.size.x + local.x] =
      tiers == 0 ? word(job.pixels + place_of(pixel)) : packUnorm4x8(vec4(sqrt(sum.rgb / max(sum.a, 1e-6)), sum.a));
}
