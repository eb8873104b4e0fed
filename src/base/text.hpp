#pragma once

#include <string>

namespace cairn {

/// Converts only ASCII letters, so that the result is the same in every locale.
inline std::string lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return text;
}

/// Whether `name` is `prefix`, then `count` hexadecimal digits in lower case, then `suffix`.
inline bool has_hex_digits_between(std::string_view name, std::string_view prefix, std::size_t count,
                                   std::string_view suffix) {
  return name.size() == prefix.size() + count + suffix.size() && name.starts_with(prefix) && name.ends_with(suffix) &&
         name.substr(prefix.size(), count).find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace cairn
