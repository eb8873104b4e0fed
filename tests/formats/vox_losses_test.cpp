// What a .vox file holds besides its voxels is kept, or else counted.

#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "formats/files.hpp"
#include "support/images.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

std::string one_voxel(int index = 3) { return vox_model({1, 1, 1}, {{{0, 0, 0}, index}}); }

std::string camera_slot(int slot, VoxPairs values = {}) {
  values.insert({{"_mode", "pers"}, {"_focus", "0 0 0"}, {"_angle", "0 0 0"}, {"_radius", "0"}, {"_fov", "45"}});
  values.insert({"_frustum", "0.414214"});
  return vox_chunk("rCAM", raw(slot) + vox_dict(values));
}

Losses skipped_of(const std::string& file) {
  const TempDir folder;
  folder.write("in", file);
  return run_cairn(folder, {"info", "in", "--json"}).json()["skipped"];
}

TEST(VoxLosses, ReorderedSwatchesAreWrittenBackAndVoxelsKeepTheirIndices) {
  std::string order;
  for (int swatch = 1; swatch <= 256; ++swatch) order += octets({swatch});
  std::swap(order[0], order[241]);
  std::string wide;
  for (const char index : order) wide += index + std::string(3, 0);
  for (const std::string& stored : {order, wide}) {
    const TempDir folder;
    folder.write("in.vox", vox_file(one_voxel(242) + vox_chunk("IMAP", stored)));
    run_cairn(folder, {"convert", "in.vox", "out.vox", "--strict", "--json"}).json();
    EXPECT_THAT(folder.read("out.vox"), testing::HasSubstr(vox_chunk("IMAP", order)));
    EXPECT_EQ(indices_in(folder.read("out.vox")), (IndexedCells{{{0, 0, -1}, 242}}));
    EXPECT_TRUE(run_cairn(folder, {"convert", "in.vox", "out.cairn", "--strict"}).refused("palette_order"));
  }
}

TEST(VoxLosses, OldMaterialsAreRead) {
  const auto read = [](const std::string& content) {
    const Snapshot world = snapshot_from(vox_file(one_voxel() + vox_chunk("MATT", raw(3) + content)));
    const Material material = *must(world.view().material({0, 0, -1}));
    return std::array{material.opacity, material.emission, material.roughness, material.metalness};
  };
  EXPECT_THAT(read(raw(0, 1.0f, 2, 0.5f)), testing::ElementsAre(1, 0, 1, 0));
  EXPECT_THAT(read(raw(1, 0.75f, 3, 0.0f, 0.25f)), testing::ElementsAre(1, 0, 0.25, 0.75));
  EXPECT_THAT(read(raw(2, 0.75f, 0)), testing::ElementsAre(0.25, 0, 1, 0));
  EXPECT_THAT(read(raw(3, 0.5f, 32 + 128, 0.5f)), testing::ElementsAre(1, 2, 1, 0));
}

TEST(VoxLosses, TheFirstSavedCameraIsStoredAndSurvivesWritingAndMoving) {
  const TempDir folder;
  const VoxPairs view{{"_focus", "5000 2 3"}, {"_angle", "-30 90 20"}, {"_radius", "20"}};
  folder.write("in.vox", vox_file(one_voxel() + vox_transform(0, 1, {{{"_t", "5000 0 0"}}}) + vox_shape(1, 0) +
                                  camera_slot(0) + camera_slot(5, {{"_radius", "9"}}) + camera_slot(2, view)));
  const Source source = must(open(folder / "in.vox")).snapshot().source();
  const Camera camera = source.camera.value_or(Camera{});
  EXPECT_EQ(source.skipped, (Losses{{"cameras", 1}}));
  EXPECT_EQ(camera.target, Vec3d(5000, 3, -2));
  EXPECT_LT(glm::distance(camera.eye, Vec3d(5000 + 10 * std::sqrt(3), 13, -2)), 1e-9);
  EXPECT_NEAR(camera.fov_degrees, 45, 1e-3);

  must(save(must(open(folder / "in.vox")).snapshot(), folder / "out.vox"));
  const Camera written = must(open(folder / "out.vox")).snapshot().source().camera.value_or(Camera{});
  EXPECT_LT(glm::distance(written.eye, camera.eye - Vec3d(5000, 0, 0)), 1e-4);
  EXPECT_LT(glm::distance(written.up, camera.up), 1e-6);
  EXPECT_NEAR(written.fov_degrees, 45, 1e-3);
}

TEST(VoxLosses, AStoredOrthographicViewShowsTheSideAndTheHeightThatItNames) {
  const TempDir folder;
  const VoxPairs view{
      {"_mode", "orth"}, {"_focus", "0.5 1 0.5"}, {"_angle", "0 180 0"}, {"_radius", "30"}, {"_frustum", "2"}};
  folder.write("in.vox", vox_file(vox_model({1, 2, 1}, {{{0, 0, 0}, 226}, {{0, 1, 0}, 216}}) + camera_slot(0, view)));
  run_cairn(folder, {"render", "in.vox", "-o", "a.png", "--view=stored", "--size=40x40", "--shading=flat", "--json"})
      .json();
  EXPECT_EQ(std::ranges::count(decode_png(folder.read("a.png")).pixels, Pixel{238, 0, 0}), 100);
}

