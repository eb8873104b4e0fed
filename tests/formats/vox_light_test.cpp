// The refraction, the media and the render settings of a .vox file.

#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "cairn/delta.hpp"
#include "cairn/edit.hpp"
#include "formats/files.hpp"
#include "store/material_names.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

std::string vox_of_material(const VoxPairs& properties, const std::string& more = "") {
  return vox_file(vox_model({1, 1, 1}, {{{0, 0, 0}, 3}}) + vox_chunk("MATL", raw(3) + vox_dict(properties)) + more);
}

std::string vox_settings(const std::vector<VoxPairs>& groups) {
  std::string chunks;
  for (const VoxPairs& group : groups) chunks += vox_chunk("rOBJ", vox_dict(group));
  return chunks;
}

Material only_material(const Snapshot& world) { return *must(world.view().material({0, 0, -1})); }

const VoxPairs smoky_glass{{"_type", "_glass"}, {"_trans", "0.5"}, {"_ior", "0.25"},
                           {"_media", "1"},     {"_d", "0.125"},   {"_g", "-0.5"}};

const std::string evening_settings =
    vox_settings({{{"_type", "_inf"}, {"_i", "1.4"}, {"_k", "255 200 100"}, {"_angle", "30 270"}, {"_area", "0.28"}},
                  {{"_type", "_uni"}, {"_i", "0.35"}, {"_k", "10 20 30"}},
                  {{"_type", "_fog_uni"}, {"_d", "0.02"}},
                  {{"_type", "_film"}, {"_expo", "4"}},
                  {{"_type", "_bloom"}, {"_mix", "0.25"}},
                  {{"_type", "_bg"}, {"_color", "1 2 3"}},
                  {{"_type", "_setting"}, {"_ground", "0"}, {"_bg_c", "1"}}});

TEST(VoxLight, RefractionAndMediaAreReadForTheirTypesAndWrittenBack) {
  using Optics = std::array<float, 5>;  // The index, absorption, scattering, anisotropy and emission.
  const std::vector<std::pair<VoxPairs, Optics>> cases{
      {smoky_glass, {1.25, 0, 1, -0.5, 0}},
      {{{"_type", "_glass"}, {"_trans", "0.5"}, {"_ri", "2"}, {"_d", "0.25"}, {"_g", "0.4"}}, {2, 0.5, 0, 0, 0}},
      {{{"_type", "_glass"}, {"_trans", "0.5"}}, {1.5, 0, 0, 0, 0}},
      {{{"_type", "_metal"}, {"_ior", "99"}, {"_d", "0.5"}}, {4, 0, 0, 0, 0}},
      {{{"_type", "_diffuse"}, {"_ior", "0.3"}, {"_d", "0.5"}}, {1.5, 0, 0, 0, 0}},
      {{{"_type", "_media"}, {"_ior", "0.3"}, {"_media_type", "_scatter"}, {"_d", "0.5"}}, {1, 0, 4, 0, 0}},
      {{{"_type", "_media"}, {"_d", "0.5"}}, {1, 4, 0, 0, 0}},
      {{{"_type", "_media"}}, {1, 0, 0.4f, 0, 0}},
      {{{"_type", "_media"}, {"_media", "2"}, {"_d", "0.1"}}, {1, 0, 0, 0, 2}},
      {{{"_type", "_blend"}, {"_emit", "0.5"}, {"_flux", "3"}, {"_rough", "0.5"}}, {1.5, 0, 0, 0, 4}},
  };
  for (const auto& [properties, expected] : cases) {
    const Snapshot world = snapshot_from(vox_of_material(properties));
    const Material own = only_material(world);
    EXPECT_EQ((Optics{own.ior, own.absorption, own.scattering, own.anisotropy, own.emission}), expected);
    const TempDir folder;
    EXPECT_EQ(must(save(world, folder / "a.vox")), Losses{});
    EXPECT_EQ(only_material(snapshot_from(folder.read("a.vox"))), own);
  }
}

TEST(VoxLight, MagicaVoxelsDefaultsAreNeutralAndAFileWithoutSettingsHasNone) {
  EXPECT_FALSE(snapshot_from(vox_of_material({})).source().lighting);
  for (const char* intensity : {"0.6", "0.7"}) {
    const Snapshot world = snapshot_from(vox_of_material({}, vox_settings({{{"_type", "_inf"}, {"_i", intensity}}})));
    const StoredLighting lighting = world.source().lighting.value_or(StoredLighting{});
    EXPECT_EQ(lighting, (StoredLighting{.sky = {.kind = SkyKind::even, .sun_strength = 1},
                                        .sun = lighting.sun,
                                        .ground = Ground{{80, 80, 80}}}));
    const TempDir folder;
    EXPECT_FALSE(must(save(world, folder / "a.glb")).contains("render_settings"));
  }
  const Source named_image =
      snapshot_from(vox_of_material({}, vox_settings({{{"_type", "_env"}, {"_mode", "2"}}}))).source();
  EXPECT_EQ(named_image.lighting.value_or(StoredLighting{}).sky.kind, SkyKind::atmosphere);
  EXPECT_EQ(named_image.skipped, (Losses{{"render_settings", 1}}));
}

