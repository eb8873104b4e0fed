#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

/// All of a file's bytes. Throws if it cannot be opened.
std::string file_contents(const std::filesystem::path& path);

/// A new, empty folder, which is removed with all that it holds.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  /// Returns the file's whole path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;
  std::string read(const std::filesystem::path& name) const { return file_contents(path_ / name); }

  /// Returns the sorted names of its entries, including hidden files.
  std::vector<std::string> names() const;

 private:
  std::filesystem::path path_;
};

}  // namespace cairn
