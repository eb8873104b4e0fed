#include <gmock/gmock.h>

#include <sstream>

#include "formats/files.hpp"
#include "support/program.hpp"

namespace cairn {
namespace {

class EditCommand : public testing::Test {
 protected:
  /// A grey cube of side 8, and a model of two voxels with palette indices 1 and 2.
  EditCommand() {
    std::string cube;
    for (int i = 0; i < 512; ++i) cube += "\x80\x80\x80\xFF";
    dir.write("cube.npy", npy_file(npy_dict("8, 8, 8, 4"), cube));
    dir.write("two é.vox", vox_file(vox_model({2, 1, 1}, {{{0, 0, 0}, 1}, {{1, 0, 0}, 2}})));
    run("convert cube.npy w.cairn --json").json();
  }

  Outcome run(const std::string& line, const std::vector<std::string>& more = {}) const {
    std::istringstream stream(line);
    std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
    words.insert(words.end(), more.begin(), more.end());
    return run_cairn(dir, words);
  }

  int changed(const std::string& step) const { return run("edit w.cairn " + step + " --json").json()["changed"]; }
  nlohmann::json voxel(const std::string& at) const { return run("get w.cairn --json --at " + at).json()["voxels"][0]; }
  bool is_unchanged() const { return run("diff cube.npy w.cairn").status == 0; }

  TempDir dir;
};

TEST_F(EditCommand, EachBrushIsOneStepAndCountsWhatItChanges) {
  EXPECT_EQ(changed("add --sphere -20,0,0,1.5 --color #FF0000"), 19);
  EXPECT_EQ(changed("remove --box 7,7,7,0,7,-5"), 64);
  EXPECT_EQ(changed("paint --cylinder 3,-9,3,3,99,3,1 --color 00ff00"), 5 * 7);
  EXPECT_EQ(changed("add --line 20,0,0,30,0,0,1 --color 00ff00"), 5 * 11 + 2);
  EXPECT_EQ(changed("replace --from 00ff00 --color 0000ff"), 35 + 57);
  EXPECT_EQ(changed("remove --flood 0,0,0 --within -9,-9,-9,9,0,9"), 64 - 5);
  EXPECT_EQ(changed("remove --sphere 0,99,0,3"), 0);
  EXPECT_EQ(voxel("3,3,3")["color"], nlohmann::json({0, 0, 255}));

  const Outcome difference = run("diff cube.npy w.cairn --json");
  EXPECT_EQ(difference.status, 1);
  EXPECT_EQ(nlohmann::json::parse(difference.out), nlohmann::json({{"added", 76}, {"removed", 123}, {"changed", 35}}));
  EXPECT_EQ(run("diff cube.npy w.cairn --region 0,1,0,1,6,7").out, "No difference\n");
  EXPECT_EQ(run("diff cube.npy w.cairn --tier 1").status, 1);
  EXPECT_EQ(run("verify w.cairn").status, 0);

  for (int step = 0; step < 6; ++step) EXPECT_EQ(run("undo w.cairn").status, 0);
  EXPECT_TRUE(is_unchanged());
}

TEST_F(EditCommand, AStampKeepsItsPaletteWhichBrushesCanThenUse) {
  EXPECT_EQ(run("edit w.cairn stamp --at -5,0,0 --turn 1 --mirror X --model", {"two é.vox"}).out, "Changed 2 voxels\n");
  EXPECT_EQ(voxel("-5,0,0")["palette_index"], 1);
  EXPECT_EQ(voxel("-5,0,1")["palette_index"], 2);
  EXPECT_EQ(changed("replace --from-index 1 --index 2"), 1);
  EXPECT_EQ(voxel("-5,0,0")["palette_index"], 2);
}

TEST_F(EditCommand, AScriptAsPeopleSaveItAcknowledgesEachStep) {
  dir.write("steps.txt",
            "\xEF\xBB\xBF# A comment\r\n\r\n  ADD\t--Box=20,0,0,21,0,0 --COLOR #ff0000  # another\r\n"
            "remove --sphere \"0, 99, 0, 1\"\r\nstamp --model='two é.vox' --at -5,0,0");
  EXPECT_EQ(run("edit w.cairn --script steps.txt").out, "ok 1\nok 2\nok 3\n");
  EXPECT_EQ(run("diff cube.npy w.cairn").out, "4 added, 0 removed, 0 changed\n");
  EXPECT_EQ(run("undo w.cairn").status, 0);
  EXPECT_EQ(run("edit w.cairn --script steps.txt --json").json(), nlohmann::json({{"steps", 3}, {"changed", 2}}));
}

TEST_F(EditCommand, AScriptWithABadLineIsRefusedBeforeAnyOfItIsApplied) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"dig --sphere 0,0,0,1", "expected one of add"},
      {"remove --sphere 0,0,0", "expected X,Y,Z,R"},
      {"remove --sphere", "--sphere needs X,Y,Z,R"},
      {"remove --sphere 0,0,0,1e9", "limit for a brush is 4096"},
      {"remove --sphere 0,0,0,1 --sphere 0,0,0,2", "more than once"},
      {"remove --sphere 0,0,0,1 --box 0,0,0,1,1,1", "one shape"},
      {"remove --sphere 0,0,0,1 --color ffffff", "no use for --color"},
      {"remove --flood 0,0,0", "needs a bound"},
      {"add --sphere 0,0,0,1", "--color"},
      {"add --sphere 0,0,0,1 --index 9", "no palette index 9"},
      {"add --sphere 0,0,0,1 --block minecraft:stnoe", "there is no block minecraft:stnoe"},
      {"stamp --model missing.vox --at 0,0,0", "missing.vox"},
      {"stamp --model \"open --at 0,0,0", "quote"}};
  for (const auto& [line, cause] : faults) {
    dir.write("bad.txt", "remove --sphere 0,0,0,5\n\n" + line + "\n");
    const Outcome outcome = run("edit w.cairn --script bad.txt");
    EXPECT_TRUE(outcome.refused("bad.txt: line 3: ")) << line;
    EXPECT_TRUE(outcome.refused(cause)) << line;
  }
  EXPECT_TRUE(is_unchanged());
}

