#pragma once

// Minecraft's blocks. A state is written as the game writes it: "minecraft:oak_slab[type=top]". The namespace may be
// left out, as may properties, which then have their defaults.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/geometry.hpp"
#include "cairn/material.hpp"
#include "cairn/result.hpp"

namespace cairn {

/// Returns the material of a block in the plains biome, with all its properties and under its current name. A modded
/// block's material is guessed from its name and properties. A name, property or value that the game cannot have is an
/// error. Air has an opacity of 0, and brushes treat it as air.
Result<Material> block_material(std::string_view state);

/// This overload also accepts the blocks in `known`, because a world may come from a newer game than Cairn knows.
Result<Material> block_material(std::string_view state, std::span<const Material> known);

/// Fails if a pattern is malformed, or if it matches no block of the game or of `known`. A pattern is a block's name,
/// with * for any text, and any of its properties: "oak_stairs", "*_stairs[half=top]".
Result<void> check_block_pattern(std::string_view pattern, std::span<const Material> known = {});

/// Returns the sorted names of the game's own blocks, as in "minecraft:acacia_button".
std::vector<std::string> block_names();

struct ShapeFaces;

/// The face-culling data of one block state. It is cheap to copy, and valid while its `FaceVisibility`, or a copy of
/// that, lives.
class BlockFaces {
 public:
  /// The default value is air.
  BlockFaces() = default;

 private:
  friend class FaceVisibility;
  friend struct FaceStore;

  const ShapeFaces* shape_ = nullptr;
  std::uint64_t block_ = 0;  // A hash of the block's name.
  // These have a bit for each `Face`.
  std::uint8_t touched_ = 0;
  std::uint8_t full_ = 0;
  std::uint8_t connected_ = 0;
  std::uint8_t connectable_ = 0;

  std::uint8_t family_ = 0;
  std::uint8_t fluid_ = 0;
  bool bars_tag_ = false;
};

struct FaceOptions {
  /// A JSON table of one version's states and occlusion shapes, in place of the built-in rules. See docs/minecraft.md.
  std::filesystem::path blocks{};
  /// Names to add to the block tag minecraft:bars.
  std::vector<std::string> bars{};
};

struct FaceStore;

/// Decides, as Minecraft 26.3 does, whether a quad with a culling direction is drawn beside a neighbour. Copies share
/// their data, and every call is thread-safe.
class FaceVisibility {
 public:
  /// Uses the built-in rules.
  FaceVisibility();
  static Result<FaceVisibility> create(const FaceOptions& options);

  /// The built-in rules accept any well-formed state. With a table, a state that the table lacks is an error.
  Result<BlockFaces> prepare(std::string_view state) const;

  /// Looks a state up by the game's numeric id, which needs a table. An unknown id is an error.
  Result<BlockFaces> prepare(std::uint32_t state_id) const;

  /// Whether a quad of `block` that is culled towards `side` is drawn when `neighbor` lies that way. `cutout_leaves`
  /// is the game's setting for leaves that can be seen through.
  static bool visible(const BlockFaces& block, const BlockFaces& neighbor, Face side, bool cutout_leaves) {
    const int mine = static_cast<int>(side);
    if ((neighbor.full_ >> (mine ^ 1) & 1) != 0) return false;
    const bool touch = (block.touched_ >> mine & neighbor.touched_ >> (mine ^ 1) & 1) != 0;
    if (block.family_ != 0 && suppressed(block, neighbor, side, cutout_leaves)) return false;
    return !touch || overhangs(block, neighbor, side);
  }

  /// Whether the block's own rule hides the face, as for glass beside the same glass, or water beside water. This is
  /// one step of `visible`.
  static bool suppressed(const BlockFaces& block, const BlockFaces& neighbor, Face side, bool cutout_leaves);

 private:
  /// Whether part of the block's face lies outside the neighbour's.
  static bool overhangs(const BlockFaces& block, const BlockFaces& neighbor, Face side);

  std::shared_ptr<FaceStore> store_;
};

}  // namespace cairn