TEST(VoxLight, TheGroundHidesWhatHangsBelowZeroButNeverMostOfAModel) {
  const auto height_with = [](const char* place) {
    const std::string file =
        vox_file(vox_model({1, 1, 10}, {{{0, 0, 0}, 1}, {{0, 0, 9}, 1}}) + vox_transform(0, 1, {{{"_t", place}}}) +
                 vox_shape(1, 0) + vox_settings({{{"_type", "_setting"}, {"_ground", "1"}}}));
    const StoredLighting lighting = snapshot_from(file).source().lighting.value_or(StoredLighting{});
    return lighting.ground.value_or(Ground{.height = -1}).height;
  };
  EXPECT_EQ(height_with("0 0 3"), 0);
  EXPECT_EQ(height_with("0 0 -3"), std::nullopt);
  EXPECT_EQ(height_with("0 0 30"), std::nullopt);
}

TEST(VoxLight, SettingsAndOpticsSurviveCairnAndVoxAndAreCountedElsewhere) {
  const TempDir folder;
  folder.write("in.vox", vox_of_material(smoky_glass, evening_settings));
  const Snapshot read = must(open(folder / "in.vox")).snapshot();
  const StoredLighting lighting = read.source().lighting.value_or(StoredLighting{});
  EXPECT_LT(glm::distance(lighting.sun, Vec3d(-std::sqrt(0.75), 0.5, 0)), 1e-9);
  const Sky sky{.kind = SkyKind::even,
                .color = {10, 20, 30},
                .strength = 0.5,
                .sun_strength = 2,
                .sun_color = {255, 200, 100},
                .sun_degrees = 10};
  EXPECT_EQ(lighting, (StoredLighting{sky, lighting.sun, 3, 2, 0.5, std::nullopt, Color{1, 2, 3}}));

  run_line(folder, "convert in.vox a.cairn --strict --json").json();
  run_line(folder, "convert a.cairn out.vox --strict --json").json();
  for (const char* name : {"a.cairn", "out.vox"}) {
    const Snapshot again = must(open(folder / name)).snapshot();
    EXPECT_EQ(again.source().lighting, lighting);
    EXPECT_EQ(only_material(again), only_material(read));
  }
  EXPECT_EQ(run_line(folder, "get a.cairn --at 0,0,-1 --json").json()["voxels"][0]["material"]["ior"], 1.25);

  const auto lost_in = [&](const std::string& name) {
    return run_line(folder, "convert a.cairn --json " + name).json()["lost"].get<Losses>();
  };
  using testing::Key;
  EXPECT_THAT(lost_in("a.npy"), testing::IsSupersetOf({Key("render_settings"), Key("media"), Key("refraction")}));
  EXPECT_THAT(lost_in("a.schem"), testing::Contains(Key("render_settings")));
  EXPECT_EQ(lost_in("a.glb"), (Losses{{"render_settings", 1}, {"media", 1}}));
}

TEST(VoxLight, AnIndexOfRefractionSurvivesGltfAndShowsInADiff) {
  const TempDir folder;
  for (const char* ior : {"0.25", "0.75"})
    folder.write(std::string(ior) + ".vox", vox_of_material({{"_type", "_blend"}, {"_emit", "1"}, {"_ior", ior}}));
  EXPECT_EQ(run_line(folder, "diff 0.25.vox 0.75.vox").status, 1);
  run_line(folder, "convert 0.75.vox a.glb --json").json();
  const Snapshot mesh = must(open(folder / "a.glb", {.voxelize = {.resolution = 4}})).snapshot();
  EXPECT_THAT(std::vector(mesh.materials().begin(), mesh.materials().end()),
              testing::ElementsAre(testing::Field(&Material::ior, 1.75)));
}

TEST(VoxLight, OpticsAreCheckedAndTravelInDeltasAndLeaveOtherDefinitionsAsTheyWere) {
  EXPECT_EQ(encode_material({}).size(), 20);
  const Material cloud{.opacity = 0.5, .ior = 1, .absorption = 2, .scattering = 3, .anisotropy = -0.25};
  World world;
  World copy;
  const Box cell{{0, 0, -1}, {0, 0, -1}};
  must(world.apply(Add{cell, cloud}));
  must(apply_delta(copy, must(DeltaEncoder().encode(world.snapshot()))));
  EXPECT_EQ(only_material(copy.snapshot()), cloud);
  for (const Material& wrong : {Material{.ior = 0.5}, {.absorption = -1}, {.scattering = NAN}, {.anisotropy = 2}})
    EXPECT_THAT(error_of(world.apply(Add{cell, wrong})), testing::HasSubstr("a material's"));
}

}  // namespace
}  // namespace cairn
