#pragma once

#include <string>

#include "base/cursor.hpp"
#include "base/error.hpp"

namespace cairn {

/// Formats a number for messages, as in 2,654,208.
inline std::string with_commas(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(text.begin() + at, ',');
  return text;
}

/// Returns the error for a cursor that overran, or would overrun, in `part` of the file.
inline tl::unexpected<Error> ends_inside(std::string_view part, const Cursor& input) {
  return fail(ErrorCode::damaged, "the file ends inside {} at byte {}; it may be an unfinished download", part,
              with_commas(input.offset() + input.remaining()));
}

}  // namespace cairn
