#include "fuzz/workplace.hpp"

#include "cairn/cairn.hpp"
#include "fuzz/seeds.hpp"
#include "support/results.hpp"

namespace cairn::fuzz {
namespace {

struct Workplace : TempDir {
  Workplace() {
    write("a.vox", vox_seeds()[0]);
    create_directories(path() / "game");
    const std::filesystem::path assets = path() / "pack/assets/minecraft";
    for (const char* kind : {"blockstates", "models/block", "textures/block"}) create_directories(assets / kind);
    must(write_png({{2, 2}, {{9, 0, 0}, {0, 9, 0}, {0, 0, 9}, {9, 9, 9, 0}}}, assets / "textures/block/t.png"));
  }
};

}  // namespace

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

const TempDir& workplace() {
  static const Workplace made;
  return made;
}

std::filesystem::path write_files(std::string_view input, std::initializer_list<std::string> names) {
  for (const std::string& name : names) {
    const std::size_t end = input.find(kNextFile);
    workplace().write(name, input.substr(0, end));
    input = end == std::string_view::npos ? "" : input.substr(end + kNextFile.size());
  }
  return workplace() / *names.begin();
}

Result<BlockModels> open_block_pack(const std::string& input) {
  const std::string assets = "pack/assets/minecraft/";
  write_files(input, {assets + "blockstates/oak_stairs.json", assets + "models/block/a.json",
                      assets + "models/block/b.json", assets + "textures/block/t.png.mcmeta"});
  return BlockModels::open(std::array{workplace() / "pack"});
}

Result<void> draw_stairs(const BlockModels& blocks) {
  World world;
  must(world.apply(Add{Box{{0, 0, 0}, {1, 1, 0}}, must(block_material("oak_stairs"))}));
  CAIRN_TRY(render(world.snapshot(), {.size = kGlance, .blocks = blocks}));
  CAIRN_TRY(WorldMesher({.models = blocks}).update(world.snapshot()));
  return {};
}

}  // namespace cairn::fuzz
