#pragma once

// One interface to the files of a folder and of a zip.

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "cairn/result.hpp"

namespace cairn {

/// The most files and folders that a zip may hold, and that `FileTree::files` lists.
inline constexpr std::size_t kMaxTreeEntries = 4'000'000;

/// Whether these first bytes of a file are a zip signature.
bool is_zip(Bytes start);

/// One file of a tree, read from its start to its end. It keeps the tree open, and is for one thread at a time.
class FileStream {
 public:
  virtual ~FileStream() = default;

  /// Fills `out` and returns the count, which is smaller only at the end of the file. A zip's checksum is verified when
  /// the last byte is read.
  virtual Result<std::size_t> read(std::span<std::uint8_t> out) = 0;
};

/// Read-only access to a folder or a zip. It is thread-safe.
///
/// A name is relative to the root, with '/' between its parts, and the root itself is "". The `__MACOSX` folders and
/// `._*` files that a Mac adds are not listed. Each error starts with the `path_of` the file, or with the tree's path.
class FileTree {
 public:
  struct Entry {
    std::string name;
    std::uint64_t size = 0;  ///< In bytes, unpacked.
    bool is_folder = false;
  };

  /// Opens a folder, or else a zip.
  static Result<std::shared_ptr<const FileTree>> open(const std::filesystem::path& path);

  /// Opens a zip in memory. `bytes` must outlive the tree. `path` is for messages, and may be empty.
  static Result<std::shared_ptr<const FileTree>> open_zip(Bytes bytes, const std::filesystem::path& path = {});

  virtual ~FileTree() = default;

  const std::filesystem::path& path() const { return path_; }
  virtual bool is_zipped() const = 0;

  /// Returns a path for messages: "folder/name", or "a.zip: name".
  std::string path_of(std::string_view name) const;

  /// Lists the entries directly in `folder`, sorted by name. The list is empty if the folder is missing or unreadable.
  virtual std::vector<Entry> list(std::string_view folder) const = 0;

  /// Lists all files at any depth below `folder`, sorted by name.
  virtual Result<std::vector<Entry>> files(std::string_view folder) const = 0;

  /// Reads a whole file. Fails if it holds more than `limit` bytes.
  virtual Result<Buffer> read(std::string_view name, std::uint64_t limit) const = 0;

  /// Opens a file of any size for sequential reading. A zipped file yields exactly its stated size, or an error.
  virtual Result<std::unique_ptr<FileStream>> stream(std::string_view name) const = 0;

 protected:
  explicit FileTree(std::filesystem::path path) : path_(std::move(path)) {}

  static bool is_mac_metadata(std::string_view name);

 private:
  static Result<std::shared_ptr<const FileTree>> open_zip_file(const std::filesystem::path& path);

  std::filesystem::path path_;
};

/// The last part of a name in a tree, and the folder that holds it.
inline std::string_view leaf_name(std::string_view name) { return name.substr(name.rfind('/') + 1); }
inline std::string_view parent_name(std::string_view name) {
  return name.substr(0, name.find('/') == std::string_view::npos ? 0 : name.rfind('/'));
}

/// The name of `leaf` in `folder`.
inline std::string child_name(std::string_view folder, std::string_view leaf) {
  return std::string(folder).append(folder.empty() ? "" : "/").append(leaf);
}

}  // namespace cairn
