#include <algorithm>
#include <csignal>
#include <random>
#include <thread>

#include "cairn/cairn.hpp"
#include "platform/lock_file.hpp"
#include "support/results.hpp"
#include "windows/wine.hpp"

namespace cairn {
namespace {

/// Wine closes the files of a program that was killed a moment after it has gone.
bool comes_true(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 600 && !condition(); ++tries) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  return condition();
}

TEST_F(UnderWine, AWorldFromEitherSystemIsEditedAndUndoneOnTheOther) {
  on_linux("generate linux.cairn --size 64");
  on_windows("generate windows.cairn --size 64");
  copy(folder / "linux.cairn", folder / "first.cairn");
  const std::string dig = " remove --sphere 32,40,32,30";
  EXPECT_GT(on_windows("edit linux.cairn" + dig)["changed"], 0);
  on_linux("edit windows.cairn" + dig);
  EXPECT_EQ(run_line(folder, "diff linux.cairn windows.cairn").status, 0);
  on_linux("undo linux.cairn");
  on_windows("undo windows.cairn");
  on_windows("compact linux.cairn");
  for (const std::string name : {"linux.cairn", "windows.cairn"}) {
    EXPECT_EQ(windows({"diff", "first.cairn", name}).status, 0);
    EXPECT_EQ(on_linux("verify " + name)["damaged"], 0);
  }
  EXPECT_THAT(folder.names(), testing::ElementsAre("first.cairn", "linux.cairn", "windows.cairn"));
}

TEST_F(UnderWine, AWriterOnLinuxKeepsOutOneOnWindowsButNoReader) {
  on_linux("generate w.cairn --size 64");
  World world = must(open(folder / "w.cairn"));
  must(world.apply(Add{Box{{0, 300, 0}, {0, 300, 0}}, Color{1, 2, 3}}));
  EXPECT_TRUE(windows({"undo", "w.cairn"}).refused("another writer"));
  EXPECT_TRUE(windows({"compact", "w.cairn"}).refused("another writer"));
  EXPECT_EQ(on_windows("get w.cairn --at 0,300,0")["voxels"][0]["solid"], true);
}

TEST_F(UnderWine, StepsThatWereAcknowledgedSurviveAKill) {
  std::string script;
  for (int step = 0; step < 2000; ++step) script += fmt::format("add --box {0},300,0,{0},339,0 --color ff0000\n", step);
  folder.write("steps.txt", script);
  on_linux("generate first.cairn --size 64");
  const int voxels = on_linux("info first.cairn")["voxels"];
  std::mt19937 random(4);
  for (int round = 0; round < 6; ++round) {
    folder.write("w.cairn", folder.read("first.cairn"));
    const auto is_far_enough = [&, wanted = 1 + random() % 5] {
      if (!exists(folder / "done") || file_size(folder / "done") < 5 * wanted) return 0;
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 10'000));
      return SIGKILL;
    };
    std::filesystem::remove(folder / "done");
    const std::string edit = R"(exec wine "$CAIRN_WINDOWS/cairn.exe" edit w.cairn --script steps.txt >done)";
    ASSERT_EQ(run_program("/bin/sh", folder, {"-c", edit}, {.signal = is_far_enough}).status, 128 + SIGKILL);
    const auto acknowledged = std::ranges::count(folder.read("done"), '\n');
    EXPECT_THAT(on_windows("info w.cairn")["voxels"].get<int>() - voxels,
                testing::AnyOf(40 * acknowledged, 40 * (acknowledged + 1)));
    EXPECT_EQ(on_windows("verify w.cairn")["damaged"], 0);
    on_windows("undo w.cairn");
    EXPECT_FALSE(exists(folder / "w.cairn-journal"));
  }
}

TEST_F(UnderWine, AKilledWriterLeavesTheOldFilesAndTheNextRunClearsUp) {
  on_linux("generate land.cairn --size 512");
  const auto kill_once_hidden = [&](const std::vector<std::string>& arguments, std::string_view ending) {
    const auto is_hidden = [&](const std::string& name) {
      return name.starts_with(".cairn-") && name.ends_with(ending);
    };
    EXPECT_EQ(
        windows(arguments, {.signal = [&] { return std::ranges::any_of(folder.names(), is_hidden) ? SIGKILL : 0; }})
            .status,
        128 + SIGKILL);
  };
  const std::string original = folder.read("land.cairn");
  kill_once_hidden({"generate", "land.cairn", "--size", "4096", "--force"}, "");
  EXPECT_TRUE(comes_true([&] { return folder.names().size() == 1; }));
  EXPECT_TRUE(folder.read("land.cairn") == original);

  const std::string small = "convert land.cairn a.gltf --region 0,0,0,9,255,9 --force";
  on_windows(small);
  const auto names = folder.names();
  const std::string buffer = folder.read("a.bin");
  kill_once_hidden({"convert", "land.cairn", "a.gltf", "--force", "--threads", "1"}, ".partial");
  EXPECT_TRUE(folder.read("a.bin") == buffer);
  on_windows(small);
  EXPECT_EQ(folder.names(), names);
}

TEST_F(UnderWine, ASaveIsReplacedWholeButNotWhileTheGameHasIt) {
  on_linux("generate w.cairn --size 64");
  on_windows("convert w.cairn home --to save");
  folder.write("home/session.lock", "");
  on_linux("convert home home.cairn");
  on_linux("edit home.cairn add --box 1,250,1,1,250,1 --block gold_block");
  const std::vector<std::string> write_back{"convert", "home.cairn", "copy",    "--to",  "save",
                                            "--base",  "home",       "--force", "--json"};
  for (int round = 0; round < 2; ++round) EXPECT_EQ(windows(write_back).json()["changed_chunks"], 1);
  EXPECT_EQ(run_line(folder, "diff home.cairn copy").status, 0);
  EXPECT_THAT(folder.names(), testing::ElementsAre("copy", "home", "home.cairn", "w.cairn"));

  const LockFile game(folder / "copy/session.lock", true);
  ASSERT_TRUE(game.set(LockMode::exclusive, 0, INT64_MAX));
  EXPECT_TRUE(windows(write_back).refused("the game has this save open"));
}

}  // namespace
}  // namespace cairn
