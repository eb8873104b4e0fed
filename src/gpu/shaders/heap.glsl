// What every shader shares: the heap, the frame, and colours. frame_data.hpp has the same structures for the host.

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Words { uint at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Results { uint at[]; };

#define kInfinity uintBitsToFloat(0x7F800000u)

// A camera as lens.hpp describes it.
struct RayGenerator {
  vec3 origin;
  vec3 forward;
  vec3 right;
  vec3 down;
  float start_depth;
  uint parallel;
  ivec2 size;
};

struct Lighting {
  vec3 sun;
  vec3 sunlight;
  vec3 from_above;
  vec3 from_below;
  vec3 from_bounce;
  vec3 zenith;
  vec3 horizon;
  vec3 nadir;
  vec3 glow;
  uint plain_background;
  float haze_start;
  float haze_per_voxel;
};

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Frame {
  RayGenerator ray_generator;
  Lighting lighting;
  uint debug;
  uint blue_first;
  uint sample_count;  // 0 for the pixel's centre alone.
  uint samples;       // Where their pairs of floats are.
  uint inside;        // The colour and opacity of the world's voxel that holds the eye, or 0.
  uint inside_emission;
  uint inside_tier;
};

// Some rows of the picture, and where in the heap they go. A place of 0 is not wanted.
struct Band {
  int first_row;
  int rows;
  uint pixels;
  uint depths;
  uint counts;  // Of pixels, for each tier.
};

vec3 to_linear(vec3 srgb) {
  return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThan(srgb, vec3(0.04045)));
}

uint encode_pixel(vec3 light, bool blue_first) {
  light = clamp(light, 0.0, 1.0);
  const vec3 srgb = mix(1.055 * pow(light, vec3(1 / 2.4)) - 0.055, light * 12.92, lessThan(light, vec3(0.0031308)));
  return packUnorm4x8(vec4(blue_first ? srgb.bgr : srgb, 1));
}

// The origin of a parallel ray, or else the direction, through a point of a pixel.
vec3 spread(RayGenerator ray_generator, ivec2 pixel, vec2 within) {
  const vec2 at = (vec2(pixel) - vec2(ray_generator.size) / 2) + within;
  precise vec3 sum = ((ray_generator.parallel != 0 ? ray_generator.origin : ray_generator.forward) + at.y * ray_generator.down) + at.x * ray_generator.right;
  return sum;
}

vec3 face_normal(uint face) { return vec3(equal(uvec3(face / 2), uvec3(0, 1, 2))) * ((face & 1) != 0 ? 1 : -1); }
