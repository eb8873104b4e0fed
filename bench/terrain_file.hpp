#pragma once

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <stdexcept>

#include "base/file.hpp"

namespace cairn::bench {

/// A temporary folder for a generated world.
class TerrainFile {
 public:
  explicit TerrainFile(int size)
      : folder_(std::filesystem::temp_directory_path() / fmt::format("cairn-bench-{}-{}", getpid(), size)) {
    std::filesystem::create_directory(folder_);
  }
  TerrainFile(const TerrainFile&) = delete;
  TerrainFile& operator=(const TerrainFile&) = delete;
  ~TerrainFile() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::string world() const { return folder_ / "terrain.cairn"; }
  std::string image() const { return folder_ / "terrain.png"; }

  /// Evicts the file from the page cache, so that it is read from the disk again.
  void evict_from_page_cache() const {
    const Descriptor file = Descriptor::open(world());
    if (posix_fadvise(static_cast<int>(file.get()), 0, 0, POSIX_FADV_DONTNEED) != 0)
      throw std::runtime_error("cannot chill " + world());
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace cairn::bench
