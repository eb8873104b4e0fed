#pragma once

#include <imgui.h>

#include <cstdint>

#include "cairn/image.hpp"

namespace cairn::editor {

/// Rows of 0xXXRRGGBB.
struct Canvas {
  std::uint32_t* pixels = nullptr;
  Size size;
};

/// Rasterises ImGui's triangles onto the canvas. `font` is the alpha of their one texture. SDL's own software
/// rasteriser snaps corners to whole pixels, which breaks every curve.
void draw_triangles(const ImDrawData& data, const Raster<std::uint8_t>& font, Canvas canvas);

}  // namespace cairn::editor
