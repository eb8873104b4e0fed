// Values, bulk reads and writes, and tiers that catch up, against a dense model.

#include <gmock/gmock.h>

#include <random>
#include <thread>

#include "cairn/cairn.hpp"
#include "lod/ladder.hpp"
#include "support/fake_source.hpp"
#include "support/program.hpp"
#include "support/results.hpp"
#include "support/voxel_model.hpp"

namespace cairn {
namespace {

using testing::HasSubstr;

constexpr Substance kRedCell = Substance::colored({200, 30, 30});
constexpr std::array kOrders{ArrayOrder::yxz, ArrayOrder::xyz, ArrayOrder::zyx};

std::vector<Substance> read_all(const Snapshot& world, const Box& box, const ReadOptions& options = {}) {
  std::vector<Substance> values(array_size(box), Substance::colored({1, 2, 3}));
  must(world.view().read(box, values, options));
  return values;
}

/// Makes the same random writes to a world and to an array.
class DenseTwin {
 public:
  DenseTwin(unsigned seed, Vec3i corner)
      : box{corner, corner + Vec3i(40, 44, 37)}, cells(array_size(box)), random_(seed) {
    palette_ = {Substance::air(),
                Substance::uncolored(),
                kRedCell,
                Substance::colored({0, 0, 0}, 100),
                must(world.add_material({.color = {9, 9, 9}, .user_data = -7})),
                must(world.add_material({.opacity = 0.5f})),
                must(world.add_material({.opacity = 0})),
                must(world.add_material({.form = Form::shaped}))};
  }

  int below(int limit) { return static_cast<int>(random_() % limit); }
  Vec3i cell_in(const Box& part) {
    const Vec3i size = part.max - part.min + 1;
    return part.min + Vec3i{below(size.x), below(size.y), below(size.z)};
  }
  Box part() { return Box::between(cell_in(box), cell_in(box)); }

  void write_box() {
    const Box where = below(4) == 0 ? box : part();
    const ArrayOrder order = kOrders[below(3)];
    const int style = below(4);
    const Substance ground = value();
    std::vector<Substance> values(array_size(where));
    std::uint64_t changed = 0;
    for_each_cell(where, [&](Vec3i cell) {
      const Substance noise = Substance::colored({static_cast<std::uint8_t>(below(256)), 0, 0});
      Substance own = style == 1 && below(3) != 0 ? noise : ground;
      if (style == 0 || below(700) == 0) own = value();
      values[array_index(where, cell, order)] = own;
      changed += put(cell, own);
    });
    ASSERT_EQ(must(world.write(where, values, order)), changed);
  }

  void write_cells() {
    const Box where = part();
    std::vector<CellValue> list(1 << below(11));
    std::uint64_t changed = 0;
    for (CellValue& each : list) {
      each = {cell_in(where), below(2) == 0 ? Substance::air() : value()};
      changed += put(each.cell, each.value);
    }
    ASSERT_EQ(must(world.write(list)), changed);
  }

  Substance at(Vec3i cell) const { return box.contains(cell) ? cells[array_index(box, cell)] : Substance::air(); }

  World world;
  Box box;
  std::vector<Substance> cells;

 private:
  Substance value() { return palette_[below(8)]; }
  int put(Vec3i cell, Substance own) { return std::exchange(cells[array_index(box, cell)], own) != own ? 1 : 0; }

