#version 460
#extension GL_GOOGLE_include_directive : require

// A shader that writes to memory otherwise runs before its depth test, and hidden water would fill the per-pixel lists.
layout(early_fragment_tests) in;

#include "fragment.glsl"

void main() {
  uvec4 unused;
  meet_quad(unused);
}
