#version 460
#extension GL_GOOGLE_include_directive : require

#include "fragment.glsl"

layout(location = 0) out uvec4 surface;

void main() {
  uvec4 found;
  const bool meets = meet_quad(found);
  surface = found;
  if (!meets) discard;
}
