#include "cairn/terrain.hpp"

#include <gmock/gmock.h>

#include "cairn/edit.hpp"
#include "generate/land.hpp"
#include "support/results.hpp"
#include "world/column_draft.hpp"
#include "world/world_builder.hpp"

namespace cairn {
namespace {

Snapshot generated(const TerrainOptions& options) {
  const Terrain terrain = must(Terrain::create(options));
  std::vector<PlacedChunk> chunks;
  const int last = (options.size - 1) / kChunkSize;
  for_each_cell({{0, 0, 0}, {last, 0, last}}, [&](Vec3i place) {
    Box cells = chunk_box(place).clipped(terrain.bounds());
    cells.max.y = terrain.bounds().max.y;
    for (const Chunk& chunk : must(ColumnDraft::generate(terrain, voxels_of(terrain.materials()), cells))) {
      chunks.push_back({place, chunk});
      ++place.y;
    }
  });
  return Internals::snapshot(must(build_world(std::move(chunks), terrain.materials())));
}

/// How many columns, of every fourth, show each feature.
std::map<std::string, int> survey(const Snapshot& world, int size) {
  const GridView view = world.view();
  const auto top_at = [&](int x, int z) { return must(view.run_at_or_below({x, 9999, z})).value_or(cairn::Run{}); };
  std::map<std::string, int> counts;
  for_each_cell({{0, 0, 0}, {size / 2 - 2, 0, size / 2 - 2}}, [&](Vec3i half) {
    const Vec3i cell = 2 * half;
    const cairn::Run run = top_at(cell.x, cell.z);
    const auto [r, g, b] = must(view.surface_color({cell.x, run.top, cell.z})).value_or(Color{});
    const auto count = [&](const char* feature, bool found) { counts[feature] += found ? 1 : 0; };
    count("sea", run.top == Terrain::kSeaLevel && b > r + 60 && cell.x < 100);
    count("lake", run.top == Terrain::kSeaLevel && b > r + 60 && cell.x > 200 && cell.z < 300);
    count("beach", run.top < Terrain::kSeaLevel + 5 && r > 190 && r > b + 50);
    count("snow", run.top > 150 && b > 240);
    count("red cliff", r > g + 50 && run.bottom == 0 && run.top > top_at(cell.x, cell.z + 2).top + 6);
    count("tree", run.bottom > 0 && g > r && run.top - run.bottom < 12);
    count("cave", run.bottom > 0 && must(view.material({cell.x, run.bottom, cell.z})) != nullptr);
    count("cave mouth", run.bottom == 0 && must(view.material({cell.x, run.top, cell.z})) != nullptr);
  });
  return counts;
}

TEST(Terrain, HasEveryFeatureWithin512ColumnsAndTakesFewBytesForEach) {
  for (const std::uint64_t seed : {1u, 2026u}) {
    const Snapshot world = generated({.size = 512, .seed = seed});
    for (const auto& [feature, count] : survey(world, 512)) EXPECT_GE(count, 20) << feature << ", seed " << seed;
    EXPECT_LT(world.memory_bytes(), 12 * 512 * 512);
  }
}

TEST(Terrain, ASmallerSizeIsACornerOfALargerOne) {
  const Snapshot small = generated({.size = 75});
  const Box bounds = must(small.view().bounds());
  EXPECT_EQ(bounds, (Box{{0, 0, 0}, {74, bounds.max.y, 74}}));
  EXPECT_EQ(must(diff(small, must(generated({.size = 128}).cropped({{0, 0, 0}, {74, 9999, 74}})))), Difference{});
}

TEST(Terrain, AllBitsOfTheSeedCount) {
  const Snapshot first = generated({.size = 64, .seed = 1});
  EXPECT_NE(must(diff(first, generated({.size = 64, .seed = 2}))), Difference{});
  EXPECT_NE(must(diff(first, generated({.size = 64, .seed = 1 + (std::uint64_t{1} << 63)}))), Difference{});
}

TEST(Terrain, NeighbouringColumnsOfChunksAgreeOnTheLandBetweenThem) {
  for (const int first : {384, 9600, Generator::kMaxWidth - 64}) {
    const Land west(5, first, first);
    const Land east(5, first + kChunkSize, first);
    for_each_cell({{kChunkSize - Land::kMargin, 0, 0}, {kChunkSize + Land::kMargin - 1, 0, 31}}, [&](Vec3i cell) {
      using Numbers = std::array<float, sizeof(Site) / sizeof(float)>;
      cell += first;
      ASSERT_EQ(std::bit_cast<Numbers>(west.at(cell.x, cell.z)), std::bit_cast<Numbers>(east.at(cell.x, cell.z)));
    });
  }
}

TEST(Terrain, RefusesASizeOutOfRange) {
  EXPECT_THAT(error_of(Terrain::create({.size = 0})), testing::HasSubstr("from 1 to 262144"));
}

}  // namespace
}  // namespace cairn
