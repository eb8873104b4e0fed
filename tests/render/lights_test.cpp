#include <gmock/gmock.h>
#include <glm/trigonometric.hpp>

#include <glm/geometric.hpp>

#include "cairn/blocks.hpp"
#include "cairn/io.hpp"
#include "render/dark_scene.hpp"
#include "support/images.hpp"
#include "support/program.hpp"

namespace cairn {
namespace {

VoxelModel floor_to_light() {
  VoxelModel model;
  model.fill({{-32, -1, -32}, {31, -1, 31}}, kWhiteVoxel);
  return model;
}

TEST(Lights, APointLightFollowsTheInverseSquareAndCosineLaws) {
  Scene scene(floor_to_light().snapshot());
  must(scene.set_lights({{.position = {0, 6, 0}, .color = {255, 0, 255}, .intensity = 30}}));
  for (const double x : {0.0, 4.5, 20.0}) {
    const double distance = std::hypot(x, 6);
    const Radiance light = radiance_below(scene, {x, 1, 0});
    EXPECT_NEAR(light.r, 30 / (distance * distance) * 6 / distance, 0.006) << x;
    EXPECT_EQ(light.g, 0);
  }
}

TEST(Lights, ASpotLightIsWholeInsideItsSoftEdgeAndEndsAtItsCone) {
  Scene scene(floor_to_light().snapshot());
  Light light{.position = {0, 10, 0}, .intensity = 100};
  const auto at = [&](double degrees, double cone) {
    light.cone_degrees = cone;
    must(scene.set_lights({light}));
    return radiance_below(scene, {10 * std::tan(glm::radians(degrees)), 1, 0}).r;
  };
  EXPECT_FLOAT_EQ(at(23, 60), at(23, 360));
  EXPECT_NEAR(at(27, 60) / at(27, 360), 0.5, 0.1);
  EXPECT_EQ(at(31, 60), 0);
}

TEST(Lights, CubesBlockModelsAndObjectsCastShadowsAndGlassDoesNot) {
  VoxelModel model = floor_to_light();
  model.set({4, 4, 0}, kWhiteVoxel);
  model.set({-5, 4, 0}, model.add(must(block_material("oak_slab"))));
  model.set({0, 4, 4}, model.add(must(block_material("glass"))));
  VoxelModel cube;
  cube.set({0, 0, 0}, kWhiteVoxel);
  Scene scene(model.snapshot());
  must(scene.add_object(cube.snapshot(), {.position = {0, 4, -5}, .rotation = {0, 10, 0}}));
  must(scene.set_lights({{.position = {0.5, 9, 0.5}, .intensity = 100}}));
  for_each_simd_target([&] {
    for (const Vec3d shaded : {Vec3d(8.5, 1, 0.5), {-9, 1, 0.5}, {0.5, 1, -9.5}})
      EXPECT_EQ(radiance_below(scene, shaded).r, 0);
    EXPECT_GT(radiance_below(scene, {0.5, 1, 8.5}).r, 0.4);
  });
}

TEST(Lights, OneOnAWallShinesAndOneInsideItDoesNot) {
  VoxelModel model = floor_to_light();
  model.fill({{-3, 0, -3}, {-1, 8, 3}}, kWhiteVoxel);
  Scene scene(model.snapshot());
  must(scene.set_lights({{.position = {0, 4, 0}}}));
  EXPECT_GT(radiance_below(scene, {3, 1, 0}).r, 0.5);
  must(scene.set_lights({{.position = {-0.5, 4.5, 0.5}}}));
  EXPECT_EQ(radiance_below(scene, {3, 1, 0}).r, 0);
}

TEST(Lights, ThoseOutOfRangeChangeNothing) {
  Scene scene(floor_to_light().snapshot());
  std::vector<Light> lights{{.position = {3, 5, 1}}};
  must(scene.set_lights(lights));
  const Image expected = must(render(scene, dark_plan({0, 9, 0}, 48)));
  for_each_cell({{1, 0, -40}, {80, 0, 40}},
                [&](Vec3i place) { lights.push_back({.position = Vec3d(place * 150) + Vec3d(0, 5, 0)}); });
  must(scene.set_lights(lights));
  EXPECT_TRUE(must(render(scene, dark_plan({0, 9, 0}, 48))) == expected);
}

TEST(Lights, ASceneFileHasThemAndAnExportReportsThemLost) {
  const TempDir folder;
  must(save(floor_to_light().snapshot(), folder / "floor.npy"));
  folder.write("lit.json", R"({"world": "floor.npy", "lights": [{"position": [10, 5, 10], "color": "#ff0000"},
      {"position": [50, 9, 50], "color": "00FF00", "intensity": 60, "direction": [0, -2, 0], "cone": 50, "softness": 0}]})");
  EXPECT_THAT(must(open_scene(folder / "lit.json")).lights(),
              testing::ElementsAre(Light{.position = {10, 5, 10}, .color = {255, 0, 0}},
                                   Light{{50, 9, 50}, {0, 255, 0}, 60, {0, -2, 0}, 50, 0}));
  ASSERT_EQ(run_line(folder, "render lit.json -o lit.png --backend cpu --view top --size 64x64 --sky 000000").status,
            0);
  const Image image = decode_png(folder.read("lit.png"));
  EXPECT_GT(image.at(11, 11).r, 200);
  EXPECT_EQ(image.at(11, 11).g, 0);
  EXPECT_GT(image.at(49, 49).g, 200);
  for (const char* line : {"convert lit.json lit.vox --json", "convert lit.json lit.glb --json"}) {
    EXPECT_EQ(run_line(folder, line).json()["lost"]["lights"], 2) << line;
  }
}

TEST(Lights, AMistakeInASceneFileIsNamed) {
  const TempDir folder;
  for (const auto& [light, words] :
       {std::pair(R"({"intensity": 3})", "lights[0]: expected a position"),
        {R"({"position": [0, 0, 0], "color": "red"})", "lights[0].color: expected a colour"},
        {R"({"position": [0, 0, 0], "colour": "FF0000"})", "lights[0].colour: there is no such field"},
        {R"({"position": [0, 0, 0], "intensity": -1})", "lights[0]: a light's intensity"},
        {R"({"position": [0, 0, 0], "direction": [1, 0, 0]})", "also needs a cone"},
        {R"({"position": [0, 0, 0], "cone": 0})", "lights[0]: a light's cone"}}) {
    folder.write("bad.json", std::string(R"({"lights": [)") + light + "]}");
    EXPECT_TRUE(run_line(folder, "info bad.json").refused(words));
  }
}

}  // namespace
}  // namespace cairn
