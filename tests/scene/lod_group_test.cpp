#include <gmock/gmock.h>

#include "scene/extraction.hpp"
#include "support/results.hpp"
#include "support/voxel_model.hpp"

namespace cairn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A model whose bounding sphere is 7 across and centred on the origin, once `kCentred` has placed it.
Snapshot brick_model() {
  VoxelModel model;
  model.fill({{-1, 0, -3}, {0, 2, 2}}, Voxel::uncolored());
  return model.snapshot();
}
constexpr Transform kCentred{.position = {0, -1.5, 0}};

ObjectId add_group(Scene& scene, std::vector<double> thresholds, int levels, Vec3d position = {0, 0, 0}) {
  const ObjectId group = must(scene.add_group(std::move(thresholds), {.position = position}, "oak"));
  for (int level = 0; level < levels; ++level) must(scene.add_level(group, brick_model(), kCentred));
  return group;
}

/// Runs the LOD selection that precedes each frame of one view.
struct SelectingView {
  /// Looks from where a group at the origin has this size.
  std::vector<int> levels_at(const Scene& scene, double size, FadeClock clock = {}) {
    extraction = extract_lod_groups(objects.synchronize(data_of(scene)), &selector);
    shown.clear();
    selector.select({.eye = {0, 0, 7 / size}, .pixel_per_depth = 1.0 / 128}, 128, clock, shown);
    std::vector<int> levels;
    for (const auto& group : selector.groups()) levels.push_back(group.level);
    return levels;
  }

  RenderObjects objects;
  LodSelector selector;
  Extraction extraction;
  std::vector<Shown> shown;
};

TEST(LodGroups, TheFirstLevelWhoseThresholdTheSizeReachesIsTheOnlyOneShown) {
  Scene scene;
  add_group(scene, {0.5, 0.125}, 3);
  for (const auto& [size, level] : {std::pair(2.0, 0), {0.5, 0}, {0.49, 1}, {0.125, 1}, {0.124, 2}, {0.001, 2}}) {
    SelectingView view;
    EXPECT_THAT(view.levels_at(scene, size), ElementsAre(level)) << size;
    ASSERT_EQ(view.shown.size(), 1);
    EXPECT_EQ(view.shown[0].handle, view.selector.levels()[level]);
    EXPECT_EQ(view.shown[0].pixels, kEveryPixel);
  }
}

TEST(LodGroups, ALevelHoldsUntilTheSizeIsATenthPastItsThreshold) {
  Scene scene;
  add_group(scene, {0.3}, 2);
  SelectingView view;
  for (const auto& [size, level] :
       {std::pair(0.31, 0), {0.29, 0}, {0.271, 0}, {0.269, 1}, {0.31, 1}, {0.329, 1}, {0.331, 0}}) {
    EXPECT_THAT(view.levels_at(scene, size), ElementsAre(level)) << size;
  }
}

TEST(LodGroups, AJumpAcrossSeveralLevelsLandsOnTheRightOne) {
  Scene scene;
  add_group(scene, {0.4, 0.2, 0.1}, 4);
  SelectingView view;
  for (const auto& [size, level] : {std::pair(0.9, 0), {0.099, 3}, {0.41, 0}, {0.15, 2}}) {
    EXPECT_THAT(view.levels_at(scene, size), ElementsAre(level)) << size;
  }
}

TEST(LodGroups, GroupsWithTheSameThresholdsAndViewsOfOneGroupChooseSeparately) {
  Scene scene;
  add_group(scene, {0.3}, 2);
  add_group(scene, {0.3}, 2, {0, 0, -500});
  SelectingView approaching;
  SelectingView leaving;
  EXPECT_THAT(approaching.levels_at(scene, 0.1), ElementsAre(1, 1));
  EXPECT_THAT(leaving.levels_at(scene, 0.9), ElementsAre(0, 1));
  EXPECT_THAT(approaching.levels_at(scene, 0.3), ElementsAre(1, 1));
  EXPECT_THAT(leaving.levels_at(scene, 0.3), ElementsAre(0, 1));
}

TEST(LodGroups, AFadeMovesOnlyByTheCallersStepAndGivesEachPixelToOneLevel) {
  Scene scene;
  add_group(scene, {0.3}, 2);
  SelectingView view;
  const auto coarse_pixels = [&](double size, double step) {
    view.levels_at(scene, size, {.duration = 1, .step = step});
    int count = 0;
    unsigned all = 0;
    for (const Shown& shown : view.shown) {
      all += shown.pixels;
      if (shown.handle == view.selector.levels()[1]) count = std::popcount(shown.pixels);
    }
    EXPECT_EQ(all, kEveryPixel);
    return count;
  };
  EXPECT_EQ(coarse_pixels(0.9, 0.25), 0);
  EXPECT_EQ(coarse_pixels(0.1, 0.25), 4);
  EXPECT_EQ(coarse_pixels(0.1, 0), 4);
  EXPECT_EQ(coarse_pixels(0.1, 0.5), 12);
  EXPECT_EQ(coarse_pixels(0.9, 0.25), 8);
  EXPECT_EQ(coarse_pixels(0.9, 9), 0);
}

