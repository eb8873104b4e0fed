#pragma once

// Decodes a chunk of a save from its compressed bytes to NBT.

#include <glm/vec2.hpp>
#include <memory>
#include <utility>

#include "nbt/nbt.hpp"

struct libdeflate_decompressor;

namespace cairn::minecraft {

/// A column of 16 x 16 blocks, by X and Z.
using ChunkPos = glm::ivec2;

/// The size limit for a chunk, compressed or not.
inline constexpr std::size_t kMaxChunkBytes = std::size_t{64} << 20;

/// A chunk as its region file stores it.
struct ChunkRecord {
  std::uint8_t compression = 0;
  Buffer bytes;
  std::string fault;        ///< Why it could not be read, if it could not.
  bool is_cut_off = false;  ///< Whether that is because the file ends too soon.

  /// Whether its slot holds no chunk.
  bool is_absent() const { return compression == 0 && fault.empty(); }
};

/// The parts of a chunk's NBT that all versions have.
class ChunkNbt {
 public:
  explicit ChunkNbt(const Nbt& root) : root_(&root), level_(root["Level"].exists() ? &root["Level"] : &root) {}

  const Nbt& root() const { return *root_; }
  const Nbt& operator[](std::string_view key) const { return (*level_)[key]; }
  const Nbt& sections() const { return (*this)["sections"].exists() ? (*this)["sections"] : (*this)["Sections"]; }
  const Nbt& block_entities() const {
    return (*this)["block_entities"].exists() ? (*this)["block_entities"] : (*this)["TileEntities"];
  }

  /// Returns 0 before 1.9.
  int data_version() const { return static_cast<int>((*root_)["DataVersion"].integer().value_or(0)); }

  /// Returns nothing if the chunk has no position, or lies beyond 32-bit coordinates.
  std::optional<ChunkPos> position() const;

  /// Whether it comes from a file of entities or of points of interest, which are region files too.
  bool is_blockless() const { return !(*this)["xPos"].exists() && ((*this)["Entities"].exists() || is_poi()); }

 private:
  bool is_poi() const {
    return (*this)["Sections"].type() == NbtType::compound || (*this)["Data"]["Sections"].exists();
  }

  const Nbt* root_;
  const Nbt* level_;
};

/// Inflates and parses records, and reuses its buffers. It is not thread-safe.
class RecordParser {
 public:
  RecordParser();

  /// The result is valid until the next call, and only while the record lives.
  Result<ChunkNbt> parse(const ChunkRecord& record);

  /// Returns the work done since the last call, for a `ResourceBudget`.
  std::uint64_t take_steps() { return std::exchange(steps_, 0); }

 private:
  Result<Bytes> inflate(Bytes bytes, bool gzip);
  Result<Bytes> inflate_lz4(Bytes bytes);

  std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater_;
  Buffer inflated_;
  NbtTree tree_;
  std::uint64_t steps_ = 0;
};

}  // namespace cairn::minecraft
