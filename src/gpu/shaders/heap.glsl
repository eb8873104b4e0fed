// Every shader starts with this file. It brings in the definitions that are shared with C++, and a few basic functions.

#include "view/glsl.hpp"

#include "blocks/fluid_height-glsl.hpp"
#include "blocks/material_parameters-glsl.hpp"
// Each shader defines this to read a word of the heap.
uint word(uint at);

#include "light/light_volume-glsl.hpp"

#include "light/contact_map-glsl.hpp"
#include "light/point_light-glsl.hpp"
#include "light/sky_map-glsl.hpp"
#include "view/film-glsl.hpp"
#include "view/lighting-glsl.hpp"

#include "gpu/frame_layout-glsl.hpp"

// This is a writable view of the heap.
layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Results { uint at[]; };

// `frames` is a push constant of every shader, and points to one record.
#define frame frames.at[0]

#define kInfinity uintBitsToFloat(0x7F800000u)

// Returns the direction of the ray through a point of a pixel, or its origin if the camera is orthographic.
vec3 spread(CameraRecord camera, ivec2 pixel, vec2 within) {
  const vec2 at = (vec2(pixel) - vec2(camera.size) / 2) + within;
  precise vec3 sum = ((camera.parallel != 0 ? camera.origin : camera.forward) + at.y * camera.down) + at.x * camera.right;
  return sum;
}

vec3 face_normal(uint face) { return vec3(equal(uvec3(face / 2), uvec3(0, 1, 2))) * ((face & 1) != 0 ? 1 : -1); }
