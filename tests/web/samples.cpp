// Writes, in the current folder, the files for the browser's tests that `cairn` cannot make.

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
  return write_png(checks, "game/textures/e1u1/wall.png").and_then([&] {
    return write_png(checks, "game/textures/e1u1/floor.png");
  });
}

}  // namespace
}  // namespace cairn

int main() try { return cairn::write_samples() ? 0 : 1; } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
