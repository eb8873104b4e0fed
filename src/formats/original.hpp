#pragma once

// A file may hold more than the one world that `open` gives. A scene keeps the rest, to play it and to write it back.

#include <atomic>
#include <memory>
#include <optional>

#include "formats/formats.hpp"
#include "scene/scene_data.hpp"

namespace cairn {

/// The memory that the files and frames of one scene may keep between them. It is thread-safe.
class KeptMemory {
 public:
  explicit KeptMemory(const OpenOptions& options) : left_(options.max_memory / 8) {}

  /// Returns false, and takes nothing, if there is not that much left.
  bool take(std::uint64_t bytes) {
    std::uint64_t left = left_;
    while (left >= bytes && !left_.compare_exchange_weak(left, left - bytes)) {
    }
    return left >= bytes;
  }

 private:
  std::atomic<std::uint64_t> left_;
};

struct Original {
  Snapshot still;                                ///< The world, with no animation.
  std::shared_ptr<const Animation> animation{};  ///< Null unless there are several frames.
  std::optional<KeptFile> file{};
};

/// What a format needs to make an `Original`.
struct OriginalReading {
  FileContent content;            ///< It does not depend on the file any more.
  std::optional<Snapshot> still;  ///< What `open` gave, or nothing if that refused the file as unsupported.
  std::shared_ptr<KeptMemory> memory;
};

/// Returns all that a file holds. `still` is what `open` gave for `reading.content`, and `format` must have
/// `read_original`.
Result<Original> read_original(const Format& format, const Result<Snapshot>& still, const Reading& reading,
                               const std::shared_ptr<KeptMemory>& memory);

/// Reads the file at `path` again, if `still` shows that it may have more frames. `still` is what `open` gave for it.
Result<Original> with_frames(const std::filesystem::path& path, const Result<Snapshot>& still,
                             const OpenOptions& options, const std::shared_ptr<KeptMemory>& memory);

/// Writes the file as it was read, and returns the part of `lost` that this does not bring back.
Result<Losses> write_kept_file(const KeptFile& file, Losses lost, const std::filesystem::path& path,
                               const SaveOptions& options);

}  // namespace cairn
