#pragma once

// Buttons with icons, and the pictures of inks.

#include <imgui.h>

#include <string>

#include "cairn/edit.hpp"

namespace cairn::editor {

class Editor;

// These sizes are in points.
inline constexpr float kTileWidth = 56;
inline constexpr float kTileHeight = 50;
inline constexpr float kTileGap = 2;

/// `align` is the point of the text that lands at `at`: 0 for the left and 1 for the right.
void small_text(ImVec2 at, float align, ImU32 color, const std::string& words);

/// Draws an action's button with no label, and returns its top left corner. The next item goes beside it.
ImVec2 blank_button(Editor& editor, const std::string& id, float width, bool chosen);

/// Draws such a button with the action's icon. A short key is shown on it, and a long one in its tooltip.
void tile(Editor& editor, const char* id, bool chosen, const std::string& label, float width = kTileWidth);

/// Draws a square of `side` pixels: a block's icon, or a colour with a mark for its finish.
void draw_ink(Editor& editor, const Ink& ink, ImVec2 corner, float side);

/// Returns a name for display, as in "oak planks" or "#ffd68c, glow".
std::string ink_name(const Ink& ink);

}  // namespace cairn::editor
