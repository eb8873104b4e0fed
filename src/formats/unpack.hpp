#pragma once

// Extracts an input from any gzip layers and a zip.

#include "base/file_content.hpp"
#include "base/file_tree.hpp"
#include "formats/formats.hpp"

namespace cairn {

/// A file's bytes after unpacking.
struct Unpacked {
  FileContent content;
  const Format* format = nullptr;  ///< The first that recognises `content`, if any does.
  FileContent zip_content;
  std::shared_ptr<const FileTree> zip;  ///< Null unless the file came out of one.
  std::string entry;                    ///< The file's name in that zip.
  const Format* zip_format = nullptr;   ///< The format that reads the zip as a whole, if there is one.
  Losses skipped;
};

/// Returns the size above which a file is memory-mapped and not held in memory.
inline std::uint64_t most_held_bytes(const OpenOptions& options) { return options.max_memory / 4; }

/// From a zip, it takes the only model, map, array or schematic, or else the one that the options name.
Result<Unpacked> unpack(FileContent content, const OpenOptions& options);

}  // namespace cairn
