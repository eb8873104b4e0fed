// Colours the debug views on the GPU. render/debug_view.cpp does so on the CPU.

const uint kDebugTiers = 1;
const uint kDebugChunks = 2;
const uint kDebugNormals = 3;
const uint kDebugUvChecker = 4;
const uint kDebugCost = 5;

vec3 tint_of(uint tier) {
  const vec3 tints[6] = {vec3(60, 200, 80),  vec3(250, 220, 50), vec3(250, 110, 40),
                         vec3(220, 60, 170), vec3(90, 90, 250),  vec3(40, 210, 220)};
  return tints[tier % 6];
}

vec3 debug_color(vec3 srgb, uint tier, vec3 normal) {
  if (frame.debug == kDebugTiers) return floor((round(srgb * 255) + 2 * tint_of(tier) + 0.5) / 3) / 255;
  return frame.debug == kDebugNormals ? (round(normal * 127) + 128) / 255 : srgb;
}

// Returns the debug colour of a cube's face. `cell` is its position in its chunk, and `point` is within that cell.
vec3 debug_color_of_face(vec3 srgb, uint tier, uint face, ivec3 cell, vec3 point) {
  const int u = face / 2 == 1 ? 0 : 1;
  const int v = face / 2 == 2 ? 0 : 2;
  if (frame.debug == kDebugUvChecker) {
    const vec2 uv = clamp(vec2(point[u], point[v]), 0, 1);
    return floor(vec3(40 + 200 * uv, (uv.x < 0.5) == (uv.y < 0.5) ? 40 : 240)) / 255;
  }
  return frame.debug == kDebugChunks && min((cell[u] + 1) % 32, (cell[v] + 1) % 32) < 2 ? tint_of(tier) / 255 : srgb;
}

// A ray here takes fewer steps than a whole tile does on the CPU, so this heat map has its own scale.
vec3 heat_of(uint steps) {
  const float heat = clamp((log2(1 + float(steps)) - 2) / 6, 0, 1);
  const vec3 ramp = clamp(1.5 - abs(3.5 * heat - vec3(3, 2, 0.75)), 0, 1);
  return ramp * ramp;
}
