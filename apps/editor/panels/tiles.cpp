#include "panels/tiles.hpp"

#include <cmath>
#include <numbers>

#include "core/editor.hpp"
#include "core/palette.hpp"
#include "panels/theme.hpp"

namespace cairn::editor {
namespace {

/// Draws in points, relative to the middle of an icon.
struct Pen {
  ImVec2 at(float x, float y) const { return {middle.x + x * unit, middle.y + y * unit}; }

  void path(std::initializer_list<ImVec2> points, bool closed = false) const {
    for (const ImVec2 point : points) list->PathLineTo(at(point.x, point.y));
    list->PathStroke(kText, closed ? ImDrawFlags_Closed : 0, 1.5f * unit);
  }

  /// The angles are in half turns, clockwise from the right.
  void arc(ImVec2 centre, ImVec2 radii, float from = 0, float to = 2) const {
    constexpr int kSteps = 24;
    for (int step = 0; step <= kSteps; ++step) {
      const float angle = std::numbers::pi_v<float> * std::lerp(from, to, static_cast<float>(step) / kSteps);
      list->PathLineTo(at(centre.x + radii.x * std::cos(angle), centre.y + radii.y * std::sin(angle)));
    }
    list->PathStroke(kText, 0, 1.5f * unit);
  }

  ImDrawList* list;
  ImVec2 middle;
  float unit;
};

void draw_icon(const Pen& pen, std::string_view id) {
  if (id == "add" || id == "remove") pen.path({{-8, 0}, {8, 0}});
  if (id == "add") pen.path({{0, -8}, {0, 8}});
  if (id == "paint") {
    pen.path({{-8, -8}, {5, -8}, {5, -3}, {-8, -3}}, true);
    pen.path({{5, -5.5f}, {8, -5.5f}, {8, 0}, {-1, 1.5f}, {-1, 9}});
  } else if (id == "select") {
    for (const float x : {-1.0f, 1.0f}) {
      for (const float y : {-1.0f, 1.0f}) pen.path({{8 * x, 3 * y}, {8 * x, 8 * y}, {3 * x, 8 * y}});
    }
  } else if (id == "objects") {
    pen.path({{0, -9}, {7, 4}, {-7, 4}}, true);
    pen.path({{0, 4}, {0, 9}});
  } else if (id == "sphere") {
    pen.arc({0, 0}, {8, 8});
    pen.arc({0, 0}, {8, 3}, 0, 1);
  } else if (id == "box") {
    pen.path({{0, -9}, {8, -4.5f}, {8, 4.5f}, {0, 9}, {-8, 4.5f}, {-8, -4.5f}}, true);
    pen.path({{-8, -4.5f}, {0, 0}, {8, -4.5f}});
    pen.path({{0, 0}, {0, 9}});
  } else if (id == "cylinder") {
    pen.arc({0, -5.5f}, {7, 3});
    pen.arc({0, 5.5f}, {7, 3}, 0, 1);
    for (const float x : {-7.0f, 7.0f}) pen.path({{x, -5.5f}, {x, 5.5f}});
  } else if (id == "line") {
    pen.path({{-4.5f, 4.5f}, {4.5f, -4.5f}});
    for (const float x : {-6.0f, 6.0f}) pen.arc({x, -x}, {2.2f, 2.2f});
  } else if (id == "flood") {
    pen.path({{-5, -0.5f}, {0, -9}, {5, -0.5f}});
    pen.arc({0, 2.7f}, {6, 6}, -0.18f, 1.18f);
  } else if (id == "inks") {
    for (const ImVec2 centre : {ImVec2(0, -3.5f), ImVec2(-4, 3.5f), ImVec2(4, 3.5f)}) pen.arc(centre, {5, 5});
  }
}

void draw_modelling_icon(const Pen& pen, std::string_view id) {
  const auto square = [&](float x, float y) {
    pen.path({{x - 3, y - 3}, {x + 3, y - 3}, {x + 3, y + 3}, {x - 3, y + 3}}, true);
  };
  if (id == "corners") {
    pen.path({{-9, 4}, {0, 0}, {9, 4}, {0, 8}}, true);
    pen.path({{9, 4}, {9, -9}});
    pen.path({{6, -6}, {9, -9}, {12, -6}});
    pen.arc({-9, 4}, {1.5f, 1.5f});
  } else if (id == "face") {
    pen.path({{-10, 4}, {0, -0.5f}, {10, 4}, {0, 8.5f}}, true);
    pen.path({{0, 4}, {0, -9}});
    pen.path({{-3.5f, -5.5f}, {0, -9}, {3.5f, -5.5f}});
  } else if (id == "smooth") {
    pen.path({{-10, -2}, {-6, -8}, {-2, -3}, {2, -9}, {6, -3}, {10, -6}});
    pen.arc({0, 8}, {10, 5}, 1, 2);
  } else if (id == "select_connected") {
    for (const ImVec2 at : {ImVec2(-6, 4), ImVec2(0, 4), ImVec2(0, -2), ImVec2(6, -2)}) square(at.x, at.y);
  } else if (id == "select_color") {
    for (const ImVec2 at : {ImVec2(-7, 4), ImVec2(0, -5), ImVec2(7, 4)}) pen.arc(at, {3, 3});
  } else if (id == "select_patch") {
    pen.path({{-8, -3}, {-2, -3}, {-2, -8}, {8, -8}, {8, 2}, {3, 2}, {3, 8}, {-8, 8}}, true);
    pen.arc({0, 0.5f}, {1, 1});
  }
}

/// The back ends have no texture but the font's, so each run of equal pixels is a rectangle.
void draw_image(const Image& image, ImVec2 corner) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto at = [&](int x, int y) {
    return ImVec2(corner.x + static_cast<float>(x), corner.y + static_cast<float>(y));
  };
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0, end = 0; x < image.size.width; x = end) {
      const Pixel pixel = image.at(x, y);
      while (end < image.size.width && image.at(end, y) == pixel) ++end;
      list.AddRectFilled(at(x, y), at(end, y + 1), IM_COL32(pixel.r, pixel.g, pixel.b, pixel.a));
    }
  }
}

