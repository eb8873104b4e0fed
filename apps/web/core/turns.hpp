#pragma once

#include <chrono>
#include <cstddef>
#include <functional>

#include "cairn/result.hpp"

namespace cairn::web {

/// Spreads a long job over several calls. A worker hears no message while it computes, and only special headers would
/// let it share a flag with the page.
///
/// The job must do its work in one `parallel_for`, and be safe to start again. Each turn runs it anew, with only the
/// next items of that loop, and then stops it as an error would.
class Turns {
 public:
  /// Whether the job is now done. A turn does at least one item.
  Result<bool> take(std::chrono::milliseconds length, const std::function<Result<void>()>& job);

 private:
  std::size_t next_ = 0;
};

}  // namespace cairn::web
