#pragma once

#include <chrono>
#include <cstddef>
#include <functional>

#include "cairn/result.hpp"

namespace cairn::web {

/// Time-slices a long job over several calls. A worker receives no message while it computes, and only special HTTP
/// headers would let it share a flag with the page.
///
/// The job must do its work in one `parallel_for`, and be safe to start again. Each turn runs it again, with only the
/// next items of that loop, and then stops it as an error would.
class Turns {
 public:
  /// Runs one turn, which does at least one item. Returns whether the job is now done.
  Result<bool> take(std::chrono::milliseconds length, const std::function<Result<void>()>& job);

 private:
  std::size_t next_ = 0;
};

}  // namespace cairn::web
