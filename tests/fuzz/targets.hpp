#pragma once

// Each parser that reads what users bring, as a function of any bytes.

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

  /// Parses the input and uses the result. It throws if that breaks a promise.
  Result<void> (*run)(const std::string& input);
};

std::span<const Target> targets();

/// An input that is several files has this between them.
inline constexpr std::string_view kNextFile = "\n--8<--\n";

}  // namespace cairn::fuzz
