#include "ray_scenes.hpp"

#include <glm/common.hpp>

#include "world/chunk_draft.hpp"
#include "world/world_state.hpp"

namespace cairn::bench {
namespace {

Snapshot as_cubes(const Snapshot& world) {
  const Index& voxels = Internals::state(world).tiers[0];
  const auto cubes = [&](Vec3i place) -> Result<std::optional<Chunk>> {
    ChunkDraft draft;
    draft.fill(must(voxels.chunk(place)).mask(Layer::visible), Voxel::colored({128, 128, 128}));
    return draft.finish();
  };
  return Internals::snapshot({.tiers = {must(with_each({}, must(voxels.chunks_in()), cubes))}});
}

View overview_of(const Snapshot& world) {
  return {"overview", must(frame_all(named_camera(NamedView::overview), Scene(world), RenderOptions{}.size))};
}

View start_of(const Snapshot& world) { return {"start", world.source().camera.value_or(Camera{})}; }

}  // namespace

void for_each_ray_scene(const std::function<void(const RayScene&)>& visit) {
  for (const char* map : kAceOfSpadesMaps) {
    RayScene scene{map, kAceOfSpades, must(open(ace_of_spades_map(map))).snapshot(), {kViews.begin(), kViews.end()}};
    std::erase_if(scene.views, [&](const View& view) { return is_buried(view, scene.world); });
    visit(scene);
  }
  Snapshot world = must(open(voxlap_map())).snapshot();
  visit({"Voxlap", "Voxlap map", world, {overview_of(world), start_of(world)}});

  world = must(open(corpus_file("vox/monu7.vox"))).snapshot();
  View close{"close", overview_of(world).camera};
  close.camera.eye = glm::mix(close.camera.eye, close.camera.target, 0.35);
  visit({"monu7", "Monument model", as_cubes(world), {overview_of(world), close}});

  for (const char* level : {"lq_e0m1", "lq_e0m3"}) {
    world = must(open(corpus_file(std::string("q2bsp/") + level + "-quake2.bsp"))).snapshot();
    visit({level, "Inside Quake 2 levels", as_cubes(world), {start_of(world)}});
  }

  world = must(open(corpus_file("../minecraft/anvil-1.8.9/r.-1.0.mca"))).snapshot();
  const View treetops{"treetops", {.eye = {-20.3, 92.2, 420.7}, .target = {-70, 60, 250}}};
  visit({"Forest", "Minecraft forest", as_cubes(world), {overview_of(world), treetops}});
}

}  // namespace cairn::bench
