#include <gmock/gmock.h>

#include "cairn/cairn.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

/// Stores models of different materials as 0.cairn and so on, and a scene of them as scene.json.
Scene store_models(const TempDir& dir, int count) {
  Scene scene;
  nlohmann::json objects;
  for (int number = 0; number < count; ++number) {
    World model;
    const Color color{static_cast<std::uint8_t>(number), 90, static_cast<std::uint8_t>(255 - number)};
    must(model.apply(Add{Box{{0, 0, 0}, {3, 1, 3}}, Material{.color = {9, 9, 9}, .emission = 1}}));
    must(model.apply(Add{Box{{0, 0, 0}, {3, 1, 3}}, Color{1, 2, 3}}));
    must(model.apply(Add{Sphere{{2, 4, 2}, 3}, Material{.color = color}}));
    const std::string name = fmt::format("{}.cairn", number);
    must(save(model.snapshot(), dir / name));
    const Vec3i at(number % 16 * 8, 0, number / 16 * 8);
    must(scene.add_object(model.snapshot(), {.position = at}));
    objects.push_back({{"model", name}, {"position", {at.x, at.y, at.z}}});
  }
  dir.write("scene.json", nlohmann::json{{"objects", objects}}.dump());
  return scene;
}

TEST(ManyModels, NeedFewOpenFilesAndLittleMemoryAndLookTheSame) {
  const TempDir dir;
  const Scene scene = store_models(dir, 200);
  const Outcome drawn =
      run_line(dir, "render scene.json -o a.png --size 256x256 --tier 0 --backend cpu --threads 1 --max-memory 16M",
               {.memory_bytes = 48 << 20, .open_files = 64});
  EXPECT_EQ(drawn.status, 0) << drawn.err;

  const RenderOptions options{.size = {256, 256}, .tier = 0};
  const Scene opened = must(open_scene(dir / "scene.json", {.max_memory = kLeastMaxMemory}));
  EXPECT_TRUE(must(render(opened, options)).pixels == must(render(scene, options)).pixels);
}

TEST(ManyModels, ShareAPaletteThatTheyHaveInCommon) {
  const TempDir dir;
  World model;
  for (std::uint8_t index = 1; index <= 100; ++index)
    must(model.apply(Add{Box{{index, 0, 0}, {index, 0, 0}}, Material{.color = {index, 0, 0}, .palette_index = index}}));
  ModelLibrary library({.max_memory = kLeastMaxMemory});
  std::set<const Material*> lists;
  std::vector<Snapshot> opened;
  for (int number = 0; number < 20; ++number) {
    must(model.apply(Remove{Box{{number + 1, 0, 0}, {number + 1, 0, 0}}}));
    const auto path = dir / fmt::format("{}.cairn", number);
    must(save(model.snapshot(), path));
    lists.insert(opened.emplace_back(must(library.open(path))).materials().data());
    EXPECT_EQ(must(diff(model.snapshot(), opened.back())), Difference{});
  }
  EXPECT_LE(lists.size(), 6);
}

TEST(ManyModels, ALargeWorldAsAnObjectStaysUnderTheCap) {
  const TempDir dir;
  ASSERT_EQ(run_line(dir, "generate land.cairn --size 1024").status, 0);
  dir.write("scene.json", R"({"objects": [{"model": "land.cairn"}]})");
  const Outcome drawn = run_line(
      dir, "render scene.json -o a.png --size 640x640 --view top --tier 0 --backend cpu --threads 1 --max-memory 16M",
      {.memory_bytes = 48 << 20});
  EXPECT_EQ(drawn.status, 0) << drawn.err;
}

TEST(ManyModels, AScriptStampsThemAllWithFewOpenFiles) {
  const TempDir dir;
  store_models(dir, 40);
  std::string script;
  for (int number = 0; number < 40; ++number) script += fmt::format("stamp --model {0}.cairn --at {0}0,0,0\n", number);
  dir.write("steps.txt", script);
  must(save(World().snapshot(), dir / "w.cairn"));
  const int each = run_line(dir, "info 0.cairn --json").json()["voxels"];
  EXPECT_EQ(run_line(dir, "edit w.cairn --script steps.txt --json", {.open_files = 96}).json()["changed"], 40 * each);
}

}  // namespace
}  // namespace cairn
