#include <gmock/gmock.h>

#include "cairn/cairn.hpp"
#include "support/results.hpp"
#include "support/temp_dir.hpp"

namespace cairn {
namespace {

Snapshot pillar_of(int height, Color color) {
  World world;
  must(world.apply(Add{Box{{0, 0, 0}, {3, height - 1, 3}}, color}));
  return world.snapshot();
}

/// Everything that remembers a scene between calls.
class SceneWatchers {
 public:
  void expect_pillar(const Scene& scene, ObjectId id, int height, Color color) {
    const Ray down{{2, 500, 2}, {0, -1, 0}};
    std::array<std::optional<SurfaceHit>, 1> hits;
    must(caster_.cast(scene, {&down, 1}, hits));
    must(intersector_.update(scene));
    for (const auto& hit : {hits[0], must(intersector_.intersect(down))}) {
      EXPECT_EQ(hit.value_or(SurfaceHit{}).point.y, height);
      EXPECT_EQ(hit.value_or(SurfaceHit{}).object, id);
    }
    collider_.update(scene);
    EXPECT_TRUE(must(collider_.overlap({{1, height - 0.5, 1}, {2, 600, 2}})));
    EXPECT_FALSE(must(collider_.overlap({{1, height + 0.5, 1}, {2, 600, 2}})));
    const Camera above{.eye = {2, 500, 2}, .target = {2, 0, 2}, .projection = Projection::orthographic, .height = 2};
    must(renderer_.draw(scene, {.size = {4, 4}, .camera = above, .shading = Shading::flat}, frame));
    EXPECT_EQ(frame.image.pixels[5], (Pixel{color.r, color.g, color.b}));
  }

  Frame frame;

 private:
  RayCaster caster_;
  Intersector intersector_;
  Collider collider_;
  Renderer renderer_;
};

TEST(SetModel, AnObjectAndALevelKeepTheirIdsAndEveryReaderFollows) {
  for (const bool is_level : {false, true}) {
    Scene scene;
    const ObjectId top = must(is_level ? scene.add_group({}) : scene.add_object(pillar_of(4, {9, 0, 0})));
    const ObjectId changed = is_level ? must(scene.add_level(top, pillar_of(4, {9, 0, 0}))) : top;
    SceneWatchers watchers;
    watchers.expect_pillar(scene, top, 4, {9, 0, 0});
    must(scene.set_model(changed, pillar_of(400, {0, 9, 0})));
    watchers.expect_pillar(scene, top, 400, {0, 9, 0});

    must(scene.set_animation(changed, must(flipbook({pillar_of(7, {1, 2, 3}), pillar_of(9, {4, 5, 6})})), {.fps = 2}));
    watchers.expect_pillar(scene, top, 7, {1, 2, 3});
    must(scene.set_time(1.5));
    watchers.expect_pillar(scene, top, 9, {4, 5, 6});
    EXPECT_EQ(scene.timeline().seconds, 1);

    must(scene.set_model(changed, pillar_of(2, {7, 7, 7})));
    must(scene.set_time(0));
    watchers.expect_pillar(scene, top, 2, {7, 7, 7});
  }
}

TEST(SetModel, AGroupsLevelFollowsItsNewSizeButNotItsFrames) {
  Scene scene;
  const ObjectId group = must(scene.add_group({0.2}));
  const Snapshot small = pillar_of(4, {});
  const ObjectId fine = must(scene.add_level(group, small));
  must(scene.add_level(group, small));
  Renderer renderer;
  const auto level = [&] {
    Frame frame;
    must(renderer.draw(scene, {.size = {4, 4}, .camera = Camera{.eye = {0, 0, 200}, .target = {0, 0, 0}}}, frame));
    return frame.lod.groups.at(0).level;
  };
  EXPECT_EQ(level(), 1);
  must(scene.set_model(fine, pillar_of(100, {})));
  EXPECT_EQ(level(), 0);
  must(scene.set_animation(fine, must(flipbook({small, pillar_of(100, {})}))));
  must(scene.set_time(0));
  EXPECT_EQ(level(), 0);
}

TEST(SetModel, BadCallsChangeNothingAndExportsCountTheFrames) {
  Scene scene;
  const Snapshot endless = must(endless_world(std::make_shared<Terrain>(Terrain::endless())));
  const ObjectId group = must(scene.add_group({}));
  const ObjectId object = must(scene.add_object({}));
  EXPECT_FALSE(scene.set_model(group, {}));
  EXPECT_FALSE(scene.set_model(ObjectId{99}, {}));
  EXPECT_FALSE(scene.set_model(object, endless));
  EXPECT_FALSE(scene.set_animation(object, nullptr));
  EXPECT_FALSE(flipbook({}));
  EXPECT_FALSE(scene.set_time(std::nan("")));

  must(scene.set_world_animation(must(flipbook({pillar_of(1, {}), pillar_of(2, {})}))));
  must(scene.set_animation(object, must(flipbook({pillar_of(1, {}), endless}))));
  EXPECT_THAT(error_of(scene.set_time(0.1)), testing::HasSubstr("endless"));
  EXPECT_EQ(must(scene.world().statistics()).voxels, 16);
  const TempDir folder;
  EXPECT_EQ(must(save(scene, folder / "a.glb")).at("later_frames"), 2);
}

}  // namespace
}  // namespace cairn
