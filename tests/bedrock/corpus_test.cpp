#include <gmock/gmock.h>

#include "blocks/block_list.hpp"
#include "cairn/cairn.hpp"
#include "minecraft/made_saves.hpp"
#include "support/corpus.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn::made_bedrock {
namespace {

std::filesystem::path real_save(const std::string& name) { return shared_file("corpus/saves") / name; }

/// Item frames are the only blocks in these files that Java lacks.
void expect_only_javas_states(const Snapshot& world) {
  for (const Material& material : world.materials()) {
    const BlockState state = must(BlockState::parse(material.block));
    EXPECT_TRUE(is_listed(state) || matches("frame glow_frame", state.path())) << material.block;
    EXPECT_EQ(error_of(check_properties(state)), "(no error)");
  }
}

TEST(BedrockCorpus, CountsAndProbesEqualTheTruth) {
  CAIRN_NEED_CORPUS();
  int checked = 0;
  for (const auto& truth : nlohmann::json::parse(file_contents(real_save("truth.json")))) {
    if (!truth.contains("probes")) continue;
    ++checked;
    const std::string path = real_save(truth["file"]);
    const TempDir dir;
    EXPECT_EQ(run_cairn(dir, {"convert", path, "a.cairn", "--json"}).json()["chunks"], truth["chunks"]);
    const Snapshot world = must(open(dir / "a.cairn")).snapshot();
    EXPECT_EQ(must(world.statistics()).voxels, truth["non_air"]);
    auto counts = must(count_blocks(world));
    for (const auto& [name, count] : truth["blocks"].items()) EXPECT_EQ(counts[name], count) << name;
    std::vector<Vec3i> cells;
    for (const auto& cell : truth["probes"])
      cells.emplace_back(cell[0].get<int>(), cell[1].get<int>(), cell[2].get<int>());
    const std::vector<std::string> found = made::blocks_at(dir, {path}, cells);
    auto state = found.begin();
    for (const auto& probe : truth["probes"].items())
      EXPECT_EQ(fmt::format("minecraft:{}", block_name(*state++)), probe.key());
    expect_only_javas_states(world);
  }
  EXPECT_EQ(checked, 2);
}

TEST(BedrockCorpus, StructuresOpenWithJavasStates) {
  CAIRN_NEED_CORPUS();
  for (const char* name : {"flip-flop.mcstructure", "8-bit_alu.mcstructure"}) {
    const Snapshot structure = must(open(real_save(name))).snapshot();
    EXPECT_GT(must(count_blocks(structure))["minecraft:redstone_wire"], 0u);
    expect_only_javas_states(structure);
  }
}

}  // namespace
}  // namespace cairn::made_bedrock
