// Places a tree with three levels of detail, and walks away from it.

#include <array>
#include <cairn/cairn.hpp>
#include <cstdio>

namespace {

/// A real program would open a model for each level.
cairn::Result<cairn::Snapshot> tree_of(int radius) {
  const double r = radius;
  const std::array<cairn::Edit, 2> brushes{
      cairn::Add{cairn::Cylinder{.from = {0, 0, 0}, .to = {0, 2 * r, 0}, .radius = r / 5}, cairn::Color{110, 70, 40}},
      cairn::Add{cairn::Sphere{.center = {0, 2 * r, 0}, .radius = r}, cairn::Color{60, 140, 50}}};
  cairn::World model;
  CAIRN_TRY(model.apply(brushes));
  return model.snapshot();
}

cairn::Result<void> walk_away(const char* picture) {
  cairn::Scene scene;
  // The finest level while the tree spans 30% of the picture's height, the next down to 10%, and then the last.
  const auto tree = scene.add_group({0.3, 0.1}, {.position = {0, 0, 0}}, "tree");
  if (!tree) return tree.error();
  for (const int radius : {16, 8, 4}) {
    const auto level = tree_of(radius).and_then(
        [&](const cairn::Snapshot& model) { return scene.add_level(*tree, model, {.scale = 16.0 / radius}); });
    if (!level) return level.error();
  }

  // One renderer for all frames: it remembers each group's level, so that none flickers at a threshold.
  cairn::Renderer renderer;
  cairn::Frame frame;
  for (const double distance : {100.0, 300.0, 900.0}) {
    const cairn::Camera camera{.eye = {0, 24, distance}, .target = {0, 24, 0}};
    CAIRN_TRY(renderer.draw(scene, {.size = {640, 360}, .camera = camera}, frame));
    std::printf("from %.0f voxels: level %d\n", distance, frame.lod.groups[0].level.value_or(-1));
  }
  return cairn::write_png(frame.image, picture);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: example_lod_groups OUT.png\n", stderr);
    return 2;
  }
  const auto done = walk_away(argv[1]);
  if (!done) std::fprintf(stderr, "%s\n", done.error().message.c_str());
  return done ? 0 : 1;
}
