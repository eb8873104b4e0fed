#include "path/scenes.hpp"

#include <fmt/format.h>

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "cairn/blocks.hpp"
#include "render/test_pack.hpp"
#include "support/results.hpp"

namespace cairn {

RenderOptions raw_paths(const Camera& camera, int side, int samples, double sky) {
  return {.size = {side, side},
          .camera = camera,
          .shading = Shading::path,
          .samples = samples,
          .radiance = true,
          .sky = {.kind = SkyKind::even, .strength = sky},
          .path = {.denoise = false}};
}

Frame traced(const Scene& scene, const RenderOptions& options) {
  Frame frame;
  must(Renderer().draw(scene, options, frame));
  return frame;
}

Frame traced(const VoxelModel& model, const RenderOptions& options) { return traced(Scene(model.snapshot()), options); }

Camera parallel_at(Vec3d target, Vec3d offset, double height) {
  return {.eye = target + offset, .target = target, .projection = Projection::orthographic, .height = height};
}

glm::dvec3 mean_radiance(const Frame& frame, std::optional<Area> area) {
  const Area part = area.value_or(Area{0, 0, frame.radiance.size.width, frame.radiance.size.height});
  glm::dvec3 sum(0);
  for (int y = part.top; y < part.bottom; ++y) {
    for (int x = part.left; x < part.right; ++x) sum += glm::dvec3(std::bit_cast<glm::vec3>(frame.radiance.at(x, y)));
  }
  return sum / static_cast<double>((part.right - part.left) * (part.bottom - part.top));
}

testing::AssertionResult is_within(glm::dvec3 found, glm::dvec3 expected, double share) {
  if (glm::all(glm::lessThanEqual(glm::abs(found - expected), share * expected + 1e-7)))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format("({:.5}, {:.5}, {:.5}) is not within {} of ({:.5}, {:.5}, {:.5})",
                                                    found.r, found.g, found.b, share, expected.r, expected.g,
                                                    expected.b);
}

testing::AssertionResult agree_by_quarters(const Frame& found, const Frame& expected, double share) {
  const Size half{expected.radiance.size.width / 2, expected.radiance.size.height / 2};
  for (int quarter = 0; quarter < 4; ++quarter) {
    const int left = quarter % 2 * half.width;
    const int top = quarter / 2 * half.height;
    const Area area{left, top, left + half.width, top + half.height};
    testing::AssertionResult same = is_within(mean_radiance(found, area), mean_radiance(expected, area), share);
    if (!same) return same << " in quarter " << quarter;
  }
  return testing::AssertionSuccess();
}

void add_shell(VoxelModel& model, const Box& box, Voxel voxel) {
  const Box inside{box.min + 1, box.max - 1};
  for_each_cell(box, [&](Vec3i cell) {
    if (!inside.contains(cell)) model.set(cell, voxel);
  });
}

Yard::Yard() {
  VoxelModel model;
  const auto block = [&](const char* state) { return model.add(must(block_material(state))); };
  model.fill({{-8, -4, -8}, {7, -1, 7}}, Voxel::colored({170, 160, 140}));
  model.fill({{-8, 0, -8}, {7, 5, -8}}, Voxel::colored({200, 90, 80}));
  model.fill({{-3, -3, 0}, {3, -1, 5}}, block("water"));
  model.set({0, -3, 2}, block("seagrass"));
  model.set({-1, -1, 3}, block("oak_slab[waterlogged=true]"));
  model.set({4, -1, 2}, block("oak_stairs"));
  model.set({-4, -1, 4}, block("water[level=4]"));
  model.fill({{5, -1, -3}, {6, -1, 0}}, block("lava"));
  model.set({-6, 0, 5}, block("torch"));
  model.fill({{-7, 0, 6}, {-5, 1, 6}}, block("glass_pane[east=true,west=true]"));
  model.fill({{-7, 0, 0}, {-6, 2, 2}}, block("blue_stained_glass"));
  model.fill({{-5, 0, 0}, {-5, 1, 1}}, Voxel::colored({90, 220, 90}, 100));
  model.fill({{-6, 0, -6}, {-4, 3, -5}}, model.add({.color = {240, 200, 120}, .roughness = 0.3f, .metalness = 1}));
  model.fill({{-2, 0, -7}, {0, 3, -7}}, model.add({.color = kPureWhite, .roughness = 0, .metalness = 1}));
  model.fill({{2, 0, -6}, {3, 2, -5}}, model.add({.color = {40, 90, 200}, .roughness = 0.2f}));
  model.fill({{5, 0, 3}, {6, 2, 5}},
             model.add({.color = {255, 220, 200}, .opacity = 0.1f, .roughness = 0.3f, .absorption = 0.5f}));
  model.fill({{4, 3, -6}, {6, 5, -4}},
             model.add({.color = kPureWhite, .opacity = 0.5f, .ior = 1, .scattering = 0.6f, .anisotropy = 0.3f}));
  model.fill({{-2, 0, -3}, {-1, 1, -2}}, block("oak_leaves"));
  model.fill({{1, 0, -3}, {1, 1, -2}}, block("stone"));
  scene.set_world(model.snapshot());

  VoxelModel lantern;
  lantern.fill({{0, 0, 0}, {1, 0, 1}}, Voxel::colored({90, 90, 90}));
  lantern.fill({{0, 1, 0}, {1, 1, 0}}, lantern.add({.color = {255, 230, 180}, .emission = 12}));
  must(scene.add_object(lantern.snapshot(), {.position = {0, 2.5, 1}, .rotation = {20, 35, 0}, .scale = 0.5}));
  must(scene.set_lights({{.position = {3, 6, 6}, .intensity = 10, .cone_degrees = 70}}));

  TestPack pack;
  pack.texture("holes", {{2, 2}, {kG, kHole, kHole, kW}});
  pack.model("holes", R"({"parent": "block/cube", "textures": {"all": "block/holes"}})");
  pack.block("oak_leaves", "holes");
  pack.block("stone", "quarters");
  options = raw_paths({.eye = {4.3, 11.2, 12.7}, .target = {0, 0, -1}, .fov_degrees = 55}, 32, 16);
  options.sky = {.strength = 0.5, .sun_strength = 0.5};
  options.ground = Ground{};
  options.blocks = pack.opened();
}

}  // namespace cairn
