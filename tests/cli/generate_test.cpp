#include <gmock/gmock.h>

#include "support/program.hpp"

namespace cairn {
namespace {

TEST(GenerateCommand, ASeedGivesOneWorldAtAnyThreadCount) {
  const TempDir dir;
  const auto generate = [&](const char* name, const char* seed, const char* threads) {
    run_cairn(dir, {"generate", name, "--size", "200", "--seed", seed, "--threads", threads, "--json"}).json();
  };
  generate("a.cairn", "-7", "1");
  generate("b.cairn", "18446744073709551609", "3");
  generate("c.cairn", "7", "1");
  EXPECT_EQ(run_cairn(dir, {"diff", "a.cairn", "b.cairn"}).status, 0);
  EXPECT_EQ(run_cairn(dir, {"diff", "a.cairn", "b.cairn", "--tier", "2"}).status, 0);
  EXPECT_EQ(run_cairn(dir, {"diff", "a.cairn", "c.cairn"}).status, 1);
  EXPECT_EQ(run_cairn(dir, {"verify", "a.cairn"}).status, 0);

  const auto info = run_cairn(dir, {"info", "a.cairn", "--json"}).json();
  EXPECT_EQ(info["min"], nlohmann::json({0, 0, 0}));
  EXPECT_EQ(info["max"][0], 199);
  EXPECT_EQ(info["max"][2], 199);
  const auto rendered = run_cairn(
      dir, {"render", "a.cairn", "-o", "a.png", "--view", "stored", "--size", "160x90", "--tier", "0", "--json"});
  EXPECT_GT(rendered.json()["pixels_by_tier"][0], 160 * 90 / 8);
}

TEST(GenerateCommand, ReplacesAWorldOnlyWhenForced) {
  const TempDir dir;
  dir.write("a.cairn", "precious");
  EXPECT_TRUE(run_cairn(dir, {"generate", "a.cairn", "--size", "8"}).refused("--force"));
  EXPECT_EQ(dir.read("a.cairn"), "precious");
  EXPECT_EQ(run_cairn(dir, {"generate", "a.cairn", "--size", "8", "--force"}).status, 0);
  EXPECT_TRUE(run_cairn(dir, {"generate", "a.npy"}).refused("writes a .cairn file"));
  EXPECT_TRUE(run_cairn(dir, {"generate", "b.cairn", "--size", "0"}).refused("from 1 to 262144"));
}

}  // namespace
}  // namespace cairn
