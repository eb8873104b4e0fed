#include "window/triangles.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

namespace cairn::editor {
namespace {

using Corners = std::array<ImDrawVert, 3>;

/// Alpha-blends two pixels, two channels at a time.
std::uint32_t blended(std::uint32_t under, std::uint32_t over, std::uint32_t opacity) {
  const std::uint32_t share = opacity + (opacity >> 7);
  const auto mixed = [&](std::uint32_t mask) {
    return ((over & mask) * share + (under & mask) * (256 - share)) >> 8 & mask;
  };
  return mixed(0xFF00FF) | mixed(0x00FF00);
}

glm::vec4 channels(ImU32 color) { return {color & 255, color >> 8 & 255, color >> 16 & 255, color >> 24}; }
std::uint32_t packed(glm::ivec4 color) { return color.r << 16 | color.g << 8 | color.b; }

/// A value that varies linearly over a triangle.
template <typename Value>
struct Slope {
  template <typename Of>
  Slope(const Corners& corners, Of of) : origin(corners[0].pos), start(of(corners[0])) {
    const glm::vec2 b(corners[1].pos.x - origin.x, corners[1].pos.y - origin.y);
    const glm::vec2 c(corners[2].pos.x - origin.x, corners[2].pos.y - origin.y);
    const float area = b.x * c.y - b.y * c.x;
    if (area == 0) return;
    across = ((of(corners[1]) - start) * c.y - (of(corners[2]) - start) * b.y) / area;
    down = ((of(corners[2]) - start) * b.x - (of(corners[1]) - start) * c.x) / area;
  }

  Value at(int x, int y) const {
    return start + across * (static_cast<float>(x) + 0.5f - origin.x) +
           down * (static_cast<float>(y) + 0.5f - origin.y);
  }

  ImVec2 origin;
  Value start;
  Value across{0};
  Value down{0};
};

/// Returns the first pixel whose centre is at or past `position`. By this fill rule, two triangles never both draw a
/// pixel of their shared edge.
int pixel_from(float position, int low, int high) {
  return static_cast<int>(std::ceil(std::clamp(position - 0.5f, static_cast<float>(low), static_cast<float>(high))));
}

void draw_triangle(Corners corners, Area clip, const Raster<std::uint8_t>& font, Canvas canvas) {
  std::ranges::sort(corners, {}, [](const ImDrawVert& corner) { return corner.pos.y; });
  const glm::vec2 texels(font.size.width, font.size.height);
  const Slope<glm::vec4> color(corners, [](const ImDrawVert& corner) { return channels(corner.col); });
  const Slope<glm::vec2> uv(corners,
                            [&](const ImDrawVert& corner) { return glm::vec2(corner.uv.x, corner.uv.y) * texels; });
  const auto sample = [&](int x, int y) {
    const glm::ivec2 texel = glm::clamp(uv.at(x, y), glm::vec2(0), texels - 1.0f);
    const glm::ivec4 own = glm::clamp(color.at(x, y) + 0.5f, 0.0f, 255.0f);
    return std::pair<std::uint32_t, std::uint32_t>(packed(own), own.a * font.at(texel.x, texel.y) / 255);
  };
  const bool is_flat = color.across == glm::vec4(0) && uv.across == glm::vec2(0);

  const int last = pixel_from(corners[2].pos.y, clip.top, clip.bottom);
  for (int y = pixel_from(corners[0].pos.y, clip.top, clip.bottom); y < last; ++y) {
    const float centre = static_cast<float>(y) + 0.5f;
    const auto crossing = [&](ImVec2 from, ImVec2 to) {
      return pixel_from(from.x + (to.x - from.x) * (centre - from.y) / (to.y - from.y), clip.left, clip.right);
    };
    const int one = crossing(corners[0].pos, corners[2].pos);
    const int other =
        centre < corners[1].pos.y ? crossing(corners[0].pos, corners[1].pos) : crossing(corners[1].pos, corners[2].pos);
    std::uint32_t* row = canvas.pixels + static_cast<std::ptrdiff_t>(y) * canvas.size.width;
    const auto [left, right] = std::minmax(one, other);
    if (is_flat && left < right) {
      const auto [over, opacity] = sample(left, y);
      for (int x = left, end = right; x < end; ++x) row[x] = blended(row[x], over, opacity);
      continue;
    }
    for (int x = left; x < right; ++x) {
      const auto [over, opacity] = sample(x, y);
      row[x] = blended(row[x], over, opacity);
    }
  }
}

/// Draws two triangles at once if they are an upright rectangle of one colour, as ImGui makes them, and returns whether
/// they were. Icons are made of thousands of those.
bool draw_as_rectangle(const ImDrawVert* vertices, const ImDrawIdx* index, Area clip, ImVec2 plain_uv, Canvas canvas) {
  if (index[3] != index[0] || index[4] != index[2]) return false;
  const std::array corners{&vertices[index[0]], &vertices[index[1]], &vertices[index[2]], &vertices[index[5]]};
  const ImVec2 low = corners[0]->pos;
  const ImVec2 high = corners[2]->pos;
  const auto is_plain = [&](const ImDrawVert* corner) {
    return corner->col == corners[0]->col && corner->uv.x == plain_uv.x && corner->uv.y == plain_uv.y;
  };
  if (corners[1]->pos.x != high.x || corners[1]->pos.y != low.y || corners[3]->pos.x != low.x ||
      corners[3]->pos.y != high.y || low.x > high.x || low.y > high.y || !std::ranges::all_of(corners, is_plain)) {
    return false;
  }
  const std::uint32_t over = packed(channels(corners[0]->col));
  const std::uint32_t opacity = corners[0]->col >> 24;
  const int left = pixel_from(low.x, clip.left, clip.right);
  const int right = pixel_from(high.x, clip.left, clip.right);
  for (int y = pixel_from(low.y, clip.top, clip.bottom), end = pixel_from(high.y, clip.top, clip.bottom); y < end;
       ++y) {
    std::uint32_t* row = canvas.pixels + static_cast<std::ptrdiff_t>(y) * canvas.size.width;
    for (int x = left; x < right; ++x) row[x] = blended(row[x], over, opacity);
  }
  return true;
}

}  // namespace

void draw_triangles(const ImDrawData& data, const Raster<std::uint8_t>& font, Canvas canvas) {
  const ImVec2 plain_uv = ImGui::GetIO().Fonts->TexUvWhitePixel;
  for (int number = 0; number < data.CmdListsCount; ++number) {
    const ImDrawList& list = *data.CmdLists[number];
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const ImVec4& box = command.ClipRect;
      Area clip{pixel_from(box.x, 0, canvas.size.width), pixel_from(box.y, 0, canvas.size.height)};
      clip.right = pixel_from(box.z, clip.left, canvas.size.width);
      clip.bottom = pixel_from(box.w, clip.top, canvas.size.height);
      const ImDrawVert* vertices = list.VtxBuffer.Data + command.VtxOffset;
      const ImDrawIdx* index = list.IdxBuffer.Data + command.IdxOffset;
      for (unsigned first = 0; first < command.ElemCount; first += 3) {
        if (first + 6 <= command.ElemCount && draw_as_rectangle(vertices, index + first, clip, plain_uv, canvas)) {
          first += 3;
          continue;
        }
        draw_triangle({vertices[index[first]], vertices[index[first + 1]], vertices[index[first + 2]]}, clip, font,
                      canvas);
      }
    }
  }
}

}  // namespace cairn::editor
