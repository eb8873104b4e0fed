#include "game_check.hpp"

#include <algorithm>
#include <fstream>

namespace cairn {
namespace {

using StatePairs = std::vector<std::array<std::uint32_t, 2>>;

std::uint32_t end_of(const TableBlock& block) {
  std::size_t count = 1;
  for (const auto& property : block.properties) count *= property.values.size();
  return static_cast<std::uint32_t>(block.first_state + count);
}

void add_all_pairs(StatePairs& pairs, const TableBlock& first, const TableBlock& second) {
  for (std::uint32_t a = first.first_state; a < end_of(first); ++a) {
    for (std::uint32_t b = second.first_state; b < end_of(second); ++b) pairs.push_back({a, b});
  }
}

void add_distinct(StatePairs& pairs, std::uint32_t state, const std::vector<std::uint32_t>& others) {
  for (auto other = others.begin(); other != others.end(); ++other) {
    if (std::find(others.begin(), other, *other) == other) pairs.push_back({state, *other});
  }
}

}  // namespace

StatePairs game_check_pairs(const BlockTable& table, const std::filesystem::path& neighbors) {
  const auto count = static_cast<std::uint32_t>(table.states.size());
  std::vector<std::array<std::uint32_t, 4>> drawn(count);
  std::ifstream file(neighbors);
  for (auto& ids : drawn) file >> ids[0] >> ids[1] >> ids[2] >> ids[3];
  std::vector<std::uint32_t> common;
  for (const std::string name : {"air", "stone", "glass", "glass_pane", "iron_bars", "water", "lava", "oak_leaves",
                                 "mangrove_roots", "powder_snow", "stone_slab", "oak_stairs"}) {
    common.push_back(table.blocks[table.blocks_by_name.at("minecraft:" + name)].default_state);
  }

  StatePairs pairs;
  std::vector<const TableBlock*> bars;
  for (const auto& [name, number] : table.blocks_by_name) {
    const TableBlock& block = table.blocks[number];
    for (std::uint32_t state = block.first_state; state < end_of(block); ++state) {
      std::vector<std::uint32_t> others = common;
      others.insert(others.end(), {state, block.default_state, (state + 1) % count, (state + count - 1) % count});
      others.insert(others.end(), drawn[state].begin(), drawn[state].end());
      add_distinct(pairs, state, others);
    }
    if (block.family != FaceFamily::never) add_all_pairs(pairs, block, block);
    if (block.family == FaceFamily::bars) bars.push_back(&block);
  }
  for (const TableBlock* first : bars) {
    for (const TableBlock* second : bars) add_all_pairs(pairs, *first, *second);
  }
  return pairs;
}

}  // namespace cairn
