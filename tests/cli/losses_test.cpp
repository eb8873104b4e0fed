#include <gmock/gmock.h>

#include "base/bytes.hpp"
#include "cairn/cairn.hpp"
#include "formats/files.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

TEST(LostThings, WhatAReaderLeavesOutIsCountedOnceAndFailsStrict) {
  const TempDir dir;
  const std::string model = vox_model({1, 1, 1}, {{{0, 0, 0}, 1}});
  dir.write("frames.vox", vox_file(vox_chunk("PACK", raw(3)) + model + model + model));
  dir.write("scene.json", R"({"objects": [{"model": "frames.vox"}, {"model": "frames.vox"}]})");
  const auto before = dir.names();
  for (const std::string line :
       {"frames.vox a.vox --tier 1", "frames.vox a.cairn", "frames.vox a.obj", "scene.json a.glb"})
    EXPECT_TRUE(run_line(dir, "convert --strict " + line).refused("later_frames: 2")) << line;
  EXPECT_EQ(dir.names(), before);
  EXPECT_EQ(run_line(dir, "info frames.vox --strict").status, 0);

  const Outcome converted = run_line(dir, "convert frames.vox a.npy --json");
  EXPECT_EQ(converted.json()["lost"]["later_frames"], 2);
  EXPECT_THAT(converted.err, testing::HasSubstr("frames.vox: left out later frames: 2"));
  EXPECT_THAT(converted.err, testing::HasSubstr("a.npy could not hold palette indices: 1"));

  // A world remembers what its import left out, but converting it loses nothing more.
  EXPECT_EQ(run_line(dir, "convert frames.vox a.cairn").status, 0);
  EXPECT_EQ(run_line(dir, "info a.cairn --json").json()["skipped"]["later_frames"], 2);
  EXPECT_EQ(run_line(dir, "convert a.cairn b.cairn --strict").status, 0);
  EXPECT_EQ(run_line(dir, "edit b.cairn stamp --model frames.vox --at 5,5,5 --json").json()["lost"]["later_frames"], 2);
}

TEST(LostThings, DiffSeesOpacityEmissionAndFinish) {
  const TempDir dir;
  const Color color{10, 20, 30};
  const auto store = [&](const char* name, const Ink& ink) {
    World world;
    must(world.apply(Add{Box{{0, 0, 0}, {1, 1, 1}}, ink}));
    must(save(world.snapshot(), dir / name, {.overwrite = true}));
  };
  const auto changed = [&] {
    return nlohmann::json::parse(run_line(dir, "diff a.cairn b.cairn --json").out)["changed"];
  };
  store("a.cairn", color);
  store("b.cairn", Material{.color = color, .palette_index = 3});
  EXPECT_EQ(changed(), 0);
  for (const Material& material :
       {Material{color, 0.5f}, Material{color, 0}, Material{.color = color, .emission = 1},
        Material{.color = color, .roughness = 0.5f}, Material{.color = color, .metalness = 1}}) {
    store("b.cairn", material);
    EXPECT_EQ(changed(), 8);
  }
  const std::string glass = repeated(octets({10, 20, 30, 128}), 8);
  must(save(must(from_rgba(as_bytes(glass), {2, 2, 2})).snapshot(), dir / "b.cairn", {.overwrite = true}));
  EXPECT_EQ(changed(), 8);
}

TEST(LostThings, AnEditOfACroppedWorldLeavesNoCoarseCellOfWhatWasCutOff) {
  World whole;
  must(whole.apply(Add{Box{{0, 0, 0}, {15, 15, 14}}, Color{1, 2, 3}}));
  must(whole.apply(Remove{Box{{0, 0, 0}, {0, 15, 14}}}));
  must(whole.apply(Add{Box{{0, 0, 0}, {0, 0, 0}}, Color{1, 2, 3}}));
  World part(must(whole.snapshot().cropped({{0, 0, 0}, {0, 15, 15}})));
  must(part.apply(Remove{Box{{0, 0, 0}, {0, 0, 0}}}));
  const Snapshot left = part.snapshot();
  for (int tier = 0; tier < left.view().tier_count(); ++tier) EXPECT_EQ(must(left.statistics(tier)).voxels, 0) << tier;
}

}  // namespace
}  // namespace cairn
