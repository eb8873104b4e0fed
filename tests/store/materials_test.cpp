#include <gmock/gmock.h>

#include "cairn/cairn.hpp"
#include "store/stored_file.hpp"
#include "support/program.hpp"
#include "world/tier_counts.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

Material numbered_block(int number) { return {.block = fmt::format("mod:block_{}", number)}; }

Edit add_numbered_block(int number) {
  const Vec3i cell(number % 64, 60, number / 64);
  return Add{Box{cell, cell}, numbered_block(number)};
}

TEST(MaterialLists, GrowInPlaceAndNeverChangeUnderAReader) {
  MaterialList list;
  const Material* last = nullptr;
  int copies = 0;
  for (int number = 0; number < 1000; ++number) {
    list = list.with(numbered_block(number));
    copies += std::exchange(last, list.data()) != list.data() ? 1 : 0;
  }
  EXPECT_LE(copies, 10);

  const MaterialList one_way = list.with(numbered_block(-1));
  const MaterialList another = list.with(numbered_block(-2));
  EXPECT_EQ(one_way.find(numbered_block(-1)), 1000);
  EXPECT_EQ(another.find(numbered_block(-2)), 1000);
  EXPECT_EQ(list.find(numbered_block(-1)), std::nullopt);
  EXPECT_EQ(another.find(numbered_block(-1)), std::nullopt);
  EXPECT_TRUE(another.starts_with(list));
  EXPECT_FALSE(another.starts_with(one_way));
}

class ManyMaterials : public StoredFile {
 protected:
  ManyMaterials() {
    std::vector<Edit> edits;
    for (; blocks < 2000; ++blocks) edits.push_back(add_numbered_block(blocks));
    must(must(open(path)).apply(edits));
  }

  /// Whether a fresh reader has the right counts for every tier, without a scan.
  bool reader_has_counts() const {
    const Snapshot world = must(open(path)).snapshot();
    return std::ranges::all_of(Internals::state(world).tiers, [](const Index& index) {
      return index.counts() != nullptr && *index.counts() == must(recount({}, index));
    });
  }

  int blocks = 0;
};

TEST_F(ManyMaterials, FewStepsListThemAllAndReadersStillHaveTheCounts) {
  {
    World world = must(open(path));
    for (int step = 0; step < 100; ++step) must(world.apply(add_numbered_block(blocks++)));
    EXPECT_TRUE(reader_has_counts());
  }
  EXPECT_EQ(ask("SELECT count(*) FROM steps WHERE length(state) > 2000 * 8"), 3);
  EXPECT_EQ(run_line(folder, "undo w.cairn").status, 0);
  EXPECT_TRUE(reader_has_counts());
  EXPECT_EQ(run_line(folder, "info w.cairn --json").json()["blocks"].size(), 2099);
  EXPECT_THAT(must(verify(path)).damage, testing::IsEmpty());
}

TEST_F(ManyMaterials, AShortHistoryKeepsAStepWithCounts) {
  World world = must(open(path, {.history_bytes = 1}));
  for (int step = 0; step < 4; ++step) must(world.apply(add_numbered_block(blocks++)));
  EXPECT_TRUE(reader_has_counts());
}

TEST_F(ManyMaterials, CompactingDropsThoseNotInUseButThePalette) {
  const Box cell{{0, 70, 0}, {0, 70, 0}};
  const std::vector<Edit> edits{Add{cell, Material{.palette_index = 7}}, Remove{Box{{1, 60, 0}, {63, 70, 63}}},
                                Remove{cell}};
  must(must(open(path)).apply(edits));
  const std::uint64_t before = ask("SELECT count(*) FROM materials");
  must(save(must(open(path)).snapshot(), folder / "before.cairn"));
  EXPECT_EQ(run_line(folder, "compact w.cairn").status, 0);
  EXPECT_EQ(ask("SELECT count(*) FROM materials"), before - (2000 - 32));
  EXPECT_EQ(run_line(folder, "diff w.cairn before.cairn").status, 0);
  EXPECT_EQ(run_line(folder, "edit w.cairn add --box 0,0,0,0,0,0 --index 7").status, 0);
}

TEST_F(StoredFile, VerifyFindsDamageInRowsThatNoVoxelNeeds) {
  {
    World world = must(open(path));
    must(world.apply(add_numbered_block(12345)));
    must(world.undo());
    must(world.apply(add_numbered_block(0)));
  }
  const std::string valid = folder.read("w.cairn");
  for (const char* text : {"mod:block_12345", "definition BLOB", "keys BLOB NOT", "generation INTEGER"}) {
    std::string flipped = valid;
    flipped[flipped.find(text) + 2] ^= 1;
    folder.write("w.cairn", flipped);
    EXPECT_EQ(run_line(folder, "verify w.cairn").status, 1) << text;
  }
  for (const char* change :
       {"UPDATE retired SET keys = keys || x'00'", "UPDATE steps SET changes = x'00' WHERE step = 0"}) {
    folder.write("w.cairn", valid);
    EXPECT_EQ(run_line(folder, "verify w.cairn").status, 0);
    tamper(change);
    EXPECT_EQ(run_line(folder, "verify w.cairn").status, 1) << change;
  }
}

}  // namespace
}  // namespace cairn
