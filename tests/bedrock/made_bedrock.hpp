#pragma once

// Simple writers for LevelDB and for Bedrock Edition's files, which share no code with the library.

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cairn/geometry.hpp"

namespace cairn::made_bedrock {

/// A little-endian NBT tag.
struct Tag {
  Tag(char tag_type, std::string bytes) : type(tag_type), payload(std::move(bytes)) {}
  Tag(int value);
  Tag(float value);
  Tag(const std::string& value);
  Tag(const char* value) : Tag(std::string(value)) {}

  char type;
  std::string payload;
};
using Members = std::vector<std::pair<std::string, Tag>>;

Tag list(const std::vector<Tag>& items);
Tag compound(const Members& members);
std::string root(const Members& members);

/// A palette entry from "name[key=value,...]", or with a data value from "name:3".
Tag block(const std::string& state);
std::string block_entity(const std::string& id, Vec3i cell, Members more = {});

/// The cells that are not air, by their coordinates within a sub-chunk.
using Cells = std::vector<std::pair<Vec3i, std::string>>;

/// `cells` are places in `palette`, with Y fastest, then Z. Each entry of `palette` is already encoded.
std::string storage(const std::vector<int>& cells, const std::vector<std::string>& palette);

/// A record of version 1, 8 or 9.
std::string sub_chunk(const std::vector<Cells>& layers, int version = 8, int y = 0);
std::string little_endian(std::uint64_t value, int bytes = 4);

using RecordKind = std::uint8_t;
inline constexpr RecordKind kData3d = 43;
inline constexpr RecordKind kData2d = 45;
inline constexpr RecordKind kSubChunk = 47;
inline constexpr RecordKind kTerrain = 48;
inline constexpr RecordKind kBlockEntities = 49;
inline constexpr RecordKind kEntities = 50;
inline constexpr RecordKind kTicks = 51;

std::string chunk_key(int x, int z, RecordKind kind, int y = 0, int dimension = 0);

/// Keys with their values, or with nothing for a deletion.
using Records = std::map<std::string, std::optional<std::string>>;
using Files = std::map<std::string, std::string>;

enum class Compression : std::uint8_t { none = 0, snappy = 1, zlib = 2, raw_deflate = 4 };

/// Puts a block's trailer after it.
std::string with_checksum(const std::string& block, Compression compression);
std::string table_block(const Records& records, std::uint64_t sequence);
std::string write_batch(const Records& records, std::uint64_t sequence);
std::string log_file(const std::vector<std::string>& records);

/// Builds a world. What is added later is newer.
class Database {
 public:
  Database();

  /// Returns the table's name among `files`.
  std::string add_table(const Records& records, int level = 0, Compression compression = Compression::raw_deflate,
                        std::size_t block_bytes = 4096);

  /// Removes the table that was added last from the manifest, and leaves its file.
  void drop_last_table();

  void add_to_log(const Records& records);

  static constexpr const char* kLog = "db/009000.log";
  static constexpr const char* kManifest = "db/MANIFEST-000001";

  /// It is a world of 1.20.80 that spawns players on the surface at (1, 1).
  Files files() const;

  const std::vector<std::string>& edits() const { return edits_; }

 private:
  Files tables_;
  std::vector<std::string> edits_;
  std::vector<std::string> batches_;
  std::string last_table_;
  std::uint64_t sequence_ = 1;
};

/// A world of one table.
Files world_of(const Records& records);
void write_files(const std::filesystem::path& folder, const Files& files);

/// `layers` have Z fastest, then Y.
std::string mcstructure(Vec3i size, const std::vector<std::string>& palette,
                        const std::vector<std::vector<int>>& layers, const Members& position_data = {},
                        const std::vector<Tag>& entities = {});

}  // namespace cairn::made_bedrock
