#pragma once

#include <string>

#include "base/file_content.hpp"

namespace cairn::bedrock {

/// Says which files of a LevelDB database are live. Any others are left over, and may hold deleted records.
struct Manifest {
  struct Table {
    std::uint64_t level = 0;  ///< The tables of a level do not overlap, except in level 0.
    std::uint64_t number = 0;
    std::uint64_t size = 0;
    std::string smallest;  ///< Its first key and its last.
    std::string largest;
  };

  /// Replays the version edits of a manifest file.
  static Result<Manifest> read(const FileContent& file);

  /// Whether a log holds records that no table has yet.
  bool needs_log(std::uint64_t number) const { return number >= log || (number == previous_log && number != 0); }

  std::vector<Table> tables;  ///< Sorted by level, and then by key.
  std::uint64_t log = 0;
  std::uint64_t previous_log = 0;
};

}  // namespace cairn::bedrock
