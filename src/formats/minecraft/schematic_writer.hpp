#pragma once

// What the writers of the three formats of schematic share. NBT states each length before its content, so they read the
// world twice: first to count, and then to write.

#include "base/error.hpp"
#include "formats/formats.hpp"
#include "formats/minecraft/block_mapper.hpp"
#include "formats/minecraft/nbt_stream.hpp"
#include "world/column_reader.hpp"
#include "world/entities.hpp"

namespace cairn::minecraft {

/// Whether the world is a save of either edition, whose extent is far more than what was built.
inline bool is_whole_world(const MinecraftSource& source) { return source.is_save || !source.dimension.empty(); }

/// A box of a world, converted for the target. Cells and positions that it returns are relative to the box's corner.
class SchematicSource {
 public:
  /// `world` and `options` must outlive it. It fails if the box passes the limits.
  static Result<SchematicSource> open(const WorldState& world, const std::filesystem::path& path,
                                      const SaveOptions& options);

  const WorldState& world() const { return *world_; }
  const SaveOptions& options() const { return *options_; }
  const std::filesystem::path& path() const { return path_; }
  int target() const { return target_; }
  const Box& box() const { return box_; }
  Vec3i size() const { return box_.max - box_.min + 1; }
  std::uint64_t volume() const { return static_cast<std::uint64_t>(size().x) * size().y * size().z; }

  /// The vector from the cell where the player stands to paste to the box's corner, if the world has one.
  std::optional<Vec3i> paste_offset() const;
  /// Where the box's corner lay in the save that it came from, if that is known.
  std::optional<Vec3i> corner_in_save() const;

  /// The states that occur, air first, and how many cells have each.
  std::span<const BlockState> palette() const { return mapper_.states(); }
  std::span<const std::uint64_t> counts() const { return counts_; }

  /// Calls `visit(first cell, indices into the palette)` for each row along X, by Y and then Z.
  using RowVisitor = std::function<Result<void>(Vec3i, std::span<const std::uint32_t>)>;
  Result<void> for_each_row(const RowVisitor& visit, bool reports_progress = true);

  /// These are in the target's layout. Block entities are in the order of the rows.
  std::span<const BlockEntity> block_entities() const { return block_entities_; }
  std::span<const Entity> entities() const { return entities_; }

  /// What the file will lack. A writer adds to it.
  Losses& losses() { return losses_; }
  /// Counts the tints that go with the biomes, for a file that has none.
  void lose_tints();
  /// Counts a loss of position unless the file puts the box's corner where it was, or a region chose it.
  void place_corner_at(Vec3i corner);
  /// Fails if the options allow no loss and there is some. A writer calls it before it writes anything.
  Result<void> check_losses() const { return cairn::check_losses(losses_, path_, *options_); }

 private:
  SchematicSource(const WorldState& world, const SaveOptions& options, const Index& index, BlockMapper mapper)
      : world_(&world), options_(&options), index_(&index), columns_(index), mapper_(std::move(mapper)) {}

  Result<void> read_rows(bool is_counting, const RowVisitor& visit, bool reports_progress = true);
  Result<void> read_row(Vec3i first, bool is_counting, std::span<std::uint32_t> row);
  Result<void> count_blocks();
  Result<void> gather_metadata();
  Result<void> hold(std::size_t bytes);

  const WorldState* world_;
  const SaveOptions* options_;
  const Index* index_;
  ColumnReader columns_;
  BlockMapper mapper_;
  std::filesystem::path path_;
  int target_ = 0;
  Box box_;
  std::vector<std::uint64_t> counts_;
  std::vector<BlockEntity> block_entities_;
  std::vector<Entity> entities_;
  std::uint64_t held_bytes_ = 0;
  Losses losses_;
};

/// Each writes a whole root compound, and is defined in its own file.
Result<void> write_sponge(SchematicSource& source, NbtStream& out);
Result<void> write_litematic(SchematicSource& source, NbtStream& out);
Result<void> write_structure(SchematicSource& source, NbtStream& out);

/// Writes a file in one of those formats.
Result<Losses> write_schematic(const WorldState& world, const std::filesystem::path& path, const SaveOptions& options,
                               Result<void> (*write)(SchematicSource&, NbtStream&));

/// Appends a compound as an item of a list that `NbtStream::start_list` began.
Result<void> append_compound(NbtStream& out, const NbtValue& compound);

/// Writes a list with a compound for each item. `make(item, nbt)` turns the item's parsed NBT into that compound.
template <typename Item, typename Make>
Result<void> write_compounds(NbtStream& out, std::string_view name, std::span<const Item> items, Make make) {
  out.start_list(name, NbtType::compound, items.size());
  for (const Item& item : items) {
    CAIRN_ASSIGN(NbtValue nbt, NbtValue::parse(item.nbt));
    CAIRN_TRY(append_compound(out, make(item, std::move(nbt))));
  }
  return {};
}

/// Writes the list of `block_state_tag`s.
Result<void> write_palette_list(NbtStream& out, std::string_view name, const SchematicSource& source);

/// Returns a list of three numbers of that type.
NbtValue vector_list(NbtType type, Vec3d vector);

}  // namespace cairn::minecraft
