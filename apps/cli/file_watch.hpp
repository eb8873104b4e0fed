#pragma once

#include <filesystem>
#include <map>
#include <vector>

namespace cairn::cli {

/// Notices changes to files by polling their sizes and times, which works on network drives too.
class FileWatch {
 public:
  /// Watches all within a folder. For either a folder or a file, it also watches the siblings whose names start with
  /// its own, such as a server's world_nether or a database's log. It leaves out what is within `ignored`.
  FileWatch(std::vector<std::filesystem::path> paths, std::filesystem::path ignored);

  /// Adds a file as it is now.
  void add(const std::filesystem::path& file);

  /// Whether anything has changed since the last call, or else since construction.
  bool has_changed();

 private:
  using States = std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

  void look_at(const std::filesystem::path& path, States& states, int depth) const;

  std::vector<std::filesystem::path> paths_;
  std::filesystem::path ignored_;
  States states_;
};

}  // namespace cairn::cli
