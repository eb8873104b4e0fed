// Checks third-party saves and schematics against what third-party readers found in them.

#include <gmock/gmock.h>

#include "blocks/block_colors.hpp"
#include "blocks/block_list.hpp"
#include "cairn/io.hpp"
#include "minecraft/made_saves.hpp"
#include "support/corpus.hpp"
#include "support/program.hpp"
#include "support/results.hpp"
#include "world/world_state.hpp"

namespace cairn::made {
namespace {

using nlohmann::json;

json minecraft_truths() { return json::parse(file_contents(shared_file("corpus/minecraft/truth.json"))); }

std::filesystem::path path_of(const json& truth) {
  return shared_file("corpus/minecraft") / truth["file"].get<std::string>();
}

BlockState todays(const json& state, const json& truth) {
  BlockState block = must(BlockState::parse(state.get<std::string>()));
  modernize(block, truth["numeric_ids"] == true ? kUnknownDataVersion : truth["data_versions"][0].get<int>());
  return block;
}

json sum_of_positions(const Snapshot& world) {
  const Index& index = Internals::state(world).tiers[0];
  Vec3l sum(0);
  for (const Vec3i place : must(index.chunks_in())) {
    must(index.chunk(place)).mask().for_each([&](int bit) {
      sum += place * kChunkSize + Vec3i(bit / 32 % 32, bit % 32, bit / 1024);
    });
  }
  return {sum.x, sum.y, sum.z};
}

void check_probes(const json& truth) {
  const bool numeric = truth["numeric_ids"];
  for (const json& probe : truth["probes"]) {
    const Vec3i cell(probe["pos"][0], probe["pos"][1], probe["pos"][2]);
    const BlockState found = must(BlockState::parse(blocks_at(TempDir(), {path_of(truth)}, {cell})[0]));
    const BlockState wanted = todays(probe[numeric ? "state_26_3" : "state"], truth);
    // The truth for numeric ids takes no account of neighbours.
    if (numeric && (wanted.get("half") == "upper" || !wanted.get("shape").empty())) {
      EXPECT_EQ(found.get("half"), wanted.get("half"));
    } else {
      EXPECT_EQ(found.text(), wanted.text());
    }
  }
}

TEST(MinecraftCorpus, CountsAndProbesAreTrue) {
  CAIRN_NEED_CORPUS();
  const TempDir dir;
  for (const json& truth : minecraft_truths()) {
    SCOPED_TRACE(truth["file"]);
    const Outcome outcome = run_cairn(dir, {"info", path_of(truth), "--unfinished", "--strict", "--json"});
    const json info = outcome.json();
    EXPECT_EQ(outcome.err, "");
    EXPECT_EQ(info["format"], truth["format"]);
    EXPECT_EQ(info["voxels"], truth["non_air"]);
    EXPECT_EQ(json({{"min", info["min"]}, {"max", info["max"]}}), truth["bounds"]);
    for (const json& top : truth[truth["numeric_ids"] == true ? "top5_26_3" : "top5"]) {
      EXPECT_EQ(info["blocks"][todays(top[0], truth).name], top[1]) << top;
    }
    EXPECT_EQ(sum_of_positions(must(open(path_of(truth), {.minecraft = {.unfinished = true}})).snapshot()),
              truth["sum_xyz"]);
    check_probes(truth);
    if (truth["format"] != "anvil") continue;
    const json done =
        run_cairn(dir, {"convert", path_of(truth).parent_path(), "out.cairn", "--force", "--json"}).json();
    EXPECT_EQ(done["chunks"], truth["chunks"]);
    EXPECT_EQ(done["skipped"].value("unfinished_chunks", 0), truth["chunks_not_full"]);
    EXPECT_EQ(run_cairn(dir, {"info", "out.cairn", "--json"}).json()["voxels"], truth["non_air_in_full_chunks"]);
  }
}

TEST(MinecraftCorpus, NearlyEveryBlockHasTheColourOfItsTexture) {
  CAIRN_NEED_CORPUS();
  const json colors = json::parse(file_contents(shared_file("blocks/block-colors.json")))["colors"];
  std::uint64_t all = 0;
  std::uint64_t near = 0;
  std::map<std::string, std::uint64_t> far;
  for (const json& truth : minecraft_truths()) {
    for (const auto& [name, count] : must(count_blocks(must(open(path_of(truth))).snapshot()))) {
      const Color mine = traits_of({name, {}}).color;
      const Color real = hex_color(static_cast<std::uint32_t>(std::stoi(colors.value(name, "0"), nullptr, 16)));
      const int error = std::max({std::abs(mine.r - real.r), std::abs(mine.g - real.g), std::abs(mine.b - real.b)});
      (error <= 12 ? near : far[fmt::format("{} by {}", name, error)]) += count;
      all += count;
    }
  }
  EXPECT_GE(static_cast<double>(near), 0.995 * static_cast<double>(all)) << testing::PrintToString(far);
}

}  // namespace
}  // namespace cairn::made
