#pragma once

// The version of the game that a file is written for, which is called the target, and the blocks and biomes that it
// has. A version is given by its data version, as in 3465 for 1.20.1.

#include <optional>

#include "blocks/block_state.hpp"
#include "cairn/minecraft.hpp"
#include "nbt/nbt_value.hpp"

namespace cairn::minecraft {

/// The data version of 1.13.
inline constexpr int kOldestTarget = 1519;

/// The target for a world that did not come from Java Edition: 1.21. Later games upgrade what is written for it.
inline constexpr int kDefaultTarget = 3953;

/// Parses a release from 1.13 on, as in "1.20.1", or a data version, as in "3465".
Result<int> parse_game_version(std::string_view text);

/// Returns a name such as "1.20.1". A snapshot or an unknown release is named as in "data version 3440".
std::string release_name(int data_version);

/// Returns `options.game_version` if there is one, or else the version that the world came from. A world from before
/// 1.13 gets the oldest release that has all its blocks. So does one with no version, but from `kDefaultTarget` on.
Result<int> choose_target(const MinecraftWriteOptions& options, const Snapshot& world);
Result<int> choose_target(const MinecraftWriteOptions& options, const Source& source,
                          std::span<const Material> materials);

struct TranslatedBlock {
  BlockState state{};  ///< Under the target's name, with all the properties that it has there.
  /// The kind of loss that each such block counts as: "newer_blocks" for a substitute, "block_properties" if a value
  /// that matters was dropped, or else null.
  const char* loss = nullptr;
};

/// Converts a state from today's names to the target's. A block that the target lacks becomes the closest in colour of
/// those of its kind, or else of its shape. Modded and unknown blocks are unchanged. Callers should cache the result.
TranslatedBlock translate_block(const BlockState& state, int target);

/// Whether a version may call a state's tags `id` and `properties`, as 26.3 does, and not `Name` and `Properties`.
constexpr bool has_new_palette_keys(int data_version) { return data_version > 4903; }

/// Returns a state as an entry of a palette. With `has_new_palette_keys` it has both pairs of tags, because the game
/// ignores the pair that it does not use, and other programs know only the older.
NbtValue block_state_tag(const BlockState& state, int target);

struct TranslatedBiome {
  std::string name{};
  bool is_substitute = false;  ///< Whether the target lacks the biome. Each such name counts once in "biomes".
};

/// Converts a biome's name from any version to the target's. Biomes of mods and data packs are unchanged, and the empty
/// name becomes the plains.
TranslatedBiome translate_biome(std::string_view name, int target);

/// Returns the number that a chunk before 1.18 stores for the result of `translate_biome`. It is none for a biome of a
/// mod or a data pack.
std::optional<int> target_biome_number(std::string_view name, int target);

}  // namespace cairn::minecraft