TEST(LodGroups, ALevelAddedInThisFrameIsAssignedInThisFrame) {
  Scene scene;
  const ObjectId group = add_group(scene, {}, 1);
  SelectingView view;
  EXPECT_THAT(view.levels_at(scene, 0.1), ElementsAre(0));
  const ObjectId added = must(scene.add_level(group, brick_model(), kCentred));
  must(scene.set_thresholds(group, {0.3}));
  EXPECT_THAT(view.levels_at(scene, 0.1), ElementsAre(1));
  EXPECT_EQ(view.extraction.levels_assigned, 2);
  EXPECT_NE(view.objects.find(view.shown.at(0).handle), nullptr);

  must(scene.remove(added));
  must(scene.set_thresholds(group, {}));
  EXPECT_THAT(view.levels_at(scene, 0.1), ElementsAre(0));
}

TEST(LodGroups, AfterARemovalOrAReloadNoMembershipNamesADeadOrReusedHandle) {
  for (const bool reload : {false, true}) {
    Scene scene;
    const ObjectId old_group = add_group(scene, {0.3}, 2);
    SelectingView view;
    view.levels_at(scene, 0.9);
    const std::vector old_levels(view.selector.levels().begin(), view.selector.levels().end());

    if (reload) scene = Scene();
    if (!reload) must(scene.remove(old_group));
    add_group(scene, {0.3}, 2);
    // The old group's level would have held at this size.
    EXPECT_THAT(view.levels_at(scene, 0.29), ElementsAre(1));
    EXPECT_EQ(view.selector.levels().size(), 2);
    for (const RenderHandle level : view.selector.levels()) EXPECT_NE(view.objects.find(level), nullptr);
    for (const RenderHandle level : old_levels) EXPECT_EQ(view.objects.find(level), nullptr);
  }
}

TEST(LodGroups, ThresholdsThatDoNotDescendOrMatchAreRefusedByName) {
  Scene scene;
  add_group(scene, {0.1, 0.3}, 3);
  add_group(scene, {0.2, 0.2}, 3);
  add_group(scene, {NAN}, 2);
  add_group(scene, {0.3}, 3);
  add_group(scene, {0.3}, 2);
  SelectingView view;
  view.levels_at(scene, 0.01);
  EXPECT_EQ(view.selector.groups().size(), 1);
  EXPECT_EQ(view.extraction.levels_assigned, 2);
  ASSERT_EQ(view.extraction.refused.size(), 4);
  EXPECT_THAT(view.extraction.refused[0].warning, testing::AllOf(HasSubstr("oak"), HasSubstr("[0.1, 0.3]")));
}

TEST(LodGroups, WithNoSelectorOrNoGroupsExtractionDoesNothing) {
  static_assert(!std::is_invocable_v<decltype(extract_lod_groups), const SceneData&, LodSelector*>);
  static_assert(!std::is_constructible_v<HandledScene, const SceneData&, const RenderObjects&>);
  Scene scene;
  must(scene.add_object(brick_model()));
  SelectingView view;
  EXPECT_THAT(view.levels_at(scene, 1), ElementsAre());
  add_group(scene, {0.3}, 2);
  EXPECT_EQ(extract_lod_groups(view.objects.synchronize(data_of(scene)), nullptr).levels_assigned, 0);
  EXPECT_THAT(view.levels_at(scene, 1), ElementsAre(0));
}

TEST(Scene, ARemovedIdNamesNothingAndBadTransformsAreRefused) {
  Scene scene;
  const ObjectId first = must(scene.add_object(brick_model()));
  must(scene.remove(first));
  const ObjectId second = must(scene.add_object(brick_model()));
  EXPECT_EQ(scene.object_count(), 1);
  EXPECT_THAT(error_of(scene.set_transform(first, {})), HasSubstr("no such object"));
  EXPECT_THAT(error_of(scene.add_level(second, brick_model())), HasSubstr("not a LOD group"));
  EXPECT_THAT(error_of(scene.set_transform(second, {.scale = 0})), HasSubstr("scale"));
  EXPECT_THAT(error_of(scene.add_object(brick_model(), {.position = {NAN, 0, 0}})), HasSubstr("position"));
}

}  // namespace
}  // namespace cairn
