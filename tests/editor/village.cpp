#include "editor/village.hpp"

#include "minecraft/made_saves.hpp"

namespace cairn::editor {
namespace {

std::string village_block(Vec3i cell) {
  if (cell == Vec3i(52, 4, 20) || cell == Vec3i(60, 1, 4)) return "minecraft:bell";
  if (cell.y < 4) return cell.y == 3 ? "minecraft:grass_block[snowy=false]" : "minecraft:dirt";
  if (cell.y == 4 && cell.z == 12 && cell.x % 2 == 0) return "minecraft:short_grass";
  const bool is_lit = cell.y == 4 && std::abs(cell.x - 52) == 3 && std::abs(cell.z - 20) == 3;
  return is_lit ? "minecraft:torch" : "minecraft:air";
}

}  // namespace

void write_village(const TempDir& folder) {
  using namespace made;
  std::map<int, std::string> records;
  for (int number = 0; number < 8; ++number) {
    const Vec3i place(number % 4, 0, number / 4);
    records[place.x + 32 * place.z] =
        record(chunk(place.x, place.z, [&](Vec3i cell) { return village_block(16 * place + cell); }));
  }
  write_within(folder, "home/region/r.0.0.mca", region(records));
  write_within(folder, "home/DIM-1/region/r.0.0.mca", region({{0, solid_chunk(0, 0, "minecraft:netherrack")}}));
  const Members level{
      {"DataVersion", integer(3955)}, {"SpawnX", integer(8)}, {"SpawnY", integer(4)}, {"SpawnZ", integer(2)}};
  write_within(folder, "home/level.dat", deflated(nbt_file({{"Data", compound(level)}}), true));
}

}  // namespace cairn::editor
