#pragma once

// Reads what Minecraft's files hold besides blocks.

#include <map>
#include <string>

#include "cairn/geometry.hpp"
#include "formats/minecraft/chunk_record.hpp"
#include "world/metadata_builder.hpp"

namespace cairn::minecraft {

/// Returns the cell of a tag, from its x, y and z, from its list `Pos` or `pos`, or from itself as a list of three.
std::optional<Vec3l> cell_of(const Nbt& tag);

/// The cells of a chunk's column.
inline Box blocks_of(ChunkPos place) {
  return {{16 * place.x, Box::everywhere().min.y, 16 * place.y},
          {16 * place.x + 15, Box::everywhere().max.y, 16 * place.y + 15}};
}

/// Copies a block entity out of a file of any format.
BlockEntity block_entity_of(const Nbt& entity, Vec3i cell, int data_version);

/// Keeps block entities and entities, and counts in a `Source::skipped` what a world has no place for. An item counts
/// if it lies in the requested area, or if its position is unknown.
class MetadataReader {
 public:
  /// The requested area is within `crop`, and within one of `regions` if there are any. `counts` and `regions` must
  /// outlive this.
  MetadataReader(std::map<std::string, std::uint64_t>& counts, std::span<const Box> regions,
                 const Box& crop = Box::everywhere())
      : counts_(&counts), regions_(regions), crop_(crop) {}

  /// For the calls that follow, positions are relative to `origin`. One that is outside `bounds` counts as unknown.
  void place(Vec3i origin, const Box& bounds) {
    origin_ = origin;
    bounds_ = bounds;
  }

  void count(const char* kind, std::optional<Vec3l> cell = std::nullopt, std::uint64_t amount = 1);
  void count_ticks(const Nbt& list);

  void add_block_entity(const Nbt& entity, std::optional<Vec3l> cell);
  void add_block_entities(const Nbt& list);

  /// Takes a schematic's list. Writers disagree on what its positions are relative to, so one that is near the bounds
  /// only without the origin is taken as it is.
  void add_entities(const Nbt& list);

  /// These take a chunk that is read at `place`, and its record in a region of entities.
  void add_chunk(const ChunkNbt& chunk, ChunkPos place);
  void add_entity_chunk(const ChunkNbt& chunk, ChunkPos place);

  MetadataBuilder kept;
  int data_version = 0;  ///< That of the items to come. A chunk sets its own.

 private:
  void place_chunk(const ChunkNbt& chunk, ChunkPos stated, ChunkPos place);
  void add_entity(const Nbt& entity, std::optional<Vec3d> position);
  void add_chunk_entities(const Nbt& list);
  void count_packed_ticks(const Nbt& sections, ChunkPos stated);
  std::optional<Vec3i> placed(Vec3l cell) const;
  bool is_wanted(Vec3l cell) const;

  std::map<std::string, std::uint64_t>* counts_;
  std::span<const Box> regions_;
  Box crop_;
  Vec3i origin_{0};
  Box bounds_ = Box::everywhere();
};

}  // namespace cairn::minecraft
