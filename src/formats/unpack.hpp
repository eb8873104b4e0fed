#pragma once

// Takes an input out of its gzip layers and its zip.

#include "base/file_content.hpp"
#include "base/file_tree.hpp"
#include "formats/formats.hpp"

namespace cairn {

/// A file's own bytes.
struct Unpacked {
  FileContent content;
  FileContent zip_content;
  std::shared_ptr<const FileTree> zip;  ///< Null unless the file came out of one.
  std::string entry;                    ///< Its name in there.
  const Format* zip_format = nullptr;   ///< The format that reads the zip as a whole, if there is one.
  Losses skipped;
};

/// The most bytes of a file that are held in memory, and not mapped.
inline std::uint64_t most_held_bytes(const OpenOptions& options) { return options.max_memory / 4; }

/// Of a zip, it takes the one model, map, array or schematic, or else the one that the options name.
Result<Unpacked> unpack(FileContent content, const OpenOptions& options);

}  // namespace cairn