TEST_F(EditCommand, AScriptOfTooManyLinesIsRefusedWhileItIsRead) {
  std::string lines(2'000'002, '\n');
  for (std::size_t i = 0; i < lines.size(); i += 2) lines[i] = 'a';
  dir.write("long.txt", lines);
  EXPECT_TRUE(run("edit w.cairn --script long.txt").refused("long.txt: the limit for a text file is 1000000 lines"));
}

TEST_F(EditCommand, MistakesAreExplained) {
  EXPECT_TRUE(run("edit cube.npy remove --sphere 0,0,0,1").refused("cairn convert cube.npy cube.cairn"));
  EXPECT_TRUE(run("edit w.cairn").refused("a step starts with"));
  EXPECT_TRUE(run("edit w.cairn remove --script x").refused("no other step"));
  EXPECT_TRUE(run("edit w.cairn add --sphere 0,0,0,100000 --color 000000").refused("w.cairn: the sphere spans 200001"));
  EXPECT_TRUE(run("diff w.cairn missing.vox").refused("missing.vox"));
}

TEST_F(EditCommand, AnEditLargerThanMemoryGivesTheSameWorld) {
  const std::string step = " add --sphere 0,0,0,200 --color 336699 --json";
  run("convert cube.npy small.cairn --json").json();
  EXPECT_EQ(run("edit small.cairn --max-memory 16M" + step).json(), run("edit w.cairn" + step).json());
  EXPECT_EQ(run("diff w.cairn small.cairn --max-memory 32M").status, 0);
  EXPECT_EQ(run("verify small.cairn").status, 0);
}

}  // namespace
}  // namespace cairn