TEST(VoxLosses, EachThingThatIsPassedOverIsCountedButDefaultsAreNot) {
  const auto layer = [](int id, const char* name) {
    return vox_chunk("LAYR", raw(id) + vox_dict({{"_name", name}}) + raw(-1));
  };
  const auto sun = [](const char* angle) {
    return vox_chunk("rOBJ", vox_dict({{"_type", "_inf"}, {"_angle", angle}}));
  };
  const auto glass = [](int index, const char* ior) {
    return vox_chunk("MATL", raw(index) + vox_dict({{"_type", "_glass"}, {"_trans", "0.5"}, {"_ior", ior}}));
  };
  const std::string graph = vox_transform(0, 1, {{}}, {}, 0) + vox_shape(1, 0);
  const std::vector<std::pair<std::string, Losses>> cases{
      {graph + layer(0, "0") + sun("50 50") + camera_slot(0) + camera_slot(1, {{"_radius", "1"}}) + glass(3, "0.3") +
           glass(4, "0.9") + vox_chunk("NOTE", raw(2, 4) + "NOTE" + raw(0)) + vox_chunk("PACK", raw(1)),
       {}},
      {one_voxel() + one_voxel(), {{"later_frames", 2}}},
      {one_voxel() + graph, {{"unused_models", 1}}},
      {graph + layer(0, "roof"), {{"layers", 1}}},
      {vox_transform(0, 1, {{}}, {{"_name", "door"}}) + vox_shape(1, 0), {{"names", 1}}},
      {vox_chunk("NOTE", raw(1, 4) + "skin"), {{"palette_notes", 1}}},
      {sun("10 50") + glass(3, "0.9"), {}},
      {vox_chunk("rOBJ", vox_dict({{"_type", "_film"}, {"_vig", "0.5"}})), {{"render_settings", 1}}},
      {vox_chunk("MATL", raw(3) + vox_dict({{"_type", "_metal"}, {"_sp", "2"}})), {{"material_properties", 1}}},
      {camera_slot(0, {{"_mode", "pano"}, {"_radius", "5"}}), {{"cameras", 1}}},
      {vox_chunk("IMAP", std::string(256, 9)), {{"palette_order", 1}}},
      {vox_chunk("WHAT", "data"), {{"unknown_chunks", 1}}},
  };
  for (const auto& [chunks, expected] : cases) EXPECT_EQ(skipped_of(vox_file(one_voxel() + chunks)), expected);
}

TEST(VoxLosses, AFileWhoseVoxelsAreAllHiddenIsAnErrorThatSaysSo) {
  const std::string file = vox_file(one_voxel() + vox_transform(0, 1, {{}}, {{"_hidden", "1"}}) + vox_shape(1, 0));
  EXPECT_THAT(error_of(world_from(file)), testing::HasSubstr("are hidden"));
}

TEST(VoxLosses, AWorldOffTheStageMovesOntoItAndTheUserIsToldHowFar) {
  const TempDir folder;
  VoxelModel model;
  model.fill({{5120, 1500, -1000}, {5135, 1503, -999}}, Voxel::colored(shade(1)));
  must(save(model.snapshot(), folder / "in.cairn"));
  const Outcome moved = run_cairn(folder, {"convert", "in.cairn", "a.vox", "--region=0,0,-2000,6000,2000,0", "--json"});
  EXPECT_EQ(moved.json()["lost"].get<Losses>(), (Losses{{"position", 1}}));
  EXPECT_THAT(moved.err, testing::HasSubstr("moved by -5128,-1500,0"));
  const Snapshot written = snapshot_from(folder.read("a.vox"));
  EXPECT_EQ(must(written.view().bounds()), (Box{{-8, 0, -1000}, {7, 3, -999}}));

  model.set({0, 1500, -1000}, Voxel::colored(shade(1)));
  EXPECT_EQ(must(save(model.snapshot(), folder / "wide.vox")), (Losses{{"position", 1}, {"models_beyond_stage", 1}}));
}

TEST(SlabLosses, BakedLightAndPivotsOffTheMiddleAreCounted) {
  const auto column = [](int shade_byte) { return octets({0, 255, 255, 0, 1, 2, 3, shade_byte}); };
  EXPECT_EQ(skipped_of(voxlap_header(3, 1) + column(128) + column(255) + column(90)), (Losses{{"baked_light", 1}}));
  const auto model = [](Vec3i size) { return kv6_file(size, {{{0, 0, 0}, 1}}, [](Vec3i) { return 63; }); };
  EXPECT_EQ(skipped_of(model({1, 3, 5})), Losses{});
  EXPECT_EQ(skipped_of(model({2, 3, 5})), (Losses{{"pivot", 1}}));
}

}  // namespace
}  // namespace cairn
