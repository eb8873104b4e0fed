// Fires level shots across a slab, a pane of glass and a crate, and prints what each one hits.

#include <cairn/cairn.hpp>
#include <iostream>
#include <vector>

namespace {

cairn::Result<cairn::Scene> make_range() {
  const auto slab = cairn::block_material("oak_slab[type=bottom]");
  if (!slab) return slab.error();
  const auto glass = cairn::block_material("glass");
  if (!glass) return glass.error();

  cairn::World world;
  const std::vector<cairn::Edit> blocks{cairn::Add{cairn::Box{{4, 0, 0}, {4, 0, 0}}, *slab},
                                        cairn::Add{cairn::Box{{6, 0, 0}, {6, 2, 0}}, *glass}};
  CAIRN_TRY(world.apply(blocks));

  cairn::World crate;
  const auto filled = crate.apply(cairn::Add{cairn::Box{{0, 0, 0}, {7, 7, 7}}, cairn::Color{150, 110, 60}});
  if (!filled) return filled.error();

  cairn::Scene scene(world.snapshot());
  const auto placed = scene.add_object(crate.snapshot(), {.position = {10, 0, 0}, .scale = 0.125}, "crate");
  if (!placed) return placed.error();
  return scene;
}

cairn::Result<void> shoot(const cairn::Scene& scene) {
  // Keep it from frame to frame, and call `update` when the scene changes. Threads can share it.
  const auto intersector = cairn::Intersector::create(scene);
  if (!intersector) return intersector.error();

  const std::vector<cairn::Ray> shots{
      {{0, 0.49, 0.5}, {1, 0, 0}}, {{0, 0.51, 0.5}, {1, 0, 0}}, {{0, 1.5, 0.5}, {1, 0, 0}}};
  std::vector<std::optional<cairn::SurfaceHit>> hits(shots.size());
  CAIRN_TRY(intersector->intersect(shots, hits, {.passes = {.glass = true}}));

  for (const auto& hit : hits) {
    if (!hit) {
      std::cout << "miss\n";
    } else if (hit->object) {
      std::cout << scene.name(*hit->object) << " at " << hit->distance << '\n';
    } else {
      std::cout << (hit->material != nullptr ? hit->material->block : "voxel") << " at " << hit->distance << '\n';
    }
  }
  return {};
}

}  // namespace

int main() {
  const auto done = make_range().and_then(shoot);
  if (!done) std::cerr << done.error().message << '\n';
  return done ? 0 : 1;
}
