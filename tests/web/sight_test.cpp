#include <gtest/gtest.h>

#include <glm/common.hpp>
#include <random>

#include "publish/sight.hpp"
#include "support/results.hpp"

namespace cairn::published {
namespace {

/// Two by two columns of two layers, as a byte for each cell with a bit for each open face.
class Warren {
 public:
  static constexpr int kSize = 64;
  static constexpr std::uint8_t kClear = 63;
  static constexpr Box kAll{{0, 0, 0}, {kSize - 1, kSize - 1, kSize - 1}};

  /// Carves tunnels through hills, and scatters cells that are closed on some faces.
  explicit Warren(unsigned seed) {
    std::mt19937 random(seed);
    for_each_cell(kAll, [&](Vec3i at) { open[number(at)] = at.y > 58 - (at.x / 9 + at.z / 7) % 5 * 7 ? kClear : 0; });
    for (int tunnel = 0; tunnel < 24; ++tunnel) {
      Vec3d at(random() % kSize, random() % kSize, random() % kSize);
      const Vec3d step = Vec3d(random() % 21, random() % 21, random() % 21) / 10.0 - 1.0;
      for (int i = 0; i < 40; ++i, at += step) {
        for_each_cell(Box{Vec3i(at), Vec3i(at) + 1}.clipped({kAll.min, kAll.max - Vec3i(0, 2, 0)}), [&](Vec3i cell) {
          open[number(cell)] = random() % 12 == 0 ? static_cast<std::uint8_t>(random() % 64) : kClear;
        });
      }
    }
    for_each_cell({{0, 0, 0}, {kSize - 1, 0, kSize - 1}}, [&](Vec3i at) {
      for (at.y = kSize - 1; at.y >= 0 && open[number(at)] == kClear; --at.y) air[number(at)] = true;
    });
  }

  static std::size_t number(Vec3i at) { return (static_cast<std::size_t>(at.z) * kSize + at.x) * kSize + at.y; }
  bool is_open(Vec3i at, int face) const { return (open[number(at)] >> face & 1) != 0; }
  bool passes(Vec3i at, int face) const {
    const Vec3i next = at + normal(static_cast<Face>(face));
    return kAll.contains(next) && is_open(at, face) && is_open(next, face ^ 1);
  }

  Openings openings(Vec3i chunk) const {
    Openings made{{}, std::vector<ChunkMask>(6)};
    for_each_cell(chunk_box(chunk), [&](Vec3i at) {
      const int bit = column_number(at.x, at.z) * kChunkSize + at.y % kChunkSize;
      if (open[number(at)] == kClear) made.clear.set(bit);
      for_each_bit(open[number(at)], [&](int face) { made.by_face[face].set(bit); });
    });
    return made;
  }