  std::mt19937 random_;
  std::vector<Substance> palette_;
};

void expect_reads_agree(DenseTwin& twin) {
  const Snapshot now = twin.world.snapshot();
  ASSERT_TRUE(read_all(now, twin.box) == twin.cells);
  const Box part = twin.part();
  const ArrayOrder order = kOrders[twin.below(3)];
  const std::vector<Substance> values = read_all(now, part, {.order = order});
  Accessor accessor(now);
  std::size_t wrong = 0;
  std::size_t solid = 0;
  for_each_cell(part, [&](Vec3i cell) {
    wrong += values[array_index(part, cell, order)] != twin.at(cell) || *accessor.at(cell) != twin.at(cell) ? 1 : 0;
    solid += twin.at(cell).is_air() ? 0 : 1;
  });
  must(now.view().for_each_solid(part, [&](Vec3i cell, Substance value) {
    wrong += value != twin.at(cell) || value.is_air() || !part.contains(cell) ? 1 : 0;
    --solid;
  }));
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(solid, 0);
}

/// The chunks' summaries must add up to the model's bounds and count.
void expect_well_formed(const DenseTwin& twin) {
  const Snapshot now = twin.world.snapshot();
  Box bounds;
  for_each_cell(twin.box, [&](Vec3i cell) { bounds = twin.at(cell).is_air() ? bounds : bounds.joined({cell, cell}); });
  EXPECT_EQ(must(now.view().bounds()), bounds);
  EXPECT_EQ(must(now.statistics()).voxels, twin.cells.size() - std::ranges::count(twin.cells, Substance::air()));
}

void expect_fresh_tiers(const Snapshot& snapshot) {
  const WorldState rebuilt = must(build_ladder(Internals::full_detail(snapshot), snapshot.lod_rule()));
  ASSERT_EQ(snapshot.view().tier_count(), rebuilt.tiers.size());
  for (int tier = 1; tier < std::ssize(rebuilt.tiers); ++tier) {
    ASSERT_TRUE(VoxelModel::of(Internals::state(snapshot), tier).voxels == VoxelModel::of(rebuilt, tier).voxels)
        << tier;
  }
}

TEST(Cells, RandomWritesAndEveryKindOfReadEqualADenseModel) {
  constexpr int kLast = std::numeric_limits<int>::max();
  const std::array<Vec3i, 4> corners{{{-20, -9, -33}, {0, 0, 0}, {kLast - 40, -kLast - 1, kLast - 37}, {-1000, 31, 7}}};
  for (unsigned seed = 0; seed < corners.size(); ++seed) {
    DenseTwin twin(seed, corners[seed]);
    std::vector<Snapshot> earlier;
    for (int step = 0; step < 14; ++step) {
      SCOPED_TRACE(fmt::format("seed {}, step {}", seed, step));
      if (twin.below(2) == 0) {
        twin.write_box();
      } else {
        twin.write_cells();
      }
      expect_reads_agree(twin);
      expect_well_formed(twin);
      earlier.push_back(twin.world.snapshot());
    }
    // Tiers are right whichever snapshot asks first.
    for (const int step : {13, 2, 9, 10}) expect_fresh_tiers(earlier[step]);
  }
}

TEST(Cells, ACoarserTierAndSurfaceColoursReadAsTheyDoOneByOne) {
  DenseTwin twin(5, {-20, -20, -20});
  for (int step = 0; step < 6; ++step) twin.write_box();
  must(twin.world.apply(Add{Box{{-20, 24, -20}, {20, 24, 17}}, Color{1, 200, 3}}));
  const Snapshot now = twin.world.snapshot();
  for (const int tier : {0, 1, 2}) {
    const Box box = Box{twin.box.min - 3, twin.box.max + 3}.at_tier(tier);
    const std::vector<Substance> values = read_all(now, box, {.tier = tier, .surface_colors = true});
    Accessor accessor(now, tier);
    int wrong = 0;
    for_each_cell(box, [&](Vec3i cell) {
      Substance own = must(now.view().at(cell, tier));
      wrong += own != *accessor.at(cell) ? 1 : 0;
      if (const auto color = own.is_uncolored() ? must(now.view().surface_color(cell, tier)) : std::nullopt)
        own = Substance::colored(*color);
      wrong += own != values[array_index(box, cell)] ? 1 : 0;
    });
    EXPECT_EQ(wrong, 0) << tier;
  }
}

World grass_on_uncolored() {
  World world;
  const Box ground{{-40, -40, -40}, {39, -1, 39}};
  std::vector<Substance> values(array_size(ground), Substance::uncolored());
  for_each_cell({{-40, -1, -40}, ground.max}, [&](Vec3i cell) {
    values[array_index(ground, cell)] = Substance::colored({static_cast<std::uint8_t>(cell.x), 160, 0});
  });
  must(world.write(ground, values));
  return world;
}

TEST(Cells, AWriteOfManyBatchesGivesARunTheColourOfItsTop) {
  // It has 41 chunks, and under this cap a batch has 32.
  const Box pillar{{0, 0, 0}, {0, 1280, 0}};
  std::vector<Substance> values(array_size(pillar), Substance::uncolored());
  values.back() = kRedCell;
  std::vector<CellValue> cells;
  for_each_cell(pillar, [&](Vec3i cell) { cells.push_back({cell, values[cell.y]}); });
  for (const bool as_box : {false, true}) {
    World world(Internals::snapshot({.memory_cap = kLeastMaxMemory}));
    must(as_box ? world.write(pillar, values) : world.write(cells));
    const VoxelModel written = VoxelModel::of(Internals::full_detail(world.snapshot()));
    const auto is_derived = [&](const CellValue& each) {
      return written.at(each.cell) == Voxel::derived(kRedCell.color());
    };
    EXPECT_EQ(std::ranges::count_if(cells, is_derived), pillar.max.y) << as_box;
  }
}

TEST(Cells, DiggingCellByCellDerivesTheColoursThatABrushDoes) {
  const Snapshot start = grass_on_uncolored().snapshot();
  const Box pit{{-3, -33, -1}, {0, -1, 31}};
  World by_brush(start);
  must(by_brush.apply(Remove{pit}));
  const VoxelModel expected = VoxelModel::of(Internals::full_detail(by_brush.snapshot()));
  EXPECT_EQ(expected.at({-3, -34, 5}), Voxel::derived({253, 160, 0}));

  std::vector<CellValue> cells;
  std::vector<Edit> edits;
  for_each_cell(pit, [&](Vec3i cell) {
    cells.push_back({cell});
    edits.emplace_back(Remove{Box{cell, cell}});
  });
  World by_list(start);
  World by_edits(start);
  World by_box(start);
  EXPECT_EQ(must(by_list.write(cells)), cells.size());
  EXPECT_EQ(must(by_edits.apply(edits)), cells.size());
  EXPECT_EQ(must(by_box.write(pit, std::vector<Substance>(cells.size()))), cells.size());
  for (const World* world : {&by_list, &by_edits, &by_box})
    EXPECT_TRUE(VoxelModel::of(Internals::full_detail(world->snapshot())).voxels == expected.voxels);

  const Box around{pit.min - 5, pit.max + 5};
  EXPECT_EQ(must(by_box.write(around, read_all(by_box.snapshot(), around))), 0);
}

TEST(Cells, AWriteIsOneStepAndAFailedOneChangesNothing) {
  World world;
  const std::vector<CellValue> cells{
      {{0, 0, 0}, kRedCell}, {{900, 0, 0}, kRedCell}, {{1, 0, 0}, Substance::material(5)}};
  EXPECT_THAT(error_of(world.write(cells)), HasSubstr("there is no material 5"));
  const Box pair{{0, 0, 0}, {1, 0, 0}};
  EXPECT_THAT(error_of(world.write(pair, std::array{kRedCell, Substance::material(0)})), HasSubstr("no material 0"));
  EXPECT_THAT(error_of(world.write(pair, std::array{kRedCell})), HasSubstr("2 x 1 x 1 cells, but the array has 1"));
  EXPECT_THAT(error_of(world.write(Box::everywhere(), {})), HasSubstr("the array has 0"));
  EXPECT_FALSE(must(world.undo()));

  EXPECT_EQ(must(world.write(std::span(cells).first(2))), 2);
  EXPECT_EQ(must(world.set({0, 0, 0}, kRedCell)), 0);
  EXPECT_EQ(world.save_status().made, 1);
  EXPECT_TRUE(must(world.undo()));
  EXPECT_EQ(must(world.snapshot().statistics()).voxels, 0);
}

TEST(Cells, AWalkOverSolidCellsSkipsEmptySpaceAndCanStop) {
  World world;
  for (const int x : {-2'000'000'000, 5, 2'000'000'000}) must(world.set({x, x, 0}, kRedCell));
  const Snapshot now = world.snapshot();
  int seen = 0;
  must(now.view().for_each_solid(Box::everywhere(), [&](Vec3i /*cell*/, Substance /*value*/) { return ++seen < 2; }));
  EXPECT_EQ(seen, 2);
}

TEST(Cells, AMaterialsValueSurvivesUndoAndItsUserDataAFile) {
  const TempDir folder;
  must(save(Snapshot(), folder / "w.cairn"));
  const Material ore{.color = {5, 5, 5}, .user_data = -(std::int64_t{1} << 40)};
  for (const bool is_stored : {false, true}) {
    World world = is_stored ? must(open(folder / "w.cairn")) : World();
    must(world.set({0, 0, 0}, kRedCell));
    const Substance first = must(world.add_material(ore));
    EXPECT_EQ(world.snapshot().materials()[first.material_number()], ore);
    EXPECT_TRUE(must(world.undo()));
    EXPECT_GT(world.snapshot().materials().size(), first.material_number());
    const Substance second = must(world.add_material({.color = ore.color}));
    EXPECT_NE(first, second);
    EXPECT_EQ(must(world.add_material(ore)), first);
    must(world.write(std::array<CellValue, 2>{{{{1, 0, 0}, first}, {{2, 0, 0}, second}}}));
    const Snapshot now = world.snapshot();
    EXPECT_EQ(*must(now.view().material({1, 0, 0})), ore);
  }
  const Snapshot reopened = must(open(folder / "w.cairn")).snapshot();
  EXPECT_EQ(*must(reopened.view().material({1, 0, 0})), ore);
  EXPECT_EQ(must(reopened.view().material({2, 0, 0}))->user_data, 0);
  EXPECT_EQ(run_line(folder, "convert w.cairn w.vox --json").json()["lost"]["user_data"], 1);
  EXPECT_THAT(error_of(World().add_material({.opacity = 2})), HasSubstr("from 0 to 1"));
}

TEST(Cells, WithTheHistoryOffNothingIsKeptToUndo) {
  const TempDir folder;
  must(save(Snapshot(), folder / "w.cairn"));
  for (const bool is_stored : {false, true}) {
    World world = is_stored ? must(open(folder / "w.cairn")) : World();
    must(world.set({0, 0, 0}, kRedCell));
    world.set_history(false);
    EXPECT_FALSE(must(world.undo()));
    must(world.set({1, 0, 0}, kRedCell));
    world.set_history(true);
    must(world.set({2, 0, 0}, kRedCell));
    EXPECT_TRUE(must(world.undo()));
    EXPECT_FALSE(must(world.undo()));
    EXPECT_EQ(must(world.snapshot().statistics()).voxels, 2);
  }
  EXPECT_THAT(must(verify(folder / "w.cairn")).damage, testing::IsEmpty());
}

TEST(Cells, DataThatCannotBeLoadedIsAnErrorAtEveryTierAndNeverAir) {
  const auto source = std::make_shared<FakeSource>();
  World world(Internals::snapshot(source->stored(Internals::state(grass_on_uncolored().snapshot()))));
  must(world.set({0, 0, 0}, kRedCell));
  const Snapshot now = world.snapshot();
  source->fail_chunks = true;
  const Box box{{-9, -9, -9}, {-2, -2, -2}};
  std::vector<Substance> values(array_size(box));
  EXPECT_THAT(error_of(now.view().read(box, values)), HasSubstr(FakeSource::kFailure));
  EXPECT_THAT(error_of(Accessor(now).at(box.min)), HasSubstr(FakeSource::kFailure));
  EXPECT_THAT(error_of(now.view().for_each_solid(box, [](Vec3i, Substance) {})), HasSubstr(FakeSource::kFailure));
  EXPECT_THAT(error_of(now.view().at({0, 0, 0}, 1)), HasSubstr(FakeSource::kFailure));
  EXPECT_THAT(error_of(Accessor(now, 40).at(box.min)), HasSubstr("there is no tier 40"));

  source->fail_chunks = false;
  must(world.set({1, 0, 0}, kRedCell));
  expect_fresh_tiers(world.snapshot());
}

TEST(Cells, ReadersOfFullDetailLeaveTheTiersAlone) {
  const auto source = std::make_shared<FakeSource>();
  World world(Internals::snapshot(source->stored(Internals::state(grass_on_uncolored().snapshot()))));
  must(world.set({20, -1, 20}, kRedCell));
  const Snapshot now = world.snapshot();
  source->chunk_loads = 0;
  EXPECT_EQ(must(now.view().at({20, -1, 20})), kRedCell);
  EXPECT_TRUE(must(pick(now, {{20.5, -0.5, 20.5}, {0, -1, 0}})));
  EXPECT_EQ(source->chunk_loads, 0);

  const auto read_coarse = [&] { EXPECT_FALSE(must(now.view().at({10, -1, 10}, 1)).is_air()); };
  {
    const std::array readers{std::jthread(read_coarse), std::jthread(read_coarse), std::jthread(read_coarse)};
  }
  EXPECT_GT(source->chunk_loads, 0);
  expect_fresh_tiers(now);
}

}  // namespace
}  // namespace cairn
