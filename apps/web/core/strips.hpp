#pragma once

#include "cairn/render.hpp"

namespace cairn::web {

/// Draws parts of frames, of which other workers draw the rest.
class StripRenderer {
 public:
  /// Call it before the first strip of a view. It forgets which tiers the last view chose, as every worker must choose
  /// alike, and lets the cache drop what that view did not use.
  void start_view(const Scene& scene, RenderOptions options);

  /// Draws the columns from `left` up to `right`. The rest of the frame is unspecified.
  Result<const Frame*> draw(const Scene& scene, RenderOptions options, int left, int right);

 private:
  Renderer renderer_;
  Frame frame_;
};

}  // namespace cairn::web
