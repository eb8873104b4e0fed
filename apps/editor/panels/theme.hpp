#pragma once

// How the panels look, and the pieces that they share.

#include <imgui.h>

#include <optional>
#include <string>

#include "cairn/material.hpp"

namespace cairn::editor {

class Editor;

inline constexpr ImU32 kText = IM_COL32(232, 235, 240, 255);
inline constexpr ImU32 kFaintText = IM_COL32(150, 158, 172, 255);
inline constexpr ImU32 kKeyText = IM_COL32(255, 204, 102, 255);
inline constexpr ImU32 kAccent = IM_COL32(56, 116, 203, 255);
inline constexpr ImU32 kAlarm = IM_COL32(186, 32, 37, 255);

/// Builds the fonts and the style for this many pixels to a point.
void apply_theme(float scale);

/// Converts points to pixels.
float px(float points);
inline ImVec2 px(float x, float y) { return {px(x), px(y)}; }

ImFont* small_font();

inline ImU32 opaque(Color color) { return IM_COL32(color.r, color.g, color.b, 255); }

/// Starts a window that fits its contents and stays where it is put. `pivot` is the part of it that is at `at`, and
/// `ImGui::End` must follow. It never takes the caret from a field by appearing.
void begin_card(const char* name, ImVec2 at, ImVec2 pivot, ImGuiWindowFlags more = 0);

/// Draws text that is never treated as a format string. With a `width`, it wraps.
void text(const std::string& words, ImU32 color = kText, float width = 0);

/// Draws a card's title and, if `open` is given, a close button that clears it.
void heading(const char* words, bool* open = nullptr);

/// Draws a selectable row. The caller pushes an id for it, so its text may be anything.
bool list_row(const std::string& words, bool chosen, ImU32 color = kText);

/// Draws a button for an action, with its key.
void action_button(Editor& editor, const char* id, float width, const char* label = nullptr, bool is_on = false);

/// Gives the last item a tooltip with an action's name and key.
void action_tooltip(const Editor& editor, const char* id);

/// Draws a button that is lit while `is_on`, and returns whether it was pressed.
bool lit_button(const char* label, bool is_on, float width);

/// Draws such buttons side by side across `width`, and returns the one that was pressed, if any. `chosen` is lit.
std::optional<int> choice_row(std::initializer_list<const char*> labels, int chosen, float width);

/// Draws the name of the next field, which then fills the rest of `width`.
void field_label(const char* words, float width);

/// Starts a part of a card, under a small title.
void section(const char* words);

/// Draws small, faint text that wraps.
void footnote(const std::string& words, float width);

ImVec4 floats_of(Color color);
Color color_of(const ImVec4& floats);

}  // namespace cairn::editor
