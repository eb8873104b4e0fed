#pragma once

// Counts what Minecraft's files hold besides blocks, which a world does not keep.

#include <map>
#include <string>

#include "cairn/geometry.hpp"
#include "formats/minecraft/chunk_record.hpp"

namespace cairn::minecraft {

/// Returns the cell of a tag, from its x, y and z, from its list `Pos` or `pos`, or from itself as a list of three.
std::optional<Vec3l> cell_of(const Nbt& tag);

/// The cells of a chunk's column.
inline Box blocks_of(ChunkPos place) {
  return {{16 * place.x, Box::everywhere().min.y, 16 * place.y},
          {16 * place.x + 15, Box::everywhere().max.y, 16 * place.y + 15}};
}

/// Adds to a `Source::skipped`. An item counts if it lies in the requested area, or if its position is unknown.
class UnreadData {
 public:
  /// The requested area is within `crop`, and within one of `regions` if there are any. `counts` and `regions` must
  /// outlive this.
  UnreadData(std::map<std::string, std::uint64_t>& counts, std::span<const Box> regions,
             const Box& crop = Box::everywhere())
      : counts_(&counts), regions_(regions), crop_(crop) {}

  /// For the calls that follow, positions are relative to `origin`. One that is outside `bounds` counts as unknown.
  void place(Vec3i origin, const Box& bounds) {
    origin_ = origin;
    bounds_ = bounds;
  }

  void add(const char* kind, std::optional<Vec3l> cell = std::nullopt, std::uint64_t count = 1);

  /// Ignores an entity that has only its id, its position, empty values and what its block's state holds.
  void add_block_entity(const Nbt& entity, std::optional<Vec3l> cell);

  /// Each of these takes a list.
  void add_block_entities(const Nbt& list);
  void add_entities(const Nbt& list);
  void add_ticks(const Nbt& list);

  /// These take a chunk that is read at `place`, and its record in a region of entities.
  void add_chunk(const ChunkNbt& chunk, ChunkPos place);
  void add_entity_chunk(const ChunkNbt& chunk, ChunkPos place);

 private:
  void place_chunk(ChunkPos stated, ChunkPos place);
  void add_packed_ticks(const Nbt& sections, ChunkPos stated);
  bool is_wanted(Vec3l cell) const;

  std::map<std::string, std::uint64_t>* counts_;
  std::span<const Box> regions_;
  Box crop_;
  Vec3i origin_{0};
  Box bounds_ = Box::everywhere();
};

}  // namespace cairn::minecraft
