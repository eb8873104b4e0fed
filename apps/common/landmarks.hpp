#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace cairn::cli {

/// Returns the block pattern that finds what a word such as "village" or "villages" names, or else the text itself.
constexpr std::string_view landmark_pattern(std::string_view text) {
  using Landmark = std::pair<std::string_view, std::string_view>;
  constexpr std::array kLandmarks{Landmark{"village", "bell"},
                                  Landmark{"dungeon", "spawner"},
                                  Landmark{"stronghold", "end_portal_frame"},
                                  Landmark{"portal", "nether_portal"},
                                  Landmark{"diamond", "*diamond_ore"},
                                  Landmark{"bed", "*_bed"}};
  const std::string_view singular = text.ends_with('s') ? text.substr(0, text.size() - 1) : text;
  for (const auto& [word, pattern] : kLandmarks) {
    if (singular == word) return pattern;
  }
  return text;
}

}  // namespace cairn::cli
