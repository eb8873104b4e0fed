#version 460
#extension GL_GOOGLE_include_directive : require

// A shader that writes to memory is otherwise run before its depth test, and hidden water would take the veils' room.
layout(early_fragment_tests) in;

#include "fragment.glsl"

void main() {
  uvec4 unused;
  meet_quad(unused);
}
