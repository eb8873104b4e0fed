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

  bool has_path() const { return path_.has_value(); }
  bool given() const { return orbit_ || path_ || animate_; }
  bool is_sharded() const { return shard_.has_value(); }
  double fps() const { return fps_.value_or(kDefaultFps); }
  double seconds_per_frame() const { return 1 / fps(); }

  /// Readies the scene's animations. Call it before `cameras`, which then frames all that they cover.
  Result<void> start(Scene& scene);

  /// Sets the scene's time to that of a frame.
  Result<void> seek(Scene& scene, std::size_t frame) const;

  /// Returns a camera for each frame, or just one if there is no sequence. A cropped .vox is framed by
  /// default, since a stored camera may not look at what is left.
  Result<std::vector<Camera>> cameras(const CameraOptions& view, const Scene& scene, Size size,
                                      bool is_cropped = false) const;

  /// Returns this shard's half-open range of the `count` frames.
  std::pair<std::size_t, std::size_t> own_frames(std::size_t count) const;

  /// The name of one frame's file: the number replaces a run of # or a %04d, or else follows the stem.
  std::filesystem::path numbered(const std::filesystem::path& path, std::size_t frame) const;

 private:
  static constexpr double kDefaultFps = 30;

  /// Returns how many frames `--animate` makes.
  Result<std::size_t> animated_frames(const Scene& scene) const;

  std::optional<int> orbit_;
  std::optional<std::filesystem::path> path_;
  std::optional<Shard> shard_;
  int steps_ = 1;
  std::optional<double> fps_;
  std::optional<double> start_;
  bool animate_ = false;
  bool still_ = false;
};

}  // namespace cairn::cli
