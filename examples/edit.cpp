// Digs a crater in the middle of a world, puts a mast in it, and saves the result in any format.

#include <array>
#include <cairn/cairn.hpp>
#include <cinttypes>
#include <cstdio>

namespace {

cairn::Result<void> edit(const char* input, const char* output) {
  const auto opened = cairn::open(input);
  if (!opened) return opened.error();
  // A .cairn file takes each step as it is made. A world in memory, which shares its data, leaves the input alone.
  const cairn::Snapshot before = opened->snapshot();
  cairn::World world(before);

  const auto bounds = before.view().bounds();
  if (!bounds) return bounds.error();
  cairn::Vec3d middle = (cairn::Vec3d(bounds->min) + cairn::Vec3d(bounds->max)) / 2.0;
  const auto ground = before.view().run_at_or_below({middle.x, bounds->max.y, middle.z});
  if (!ground) return ground.error();
  middle.y = ground->value_or(cairn::Run{}).top;

  // Both brushes are one step, which world.undo() would take back.
  const cairn::Vec3d up(0, 1, 0);
  const std::array<cairn::Edit, 2> brushes{
      cairn::Remove{cairn::Sphere{.center = middle, .radius = 12}},
      cairn::Add{cairn::Cylinder{.from = middle - 13.0 * up, .to = middle + 20.0 * up, .radius = 1.5},
                 cairn::Color{200, 30, 30}}};
  const auto changed = world.apply(brushes);
  if (!changed) return changed.error();

  const auto lost = cairn::save(world.snapshot(), output);
  if (!lost) return lost.error();
  for (const auto& [what, count] : *lost)
    std::printf("The format could not hold %s: %" PRIu64 "\n", what.c_str(), count);
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: example_edit INPUT OUTPUT\n", stderr);
    return 2;
  }
  const auto done = edit(argv[1], argv[2]);
  if (!done) std::fprintf(stderr, "%s\n", done.error().message.c_str());
  return done ? 0 : 1;
}
