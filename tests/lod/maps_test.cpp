#include <gtest/gtest.h>

#include "cairn/io.hpp"
#include "lod/ladder.hpp"
#include "support/corpus.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

/// How many full-detail voxels each cell of one tier of an Ace of Spades map holds.
class AncestorCounts {
 public:
  AncestorCounts(const Index& full_detail, int tier) : size_(Vec3i(512, 64, 512) >> tier) {
    counts_.resize(offset({0, 0, size_.z}));
    for (const Vec3i place : must(full_detail.chunks_in())) {
      must(full_detail.chunk(place)).mask().for_each([&](int bit) {
        ++counts_[offset((place * kChunkSize + Vec3i(bit >> 5 & 31, bit & 31, bit >> 10)) >> tier)];
      });
    }
  }

  /// Counts the cells that have any solid child.
  std::uint64_t occupied() const { return counts_.size() - std::ranges::count(counts_, 0); }

  /// Counts the voxels with no solid cell of `tier` among the 27 around their ancestor.
  int lost_in(const Index& tier) const {
    int lost = 0;
    for_each_cell({Vec3i(0), size_ - 1}, [&](Vec3i cell) {
      const auto solid = [&](Vec3i at) { return !must(tier.chunk(chunk_of(at))).at(at).is_air(); };
      if (counts_[offset(cell)] == 0 || solid(cell)) return;
      bool found = false;
      for_each_cell({cell - 1, cell + 1}, [&](Vec3i near) { found = found || solid(near); });
      lost += found ? 0 : counts_[offset(cell)];
    });
    return lost;
  }

 private:
  std::size_t offset(Vec3i cell) const {
    return (static_cast<std::size_t>(cell.z) * size_.x + cell.x) * size_.y + cell.y;
  }

  Vec3i size_;
  std::vector<std::uint16_t> counts_;
};

Snapshot corpus_map(const std::string& name) { return must(open(corpus_file(name))).snapshot(); }

void expect_tiers_add_at_most_as_much_again(const Snapshot& map) {
  EXPECT_LE(map.memory_bytes(), 2 * Internals::state(map).tiers[0].memory_bytes());
}

class LadderOfMap : public testing::TestWithParam<const char*> {};

TEST_P(LadderOfMap, SilhouetteLosesLittleStaysLeanAndTakesLittleMemory) {
  CAIRN_NEED_CORPUS();
  const Snapshot map = corpus_map(fmt::format("aos-vxl/{}.vxl", GetParam()));
  const WorldState& silhouette = Internals::state(map);
  const WorldState majority = must(build_ladder(silhouette, LodRule::majority));
  int lost = 0;
  int lost_by_majority = 0;
  for (int tier = 1; tier <= 3; ++tier) {
    const AncestorCounts counts(silhouette.tiers[0], tier);
    lost += counts.lost_in(silhouette.tiers[tier]);
    lost_by_majority += counts.lost_in(majority.tiers[tier]);
    EXPECT_LE(2 * silhouette.tiers[tier].voxel_count(), majority.tiers[tier].voxel_count() + counts.occupied())
        << "tier " << tier;
  }
  EXPECT_LE(100 * lost, 3 * lost_by_majority);
  expect_tiers_add_at_most_as_much_again(map);
}

INSTANTIATE_TEST_SUITE_P(AceOfSpades, LadderOfMap,
                         testing::Values("Border_Hallway", "harbor2", "mesa", "normandie", "pinpoint"),
                         [](const auto& map) { return map.param; });

TEST(LadderOfVoxlapMap, TakesLittleMemory) {
  CAIRN_NEED_CORPUS();
  expect_tiers_add_at_most_as_much_again(corpus_map("voxlap-vxl/untitled.vxl.gz"));
}

}  // namespace
}  // namespace cairn
