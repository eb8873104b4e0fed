#pragma once

// Renders a view to a file, exactly as `cairn render` would.

#include <memory>
#include <vector>

#include "cairn/render.hpp"
#include "kit/disk.hpp"

namespace cairn::editor {

/// Makes a renderer for work in the background, on a real GPU if the window has one.
using RendererMaker = std::function<std::unique_ptr<FrameRenderer>()>;

/// Draws with `renderer`. If that is a GPU that fails, or that would lose detail, the CPU takes its place.
Result<void> draw_in_full(std::unique_ptr<FrameRenderer>& renderer, const Scene& scene, const RenderOptions& options,
                          Frame& frame);

struct Picture {
  RenderOptions options;
  Path path;           ///< Its extension gives the format.
  int frames = 0;      ///< For a turntable: how many frames go once round the camera's target.
  bool plays = false;  ///< Whether a turntable plays the scene's animations.
};

/// Returns the files that a picture is written to, or fails if its name has no suitable extension.
Result<std::vector<Path>> files_of(const Picture& picture);

Result<void> write_picture(Scene scene, const Picture& picture, std::unique_ptr<FrameRenderer> renderer,
                           const ProgressCallback& progress);

}  // namespace cairn::editor
