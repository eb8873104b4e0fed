#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "cairn/render.hpp"
#include "camera_options.hpp"

namespace cairn::cli {

/// The options that make a numbered sequence of frames instead of one image.
class SequenceOptions {
 public:
  void declare(Options& options);

  bool given() const { return orbit_ || path_; }
  double seconds_per_frame() const { return 1 / fps_; }

  /// Returns a camera for each frame, or just one if there is no sequence.
  Result<std::vector<Camera>> cameras(const CameraOptions& view, const Scene& scene, Size size) const;

  /// Returns this shard's half-open range of the `count` frames.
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
