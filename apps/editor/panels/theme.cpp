#include "panels/theme.hpp"

#include <imgui_internal.h>

#include <cmath>

#include "core/editor.hpp"

namespace cairn::editor {
namespace {

constexpr float kFontPoints = 16;

// NOLINTNEXTLINE(modernize-avoid-c-arrays): a std::array could not deduce a size this large.
constexpr unsigned char kFont[] = {
#include <font.inc>
};

void set_colors(ImGuiStyle& style) {
  const auto set = [&](std::initializer_list<ImGuiCol> parts, ImU32 color) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
  };
  set({ImGuiCol_Text}, kText);
  set({ImGuiCol_TextDisabled}, kFaintText);
  set({ImGuiCol_WindowBg}, IM_COL32(24, 27, 33, 240));
  set({ImGuiCol_MenuBarBg, ImGuiCol_PopupBg}, IM_COL32(28, 31, 38, 255));
  set({ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg}, IM_COL32(0, 0, 0, 50));
  set({ImGuiCol_Border, ImGuiCol_Separator}, IM_COL32(255, 255, 255, 30));
  set({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Tab}, IM_COL32(255, 255, 255, 22));
  set({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered},
      IM_COL32(255, 255, 255, 44));
  set({ImGuiCol_FrameBgActive}, IM_COL32(255, 255, 255, 56));
  set({ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TabActive, ImGuiCol_PlotHistogram,
       ImGuiCol_SliderGrabActive},
      kAccent);
  set({ImGuiCol_SliderGrab}, IM_COL32(56, 116, 203, 170));
  set({ImGuiCol_CheckMark}, IM_COL32(120, 176, 255, 255));
  // A backdrop that fades in would need extra frames.
  set({ImGuiCol_ModalWindowDimBg}, 0);
}

}  // namespace

void apply_theme(float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  style = ImGuiStyle();
  set_colors(style);
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 5};
  style.ItemSpacing = {8, 6};
  style.WindowRounding = style.PopupRounding = 8;
  style.FrameRounding = style.GrabRounding = style.ChildRounding = style.TabRounding = 5;
  style.WindowBorderSize = 0;
  style.WindowMinSize = {8, 8};
  style.AntiAliasedLinesUseTex = false;
  style.ScaleAllSizes(scale);

  // Latin, Greek, Cyrillic and punctuation.
  static constexpr std::array<ImWchar, 9> kLetters{0x20, 0x24F, 0x370, 0x52F, 0x1E00, 0x1EFF, 0x2010, 0x2027, 0};
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  fonts.Clear();
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  // One texel for each pixel, so that text is as sharp without filtering.
  config.OversampleH = 1;
  config.PixelSnapH = true;
  config.RasterizerMultiply = 1.15f;
  for (const float points : {kFontPoints, 13.0f}) {
    fonts.AddFontFromMemoryTTF(const_cast<unsigned char*>(kFont), sizeof kFont, std::round(points * scale), &config,
                               kLetters.data());
  }
  fonts.Build();
}

float px(float points) { return std::round(points * ImGui::GetIO().Fonts->Fonts[0]->FontSize / kFontPoints); }

ImFont* small_font() { return ImGui::GetIO().Fonts->Fonts[1]; }

void begin_card(const char* name, ImVec2 at, ImVec2 pivot, ImGuiWindowFlags more) {
  ImGui::SetNextWindowPos(at, ImGuiCond_Always, pivot);
  ImGui::Begin(name, nullptr,
               more | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoNavFocus | ImGuiWindowFlags_NoFocusOnAppearing);
}

void text(const std::string& words, ImU32 color, float width) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::PushTextWrapPos(width > 0 ? ImGui::GetCursorPosX() + width : -1);
  ImGui::TextUnformatted(words.c_str());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

void heading(const char* words, bool* open) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  text(words);
  const float right = ImGui::GetWindowPos().x + ImGui::GetWindowContentRegionMax().x;
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  if (open != nullptr &&
      ImGui::CloseButton(ImGui::GetID(words), {right - ImGui::GetFontSize() - padding.x, at.y - padding.y}))
    *open = false;
  ImGui::Separator();
}

bool list_row(const std::string& words, bool chosen, ImU32 color) {
  const float left = ImGui::GetCursorPosX();
  const bool clicked = ImGui::Selectable(
      "##row", chosen, 0, {std::max(ImGui::CalcTextSize(words.c_str()).x, ImGui::GetContentRegionAvail().x), 0});
  ImGui::GetWindowDrawList()->AddText(
      {ImGui::GetWindowPos().x + left, ImGui::GetItemRectMin().y + ImGui::GetStyle().ItemSpacing.y / 2}, color,
      words.c_str());
  return clicked;
}

bool lit_button(const char* label, bool is_on, float width) {
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered})
    ImGui::PushStyleColor(part, is_on ? kAccent : ImGui::GetColorU32(part));
  const bool pressed = ImGui::Button(label, {width, 0});
  ImGui::PopStyleColor(2);
  return pressed;
}

std::optional<int> choice_row(std::initializer_list<const char*> labels, int chosen, float width) {
  const float gap = px(3);
  const float each = (width + gap) / static_cast<float>(labels.size()) - gap;
  std::optional<int> pressed;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  for (int number = 0; const char* label : labels) {
    if (number > 0) ImGui::SameLine(0, gap);
    if (lit_button(label, number == chosen, std::floor(each))) pressed = number;
    ++number;
  }
  ImGui::PopStyleVar();
  return pressed;
}

void field_label(const char* words, float width) {
  constexpr float kLabelWidth = 70;
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  text(words, kFaintText);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + px(kLabelWidth));
  ImGui::SetNextItemWidth(width - px(kLabelWidth));
}

void footnote(const std::string& words, float width) {
  ImGui::PushFont(small_font());
  text(words, kFaintText, width);
  ImGui::PopFont();
}

void section(const char* words) {
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(3));
  footnote(words, 0);
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - px(2));
}

ImVec4 floats_of(Color color) { return ImGui::ColorConvertU32ToFloat4(opaque(color)); }

Color color_of(const ImVec4& floats) {
  const ImU32 bits = ImGui::ColorConvertFloat4ToU32(floats);
  return {static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits >> 8), static_cast<std::uint8_t>(bits >> 16)};
}

void action_tooltip(const Editor& editor, const char* id) {
  if (!ImGui::IsItemHovered()) return;
  ImGui::BeginTooltip();
  text(action(id).label);
  ImGui::SameLine();
  text(editor.settings.key_of(id), kKeyText);
  ImGui::EndTooltip();
}

void action_button(Editor& editor, const char* id, float width, const char* label, bool is_on) {
  ImGui::PushID(id);
  ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, {0, 0.5f});
  const bool pressed = lit_button(label != nullptr ? label : action(id).label.c_str(), is_on, width);
  ImGui::PopStyleVar();
  ImGui::PopID();
  const std::string key = editor.settings.key_of(id);
  ImFont* font = small_font();
  const ImVec2 size = font->CalcTextSizeA(font->FontSize, FLT_MAX, 0, key.c_str());
  const ImVec2 end = ImGui::GetItemRectMax();
  ImGui::GetWindowDrawList()->AddText(font, font->FontSize,
                                      {end.x - size.x - px(7), end.y - (ImGui::GetFrameHeight() + size.y) / 2},
                                      kKeyText, key.c_str());
  if (pressed) editor.perform(id);
}

}  // namespace cairn::editor
