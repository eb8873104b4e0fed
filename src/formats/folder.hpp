#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "base/allowance.hpp"

namespace cairn {

/// Text from a file as a message may quote it: on one line, and not too long.
std::string quotable(std::string_view text);

/// Finds the files that another file names, and none outside one folder, by `..` or by a link. A name may have either
/// slash and any letter case. Each file that is read counts as part of the input. For one thread.
class Folder {
 public:
  Folder(const std::filesystem::path& path, Allowance& allowance);

  /// The one that holds a file. For an empty path, one that holds nothing.
  static Folder around(const std::filesystem::path& file, Allowance& allowance);

  /// Of an ordinary file. The error is `ErrorCode::io` if there is none, and `damaged` if the name leads outside.
  Result<std::filesystem::path> find(std::string name);

  Result<Buffer> read(const std::string& name);

  /// What is directly in it, by its name in lower case.
  const std::map<std::string, std::filesystem::path>& entries() { return entries_of(root_); }

 private:
  const std::map<std::string, std::filesystem::path>& entries_of(const std::filesystem::path& folder);

  Allowance* allowance_;
  std::set<std::filesystem::path> earned_;
  std::filesystem::path root_;  // With links followed. Empty if there is no such folder.
  std::map<std::filesystem::path, std::map<std::string, std::filesystem::path>> listings_;
};

}  // namespace cairn
