#include <stdexcept>

#include "cairn/cairn.hpp"
#include "races/races.hpp"
#include "support/results.hpp"
#include "support/temp_dir.hpp"

namespace cairn {

void race_in_drawing() {
  World land;
  must(land.apply(Add{Box{{0, 0, 0}, {95, 2, 95}}, Color{90, 140, 60}}));
  must(land.apply(Add{Box{{20, 3, 20}, {50, 4, 40}}, must(block_material("water"))}));
  must(land.apply(Add{Box{{60, 3, 10}, {60, 3, 80}}, must(block_material("oak_stairs"))}));
  World ball;
  must(ball.apply(Add{Sphere{{0, 0, 0}, 6}, Color{200, 0, 0}}));
  const TempDir folder;
  must(save(land.snapshot(), folder / "land.cairn"));

  const auto draw = [&](int threads) {
    race_threads = threads;
    Scene scene(must(open(folder / "land.cairn", {.max_memory = kLeastMaxMemory})).snapshot());
    for (const double x : {10.0, 45.0, 80.0}) must(scene.add_object(ball.snapshot(), {.position = {x, 12, 60}}));
    return must(render(scene, {.size = {192, 128}})).pixels;
  };
  if (draw(3) != draw(1)) throw std::runtime_error("the image depends on the number of threads");
}

}  // namespace cairn
