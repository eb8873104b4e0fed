#pragma once

// Image and video files, beyond the PNG and the depth map of "cairn/image.hpp". Each writer atomically replaces any
// file at `path`.

#include <cstdint>
#include <filesystem>
#include <memory>

#include "cairn/image.hpp"

namespace cairn {

struct Frame;

inline constexpr int kMaxJpegSide = 65500;
inline constexpr std::int64_t kMaxEnvironmentPixels = std::int64_t{1} << 27;  ///< 16,384 by 8,192.

/// `quality` is from 1 to 100, and above 90 colour keeps its full resolution. The image must be opaque.
Result<void> write_jpeg(const Image& image, const std::filesystem::path& path, int quality = 95);

Result<void> write_pfm(const Raster<Radiance>& radiance, const std::filesystem::path& path);

/// Writes `Frame::radiance` as the OpenEXR channels R, G and B. Those of the frame's `alpha`, `depth`, `albedo` and
/// `normal` that are not empty become A, Z, `albedo.R` to `albedo.B`, and `normal.X` to `normal.Z`.
Result<void> write_exr(const Frame& frame, const std::filesystem::path& path);

/// Reads an image for `Sky::map`: Radiance HDR, OpenEXR or PFM, which are linear, or PNG or JPEG, which are sRGB. The
/// format is recognised by content. A negative or NaN value becomes 0, and an infinite one the largest finite value.
Result<Raster<Radiance>> read_environment_map(const std::filesystem::path& path);

struct VideoOptions {
  Size size{1920, 1080};
  double fps = 30;  ///< Frames a second. A GIF can have at most 50.
};

/// Encodes frames with the `ffmpeg` program that is on the PATH. The file appears only when `finish` succeeds.
class VideoWriter {
 public:
  /// The extension chooses the format. It encodes a trial frame, so a missing or unsuitable `ffmpeg` is found here.
  ///
  /// An .mp4 is H.264 in BT.709 and ignores alpha. An odd width or height grows by a copy of the last column or row. A
  /// .gif loops, has one palette, and is transparent where alpha is below a half. `ffmpeg` keeps all its frames in
  /// memory, at four bytes a pixel.
  static Result<VideoWriter> create(const std::filesystem::path& path, const VideoOptions& options);

  VideoWriter(VideoWriter&&) noexcept;
  VideoWriter& operator=(VideoWriter&&) noexcept;
  ~VideoWriter();

  /// The image must have the size that `create` was given.
  Result<void> add(const Image& image);

  /// Call it once, after at least one frame.
  Result<void> finish();

 private:
  struct State;

  explicit VideoWriter(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace cairn
