#pragma once

// What each button of the mouse does, and the part of the settings file that changes that.

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "core/modifiers.hpp"

namespace cairn::editor {

/// `wheel` stands for a wheel, or for two fingers on a trackpad.
enum class Button : std::uint8_t { left, middle, right, back, forward, wheel };

/// `pick` is a click, so it may share its button with a drag of the camera.
enum class MouseUse : std::uint8_t { tool, pick, fly, orbit, pan, zoom };

struct MouseChord {
  /// Parses text such as "Alt+Left", in any letter case.
  static Result<MouseChord> parse(std::string_view text);
  std::string text() const;

  Button button = Button::left;
  Modifiers modifiers;

  friend bool operator==(const MouseChord&, const MouseChord&) = default;
};

class MouseBindings {
 public:
  MouseBindings();

  /// Takes the settings' object of uses. A button that is given to one use leaves its old one.
  using Complain = std::function<void(const std::string& use, const std::string& problem)>;
  void bind(const nlohmann::json& uses, const Complain& complain);

  /// Returns the members of that object.
  std::vector<std::string> lines() const;

  /// Returns what a drag or a scroll does. A chord that is not bound falls back to one with fewer modifiers.
  std::optional<MouseUse> use_of(MouseChord chord) const;
  bool picks(MouseChord chord) const { return has(MouseUse::pick, chord); }

  /// Returns the chords that have a use, the trackpad's included.
  std::vector<MouseChord> chords_of(MouseUse use) const;

  /// Makes scrolling with no modifier orbit, as two fingers do in Blender.
  bool is_trackpad = false;

 private:
  static constexpr std::size_t kUses = 6;

  bool has(MouseUse use, MouseChord chord) const;
  Result<void> bind(MouseUse use, const nlohmann::json& chords, std::vector<MouseChord>& given);

  std::array<std::vector<MouseChord>, kUses> chords_;
};

}  // namespace cairn::editor
