#pragma once

#include <map>
#include <memory>

#include "cairn/losses.hpp"
#include "formats/minecraft/color_matcher.hpp"
#include "formats/minecraft/game_version.hpp"
#include "world/voxel.hpp"

namespace cairn::minecraft {

/// Maps voxels to the block states of a target, and numbers the states in order of first use. Number 0 is air. A block
/// is translated, and a plain colour becomes a block of the set that the options choose.
///
/// It is for one thread, so give each thread a copy. The state for a voxel and a cell does not depend on earlier calls.
class BlockMapper {
 public:
  /// `materials` must outlive the mapper. Fails if the set is unknown, or the target has none of its blocks.
  static Result<BlockMapper> create(std::span<const Material> materials, const MinecraftWriteOptions& options,
                                    int target);

  /// Returns the number of the state for the voxel in `cell`, and counts any loss. Resolve an uncoloured voxel with
  /// `ColumnReader::surface` first.
  std::uint32_t add(Voxel voxel, Vec3i cell);

  /// Like `add`, but it counts nothing.
  std::uint32_t number(Voxel voxel, Vec3i cell);

  std::span<const BlockState> states() const { return states_; }

  /// Counts "colors", "newer_blocks" and "block_properties". A tint is no loss, because it follows from the biome.
  Losses losses() const;

  /// How many of the blocks that were added have a tint other than that of the plains.
  std::uint64_t tinted_blocks() const;

 private:
  static constexpr std::uint32_t kUnnumbered = ~std::uint32_t{0};

  /// What is known of one kind of voxel.
  struct Mapping {
    std::uint32_t number = kUnnumbered;  ///< Unless it is dithered.
    ColorMatcher::Pattern pattern{};
    const char* loss = nullptr;
    bool is_tinted = false;
    std::uint64_t count = 0;
  };

  BlockMapper(std::span<const Material> materials, std::vector<BlockState> set, bool dither, int target);

  Mapping& mapping_of(Voxel voxel);
  Mapping new_mapping(Voxel voxel);
  std::uint32_t number_at(const Mapping& mapping, Vec3i cell);
  std::uint32_t number_of_state(const BlockState& state);
  std::uint32_t number_in_set(std::uint16_t index);

  std::span<const Material> materials_;
  std::shared_ptr<const ColorMatcher> matcher_;
  bool dither_;
  int target_;
  std::vector<BlockState> states_;
  std::map<std::string, std::uint32_t> numbers_;
  std::vector<std::uint32_t> set_numbers_;
  std::vector<std::optional<Mapping>> by_material_;
  /// A direct-mapped cache for the voxels that have no material.
  std::vector<std::pair<Voxel, Mapping>> by_color_;
  std::uint64_t plain_colors_ = 0;
};

}  // namespace cairn::minecraft
