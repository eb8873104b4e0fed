#pragma once

// What the writers of voxel formats share: the part of the world to write, its place in the file, and what is lost.

#include "base/losses.hpp"
#include "formats/common/append.hpp"
#include "formats/formats.hpp"

namespace cairn {

/// What a format can store besides a colour for each voxel.
struct Holds {
  bool opacity = false;
  bool palette = false;  ///< Indices, emission, surface finish, refraction and media.
  bool camera = false;
  bool lighting = false;
};

/// One tier of a world, cropped to the region.
struct WrittenPart {
  static Result<WrittenPart> of(const WorldState& state, const SaveOptions& options, Holds holds);

  /// Adds to `losses` the voxels that the format cannot store exactly. It may read every chunk, so check sizes first.
  Result<void> count_losses();

  /// Returns the cell that becomes (0, 0, 0) of a file that is `size` cells large. Along an axis on which the part lies
  /// within `in_place` cells of the origin, it stays where it is. Otherwise the region's corner, or else its own, moves
  /// to the origin. `what` names the format, as in "a .kv6 model".
  Result<Vec3i> place(Vec3i size, Vec3i in_place, std::string_view what, const std::filesystem::path& path);

  /// Reports progress, and fails if the callback cancels.
  Result<void> report(double done, double total) const;

  /// Puts the file in place, unless the options forbid what was lost.
  Result<Losses> commit(OutputFile& file, const std::filesystem::path& path, const SaveOptions& options) const;

  Index index;
  std::span<const Material> materials;
  std::optional<Box> region;  ///< In cells of the tier.
  Holds holds;
  Losses losses;
  ProgressCallback progress;
  std::uint64_t memory_cap = kDefaultMaxMemory;
};

/// Whether the world was read from that format, even by way of a .cairn file.
inline bool came_from(const WorldState& state, std::string_view format) {
  return state.source.format == format || state.source.converted_from == format;
}

}  // namespace cairn
