// A .vox file's frames play, and survive with all else that it holds.

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "cairn/cairn.hpp"
#include "formats/files.hpp"
#include "support/corpus.hpp"
#include "support/images.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string dot_model(int index) { return vox_model({1, 1, 1}, {{{0, 0, 0}, index}}); }

/// Each key is a frame and a model.
std::string keyed_shape(int id, const std::vector<std::pair<int, int>>& keys, const VoxPairs& attributes = {}) {
  std::string content = raw(id) + vox_dict(attributes) + raw(static_cast<int>(keys.size()));
  for (const auto& [frame, model] : keys) content += raw(model) + vox_dict({{"_f", std::to_string(frame)}});
  return vox_chunk("nSHP", content);
}

/// Red, green and blue, in the default palette.
std::string three_colors() {
  return vox_file(vox_chunk("PACK", raw(3)) + dot_model(216) + dot_model(226) + dot_model(236));
}

/// A voxel that slides and changes colour, a still one, a hidden one, a layer and two cameras.
std::string rich_file() {
  const auto camera = [](int slot) { return vox_chunk("rCAM", raw(slot) + vox_dict({{"_radius", "9"}})); };
  return vox_file(dot_model(1) + dot_model(2) + vox_transform(0, 1) + vox_group(1, {2, 4, 6}) +
                      vox_transform(2, 3, {{{"_t", "0 0 0"}}, {{"_f", "4"}, {"_t", "-10 0 8"}}}, {{"_name", "a"}}) +
                      keyed_shape(3, {{0, 0}, {3, 1}}) + vox_transform(4, 5, {{{"_t", "90 0 0"}}}, {}, 0) +
                      vox_shape(5, 0) + vox_transform(6, 5, {{}}, {{"_hidden", "1"}}) +
                      vox_chunk("LAYR", raw(0) + vox_dict({{"_name", "roof"}}) + raw(-1)) + camera(0) + camera(1),
                  200);
}

IndexedCells cells_of_frame(const Snapshot& frame) {
  const VoxelModel model = voxels_of(frame);
  IndexedCells cells;
  for (const auto& [cell, voxel] : model.voxels)
    cells[cell] = model.materials[voxel.material_id()].palette_index.value_or(0);
  return cells;
}

std::shared_ptr<const Animation> animation_from(const std::string& file, const OpenOptions& options = {}) {
  const TempDir folder;
  return must(open_animation(folder.write("a.vox", file), options));
}

std::vector<int> indices_over_time(const std::string& file) {
  const auto animation = animation_from(file);
  std::vector<int> indices;
  for (int frame = 0; frame < animation->frame_count(); ++frame) {
    const IndexedCells cells = cells_of_frame(must(animation->frame(frame)));
    indices.push_back(cells.empty() ? 0 : cells.begin()->second);
  }
  return indices;
}

TEST(VoxAnimations, ModelsHoldUntilTheNextKeyAndPositionsMoveTowardsIt) {
  const auto animation = animation_from(rich_file());
  ASSERT_EQ(animation->frame_count(), 5);
  const std::array<Vec3i, 5> path{{{0, 0, -1}, {-2, 2, -1}, {-5, 4, -1}, {-7, 6, -1}, {-10, 8, -1}}};
  for (int frame = 0; frame < 5; ++frame) {
    EXPECT_EQ(cells_of_frame(must(animation->frame(frame))),
              (IndexedCells{{path[frame], frame < 3 ? 1 : 2}, {{90, 0, -1}, 1}}));
  }
  EXPECT_EQ(animation->bounds(), (Box{{-10, 0, -1}, {90, 8, -1}}));
  EXPECT_THAT(error_of(animation->frame(5)), HasSubstr("no frame 5"));
  EXPECT_EQ(indices_in(rich_file()), cells_of_frame(must(animation->frame(0))));
}

TEST(VoxAnimations, OldFilesLoopsAndEmptyFirstFramesPlay) {
  EXPECT_THAT(indices_over_time(three_colors()), ElementsAre(216, 226, 236));
  EXPECT_THAT(indices_over_time(vox_file(vox_model({1, 1, 1}, {}) + dot_model(5))), ElementsAre(0, 5));
  EXPECT_THAT(indices_over_time(vox_file(dot_model(7))), ElementsAre(7));
  const auto keyed = [](const char* loops) {
    return vox_file(dot_model(1) + dot_model(2) + vox_transform(0, 1, {{}, {{"_f", "5"}}}) +
                    keyed_shape(1, {{2, 1}, {1, 0}}, {{"_loop", loops}}));
  };
  EXPECT_THAT(indices_over_time(keyed("0")), ElementsAre(1, 1, 2, 2, 2, 2));
  EXPECT_THAT(indices_over_time(keyed("1")), ElementsAre(2, 1, 2, 1, 2, 1));
}

