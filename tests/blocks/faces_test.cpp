#include <gmock/gmock.h>

#include <cstdlib>
#include <random>
#include <sstream>

#include "base/parallel.hpp"
#include "blocks/game_check.hpp"
#include "cairn/blocks.hpp"
#include "formats/common/gzip.hpp"
#include "support/corpus.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

std::string faces_of(const std::string& lines, std::vector<std::string> options = {}) {
  const TempDir dir;
  dir.write("pairs", lines);
  options.insert(options.begin(), {"faces", "--pairs", "pairs"});
  const Outcome outcome = run_cairn(dir, options);
  return outcome.out + outcome.err;
}

std::string sha256_of(std::string_view text) {
  const TempDir dir;
  const std::string command = fmt::format("sha256sum <'{0}' >'{0}.sum'", dir.write("text", text).string());
  EXPECT_EQ(std::system(command.c_str()), 0);  // NOLINT(concurrency-mt-unsafe,bugprone-command-processor)
  return dir.read("text.sum").substr(0, 64);
}

TEST(Faces, EachStepOfTheDecisionHasItsSay) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"stone\tair\t1", "0\t63"},
      {"glass\tstone\t1", "0\t0"},
      {"glass\tglass\t1", "63\t0"},
      {"glass\tred_stained_glass\t1", "0\t63"},
      {"glass\toak_slab\t1", "0\t61"},
      {"glass\toak_stairs\t1", "0\t63"},  // They cover two squares, but neither is canonical.
      {"stone\toak_stairs\t1", "0\t53"},
      {"snow[layers=3]\tsnow[layers=2]\t1", "0\t61"},
      {"snow[layers=2]\tsnow[layers=3]\t1", "0\t1"},
      {"iron_bars[east=true,west=true]\tcopper_bars[east=true,west=true]\t1", "48\t15"},
      {"iron_bars[east=true,west=true]\tglass_pane[east=true,west=true]\t1", "0\t63"},
      {"oak_leaves\tbirch_leaves\t1", "0\t63"},
      {"oak_leaves\tbirch_leaves\t0", "63\t0"},
      {"water[level=3]\toak_fence[waterlogged=true]\t1", "63\t0"},
      {"seagrass\twater\t1", "0\t63"},
      {"lava\twater\t1", "0\t63"},
      {"mangrove_roots\tmangrove_roots\t1", "3\t60"},
      {"stone\tmod:marble_slab[type=top]\t1", "0\t62"},
      {"stone\tmod:odd[facing=north,half=bottom,shape=straight]\t1", "0\t53"},
  };
  for (const auto& [line, masks] : cases) EXPECT_EQ(faces_of(line), masks + '\n') << line;
}

TEST(Faces, TheBarsTagCanBeExtended) {
  const std::string line = "iron_bars[east=true]\tglass_pane[west=true]\t1";
  EXPECT_EQ(faces_of(line, {"--bars", "glass_pane"}), "32\t31\n");
  // One with no such property is not related, whatever its tag.
  EXPECT_EQ(faces_of("iron_bars[east=true]\tladder\t1", {"--bars", "ladder"}), "0\t63\n");
}

TEST(Faces, PairsMayBeTypedLoosely) {
  EXPECT_EQ(faces_of("\xEF\xBB\xBF# a note\r\n\r\n Minecraft:Glass \t OAK_SLAB[ type = bottom ]\tTrue\tmore\r\n"),
            "0\t61\n");
}

TEST(Faces, WhatIsNoStateIsRefusedWithItsLine) {
  using testing::HasSubstr;
  EXPECT_THAT(faces_of("stone\tair\t1\nstone air 1"), HasSubstr("pairs: line 2: expected two states"));
  EXPECT_THAT(faces_of("stone\toak_slab[type=side]\t1"), HasSubstr("the values are bottom|top|double"));
  EXPECT_THAT(faces_of("stone\toak_slab[type=top\t1"), HasSubstr("does not end with ]"));
  EXPECT_THAT(faces_of("stone\tstone[lit=true]\t1"), HasSubstr("no property \"lit\""));
  EXPECT_THAT(faces_of("stone\tair\t2"), HasSubstr("the flag"));
  EXPECT_THAT(faces_of("1\t0\t1"), HasSubstr("needs a table"));
}

