#pragma once

#include <functional>
#include <string_view>

namespace cairn {

/// How far a long job has come.
struct Progress {
  std::string_view stage{};  ///< A label for display, as in "tier 2". It is valid only during the callback.
  double fraction = 0;       ///< The estimated share of the whole job that is done, from 0 to 1. It never decreases.
};

/// Called often, on the thread that started the job. Returning false stops it with `ErrorCode::cancelled`.
using ProgressCallback = std::function<bool(const Progress&)>;

}  // namespace cairn