TEST(VoxAnimations, EachFrameEqualsAStillFileOfThatPose) {
  std::mt19937 random(1);
  const auto any_pose = [&] {
    const std::array<unsigned long, 4> numbers{random() % 50, random() % 50, random() % 50, random()};
    const auto rotation = std::array{4, 1, 9, 6, 2, 8}[numbers[3] % 6] + 16 * (numbers[3] / 6 % 8);
    return VoxPairs{{"_t", fmt::format("{} {} {}", numbers[0], numbers[1], numbers[2])},
                    {"_r", std::to_string(rotation)}};
  };
  IndexedCells slab;
  for_each_cell({{0, 0, 0}, {39, 8, 5}}, [&](Vec3i cell) { slab[cell] = 1 + (cell.x + cell.z) % 9; });
  const auto file_of = [&](const std::vector<VoxPairs>& outer, const std::vector<VoxPairs>& inner) {
    return vox_file(vox_model({40, 9, 6}, slab) + vox_transform(0, 1) + vox_group(1, {2, 6}) +
                    vox_transform(2, 3, outer) + vox_group(3, {4}) + vox_transform(4, 5, inner) + vox_shape(5, 0) +
                    vox_transform(6, 5, {{{"_t", "25 25 25"}}}));
  };
  std::array<std::vector<VoxPairs>, 2> tracks;
  for (int frame = 0; frame < 8; ++frame) {
    for (auto& track : tracks) track.emplace_back(any_pose())["_f"] = std::to_string(frame);
  }
  const auto animation = animation_from(file_of(tracks[0], tracks[1]));
  for (int frame = 0; frame < 8; ++frame) {
    const Snapshot played = must(animation->frame(frame));
    const Snapshot still = snapshot_from(file_of({tracks[0][frame]}, {tracks[1][frame]}));
    EXPECT_EQ(must(content_hash(played)), must(content_hash(still))) << frame;
    EXPECT_EQ(must(diff(played, still, 2)), Difference{}) << frame;
    EXPECT_TRUE(animation->bounds().contains(must(played.view().bounds())));
  }
}

TEST(VoxAnimations, FramesThatPassTheCapAreDrawnWhole) {
  const auto corners = [](int index) { return vox_model(Vec3i(256), {{Vec3i(0), index}, {Vec3i(255), index}}); };
  const auto animation = animation_from(vox_file(corners(1) + corners(2)), {.max_memory = kLeastMaxMemory});
  EXPECT_EQ(cells_of_frame(must(animation->frame(1))), indices_in(vox_file(corners(2))));
  EXPECT_EQ(must(must(animation->frame(1)).statistics(1)).voxels,
            must(snapshot_from(vox_file(corners(2))).statistics(1)).voxels);
}

TEST(VoxAnimations, ABadLaterKeyframeLeavesTheStillAndAWarning) {
  const TempDir folder;
  for (const std::string& graph : {vox_transform(0, 1, {{}, {{"_f", "1"}, {"_r", "0"}}}) + vox_shape(1, 0),
                                   vox_transform(0, 1, {{}, {{"_f", "2000000000"}}}) + vox_shape(1, 0),
                                   vox_transform(0, 1) + keyed_shape(1, {{0, 0}, {1, 9}})}) {
    std::string warning;
    const Scene scene = must(open_scene(folder.write("a.vox", vox_file(dot_model(1) + graph)),
                                        {.warn = [&](const std::string& text) { warning = text; }}));
    EXPECT_EQ(scene.timeline().fps, 0);
    EXPECT_EQ(must(scene.world().statistics()).voxels, 1);
    EXPECT_THAT(warning, HasSubstr("not played"));
  }
}

TEST(VoxAnimations, AllSurvivesFromVoxToVoxAndIsCountedElsewhere) {
  const TempDir folder;
  folder.write("in.vox", gzipped(rich_file()));
  EXPECT_TRUE(run_line(folder, "convert in.vox out.vox --strict --json").json()["lost"].empty());
  EXPECT_EQ(folder.read("out.vox"), rich_file());
  for (const std::string rest : {"a.cairn", "a.glb", "b.vox --region 0,0,-1,5,5,5", "c.vox --tier 1"}) {
    const auto lost = run_line(folder, "convert in.vox --json " + rest).json()["lost"];
    for (const char* kind : {"later_frames", "layers", "hidden_instances", "cameras"})
      EXPECT_TRUE(lost.contains(kind)) << rest << ": " << kind;
  }
}

