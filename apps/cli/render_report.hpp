#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cairn/installed_game.hpp"
#include "cairn/render.hpp"
#include "common/command.hpp"

namespace cairn::cli {

/// Collects what `render` prints.
class RenderReport {
 public:
  void add_time(double milliseconds) { times_.push_back(milliseconds); }

  /// `settings` must have the frame's camera.
  void add_frame(const Scene& scene, const RenderOptions& settings, const Frame& frame);

  /// Needs at least one time and one frame. `files` are the names of what was written.
  Report finish(const RendererStatus& status, const std::optional<InstalledGame>& game,
                const std::vector<std::string>& files, bool is_sequence);

 private:
  using Fields = std::vector<std::pair<std::string, Json>>;

  std::vector<double> times_;
  std::vector<Json> frames_;
  // These describe the last frame.
  Fields fields_;
  std::string samples_text_;
  Camera camera_;
};

}  // namespace cairn::cli
