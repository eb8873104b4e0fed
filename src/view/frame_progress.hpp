#pragma once

#include "base/error.hpp"
#include "cairn/render.hpp"

namespace cairn {

/// Tells the caller's progress callback, if there is one, what fraction of a frame is drawn. Fails if it asks to stop.
inline Result<void> report_drawn(const RenderOptions& options, double fraction) {
  if (!options.progress || options.progress({"drawing", fraction})) return {};
  return fail(ErrorCode::cancelled, "drawing was cancelled");
}

}  // namespace cairn
