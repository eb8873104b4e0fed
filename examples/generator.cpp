// Streams a world of one's own making into a .cairn file, with every tier.

#include <cairn/cairn.hpp>
#include <cmath>
#include <cstdio>
#include <vector>

namespace {

/// Rings of dunes, with water between them.
class Ripples : public cairn::Generator {
 public:
  cairn::Box bounds() const override { return {{-256, 0, -256}, {255, 63, 255}}; }

  std::vector<cairn::Material> materials() const override { return {{.color = {30, 110, 160}, .opacity = 0.7f}}; }

  // Called from many threads, in any order, so it depends on the position alone.
  cairn::Result<void> generate(cairn::ColumnWriter& column) const override {
    constexpr int kWaterLevel = 20;
    const cairn::Box& cells = column.bounds();
    for (int z = cells.min.z; z <= cells.max.z; ++z) {
      for (int x = cells.min.x; x <= cells.max.x; ++x) {
        const int top = 24 + static_cast<int>(12 * std::cos(std::hypot(x, z) / 14));
        column.fill_run(x, z, 0, top - 1, cairn::Substance::uncolored());  // Costs next to nothing to store.
        column.set({x, top, z}, cairn::Substance::colored({214, 186, 130}));
        if (top < kWaterLevel) column.fill_run(x, z, top + 1, kWaterLevel, cairn::Substance::material(0));
      }
    }
    return {};
  }
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: example_generator OUT.cairn\n", stderr);
    return 2;
  }
  const auto done = cairn::create_world(argv[1], Ripples());
  if (!done) std::fprintf(stderr, "%s\n", done.error().message.c_str());
  return done ? 0 : 1;
}
