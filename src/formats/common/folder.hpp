#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "base/resource_budget.hpp"

namespace cairn {

class FileTree;
struct Reading;

/// Text from a file as a message may quote it: on one line, and not too long.
std::string quotable(std::string_view text);

/// Turns each %XX of a URI into its byte.
std::string without_percent_escapes(std::string_view uri);

/// What a model takes a file for. Only pictures and material libraries may lie outside the model's folder, and only if
/// their extensions say that they are such, so that a model cannot pass any other file of the user's into the output.
enum class SideFile : std::uint8_t { data, materials, picture };

/// Finds the files that another file names, in a folder on disk or in a zip. A name may have either slash and any
/// letter case. Each file that is read counts as part of the input. It is for one thread.
class Folder {
 public:
  Folder(const std::filesystem::path& path, ResourceBudget& budget);

  /// A folder of a zip, which must outlive it. Names may lead anywhere in the zip, and never out of it.
  Folder(const FileTree& zip, std::string_view name, ResourceBudget& budget);

  /// The one that holds the file that is being read. For bytes that came from no file, one that holds nothing.
  static Folder around(const Reading& reading);

  /// Finds an ordinary file by its exact relative path. The error is `ErrorCode::io` if there is none, and `damaged` if
  /// the name leads outside, by `..` or by a link.
  Result<std::filesystem::path> find(std::string name) { return follow(root_, std::move(name), SideFile::data); }

  /// Finds a file as exporters name them: perhaps escaped, or by its path on the author's machine, whose last parts are
  /// then looked for near the model. `named_by` is the file that has the name, if that is not the model itself.
  Result<std::filesystem::path> search(const std::string& name, SideFile kind,
                                       const std::filesystem::path& named_by = {});

  /// Reads a file that `find` or `search` gave.
  Result<Buffer> read(const std::filesystem::path& found);

  /// What is directly in it, by its name in lower case.
  const std::map<std::string, std::filesystem::path>& entries() { return entries_of(root_); }

 private:
  Result<std::filesystem::path> follow(std::filesystem::path from, std::string name, SideFile kind);

  /// The entry of `folder` that has this name in any letter case. It is empty if there is none.
  std::filesystem::path entry_named(const std::filesystem::path& folder, const std::filesystem::path& name);
  const std::map<std::string, std::filesystem::path>& entries_of(const std::filesystem::path& folder);

  ResourceBudget* budget_;
  const FileTree* zip_ = nullptr;
  std::function<void(const std::filesystem::path&)> on_read_;
  // On disk its links are followed, and it is empty if there is no such folder. In a zip, the top is "/".
  std::filesystem::path root_;
  std::map<std::filesystem::path, std::map<std::string, std::filesystem::path>> listings_;
  std::set<std::filesystem::path> zipped_files_;  // Of the folders that have been listed.
};

}  // namespace cairn
