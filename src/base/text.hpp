#pragma once

#include <string>

namespace cairn {

/// Of ASCII letters only, so that it is the same in every locale.
inline std::string lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return text;
}

}  // namespace cairn
