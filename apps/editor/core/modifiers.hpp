#pragma once

#include <string>
#include <string_view>

#include "kit/disk.hpp"

namespace cairn::editor {

struct Modifiers {
  /// Removes the likes of "ctrl+" from the start of `text`, which must be `squeezed`, and returns them.
  static Modifiers take_from(std::string& text) {
    Modifiers held;
    for (std::size_t plus = 0; (plus = text.find('+', 1)) != std::string::npos; text.erase(0, plus + 1)) {
      const std::string word = text.substr(0, plus);
      if (word != "ctrl" && word != "control" && word != "shift" && word != "alt") break;
      held = {held.ctrl || word[0] == 'c', held.shift || word[0] == 's', held.alt || word[0] == 'a'};
    }
    return held;
  }

  /// As in "Ctrl+Shift+".
  std::string text() const { return std::string(ctrl ? "Ctrl+" : "") + (shift ? "Shift+" : "") + (alt ? "Alt+" : ""); }

  bool ctrl = false;
  bool shift = false;
  bool alt = false;

  friend bool operator==(const Modifiers&, const Modifiers&) = default;
};

/// Returns the name of a key or a button in lower case, with no spaces.
inline std::string squeezed(std::string_view text) {
  std::string plain = lower_cased(text);
  std::erase(plain, ' ');
  return plain;
}

}  // namespace cairn::editor
