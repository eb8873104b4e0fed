#pragma once

// Minecraft's block entities and entities, and their encoding as the leaves of a world's metadata trees.

#include "base/wire.hpp"
#include "world/index.hpp"

namespace cairn {

/// The `data_version` of NBT that is in Bedrock Edition's layout.
inline constexpr int kBedrockData = -1;

/// The data that a block holds beyond its state, such as a chest's items.
struct BlockEntity {
  Vec3i cell{};
  int data_version = 0;   ///< The version of the game whose layout `nbt` has. It is 0 before 1.9.
  bool is_blank = false;  ///< Whether it says nothing that the block's state does not, as for an empty chest.
  Blob nbt{};             ///< A big-endian root compound, as the file had it but for its position.

  friend bool operator==(const BlockEntity&, const BlockEntity&) = default;
};

/// Something that is not a block, such as an item frame or a villager.
struct Entity {
  Vec3d position{};
  int data_version = 0;
  Blob nbt{};  ///< As in `BlockEntity`.

  /// None if the position is not within 32-bit coordinates.
  std::optional<Vec3i> cell() const;

  friend bool operator==(const Entity&, const Entity&) = default;
};

/// These make the leaf of the one chunk that all the items lie in. It is air if there are none. Of two block entities
/// for one cell, the later is kept.
Result<Chunk> block_entity_leaf(std::vector<BlockEntity> all);
Result<Chunk> entity_leaf(std::span<const Entity> all);

/// These decode the leaf of the chunk at `place`. Block entities come in `CellOrder`.
Result<std::vector<BlockEntity>> block_entities_in(Vec3i place, const Chunk& leaf);
Result<std::vector<Entity>> entities_in(Vec3i place, const Chunk& leaf);

/// These call `visit` for each item of a tree that lies in `region`, in a fixed order.
Result<void> for_each_block_entity(const Index& tree, const Box& region,
                                   const std::function<Result<void>(BlockEntity)>& visit);
Result<void> for_each_entity(const Index& tree, const Box& region, const std::function<Result<void>(Entity)>& visit);

/// Whether two block entities hold the same data. Null stands for none, which equals a blank one.
bool same_data(const BlockEntity* a, const BlockEntity* b);

/// Finds a cell in a list that is in `CellOrder`. Returns null if it has no block entity.
const BlockEntity* block_entity_at(std::span<const BlockEntity> sorted, Vec3i cell);

}  // namespace cairn
