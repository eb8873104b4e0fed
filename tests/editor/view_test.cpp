#include <glm/geometric.hpp>

#include "editor/rig.hpp"

namespace cairn::editor {
namespace {

class EditorView : public Rig {
 protected:
  EditorView() {
    open("meadow.cairn");
    look({10, 70, 130}, {40, 15, 60});
  }

  Navigator& navigator() { return editor().viewport.navigator; }
  Point seen_at(Vec3d position) { return navigator().to_pixels(navigator().in_view(position)); }
};

constexpr Vec3d kSpot{20.5, 10, 75.5};

TEST_F(EditorView, OrbitAndZoomKeepThePointUnderTheCursorAndAPanCarriesIt) {
  Controls& controls = editor().controls;
  const Point start = seen_at(kSpot);
  const Vec3d first_eye = eye();
  hover(kSpot);
  controls.press(Button::middle);
  controls.point(start + Point(60, 20), {60, 20});
  controls.release(Button::middle);
  EXPECT_LT(glm::distance(seen_at(kSpot), start), 0.01);
  EXPECT_GT(glm::distance(eye(), first_eye), 20);
  EXPECT_NEAR(glm::distance(eye(), kSpot), glm::distance(first_eye, kSpot), 0.01);

  hover(kSpot);
  controls.wheel(3);
  EXPECT_LT(glm::distance(seen_at(kSpot), start), 0.01);
  EXPECT_LT(glm::distance(eye(), kSpot), 0.6 * glm::distance(first_eye, kSpot));

  controls.set_modifiers({.shift = true});
  controls.press(Button::middle);
  controls.point(start + Point(-50, 30), {-50, 30});
  EXPECT_LT(glm::distance(seen_at(kSpot), start + Point(-50, 30)), 0.01);
}

TEST_F(EditorView, ALaptopOrbitsPansAndZoomsWithAltOrWithTwoFingers) {
  Controls& controls = editor().controls;
  const Point start = seen_at(kSpot);
  // Returns how far the spot has moved on the screen, whether the view has turned, and whether it has come nearer.
  const auto effect_of = [&](Modifiers held, bool scrolls) {
    look({10, 70, 130}, {40, 15, 60});
    hover(kSpot);
    const Navigator before = navigator();
    controls.set_modifiers(held);
    if (scrolls) {
      controls.wheel(1, 0);
    } else {
      controls.press(Button::left);
      controls.point(start + Point(0, -24), {0, -24});
      controls.release(Button::left);
    }
    controls.point(std::nullopt);
    settle();
    return std::tuple(std::lround(glm::distance(seen_at(kSpot), start)), navigator().ahead() != before.ahead(),
                      navigator().in_view(kSpot).z < 0.9 * before.in_view(kSpot).z);
  };
  const std::tuple orbits(0L, true, false);
  const std::tuple pans(24L, false, false);
  const std::tuple zooms(0L, false, true);
  const Ink ink = editor().ink();
  EXPECT_EQ(effect_of({.alt = true}, false), orbits);
  EXPECT_EQ(effect_of({.shift = true, .alt = true}, false), pans);
  EXPECT_EQ(effect_of({.ctrl = true, .alt = true}, false), zooms);
  EXPECT_EQ(effect_of({}, true), zooms);
  type("Ctrl+Shift+T");
  EXPECT_EQ(effect_of({}, true), orbits);
  EXPECT_EQ(effect_of({.shift = true}, true), pans);
  EXPECT_EQ(effect_of({.ctrl = true}, true), zooms);
  EXPECT_EQ(editor().ink(), ink);
  EXPECT_EQ(must(diff(meadow(), world())), Difference{});
}

TEST_F(EditorView, TheViewsAlongTheAxesAreTheRenderersOwnAndToolsWorkInThem) {
  for (const auto& [key, ahead] : {std::pair("Alt+1", Vec3d(0, 0, -1)),
                                   {"Alt+1", {0, 0, 1}},
                                   {"Alt+3", {-1, 0, 0}},
                                   {"Alt+3", {1, 0, 0}},
                                   {"Alt+7", {0, -1, 0}},
                                   {"Alt+7", {0, 1, 0}}}) {
    type(key);
    ASSERT_EQ(navigator().ahead(), ahead);
    const Ray drawn = must(ray_through(navigator().camera(), navigator().size, 50, 70));
    const Ray own = navigator().ray({50, 70});
    EXPECT_LT(glm::length(glm::cross(drawn.origin - own.origin, ahead)), 1e-6) << key;
    EXPECT_GT(navigator().in_view({0, 0, 0}).z, 0);
  }
  type("Alt+1 F");
  editor().brush.size = 1;
  drag({{35.5, 20.5, 60}, {55.5, 20.5, 60}});
  EXPECT_EQ(must(diff(meadow(), world())), Difference{.removed = 21});

  const Point before = seen_at({40, 30, 60});
  hover({40, 30, 60});
  editor().controls.wheel(2);
  EXPECT_LT(glm::distance(seen_at({40, 30, 60}), before), 0.01);
  editor().controls.press(Button::middle);
  editor().controls.point(before + Point(9, 0), {9, 0});
  EXPECT_FALSE(navigator().is_parallel());
  EXPECT_LT(glm::distance(seen_at({40, 30, 60}), before), 0.01);
}

TEST_F(EditorView, KeysFlyOnlyWithTheRightButtonAndFasterWithShift) {
  Controls& controls = editor().controls;
  const auto flown = [&](const char* key) {
    look({48, 60, 300}, {48, 60, 0});
    controls.key(key, true);
    wait(0.05);
    controls.key(key, false);
    return eye() - Vec3d(48, 60, 300);
  };
  hover(kSpot);
  EXPECT_EQ(flown("w"), Vec3d(0));
  controls.press(Button::right);
  for (const auto& [key, way] : {std::pair("w", Vec3d(0, 0, -1)),
                                 {"s", {0, 0, 1}},
                                 {"a", {-1, 0, 0}},
                                 {"d", {1, 0, 0}},
                                 {"q", {0, -1, 0}},
                                 {"e", {0, 1, 0}}}) {
    EXPECT_NEAR(glm::dot(glm::normalize(flown(key)), way), 1, 1e-9) << key;
  }
  const double slow = glm::length(flown("w"));
  controls.set_modifiers({.shift = true});
  EXPECT_GT(glm::length(flown("w")), 3 * slow);
  controls.point(std::nullopt, {100, 0});
  EXPECT_GT(navigator().camera().target.x, eye().x + 100);
}

TEST_F(EditorView, FFramesTheWholeWorldAndRaysAreTheRenderersOwn) {
  look({48, 20, 300}, {48, 20, 900});
  type("F");
  for (const Vec3d corner : {Vec3d(0, 0, 0), Vec3d(96, 0, 96), Vec3d(0, 10, 96), Vec3d(96, 10, 0), Vec3d(30, 40, 20)}) {
    const Point at = seen_at(corner);
    EXPECT_TRUE(at.x > 0 && at.x < 640 && at.y > 0 && at.y < 400) << corner;
    const Ray ray = must(ray_through(navigator().camera(), navigator().size, at.x, at.y));
    EXPECT_LT(glm::distance(ray.direction, navigator().ray(at).direction), 1e-9);
    EXPECT_LT(glm::distance(ray.direction, glm::normalize(corner - eye())), 1e-9);
  }
}

TEST(EditorViewport, TheFirstPassAfterAnEditCoversTheLightThatItChanges) {
  World world;
  const Box floor{{-100, -1, -100}, {99, -1, 99}};
  must(world.write(floor, std::vector(array_size(floor), Substance::colored(kRock))));
  Viewport viewport;
  viewport.navigator.size = {160, 100};
  viewport.navigator.set({.eye = {0, 150, 1}, .target = {0, 0, 0}});
  Area drawn{};
  double now = 0;
  const auto draw = [&](const Scene& /*scene*/, const RenderOptions& options, Frame& /*frame*/) {
    drawn = options.area.value_or(Area{0, 0, 160, 100});
    return Result<void>();
  };
  const auto width_redrawn_for = [&](Substance value) {
    while (viewport.due() != kNever) must(viewport.draw(now += 1000, draw));
    must(world.set({0, 0, 0}, value));
    viewport.show({.world = world.snapshot(), .touched = {{0, 0, 0}, {0, 0, 0}}}, false);
    must(viewport.draw(now, draw));
    return drawn.right - drawn.left;
  };
  EXPECT_LT(width_redrawn_for(Substance::colored(kGrass)), 20);
  // The light spans 56 voxels, at 0.58 pixels each.
  EXPECT_GT(width_redrawn_for(must(world.add_material({.color = kGrass, .emission = 99}))), 33);
}

TEST_F(EditorView, AfterEditsAndGhostsThePassesAddUpToTheStillImageAndThenStop) {
  Viewport& viewport = editor().viewport;
  Renderer renderer;
  Frame sharp{.image = {navigator().size, std::vector<Pixel>(std::size_t{640} * 400)}};
  double now = 0;
  const auto come_to_rest = [&] {
    for (int pass = 0; viewport.due() != kNever; ++pass) {
      ASSERT_LT(pass, 100'000);
      must(viewport.draw(now += 1000, [&](const Scene& scene, const RenderOptions& options, Frame& frame) {
        Result<void> drawn = renderer.draw(scene, options, options.size == navigator().size ? sharp : frame);
        if (options.size == navigator().size) frame.complete = sharp.complete;
        return drawn;
      }));
    }
  };
  const auto still = [&] { return must(render(world(), viewport.options())); };
  come_to_rest();
  EXPECT_TRUE(sharp.image == still());
  hover(kSpot);
  come_to_rest();
  EXPECT_FALSE(sharp.image == still());

  type("T");
  click(kSpot);
  come_to_rest();
  hover({60, 30, 60});
  come_to_rest();
  editor().controls.point(std::nullopt);
  settle();
  come_to_rest();
  EXPECT_TRUE(sharp.image == still());
}

TEST(EditorPacer, ASlowRendererGetsFewerPixelsInMotionAndAFastOneAllOfThemSmoothed) {
  constexpr Size kWindow{1280, 720};
  for (const double seconds_per_ray : {1e-7, 1e-9}) {
    Pacer pacer;
    pacer.configure(true, 0.02);
    Pass pass;
    double seconds = 0;
    for (int frame = 0; frame < 40; ++frame) {
      pacer.redraw(kWindow);
      pass = pacer.next(frame).value_or(Pass{});
      seconds = seconds_per_ray * pass.size.width * pass.size.height * (pass.samples > 1 ? pass.samples + 1 : 1);
      pacer.drew(pass, frame, seconds, false);
    }
    EXPECT_LE(seconds, 0.02);
    EXPECT_GT(pass.size.width, 500);
    EXPECT_EQ(pass.size == kWindow && pass.samples > 1 && pacer.due() == kNever, seconds_per_ray < 1e-8);
  }
}

}  // namespace
}  // namespace cairn::editor
