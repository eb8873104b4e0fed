#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "cairn/render.hpp"
#include "camera_options.hpp"

namespace cairn::cli {

/// The options that make a numbered sequence of frames instead of one picture.
class SequenceOptions {
 public:
  void declare(Options& options);

  bool given() const { return orbit_ || path_; }
  double seconds_per_frame() const { return 1 / fps_; }

  /// A camera for each frame: just one if there is no sequence.
  Result<std::vector<Camera>> cameras(const CameraOptions& view, const Scene& scene, Size size) const;

  /// The first frame to write, and the one after the last, of `count` in all.
  std::pair<std::size_t, std::size_t> own_frames(std::size_t count) const;

  /// The name of one frame's file: the number replaces a run of # or a %04d, or else follows the stem.
  std::filesystem::path numbered(const std::filesystem::path& path, std::size_t frame) const;

 private:
  std::optional<int> orbit_;
  std::optional<std::filesystem::path> path_;
  std::optional<Shard> shard_;
  int steps_ = 1;
  double fps_ = 30;
};

}  // namespace cairn::cli
