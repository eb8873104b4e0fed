#pragma once

#include <array>

namespace cairn::cli {

struct NamedTime {
  const char* name;
  int minute;  ///< From midnight.
};

inline constexpr std::array kNamedTimes{NamedTime{"dawn", 6 * 60 + 40}, NamedTime{"day", 11 * 60},
                                        NamedTime{"dusk", 17 * 60 + 35}, NamedTime{"night", 22 * 60}};

}  // namespace cairn::cli