  std::vector<std::uint8_t> open = std::vector<std::uint8_t>(std::size_t{kSize} * kSize * kSize);
  std::vector<bool> air = std::vector<bool>(open.size());
};

/// The scalar reference: follows every line of one octant and main axis from `starts`, a cell at a time.
void follow_lines(const Warren& warren, std::span<const Vec3i> starts, int octant, int main, std::vector<bool>& seen) {
  std::vector<std::uint8_t> visited(seen.size());
  std::vector<std::pair<Vec3i, int>> lines;  // Each has a bit for the axes that it may not step along.
  for (const Vec3i at : starts) lines.emplace_back(at, 0);
  while (!lines.empty()) {
    const auto [at, spent] = lines.back();
    lines.pop_back();
    for (int axis = 0; axis < 3; ++axis) {
      const int face = 2 * axis + (octant >> axis & 1);
      if ((spent >> axis & 1) != 0 || !warren.passes(at, face)) continue;
      const Vec3i next = at + normal(static_cast<Face>(face));
      const int state = axis == main ? 0 : spent | 1 << axis;
      std::uint8_t& states = visited[Warren::number(next)];
      if (warren.air[Warren::number(next)] || (states >> state & 1) != 0) continue;
      states = static_cast<std::uint8_t>(states | 1 << state);
      seen[Warren::number(next)] = true;
      lines.emplace_back(next, state);
    }
  }
}

std::vector<bool> shown_by_reference(const Warren& warren) {
  std::vector<Vec3i> starts;
  for_each_cell(Warren::kAll, [&](Vec3i at) {
    bool leads_in = false;
    for (int face = 0; face < 6 && warren.air[Warren::number(at)]; ++face)
      leads_in =
          leads_in || (warren.passes(at, face) && !warren.air[Warren::number(at + normal(static_cast<Face>(face)))]);
    if (leads_in) starts.push_back(at);
  });
  std::vector<bool> seen = warren.air;
  for (int kind = 0; kind < 24; ++kind) follow_lines(warren, starts, kind % 8, kind / 8, seen);
  std::vector<bool> shown = seen;
  for_each_cell(Warren::kAll, [&](Vec3i at) {
    for (int face = 0; face < 6 && seen[Warren::number(at)]; ++face) {
      const Vec3i next = at + normal(static_cast<Face>(face));
      if (Warren::kAll.contains(next) && warren.is_open(at, face) && !warren.is_open(next, face ^ 1))
        shown[Warren::number(next)] = true;
    }
  });
  return shown;
}

std::vector<bool> shown_by_sight(const Warren& warren) {
  const auto place_of = [](std::size_t column) { return Vec3i(column % 2, 0, column / 2); };
  std::vector<Sight> sights;
  for (std::size_t column = 0; column < 4; ++column) {
    const auto openings = [&warren, place = place_of(column)](int y) {
      return Result<Openings>(warren.openings({place.x, y, place.z}));
    };
    sights.push_back(must(Sight::of({openings, 0, 1})));
  }
  const Border none;
  std::array<Borders, 4> borders;
  const auto facing = [&](std::size_t column) {
    std::array all{&none, &none, &none, &none};
    all[1 - column % 2] = &borders[column ^ 1][column % 2];
    all[3 - column / 2] = &borders[column ^ 2][2 + column / 2];
    return all;
  };
  // A line crosses at most two borders.
  for (std::size_t turn = 0; turn < 16; ++turn) {
    must(sights[turn % 4].enter(facing(turn % 4)));
    borders[turn % 4] = sights[turn % 4].borders();
  }
  std::vector<bool> shown(warren.open.size());
  for (std::size_t chunk = 0; chunk < 8; ++chunk) {
    const Vec3i place = place_of(chunk % 4) + Vec3i(0, chunk / 4, 0);
    must(sights[chunk % 4].shown(place.y, facing(chunk % 4))).for_each([&](int bit) {
      shown[Warren::number(place * kChunkSize + Vec3i(bit >> 5 & 31, bit & 31, bit >> 10))] = true;
    });
  }
  return shown;
}

TEST(Sight, EqualsItsReferenceAndHoldsAllThatRaysFromTheOpenAirMeet) {
  const Warren warren(1);
  const std::vector<bool> shown = shown_by_sight(warren);
  EXPECT_TRUE(shown == shown_by_reference(warren));

  std::mt19937 random(2);
  std::uniform_real_distribution<double> unit;
  int covered_steps = 0;
  for (int ray = 0; ray < 40000; ++ray) {
    const Vec3d origin = 64.0 * Vec3d(unit(random), unit(random), unit(random));
    const Vec3d direction = Vec3d(unit(random), unit(random), unit(random)) - 0.5;
    for (Vec3i at = origin; warren.air[Warren::number(origin)];) {
      const Vec3d exits = (Vec3d(at) + glm::step(0.0, direction) - origin) / direction;
      const int axis = std::ranges::min({0, 1, 2}, {}, [&](int each) { return exits[each]; });
      const int face = 2 * axis + (direction[axis] > 0 ? 1 : 0);
      const Vec3i next = at + normal(static_cast<Face>(face));
      if (!Warren::kAll.contains(next) || !warren.is_open(at, face)) break;
      ASSERT_TRUE(shown[Warren::number(next)]) << next;
      if (!warren.passes(at, face)) break;
      at = next;
      covered_steps += warren.air[Warren::number(at)] ? 0 : 1;
    }
  }
  EXPECT_GT(covered_steps, 500);
}

}  // namespace
}  // namespace cairn::published
