#pragma once

#include <vector>

#include "formats/formats.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// A model of which only the surface is stored, column by column, as in .kv6 and .kvx. It is in the file's axes, where
/// z is the depth from the top.
///
/// A column of n voxels has n + 1 *gaps*, which may be empty: one above each voxel, and one below the last.
class Shell {
 public:
  static constexpr int kMaxSide = 2048;

  static Result<Shell> create(Vec3i size, const OpenOptions& options);

  /// Adds a voxel. Columns must come with y changing fastest, and their voxels from the top down. `solid_above` fills
  /// the gap above the voxel.
  Result<void> add(int depth, Voxel voxel, bool solid_above = false);
  void end_column() { starts_.push_back(count_); }

  /// Call it after the last column, and before the calls below.
  Result<void> finish();

  /// Flood-fills the air from outside through faces, and makes solid exactly the gaps that it does not reach.
  void flood();

  /// The file's cell (x, y, z) becomes (x, size.z - 1 - z, y). `pivot` is in voxels from the model's corner. A world
  /// has no place for one, so it counts as skipped unless it is in the middle, where Cairn would write it.
  Result<WorldState> build(Vec3d pivot, std::vector<Material> materials, const Reading& reading) const;

 private:
  struct Entry {
    Voxel voxel;
    std::int16_t depth;
    std::int16_t is_solid_above;
  };

  /// The depths from `top` up to, not including, `end`.
  struct Gap {
    int top;
    int end;
  };

  Shell(Vec3i size, std::uint64_t most_held) : size_(size), spool_(most_held) {
    starts_.reserve(static_cast<std::size_t>(size.x) * size.y + 1);
  }

  std::span<const Entry> column(std::size_t number) const {
    return {reinterpret_cast<const Entry*>(entries_.bytes().data()) + starts_[number],
            starts_[number + 1] - starts_[number]};
  }
  Gap gap(std::span<const Entry> column, std::size_t number) const {
    return {number == 0 ? 0 : column[number - 1].depth + 1, number == column.size() ? size_.z : column[number].depth};
  }

  Vec3i size_;
  Spool spool_;  // Collects the entries until `finish`.
  FileContent entries_;
  std::vector<bool> solid_above_;  // After `flood`, these replace the entries' own flags.
  std::uint32_t count_ = 0;
  int last_depth_ = 0;
  std::vector<std::uint32_t> starts_{0};  // The offset of each column's entries, and then the end.
};

}  // namespace cairn
