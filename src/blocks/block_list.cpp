#include "blocks/block_list.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <unordered_map>

#include "base/error.hpp"
#include "cairn/blocks.hpp"

namespace cairn {
namespace {

/// A line of properties, as in "[half=lower|upper,open=false|true]" with the defaults first, is followed by lines of
/// the blocks that have them.
const std::initializer_list<const char*> block_list{
#include "blocks/block_list.inc"
#include "blocks/newer_blocks.inc"
};

/// Each line is an id, then each of its states after its data value.
const std::initializer_list<const char*> numeric_ids{
#include "blocks/numeric_ids.inc"
};

/// A listed block's properties, without the brackets; or null.
const std::string_view* listed_properties(std::string_view path) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, std::string_view> made;
    std::string_view properties;
    for (std::string_view line : block_list) {
      if (line.starts_with('[')) {
        properties = line.substr(1, line.size() - 2);
        continue;
      }
      while (!line.empty()) made.emplace(take_until(line, ' '), properties);
    }
    return made;
  }();
  const auto found = by_name.find(path);
  return found == by_name.end() ? nullptr : &found->second;
}

/// Returns the block's properties, or else those of a listed block with the same suffix.
std::string_view likely_properties(std::string_view path) {
  if (const auto* own = listed_properties(path)) return *own;
  if (path.starts_with("potted_")) return {};
  for (take_until(path, '_'); !path.empty(); take_until(path, '_')) {
    for (const char* kind : {"oak_", "white_", "cobblestone_"}) {
      if (const auto* like = listed_properties(kind + std::string(path))) return *like;
    }
  }
  return {};
}

using Rename = std::pair<std::string_view, std::string_view>;

/// Pairs each former name with the current one.
constexpr auto kRenames = std::to_array<Rename>({{"sign", "oak_sign"},
                                                 {"wall_sign", "oak_wall_sign"},
                                                 {"grass_path", "dirt_path"},
                                                 {"grass", "short_grass"},
                                                 {"chain", "iron_chain"}});

/// A jigsaw had only a facing before 1.16, and a creaking heart only said whether it was active before 1.21.5.
void rename_properties(BlockState& state) {
  if (const std::string facing(state.get("facing")); state.path() == "jigsaw" && !facing.empty()) {
    state.set("orientation", facing + (facing == "up" ? "_north" : "") + (facing == "down" ? "_south" : "") +
                                 (matches("up down", facing) ? "" : "_up"));
    state.erase("facing");
  }
  if (state.path() == "creaking_heart" && !state.get("active").empty()) {
    state.set("creaking_heart_state", state.is("active") ? "awake" : "uprooted");
    state.erase("active");
  }
}

void rename_block(BlockState& state, int data_version) {
  for (const auto& [was, is] : kRenames) {
    if (state.path() == was) state.name = "minecraft:" + std::string(is);
  }
  if (state.path() == "stone_slab" && has_first_names(data_version)) {
    state.name = "minecraft:smooth_stone_slab";
  }
  if (state.path() == "cauldron") {
    if (state.number("level", 0, 3) > 0) state.name = "minecraft:water_cauldron";
    if (state.path() == "cauldron") state.erase("level");
  }
  if (!state.path().ends_with("_wall")) return;
  for (const char* side : {"north", "east", "south", "west"}) {
    if (state.is(side)) state.set(side, "low");
    if (state.get(side) == "false") state.set(side, "none");
  }
}

}  // namespace

std::vector<std::string> block_names() {
  std::vector<std::string> names;
  for (std::string_view line : block_list) {
    while (!line.empty() && !line.starts_with('[')) names.push_back("minecraft:" + std::string(take_until(line, ' ')));
  }
  std::ranges::sort(names);
  return names;
}

void modernize(BlockState& state, int data_version) {
  if (!state.is_vanilla()) return;
  rename_block(state, data_version);
  rename_properties(state);
  for (std::string_view rest = likely_properties(state.path()); !rest.empty();) {
    std::string_view values = take_until(rest, ',');
    const std::string_view key = take_until(values, '=');
    if (state.get(key).empty()) state.set(key, take_until(values, '|'));
  }
}

std::optional<BlockState> former_state(const BlockState& state) {
  if (!state.is_vanilla()) return std::nullopt;
  BlockState former = state;
  for (const auto& [was, is] : kRenames) {
    if (state.path() == is) former.name = "minecraft:" + std::string(was);
  }
  if (state.path() == "smooth_stone_slab") former.name = "minecraft:stone_slab";
  if (state.path() == "water_cauldron") former.name = "minecraft:cauldron";
  if (state.path() == "cauldron") former.set("level", "0");
  if (std::string_view orientation = state.get("orientation"); state.path() == "jigsaw") {
    former.set("facing", take_until(orientation, '_'));
  }
  if (state.path() == "creaking_heart")
    former.set("active", state.get("creaking_heart_state") == "awake" ? "true" : "false");
  return former != state ? std::optional(std::move(former)) : std::nullopt;
}

bool is_listed(const BlockState& state) { return state.is_vanilla() && listed_properties(state.path()) != nullptr; }

std::string_view likely_values(const BlockState& state, std::string_view key) {
  for (std::string_view rest = likely_properties(state.path()); !rest.empty();) {
    std::string_view values = take_until(rest, ',');
    if (take_until(values, '=') == key) return values;
  }
  return {};
}

bool is_among(std::string_view value, std::string_view values) {
  while (!values.empty()) {
    if (take_until(values, '|') == value) return true;
  }
  return false;
}

Result<void> check_properties(const BlockState& state) {
  if (!is_listed(state)) return {};
  for (const auto& [key, value] : state.properties) {
    const std::string_view values = likely_values(state, key);
    if (values.empty()) return fail(ErrorCode::invalid_argument, "{} has no property \"{}\"", state.name, key);
    if (!is_among(value, values)) {
      return fail(ErrorCode::invalid_argument, "{} has no {}={}; the values are {}", state.name, key, value, values);
    }
  }
  return {};
}

BlockState state_of_numeric_id(int id, int data) {
  const std::string start = fmt::format("{} ", id);
  const auto* line = std::ranges::find_if(numeric_ids, [&](std::string_view each) { return each.starts_with(start); });
  if (line == numeric_ids.end()) return {fmt::format("legacy:id_{}", id), {{"data", std::to_string(data)}}};

  // Real files have data values that the game never wrote. Treat those as the lowest listed value.
  std::string_view chosen;
  for (std::string_view rest = *line + start.size(); !rest.empty();) {
    std::string_view entry = take_until(rest, ' ');
    if (take_until(entry, ':') == std::to_string(data) || chosen.empty()) chosen = entry;
  }
  BlockState state = BlockState::parse(chosen).value();
  constexpr int kFirstNamedRelease = 1519;
  modernize(state, kFirstNamedRelease);
  return state;
}

}  // namespace cairn
