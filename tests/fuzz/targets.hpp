#pragma once

// A fuzz target for each parser of user input, as a function of arbitrary bytes.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/result.hpp"

namespace cairn::fuzz {

using Seeds = std::vector<std::string>;

struct Target {
  std::string_view name;

  /// Valid inputs, which between them use most of the grammar.
  Seeds (*seeds)();

  /// Parses the input and uses the result. It throws if that breaks an invariant.
  Result<void> (*run)(const std::string& input);
};

std::span<const Target> targets();

/// Those of them that are for publishing.
std::vector<Target> site_targets();

/// This separates the files of an input that has several.
inline constexpr std::string_view kNextFile = "\n--8<--\n";

}  // namespace cairn::fuzz