void draw_finish(Finish finish, ImVec2 corner, float side) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto at = [&](float x, float y) { return ImVec2(corner.x + x * side, corner.y + y * side); };
  if (finish == Finish::glow) {
    list.AddCircleFilled(at(0.5f, 0.5f), 0.32f * side, IM_COL32(255, 255, 255, 110));
    list.AddCircleFilled(at(0.5f, 0.5f), 0.17f * side, IM_COL32_WHITE);
  } else if (finish == Finish::glass) {
    list.AddRectFilled(at(0.12f, 0.12f), at(0.5f, 0.5f), IM_COL32(0, 0, 0, 70));
    list.AddRectFilled(at(0.5f, 0.5f), at(0.88f, 0.88f), IM_COL32(0, 0, 0, 70));
  } else if (finish == Finish::metal) {
    list.AddLine(at(0.15f, 0.6f), at(0.6f, 0.15f), IM_COL32(255, 255, 255, 200), 0.14f * side);
    list.AddLine(at(0.4f, 0.82f), at(0.82f, 0.4f), IM_COL32(0, 0, 0, 80), 0.14f * side);
  }
}

}  // namespace

void small_text(ImVec2 at, float align, ImU32 color, const std::string& words) {
  ImFont* font = small_font();
  const float width = font->CalcTextSizeA(font->FontSize, FLT_MAX, 0, words.c_str()).x;
  ImGui::GetWindowDrawList()->AddText(font, font->FontSize, {at.x - align * width, at.y}, color, words.c_str());
}

ImVec2 blank_button(Editor& editor, const std::string& id, float width, bool chosen) {
  ImGui::PushStyleColor(ImGuiCol_Button, chosen ? kAccent : 0);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, chosen ? kAccent : ImGui::GetColorU32(ImGuiCol_ButtonHovered));
  if (ImGui::Button(("##" + id).c_str(), px(width, kTileHeight))) editor.perform(id);
  ImGui::PopStyleColor(2);
  const ImVec2 corner = ImGui::GetItemRectMin();
  ImGui::SameLine(0, px(kTileGap));
  return corner;
}

void tile(Editor& editor, const char* id, bool chosen, const std::string& label, float width) {
  const ImVec2 corner = blank_button(editor, id, width, chosen);
  const float middle = corner.x + px(width / 2);
  const Pen pen{ImGui::GetWindowDrawList(), {middle, corner.y + px(19)}, px(100) / 100};
  draw_icon(pen, id);
  draw_modelling_icon(pen, id);
  small_text({middle, corner.y + px(33)}, 0.5f, kText, label);
  const std::string key = editor.settings.key_of(id);
  if (key.size() <= 3) small_text({corner.x + px(width - 4), corner.y + px(2)}, 1, kKeyText, key);
  if (key.size() > 3) action_tooltip(editor, id);
}

void draw_ink(Editor& editor, const Ink& ink, ImVec2 corner, float side) {
  const Material* material = std::get_if<Material>(&ink);
  const bool is_block = material != nullptr && !material->block.empty();
  if (const Image* icon =
          is_block ? editor.icons.of(*material, static_cast<int>(side), editor.viewport.blocks) : nullptr) {
    draw_image(*icon, corner);
    return;
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 end(corner.x + side, corner.y + side);
  list.AddRectFilled(corner, end, opaque(color_of(ink)), is_block ? 0 : side / 5);
  draw_finish(finish_of(entry_of_ink(ink)), corner, side);
}

std::string ink_name(const Ink& ink) {
  std::string name = ink_text(ink);
  if (name.starts_with('#'))
    return name + std::array{"", ", glow", ", glass", ", metal"}.at(static_cast<int>(finish_of(entry_of_ink(ink))));
  name.resize(std::min(name.find('['), name.size()));
  name.erase(0, name.find(':') + 1);
  std::ranges::replace(name, '_', ' ');
  return name;
}

}  // namespace cairn::editor
