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

/// Makes text from a file safe to quote in a message: on one line, and not too long.
std::string quotable(std::string_view text);

/// Decodes each %XX of a URI to its byte.
std::string without_percent_escapes(std::string_view uri);

/// The role of a file that a model refers to. Only images and material libraries may lie outside the model's folder,
/// and only with a matching extension, so that a model cannot leak any other file of the user's into the output.
enum class SideFile : std::uint8_t { data, materials, image };

/// Finds the files that another file refers to, in a folder on disk or in a zip. A name may have either slash and any
/// letter case. Each file that is read counts as part of the input. It is not thread-safe.
class Folder {
 public:
  Folder(const std::filesystem::path& path, ResourceBudget& budget);

  /// A folder of a zip, which must outlive it. Names may lead anywhere in the zip, and never out of it.
  Folder(const FileTree& zip, std::string_view name, ResourceBudget& budget);

  /// Returns the folder of the file that is being read. For bytes that came from no file, it is an empty folder.
  static Folder around(const Reading& reading);

  /// Finds an ordinary file by its exact relative path. The error is `ErrorCode::io` if there is none, and `damaged` if
  /// the name leads outside, by `..` or by a link.
  Result<std::filesystem::path> find(std::string name) { return follow(root_, std::move(name), SideFile::data); }

  /// Finds a file by a name as exporters write them: perhaps escaped, or as a path on the author's machine, whose last
  /// parts are then looked for near the model. `named_by` is the file that refers to it, if not the model itself.
  Result<std::filesystem::path> search(const std::string& name, SideFile kind,
                                       const std::filesystem::path& named_by = {});

  /// Reads a file that `find` or `search` gave.
  Result<Buffer> read(const std::filesystem::path& found);

  /// Returns the folder's entries, keyed by their names in lower case.
  const std::map<std::string, std::filesystem::path>& entries() { return entries_of(root_); }

 private:
  Result<std::filesystem::path> follow(std::filesystem::path from, std::string name, SideFile kind);

  /// Returns the entry of `folder` with this name in any letter case, or an empty path.
  std::filesystem::path entry_named(const std::filesystem::path& folder, const std::filesystem::path& name);
  const std::map<std::string, std::filesystem::path>& entries_of(const std::filesystem::path& folder);

  ResourceBudget* budget_;
  const FileTree* zip_ = nullptr;
  std::function<void(const std::filesystem::path&)> on_read_;
  // On disk this is the canonical path, or empty if there is no such folder. In a zip, the root is "/".
  std::filesystem::path root_;
  std::map<std::filesystem::path, std::map<std::string, std::filesystem::path>> listings_;
  std::set<std::filesystem::path> zipped_files_;  // The files of the folders that have been listed.
};

}  // namespace cairn
