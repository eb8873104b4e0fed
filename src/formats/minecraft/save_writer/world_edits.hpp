#pragma once

// Lists what a world changes in a save, one chunk of the save at a time.

#include <set>

#include "formats/minecraft/chunk_record.hpp"
#include "world/biome_column.hpp"
#include "world/entities.hpp"
#include "world/world_state.hpp"

namespace cairn::minecraft {

/// All positions in here are the save's.
struct ChunkEdits {
  struct Block {
    Vec3i cell{};
    Voxel imported;
    Voxel current;
    bool changes_block = true;  ///< False if only its block entity changed.
  };

  ChunkPos place{};
  std::map<int, std::vector<Block>> sections;  ///< By the section's Y.
  // These are in `CellOrder`, and cover at least the cells of `sections`.
  std::vector<BlockEntity> imported_data;
  std::vector<BlockEntity> current_data;
  std::vector<Entity> added_entities;
  std::vector<Entity> removed_entities;  ///< One that has moved is in both lists.
  BiomeColumn biomes;                    ///< Only those that changed.
  bool has_biomes = false;

  bool changes_chunk() const { return !sections.empty() || has_biomes; }
  bool changes_entities() const { return !added_entities.empty() || !removed_entities.empty(); }
};

class WorldEdits {
 public:
  /// What the world is compared with.
  enum class Baseline : std::uint8_t {
    import,      ///< What it held when it was imported.
    other_save,  ///< Air, in a save that keeps its own biomes. The world's entities go in as copies.
    new_save,    ///< Air with no biomes, so that the world's are written too.
  };

  /// `world` must outlive this. `offset` moves it into the save, and its X and Z are multiples of 32.
  static Result<WorldEdits> of(const WorldState& world, Baseline baseline, Vec3i offset = Vec3i(0));

  /// The chunks that may have edits, by their regions. Each position has X and Z, with Y at 0.
  const std::map<Vec3i, std::set<Vec3i, CellOrder>, CellOrder>& chunks_by_region() const { return chunks_; }

  /// It is thread-safe.
  Result<ChunkEdits> of_chunk(ChunkPos place) const;

 private:
  WorldEdits(const WorldState& world, Baseline baseline, Vec3i offset)
      : world_(&world), baseline_(baseline), offset_(offset) {}

  /// Returns the tree whose leaves mark where `current` may differ from the baseline.
  const Index& marks(const Index& current, Metadata imported) const;
  Result<Chunk> baseline_leaf(const Index& current, Metadata imported, Vec3i place) const;

  Result<void> add_blocks(Vec3i place, const Box& columns, ChunkEdits& edits) const;
  Result<void> add_entities(Vec3i place, const Box& columns, ChunkEdits& edits) const;
  Result<void> add_biomes(const Box& columns, ChunkEdits& edits) const;

  const WorldState* world_;
  Baseline baseline_;
  Vec3i offset_;
  std::map<Vec3i, std::set<Vec3i, CellOrder>, CellOrder> chunks_;
};

}  // namespace cairn::minecraft
