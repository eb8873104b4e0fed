// Writes, in the current folder, the files for the browser's tests that `cairn` cannot make.

#include <fmt/core.h>

#include <cstdio>
#include <fstream>

#include "cairn/image.hpp"
#include "minecraft/made_saves.hpp"
#include "voxelize/made_map.hpp"

namespace cairn {
namespace {

void write_sample(const std::filesystem::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

std::string garden_block(Vec3i at) {
  const int ground = 2 + (at.x / 4 + at.z / 3) % 5;
  if (at.y <= ground) return at.y == ground ? "grass_block" : "stone";
  if (at.y < 5) return "water";
  return at.y == ground + 1 && at.x == at.z ? "oak_stairs[facing=east]" : "air";
}

/// Grass with a tower of gold, which `is_rebuilt` makes taller, over an ore.
std::string town_region(bool is_rebuilt) {
  std::map<int, std::string> records;
  for (int chunk = 0; chunk < 9; ++chunk) {
    const auto block = [&](Vec3i at) -> std::string {
      if (chunk == 4 && at.x / 4 == 2 && at.z / 4 == 2 && at.y > 8 && at.y < (is_rebuilt ? 28 : 12))
        return "gold_block";
      if (at == Vec3i(2, 9, 2)) return "lantern";
      if (at.y >= 8) return at.y == 8 ? "grass_block" : "air";
      return at == Vec3i(8, 3, 8) ? "diamond_ore" : "stone";
    };
    records[chunk / 3 * 32 + chunk % 3] =
        made::record(made::chunk(chunk % 3, chunk / 3, block, made::Era::modern, 0, 1));
  }
  return made::region(records);
}

std::string cavern_block(Vec3i at) {
  if (at.y == 127) return "bedrock";
  return at.y > 40 && at.y < 70 && at.x % 15 != 0 && at.z % 15 != 0 ? "air" : "netherrack";
}

Result<void> write_town() {
  for (const char* folder : {"town/region", "town/DIM-1/region", "pack/assets/minecraft/blockstates",
                             "pack/assets/minecraft/models/block", "pack/assets/minecraft/textures/block"}) {
    std::filesystem::create_directories(folder);
  }
  write_sample("town/level.dat", made::deflated(made::nbt_file({{"Data", made::compound({})}}), true));
  write_sample("town/region/r.0.0.mca", town_region(false));
  write_sample("rebuilt.mca", town_region(true));
  write_sample("town/DIM-1/region/r.0.0.mca",
               made::region({{0, made::record(made::chunk(0, 0, cavern_block, made::Era::modern, 0, 7))}}));
  made::Members begun = made::chunk(0, 0, garden_block);
  begun.front().second = made::text("minecraft:noise");
  write_sample("unfinished.mca", made::region({{0, made::record(begun)}}));

  write_sample("pack/assets/minecraft/blockstates/gold_block.json", R"({"variants": {"": {"model": "block/gold"}}})");
  write_sample("pack/assets/minecraft/models/block/gold.json",
               R"({"textures": {"all": "block/gold"}, "elements": [{"from": [0, 0, 0],
      "to": [16, 16, 16], "faces": {"up": {"texture": "#all"}, "down": {"texture": "#all"}, "north": {"texture": "#all"},
      "south": {"texture": "#all"}, "west": {"texture": "#all"}, "east": {"texture": "#all"}}}]})");
  return write_png({.size = {2, 1}, .pixels = {{250, 40, 200, 255}, {20, 20, 90, 255}}},
                   "pack/assets/minecraft/textures/block/gold.png");
}

/// A Quake 2 archive of one file.
std::string pak_of(std::string name, const std::string& content) {
  const auto little = [](std::size_t value) {
    return std::string{static_cast<char>(value), static_cast<char>(value >> 8), static_cast<char>(value >> 16), 0};
  };
  name.resize(56);
  return fmt::format("PACK{}{}{}{}{}{}", little(12 + content.size()), little(64), content, name, little(12),
                     little(content.size()));
}

Result<void> write_samples() {
  MadeMap map = MadeMap::room();
  map.models[0].push_back({{96, 96, 0}, {144, 176, 56}, "e1u1/floor"});
  map.entities =
      R"({"classname" "worldspawn"} {"classname" "info_player_start" "origin" "30.5 40.25 60" "angle" "40"})";
  map.light = [](Vec3i at) { return 60 + at.x / 2; };
  write_sample("room.bsp", map.file());

  std::filesystem::create_directories("save/region");
  write_sample("save/region/r.0.0.mca", made::region({{0, made::record(made::chunk(0, 0, garden_block))}}));
  write_sample("save/region/r.-1.0.mca", made::region({{31, made::record(made::chunk(-1, 0, garden_block))}}));

  std::filesystem::create_directories("game/textures/e1u1");
  Image checks{.size = {64, 64}};
  for (int i = 0; i < 64 * 64; ++i)
    checks.pixels.push_back((i / 32 + i / 2048) % 2 == 0 ? Pixel{200, 60, 40} : Pixel{240, 230, 200});
  CAIRN_TRY(write_png(checks, "game/textures/e1u1/wall.png"));
  CAIRN_TRY(write_png(checks, "game/textures/e1u1/floor.png"));
  std::filesystem::create_directories("paks");
  const std::string picture = file_contents("game/textures/e1u1/wall.png");
  write_sample("paks/pak0.pak", pak_of("textures/e1u1/wall.png", picture));
  write_sample("paks/pak1.pak", pak_of("textures/e1u1/floor.png", picture));
  return write_town();
}

}  // namespace
}  // namespace cairn

int main() try { return cairn::write_samples() ? 0 : 1; } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
