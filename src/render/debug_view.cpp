#include "render/debug_view.hpp"

#include <cmath>
#include <glm/common.hpp>

namespace cairn {
namespace {

using Rgb = glm::ivec3;

Rgb tint_of(int tier) {
  constexpr std::array<Rgb, 6> kTints{
      {{60, 200, 80}, {250, 220, 50}, {250, 110, 40}, {220, 60, 170}, {90, 90, 250}, {40, 210, 220}}};
  return kTints[tier % kTints.size()];
}

/// Returns the debug colour of a cube's face. `bit` is the index of the face in its patch.
Rgb color_of_face(DebugView view, const Target& target, int bit, glm::vec2 in_patch, Rgb own) {
  const glm::ivec2 cell(bit & 7, bit >> 3);
  if (view == DebugView::uv_checker) {
    const glm::vec2 uv = glm::clamp(in_patch - glm::vec2(cell), 0.0f, 1.0f);
    return {40 + 200 * uv.x, 40 + 200 * uv.y, (uv.x < 0.5f) == (uv.y < 0.5f) ? 40 : 240};
  }
  const auto is_outermost = [&](int axis, int along) {
    return (target.patch->brick_start(axis) + along + 1) % kChunkSize < 2;
  };
  const int axis = target.patch->axis();
  return is_outermost(kAxisU[axis], cell.x) || is_outermost(kAxisV[axis], cell.y) ? tint_of(target.tier) : own;
}

}  // namespace

void recolor_for(DebugView view, const TileHits& hits, PerRay<std::uint32_t>& colors) {
  for (int ray = 0; ray < kTileRays; ++ray) {
    const Target& target = hits.targets[hits.face[ray] / 64];
    const auto bytes = [](std::uint32_t word) { return Rgb(word & 255, word >> 8 & 255, word >> 16 & 255); };
    Rgb color = bytes(colors[ray]);
    if (view == DebugView::tiers) {
      color = (color + 2 * tint_of(target.tier)) / 3;
    } else if (view == DebugView::normals) {
      color = bytes(hits.normal[ray] ^ 0x808080);
    } else if (view != DebugView::cost && target.patch != nullptr && !target.is_clear) {
      color = color_of_face(view, target, static_cast<int>(hits.face[ray] % 64), {hits.u[ray], hits.v[ray]}, color);
    }
    colors[ray] = (colors[ray] & 0xFF000000) | color.r | color.g << 8 | color.b << 16;
  }
}

glm::vec3 heat_of(std::uint32_t tests) {
  const float heat = glm::clamp((std::log2(1 + static_cast<float>(tests)) - 3) / 8, 0.0f, 1.0f);
  const glm::vec3 ramp = glm::clamp(1.5f - glm::abs(3.5f * heat - glm::vec3(3, 2, 0.75f)), 0.0f, 1.0f);
  return ramp * ramp;
}

}  // namespace cairn
