#pragma once

#include <string_view>
#include <variant>

#include "base/file_content.hpp"
#include "base/resource_budget.hpp"
#include "cairn/io.hpp"
#include "formats/common/metadata_losses.hpp"
#include "world/world_state.hpp"

namespace cairn {

class FileTree;
struct Original;
struct OriginalReading;

/// The context that a reader may need besides a file's bytes.
struct Reading {
  const std::filesystem::path& path;  ///< Empty if the bytes came from no file.
  const OpenOptions& options;
  ResourceBudget& budget;
  const FileTree* tree = nullptr;  ///< The zip that holds the file, if one does. `path` is then its name in there.
  FileContent content;

  /// A reader of large files calls this periodically, so that the pages that it has read do not stay in memory.
  void drop_pages() const { content.drop_pages(); }

  /// Puts the file's name before the message.
  void warn(std::string_view message) const;
};

/// The result of opening a path: voxels that were read, or a world that stays in its file and stores edits there.
using Opened = std::variant<WorldState, World>;

/// One kind of file. Each is defined in a folder of its own, and has a row in table.inc. It sets only the hooks that it
/// needs. Errors from the hooks that take bytes or a zip give the cause alone, and the caller adds the file's name.
struct Format {
  std::string_view name;  ///< The name that `cairn info` prints, unless the reader gives a more specific one.

  /// Whether the bytes are meant to be of this format, damaged or not.
  bool (*recognize)(Bytes) = nullptr;
  Result<WorldState> (*read)(Bytes, const Reading&) = nullptr;

  /// An upper bound on the memory that parsing takes for each byte of the file. The reader charges the budget for more.
  std::uint64_t memory_per_byte = 0;

  /// For a format that Cairn writes: the extension that chooses it, in lower case, and the writer.
  std::string_view extension;
  Result<Losses> (*write)(const WorldState&, const std::filesystem::path&, const SaveOptions&) = nullptr;

  /// A mesh format sets this in place of `write`.
  Result<Losses> (*write_mesh)(const SceneData&, const std::filesystem::path&, const SaveOptions&) = nullptr;

  /// A scene format sets this in place of `read`.
  Result<Scene> (*read_scene)(Bytes, const std::filesystem::path&, const OpenOptions&) = nullptr;

  /// For a format whose files may hold more than `read` gives, such as frames. See original.hpp.
  Result<Original> (*read_original)(const OriginalReading&, const Reading&) = nullptr;

  /// These are for a folder or a database, which is not read as one span of bytes. They are tried first.
  bool (*recognize_path)(const std::filesystem::path&, const OpenOptions&) = nullptr;
  Result<Opened> (*open_path)(const std::filesystem::path&, const OpenOptions&) = nullptr;

  /// These are for a format that is a whole zip, and not one file in it.
  bool (*recognize_zip)(const FileTree&) = nullptr;
  Result<WorldState> (*read_zip)(const std::shared_ptr<const FileTree>&, const OpenOptions&) = nullptr;

  /// A format with no signature sets this in place of `recognize`. It says whether to `read` bytes on which all other
  /// formats have failed.
  bool (*recognize_last)(Bytes, const Reading&, const Error& failure) = nullptr;

  /// The extensions by which a file of this format is chosen from a zip, with spaces between.
  std::string_view zipped_extensions;

  /// Tells by the first bytes of a file with such an extension that it is not meant, if the zip offers others.
  bool (*is_incidental)(Bytes start) = nullptr;

  /// Returns the most bytes that a file with this start may have, if that is not `kMaxFileBytes`.
  std::uint64_t (*size_limit)(Bytes start) = nullptr;

  /// What `write` keeps of full detail. `save` counts the rest as lost.
  HeldMetadata held_metadata{};
};

/// Returns all formats, in the order in which they are tried.
std::span<const Format> all_formats();

/// The first format whose hook `recognizes` is set and accepts the arguments, or null.
template <typename Hook, typename... Arguments>
const Format* find_format(Hook Format::* recognizes, const Arguments&... arguments) {
  for (const Format& format : all_formats()) {
    if (format.*recognizes != nullptr && (format.*recognizes)(arguments...)) return &format;
  }
  return nullptr;
}

/// Fails if the options allow no loss and there is some. A writer calls it before it commits any file.
Result<void> check_losses(const Losses& losses, const std::filesystem::path& path, const SaveOptions& options);

inline IfExists if_exists(const SaveOptions& options) {
  return options.overwrite ? IfExists::replace : IfExists::refuse;
}

/// The size limits for a file that starts with a known signature, and for one that does not.
inline constexpr std::uint64_t kMaxFileBytes = std::uint64_t{5} << 30;
inline constexpr std::uint64_t kMaxBytesWithoutSignature = std::uint64_t{256} << 20;

/// Returns the size limit for a file, judged from its first megabyte.
std::uint64_t longest_file(Bytes start);

/// Reads a file that is not gzipped. `format` is the first that recognises its bytes, or null if none does.
Result<WorldState> read_any_format(const Format* format, Bytes bytes, const Reading& reading);

}  // namespace cairn
