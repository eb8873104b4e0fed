#version 460
#extension GL_GOOGLE_include_directive : require

#include "fragment.glsl"

void main() {
  uvec4 unused;
  if (!meet_quad(unused)) discard;
}
