#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/file_tree.hpp"

namespace cairn {

/// The files of one client jar or resource pack, zipped or not.
class PackFiles {
 public:
  /// Errors from here on start with the pack's name.
  static Result<PackFiles> open(const std::filesystem::path& path);

  /// `name` is in lower case, as in "assets/minecraft/models/block/stone.json". None if the pack has no such file.
  Result<std::optional<Buffer>> read(const std::string& name, std::uint64_t max_bytes) const;

  /// 0 for a folder.
  std::uint64_t zip_bytes() const { return zip_bytes_; }

  /// For messages.
  std::string path_of(const std::string& name) const { return tree_->path_of(name); }

 private:
  void add(const std::string& stored_name);

  std::shared_ptr<const FileTree> tree_;
  std::uint64_t zip_bytes_ = 0;
  std::map<std::string, std::string> names_;  // To the name as it is stored. No other file is ever opened.
};

}  // namespace cairn
