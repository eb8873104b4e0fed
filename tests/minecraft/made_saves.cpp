#include "minecraft/made_saves.hpp"

#include <fmt/format.h>
#include <libdeflate.h>
#include <lz4.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <sstream>

#include "minecraft/chests.hpp"
#include "support/program.hpp"

namespace cairn::made {
namespace {

std::string big(std::uint64_t value, int size) {
  std::string out;
  for (int place = size - 1; place >= 0; --place) out += static_cast<char>(value >> (8 * place));
  return out;
}

std::string lz4_blocks(const std::string& plain) {
  const auto block = [](char token, const std::string& stored, std::size_t size) {
    std::string numbers = big(0, 4) + big(size, 4) + big(stored.size(), 4);
    std::ranges::reverse(numbers);
    return std::string("LZ4Block") + token + numbers + stored;
  };
  const std::string rest = plain.substr(20);
  std::string squeezed(LZ4_compressBound(static_cast<int>(rest.size())), 0);
  squeezed.resize(LZ4_compress_default(rest.data(), squeezed.data(), static_cast<int>(rest.size()),
                                       static_cast<int>(squeezed.size())));
  return block(0x16, plain.substr(0, 20), 20) + block(0x26, squeezed, rest.size()) + block(0x16, "", 0);
}

Tag section(int y, const Blocks& blocks, Era era) {
  std::map<std::string, int> places;
  std::vector<Tag> palette;
  std::vector<int> cells(4096);
  for (int i = 0; i < 4096; ++i) {
    const auto [entry, is_new] = places.try_emplace(blocks({i % 16, 16 * y + i / 256, i / 16 % 16}), places.size());
    if (is_new) palette.push_back(palette_entry(entry->first));
    cells[i] = entry->second;
  }
  const Tag data =
      packed(cells, std::max(4, static_cast<int>(std::bit_width(palette.size() - 1))), era == Era::spanning);
  if (era != Era::modern) return compound({{"BlockStates", data}, {"Palette", list(palette)}, {"Y", byte(y)}});
  Members states{{"palette", list(palette)}};
  if (palette.size() > 1) states.emplace(states.begin(), "data", data);
  return compound({{"block_states", compound(states)}, {"Y", byte(y)}});
}

}  // namespace

Tag byte(int value) { return {1, big(value, 1)}; }
Tag short_int(int value) { return {2, big(value, 2)}; }
Tag integer(int value) { return {3, big(value, 4)}; }
Tag text(const std::string& value) { return {8, big(value.size(), 2) + value}; }
Tag bytes(const std::string& values) { return {7, big(values.size(), 4) + values}; }

Tag integers(const std::vector<int>& values) {
  Tag tag{11, big(values.size(), 4)};
  for (const int value : values) tag.payload += big(value, 4);
  return tag;
}

Tag reals(const std::vector<double>& values) {
  Tag tag{9, '\6' + big(values.size(), 4)};
  for (const double value : values) tag.payload += big(std::bit_cast<std::uint64_t>(value), 8);
  return tag;
}

Tag list(const std::vector<Tag>& items) {
  Tag tag{9, big(items.empty() ? 0 : items[0].type, 1) + big(items.size(), 4)};
  for (const Tag& item : items) tag.payload += item.payload;
  return tag;
}

Tag compound(const Members& members) {
  Tag tag{10, ""};
  for (const auto& [name, member] : members) tag.payload += member.type + text(name).payload + member.payload;
  tag.payload += '\0';
  return tag;
}

Tag packed(const std::vector<int>& values, int bits, bool spanning) {
  std::vector<std::uint64_t> longs;
  std::size_t at = 0;
  for (const int value : values) {
    if (!spanning && at % 64 + bits > 64) at += 64 - at % 64;
    for (int bit = 0; bit < bits; ++bit, ++at) {
      longs.resize(at / 64 + 1);
      longs.back() |= static_cast<std::uint64_t>(value >> bit & 1) << (at % 64);
    }
  }
  Tag tag{12, big(longs.size(), 4)};
  for (const std::uint64_t word : longs) tag.payload += big(word, 8);
  return tag;
}

Members joined(Members first, const Members& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Tag at_cell(Vec3i cell, const Members& more) {
  return compound(joined({{"x", integer(cell.x)}, {"y", integer(cell.y)}, {"z", integer(cell.z)}}, more));
}

Tag palette_entry(const std::string& state) {
  std::string spaced = state;
  std::ranges::replace_if(spaced, [](char letter) { return std::string_view("[],=").find(letter) < 4; }, ' ');
  std::istringstream words(spaced);
  std::string name;
  words >> name;
  Members properties;
  for (std::string key, value; words >> key >> value;) properties.emplace_back(key, text(value));
  Members entry{{"Name", text(name.find(':') == std::string::npos ? "minecraft:" + name : name)}};
  if (!properties.empty()) entry.emplace_back("Properties", compound(properties));
  return compound(entry);
}

std::string nbt_file(const Members& root) { return std::string("\12\0\0", 3) + compound(root).payload; }

std::string deflated(const std::string& plain, bool gzip) {
  libdeflate_compressor* packer = libdeflate_alloc_compressor(1);
  std::string out(libdeflate_gzip_compress_bound(packer, plain.size()), 0);
  out.resize((gzip ? libdeflate_gzip_compress : libdeflate_zlib_compress)(packer, plain.data(), plain.size(),
                                                                          out.data(), out.size()));
  libdeflate_free_compressor(packer);
  return out;
}

Members chunk(int x, int z, const Blocks& blocks, Era era, int low, int high) {
  std::vector<Tag> sections{compound({{"Y", byte(low - 1)}, {"SkyLight", bytes(std::string(2048, 0))}})};
  for (int y = low; y <= high; ++y) sections.push_back(section(y, blocks, era));
  Members level{{"Status", text("minecraft:full")},
                {era == Era::modern ? "sections" : "Sections", list(sections)},
                {"xPos", integer(x)},
                {"zPos", integer(z)}};
  if (era != Era::modern) level = {{"Level", compound(level)}};
  level.emplace_back("DataVersion", integer(std::array{1976, 2566, 3955}[static_cast<int>(era)]));
  return level;
}

Members numeric_chunk(int x, int z, const std::vector<std::pair<Vec3i, int>>& blocks, const Members& more) {
  std::string ids(4096, 0);
  std::string data(2048, 0);
  std::string add(2048, 0);
  for (const auto& [cell, block] : blocks) {
    const int i = 256 * cell.y + 16 * cell.z + cell.x;
    ids[i] = static_cast<char>(block >> 4);
    data[i / 2] = static_cast<char>(data[i / 2] | (block & 15) << (i % 2 * 4));
    add[i / 2] = static_cast<char>(add[i / 2] | block >> 12 << (i % 2 * 4));
  }
  const Tag only = compound({{"Y", byte(0)}, {"Blocks", bytes(ids)}, {"Data", bytes(data)}, {"Add", bytes(add)}});
  const Members level{
      {"xPos", integer(x)}, {"zPos", integer(z)}, {"TerrainPopulated", byte(1)}, {"Sections", list({only})}};
  return {{"Level", compound(joined(level, more))}};
}

std::string record(const Members& root, int compression) {
  std::string stored = nbt_file(root);
  if (compression < 3) stored = deflated(stored, compression == 1);
  if (compression == 4) stored = lz4_blocks(stored);
  return static_cast<char>(compression) + stored;
}

std::string region(const std::map<int, std::string>& records) {
  std::string file(8192, 0);
  for (const auto& [slot, stored] : records) {
    file.resize((file.size() + 4095) / 4096 * 4096);
    file.replace(std::size_t{4} * slot, 4, big(file.size() / 4096, 3) + big((stored.size() + 4 + 4095) / 4096, 1));
    file += big(stored.size(), 4) + stored;
  }
  return file;
}

Members structure(const std::vector<StructureCell>& cells, const Members& more) {
  std::vector<Tag> palette;
  std::vector<Tag> blocks;
  Vec3i size(0);
  for (const auto& [cell, state, entity] : cells) {
    Members block{{"pos", list({integer(cell.x), integer(cell.y), integer(cell.z)})},
                  {"state", integer(static_cast<int>(palette.size()))}};
    if (!entity.empty()) block.emplace_back("nbt", compound(entity));
    blocks.push_back(compound(block));
    palette.push_back(palette_entry(state));
    for (int axis = 0; axis < 3; ++axis) size[axis] = std::max(size[axis], cell[axis] + 1);
  }
  return joined({{"size", list({integer(size.x), integer(size.y), integer(size.z)})},
                 {"palette", list(palette)},
                 {"blocks", list(blocks)}},
                more);
}

Members sponge_row(const std::vector<std::string>& states, const Members& more) {
  Members palette;
  std::string data;
  for (const std::string& state : states) {
    const auto is_same = [&](const auto& entry) { return entry.first == state; };
    data += static_cast<char>(std::ranges::find_if(palette, is_same) - palette.begin());
    if (std::ranges::none_of(palette, is_same)) palette.emplace_back(state, integer(data.back()));
  }
  return joined({{"Version", integer(2)},
                 {"Width", short_int(static_cast<int>(states.size()))},
                 {"Height", short_int(1)},
                 {"Length", short_int(1)},
                 {"Palette", compound(palette)},
                 {"BlockData", bytes(data)}},
                more);
}

Tag litematic_row(const std::vector<std::string>& states, Vec3i position, const Members& more) {
  std::vector<Tag> palette(states.size());
  std::ranges::transform(states, palette.begin(), palette_entry);
  std::vector<int> places(states.size());
  std::iota(places.begin(), places.end(), 0);
  const int bits = std::max(2, static_cast<int>(std::bit_width(states.size() - 1)));
  return compound(joined({{"Position", at_cell(position, {})},
                          {"Size", at_cell({states.size(), 1, 1}, {})},
                          {"BlockStatePalette", list(palette)},
                          {"BlockStates", packed(places, bits, true)}},
                         more));
}

std::string solid_chunk(int x, int z, const std::string& block) {
  return record(chunk(x, z, [&](Vec3i /*cell*/) { return block; }));
}

void write_within(const TempDir& dir, const std::filesystem::path& name, const std::string& content) {
  std::filesystem::create_directories(dir / name.parent_path());
  dir.write(name, content);
}

nlohmann::json must_run(const TempDir& dir, const std::string& line) { return run_line(dir, line + " --json").json(); }

nlohmann::json field_at(const TempDir& dir, const std::string& input, Vec3i cell, const char* field) {
  return must_run(dir, fmt::format("get {} --at={},{},{}", input, cell.x, cell.y, cell.z))["voxels"][0][field];
}

nlohmann::json info_of(const TempDir& dir, std::vector<std::string> input) {
  input.insert(input.begin(), {"info", "--json"});
  return run_cairn(dir, input).json();
}

std::vector<std::string> blocks_at(const TempDir& dir, std::vector<std::string> input,
                                   const std::vector<Vec3i>& cells) {
  input.insert(input.begin(), {"get", "--json"});
  for (const Vec3i cell : cells) input.push_back(fmt::format("--at={},{},{}", cell.x, cell.y, cell.z));
  const nlohmann::json answer = run_cairn(dir, input).json();
  std::vector<std::string> states;
  for (const auto& voxel : answer["voxels"]) {
    const std::string state = voxel["block"].is_null() ? "air" : voxel["block"].get<std::string>();
    states.push_back(state.substr(state.starts_with("minecraft:") ? 10 : 0));
  }
  return states;
}

}  // namespace cairn::made
