#pragma once

// The names of files and folders.

#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>

namespace cairn {

/// These are `canonical` and `weakly_canonical`, for every drive. Windows cannot give the true name of a file on some
/// virtual drives, nor Wine a long one, and links then stay unresolved from that folder on.
std::filesystem::path resolved(const std::filesystem::path& path, std::error_code& error);
std::filesystem::path resolved_so_far(const std::filesystem::path& path, std::error_code& error);

/// These throw on an error.
inline std::filesystem::path resolved(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::path found = resolved(path, error);
  if (error) throw std::filesystem::filesystem_error("cannot find it", path, error);
  return found;
}
inline std::filesystem::path resolved_so_far(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::path found = resolved_so_far(path, error);
  if (error) throw std::filesystem::filesystem_error("cannot find it", path, error);
  return found;
}

/// Returns eight random hexadecimal digits, for a temporary name.
std::string random_hex();

/// Returns `PATH.replaced-HEX`, where a file or folder waits while it is replaced in two steps.
inline std::filesystem::path name_while_replaced(std::filesystem::path path) {
  return path += ".replaced-" + random_hex();
}

/// Renames a file, and replaces any file of the new name in one step. Those who have that one open keep reading it.
///
/// On Windows, only NTFS and ReFS can replace an open file in one step. Elsewhere it is first renamed to
/// `name_while_replaced`, and a crash at that moment leaves it there.
std::error_code replace_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// Renames a folder. `to` is missing or an empty folder. On Windows, no file under `from` may be open.
std::error_code move_folder(const std::filesystem::path& from, const std::filesystem::path& to);

/// Swaps the names of two existing files or folders in one step. Returns false if the file system cannot.
bool exchange_names(const std::filesystem::path& a, const std::filesystem::path& b);

/// Whether a path is a symbolic link or, on Windows, a junction.
bool is_link(const std::filesystem::path& path);

/// Works like `remove_all`, which on Windows would empty a junction's target, and stop at a read-only file.
std::uintmax_t remove_tree(const std::filesystem::path& path, std::error_code& error);

/// Whether bytes can be made into a path. On Windows they must be UTF-8, or the path's constructor throws.
bool is_path_text(const std::string& bytes);

/// Whether a file can have this name as it is. Windows refuses some characters, and gives others a meaning, as in `NUL`
/// and `name:stream`.
bool is_valid_file_name(const std::string& name);

}  // namespace cairn
