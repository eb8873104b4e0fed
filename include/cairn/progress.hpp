#pragma once

#include <functional>
#include <string_view>

namespace cairn {

/// How far a long job has come.
struct Progress {
  std::string_view stage{};  ///< For people, as in "tier 2". It lasts only for the call.
  double fraction = 0;       ///< Of the whole job: an estimate from 0 to 1 that never falls.
};

/// Called often, on the thread that started the job. Returning false stops it with `ErrorCode::cancelled`.
using ProgressCallback = std::function<bool(const Progress&)>;

}  // namespace cairn
