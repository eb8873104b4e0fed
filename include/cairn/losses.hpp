#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace cairn {

/// What a reader left out or a writer could not hold: a count, never 0, for each kind of thing. docs/formats.md lists
/// the kinds.
using Losses = std::map<std::string, std::uint64_t>;

/// Formats a loss for display, as in "block entities: 3 (the contents of chests, the text of signs and the like)".
std::string describe_loss(std::string_view kind, std::uint64_t count);

}  // namespace cairn
