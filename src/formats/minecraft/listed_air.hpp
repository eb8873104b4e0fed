#pragma once

#include "formats/minecraft/schematic_writer.hpp"
#include "world/column_reader.hpp"

namespace cairn::minecraft {

/// Each listed block is a compound, which costs the game some hundred bytes when it loads the file.
inline constexpr std::uint64_t kMostListedBlocks = std::uint64_t{1} << 22;

/// Says which cells of air the file lists. Those are cleared when the structure is placed.
class ListedAir {
 public:
  explicit ListedAir(const SchematicSource& source)
      : corner_(source.box().min),
        has_voids_(source.options().tier == 0 && source.world().metadata.contains(Metadata::listed_cells)),
        fits_(source.volume() <= kMostListedBlocks),
        listed_(source.world().tree(Metadata::listed_cells)) {}

  /// Whether the cell would be listed if the file were not too large for that.
  Result<bool> is_wanted(Vec3i cell) {
    if (!has_voids_) return true;
    CAIRN_ASSIGN(const Voxel mark, listed_.at(corner_ + cell));
    return !mark.is_air();
  }

  bool fits() const { return fits_; }

  Result<std::uint64_t> count_wanted(SchematicSource& source) {
    if (!has_voids_) return source.counts()[0];
    std::uint64_t count = 0;
    CAIRN_TRY(source.for_each_row(
        [&](Vec3i cell, std::span<const std::uint32_t> row) -> Result<void> {
          for (; cell.x < std::ssize(row); ++cell.x) {
            CAIRN_ASSIGN(const bool is_listed, row[cell.x] == 0 ? is_wanted(cell) : false);
            count += is_listed ? 1 : 0;
          }
          return {};
        },
        false));
    return count;
  }

 private:
  Vec3i corner_;
  bool has_voids_;
  bool fits_;
  ColumnReader listed_;
};

}  // namespace cairn::minecraft
