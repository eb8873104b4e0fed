#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "cairn/image_files.hpp"
#include "cairn/render.hpp"
#include "common/options.hpp"
#include "sequence.hpp"

namespace cairn::cli {

/// The files that `render` writes: an image or a video, and a depth map. Frames are given as half-open ranges.
class RenderOutputs {
 public:
  /// `sequence` numbers the files, and must outlive this.
  explicit RenderOutputs(const SequenceOptions& sequence) : sequence_(&sequence) {}

  void declare(Options& options);

  /// Fails if there is nothing to write, or the format cannot hold what is asked for.
  Result<void> check(Size size, bool transparent) const;

  /// Asks for the parts of a frame that the files hold.
  void request(RenderOptions& settings) const;

  bool is_video() const;

  /// Whether a frame has two files, of which an interrupt must not leave one.
  bool is_pair() const { return output_ && depth_; }

  /// Checks the folders before any work, so that one file is not written when the other cannot be. It creates a
  /// sequence's folder.
  Result<void> check_folders() const;

  /// An image replaces an older one without asking, but never one of the `sources` that `input` is drawn from.
  Result<void> check_names(const std::filesystem::path& input, std::span<const std::filesystem::path> sources,
                           std::size_t first, std::size_t end) const;

  /// Starts the encoder, if the output is a video.
  Result<void> start(Size size, std::size_t frames);

  Result<void> write(const Frame& frame, std::size_t number);

  /// Completes a video. Without this, `close` leaves none.
  Result<void> finish();
  void close() { video_.reset(); }

  /// Names the files that hold these frames, as in "a_0000.png to a_0011.png".
  std::vector<std::string> names(std::size_t first, std::size_t end) const;

 private:
  enum class Kind : std::uint8_t { none, png, jpeg, exr, pfm, mp4, gif };

  Kind kind() const;

  /// The image's file for a frame, and then the depth map's.
  std::vector<std::filesystem::path> files(std::size_t number) const;

  Result<void> write_image(const Frame& frame, const std::filesystem::path& path);

  const SequenceOptions* sequence_;
  std::optional<std::filesystem::path> output_;
  std::optional<std::filesystem::path> depth_;
  std::optional<VideoWriter> video_;
};

}  // namespace cairn::cli