TEST(VoxAnimations, AChangedWorldIsNeverWrittenAsItsSource) {
  const TempDir folder;
  Scene scene = must(open_scene(folder.write("in.vox", rich_file())));
  folder.write("in.vox", "overwritten");
  const auto written = [&](const Scene& given) {
    const Losses lost = must(save(given, folder / "out.vox", {.overwrite = true}));
    EXPECT_EQ(lost.contains("later_frames"), folder.read("out.vox") != rich_file());
    return indices_in(folder.read("out.vox"));
  };
  must(scene.set_time(0.4));
  EXPECT_EQ(written(scene), indices_in(rich_file()));

  Scene cropped = scene.copy();
  must(cropped.crop({{-20, 0, -1}, {20, 20, 0}}));
  EXPECT_EQ(written(cropped), (IndexedCells{{{-10, 8, -1}, 2}}));
  must(cropped.set_time(0));
  EXPECT_EQ(written(cropped), (IndexedCells{{{0, 0, -1}, 1}}));

  World edited(scene.world());
  must(edited.set({-10, 8, -1}, Substance::air()));
  scene.set_world(edited.snapshot());
  must(scene.set_time(0));
  EXPECT_EQ(written(scene), (IndexedCells{{{90, 0, -1}, 1}}));
}

/// Renders frames, and returns the initial of the colour in the middle of each.
std::string colors_played(const TempDir& folder, const std::string& arguments, int first = 0) {
  const auto report = run_line(folder, "render -o f/#.png --size 9x9 --shading flat --json " + arguments).json();
  std::string initials;
  for (std::size_t frame = 0; frame < report["frames"].size(); ++frame) {
    const Pixel middle = decode_png(folder.read(fmt::format("f/{}.png", first + frame))).pixels[40];
    initials += "?rg?b???"[(middle.r > 200 ? 1 : 0) + (middle.g > 200 ? 2 : 0) + (middle.b > 200 ? 4 : 0)];
  }
  return initials;
}

TEST(VoxAnimations, SequencesPlayFilesAndScenes) {
  const TempDir folder;
  folder.write("a.vox", three_colors());
  folder.write("still.vox", vox_file(dot_model(1)));
  folder.write("once.json", R"({"objects": [{"model": "a.vox", "animation": {"fps": 2, "start": 1, "loop": false}}]})");
  folder.write("lod.json", R"({"animation": {"fps": 1}, "objects": [{"lod": {"levels": ["a.vox"]}}]})");
  folder.write("world.json", R"({"world": "a.vox", "animation": {"start": -1}})");
  folder.write("bad.json", R"({"objects": [{"model": "a.vox", "animation": {"fps": -1}}]})");
  EXPECT_EQ(colors_played(folder, "a.vox --animate"), "rgb");
  EXPECT_EQ(colors_played(folder, "a.vox --animate --fps 20 --start 0.1"), "ggbbrr");
  EXPECT_EQ(colors_played(folder, "a.vox --animate --shard 1/3", 1), "g");
  EXPECT_EQ(colors_played(folder, "a.vox --orbit 7"), "rrrgggb");
  EXPECT_EQ(colors_played(folder, "a.vox --orbit 4 --still --start 0.2"), "bbbb");
  EXPECT_EQ(colors_played(folder, "once.json --orbit 4 --fps 2"), "gbbb");
  EXPECT_EQ(colors_played(folder, "lod.json --animate --fps 2"), "rrggbb");
  EXPECT_EQ(colors_played(folder, "world.json --animate"), "brg");
  EXPECT_EQ(run_line(folder, "info lod.json --json").json()["animation_seconds"], 3);
  EXPECT_TRUE(run_line(folder, "render still.vox -o a.png --animate").refused("several frames"));
  EXPECT_TRUE(run_line(folder, "render bad.json -o a.png").refused("objects[0].animation.fps must be"));
}

TEST(VoxAnimations, TheCorpusPlays) {
  CAIRN_NEED_CORPUS();
  for (const auto& [name, count] : {std::pair("vox/deer.vox", 4), {"vox/T-Rex.vox", 8}}) {
    const auto animation = must(open_animation(corpus_file(name)));
    std::set<std::uint64_t> hashes;
    for (int frame = 0; frame < animation->frame_count(); ++frame)
      hashes.insert(must(content_hash(must(animation->frame(frame)))));
    EXPECT_EQ(hashes.size(), count) << name;
    EXPECT_EQ(must(content_hash(must(animation->frame(0)))),
              must(content_hash(must(open(corpus_file(name))).snapshot())));
  }
}

}  // namespace
}  // namespace cairn
