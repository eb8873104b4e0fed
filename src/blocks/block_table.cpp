#include "blocks/block_table.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/file.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t kMaxTableBytes = std::uint64_t{256} << 20;
constexpr std::uint64_t kMaxTableStates = std::uint64_t{1} << 24;

Result<void> add_table_states(BlockTable& table, const nlohmann::json& entry) {
  const TableBlock& block = table.blocks.back();
  std::uint64_t count = 1;
  for (const auto& property : block.properties) count = std::min(count * property.values.size(), 2 * kMaxTableStates);
  if (table.states.size() + count > kMaxTableStates)
    return fail(ErrorCode::too_large, "it passes the limit of {} states", kMaxTableStates);
  if (block.first_state != table.states.size() || block.default_state - block.first_state >= count) {
    return fail(ErrorCode::damaged, "the state ids of {} do not follow from its properties and place", block.name);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const auto field = [&](const char* key) {
      const nlohmann::json& value = entry.at(key);
      return (value.is_array() ? value.at(i) : value).get<std::uint32_t>();
    };
    // A fluid is 16 times its kind, plus its level.
    const std::uint32_t fluid = field("fluid") / 16;
    if (field("shape") >= table.shapes.size() || fluid > static_cast<std::uint32_t>(Fluid::lava)) {
      return fail(ErrorCode::damaged, "{} has an unknown shape or fluid", block.name);
    }
    table.states.push_back(
        {static_cast<std::uint32_t>(table.blocks.size() - 1), field("shape"), static_cast<Fluid>(fluid)});
  }
  return {};
}

Result<void> add_table_block(BlockTable& table, const nlohmann::json& entry) {
  constexpr std::array<std::string_view, 6> kFamilies{"never",  "same_block", "bars",
                                                      "leaves", "liquid",     "mangrove_roots"};
  TableBlock& block = table.blocks.emplace_back();
  block.name = entry.at("name").get<std::string>();
  block.first_state = entry.at("first_state").get<std::uint32_t>();
  block.default_state = entry.at("default_state").get<std::uint32_t>();
  block.bars_tag = entry.value("bars_tag", false);
  for (const auto& property : entry.at("properties")) {
    block.properties.push_back({property.at(0).get<std::string>(), property.at(1).get<std::vector<std::string>>()});
  }
  const auto family = std::ranges::find(kFamilies, entry.at("family").get<std::string>()) - kFamilies.begin();
  if (family == std::ssize(kFamilies)) return fail(ErrorCode::damaged, "{} has an unknown family", block.name);
  block.family = static_cast<FaceFamily>(family);
  table.blocks_by_name[block.name] = static_cast<std::uint32_t>(table.blocks.size() - 1);
  return add_table_states(table, entry);
}

Result<BlockTable> parse_table(Bytes text) {
  try {
    const auto root = nlohmann::json::parse(as_text(text));
    if (root.value("unit", 16) != 16) return fail(ErrorCode::unsupported, "its shapes are not in sixteenths");
    BlockTable table;
    for (const auto& shape : root.at("shapes")) {
      BlockBoxes& boxes = table.shapes.emplace_back();
      for (const auto& box : shape) {
        const auto n = box.get<std::array<int, 6>>();
        boxes.push_back({{n[0], n[1], n[2]}, {n[3], n[4], n[5]}});
      }
    }
    for (const auto& entry : root.at("blocks")) CAIRN_TRY(add_table_block(table, entry));
    return table;
  } catch (const nlohmann::json::exception& error) {
    std::string_view cause = error.what();
    take_until(cause, ' ');
    return fail(ErrorCode::damaged, "it is not a JSON table of blocks: {:.200}", cause);
  }
}

}  // namespace

Result<BlockTable> BlockTable::read(const std::filesystem::path& path) {
  CAIRN_ASSIGN(const Buffer text, read_file(path, kMaxTableBytes));
  auto table = parse_table(text);
  if (!table) return fail(table.error().code, "{}: {}", path.string(), table.error().message);
  return table;
}

Result<std::uint32_t> BlockTable::id_of(const BlockState& state) const {
  const auto found = blocks_by_name.find(state.name);
  if (found == blocks_by_name.end()) return fail(ErrorCode::invalid_argument, "the table has no block {}", state.name);
  const TableBlock& block = blocks[found->second];
  BlockState full = state_of(block.default_state);
  for (const auto& [key, value] : state.properties) full.set(key, value);

  std::size_t index = 0;
  bool known = full.properties.size() == block.properties.size();
  for (const auto& [name, values] : block.properties) {
    const auto value = std::ranges::find(values, full.get(name));
    known = known && value != values.end();
    index = index * values.size() + (value - values.begin());
  }
  if (!known) return fail(ErrorCode::invalid_argument, "the table has no state {}", state.text());
  return static_cast<std::uint32_t>(block.first_state + index);
}

BlockState BlockTable::state_of(std::uint32_t id) const {
  const TableBlock& block = blocks[states[id].block];
  BlockState state{block.name, {}};
  std::size_t index = id - block.first_state;
  for (std::size_t left = block.properties.size(); left > 0; --left) {
    const auto& [name, values] = block.properties[left - 1];
    state.set(name, values[index % values.size()]);
    index /= values.size();
  }
  return state;
}

}  // namespace cairn