TEST(Faces, ATableReplacesTheRules) {
  const TempDir dir;
  const std::string table = dir.write("t.json", R"({"shapes": [[], [[0,0,0,16,16,16]]], "blocks": [
      {"name": "minecraft:stone", "first_state": 0, "default_state": 1, "properties": [["ghost", ["true", "false"]]],
       "family": "never", "shape": [0, 1], "fluid": 0}]})");
  EXPECT_EQ(faces_of("stone\tstone[ghost=true]\t1\n0\t1\t0", {"--blocks", table}), "0\t63\n0\t0\n");
  EXPECT_THAT(faces_of("0\t2\t1", {"--blocks", table}), testing::HasSubstr("there is no state id 2"));
  EXPECT_THAT(faces_of("stone\tdirt\t1", {"--blocks", table}), testing::HasSubstr("no block minecraft:dirt"));
  EXPECT_THAT(faces_of("", {"--blocks", dir.write("bad.json", "{}")}),
              testing::HasSubstr("bad.json: it is not a JSON table"));
}

TEST(Faces, ATableGivesTheRealGamesDigests) {
  CAIRN_NEED_CORPUS();
  const auto path = shared_file("blocks/blocks-26.3.json");
  const BlockTable table = must(BlockTable::read(path));
  const FaceVisibility rules = must(FaceVisibility::create({.blocks = path}));
  const auto pairs = game_check_pairs(table, shared_file("blocks/game-check-neighbours.txt"));
  EXPECT_EQ(table.states.size(), 35'723);
  EXPECT_EQ(pairs.size(), 1'441'816);
  std::string listed;
  std::string answers;
  for (const auto [first, second] : pairs) {
    const BlockFaces a = must(rules.prepare(first));
    const BlockFaces b = must(rules.prepare(second));
    listed += fmt::format("{} {}\n", first, second);
    for (const bool cutout : {false, true}) {
      int suppressed = 0;
      int visible = 0;
      for (int bit = 0; bit < 6; ++bit) {
        const auto side = static_cast<Face>((bit + 2) % 6);
        suppressed |= FaceVisibility::suppressed(a, b, side, cutout) ? 1 << bit : 0;
        visible |= FaceVisibility::visible(a, b, side, cutout) ? 1 << bit : 0;
      }
      answers += fmt::format("{} {} {} {} {}\n", first, second, cutout, suppressed, visible);
    }
  }
  EXPECT_EQ(sha256_of(listed), "555ad20f071cfbe3cdcb9533a6ffedd3e44ede8f29e91f6566e8f7256b1ea01c");
  EXPECT_EQ(sha256_of(answers), "e537bccb19f4e91569e5389c9578ced9f41fe3f258b8e1881a38f9f69a04e2a6");
}

TEST(Faces, TheBuiltInRulesGiveTheTestVectors) {
  CAIRN_NEED_CORPUS();
  const auto path = shared_file("blocks/face-vectors.tsv.gz");
  std::istringstream rows(
      std::string(as_text(must(gunzip(as_bytes(file_contents(path)), 1 << 30)).value_or(Buffer()))));
  std::istringstream answers(run_cairn(TempDir(), {"faces", "--pairs", path}).out);
  int right = 0;
  for (std::string row, answer; std::getline(rows, row);) {
    if (!row.starts_with('#') && std::getline(answers, answer) && row.ends_with('\t' + answer)) ++right;
  }
  EXPECT_EQ(right, 40'000);
}

TEST(Faces, TheBuiltInRulesAgreeWithTheTableOnEveryStateFromManyThreads) {
  CAIRN_NEED_CORPUS();
  const auto path = shared_file("blocks/blocks-26.3.json");
  const BlockTable table = must(BlockTable::read(path));
  const FaceVisibility exact = must(FaceVisibility::create({.blocks = path}));
  const FaceVisibility rules;
  std::vector<std::array<BlockFaces, 2>> states(table.states.size());
  must(parallel_for(states.size(), [&](std::size_t i) -> Result<void> {
    const auto id = static_cast<std::uint32_t>(i);
    states[id] = {must(exact.prepare(id)), must(rules.prepare(table.state_of(id).text()))};
    return {};
  }));
  std::mt19937 random(1);
  std::map<std::string, int> wrong;
  for (std::uint32_t id = 0; id < states.size(); ++id) {
    for (int turn = 0; turn < 6 * 24; ++turn) {
      const std::size_t other = turn < 6 ? id : random() % states.size();
      const auto visible = [&](int by) {
        return FaceVisibility::visible(states[id][by], states[other][by], static_cast<Face>(turn % 6), id % 2 == 0);
      };
      if (visible(0) != visible(1)) ++wrong[table.state_of(id).name];
    }
  }
  EXPECT_THAT(wrong, testing::IsEmpty());
}

}  // namespace
}  // namespace cairn
