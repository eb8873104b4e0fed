#pragma once

#include "formats/minecraft/palette.hpp"

namespace cairn::bedrock {

using minecraft::Nbt;

/// Which of Java's properties a block takes from its surroundings, because Bedrock does not store them.
enum class Context : std::uint8_t {
  none,
  fence,
  nether_fence,
  pane,
  wall,
  wire,
  tripwire,
  chorus,
  stairs,
  grass,
  // These are too rare for their results to be cached by a number.
  door,
  tall_plant,
  growing_plant,
  stem,
  vine,
  fire,
  piston,
  repeater,
  campfire,
  scaffolding,
  chest,
  by_entity,
};

/// What a block is to a neighbour that may connect to it.
enum class Role : std::uint8_t { other, cube, gate, wall, snow, power, repeater, observer, hook, chorus_end };

/// A block in Java's terms, with what the import asks about it for each cell.
struct Block {
  Block(BlockState java, Context of_state, const minecraft::BiomeTable& biomes, minecraft::MaterialInterner& materials);

  BlockState state;
  Context context;
  Role role = Role::other;
  int facing = -1;                ///< From north, clockwise, or -1 if it faces no side.
  std::uint8_t sturdy_sides = 0;  ///< A bit for each side, in the same order, that a fence or a pane connects to.
  bool is_air;
  bool is_top;  ///< Whether it is the upside-down kind of stairs.
  bool is_water_source;
  bool holds_water = false;  ///< Whether it is water, or always stands in it as kelp does.
  minecraft::PaletteEntry entry;

  Block* waterlogged = nullptr;
  std::unordered_map<std::uint32_t, Block*> connected;  ///< Its variants, by what their neighbours make of them.
};

struct JavaBiome {
  std::string name;
  minecraft::Biome tints{};
};

/// Translates each block and biome once. It is for one thread, and what it returns lives as long as it does.
class BlockCache {
 public:
  BlockCache(const minecraft::BiomeTable& biomes, minecraft::MaterialInterner& materials);

  Block& air() const { return *air_; }
  Result<Block*> of_entry(const Nbt& palette_entry);
  Block& of_id(std::uint8_t id, int data);

  /// Returns a block whose state is complete, so that it has no `Context`.
  Block& finished(BlockState java) { return intern(std::move(java), Context::none); }

  /// Returns the block with water in it, or null if Java's cannot hold any.
  Block* in_water(Block& block);

  const JavaBiome& biome(std::int32_t id);

  std::size_t size() const { return by_state_.size() + by_bytes_.size() + biomes_.size(); }

 private:
  Block& of_stored(const BlockState& stored);
  Block& intern(BlockState java, Context context);

  struct BytesHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  const minecraft::BiomeTable* biome_table_;
  minecraft::MaterialInterner* materials_;
  std::map<std::pair<std::string, Context>, Block> by_state_;
  std::unordered_map<std::string, Block*, BytesHash, std::equal_to<>> by_bytes_;
  std::vector<Block*> by_id_;
  std::unordered_map<std::int32_t, JavaBiome> biomes_;
  Block* air_;
};

}  // namespace cairn::bedrock
