#include "cairn/destruction.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "collision/made_worlds.hpp"

#include "cairn/endless.hpp"
#include "cairn/terrain.hpp"
#include "support/fake_source.hpp"
#include "support/voxel_model.hpp"
#include "world/chunk_draft.hpp"
#include "world/metadata_builder.hpp"

namespace cairn {
namespace {

using CellSet = std::set<Vec3i, CellOrder>;

Remove cut(Vec3i min, Vec3i max) { return {Box{min, max}}; }

/// Applies an edit, and returns the bounds of the pieces that it cuts loose.
std::vector<Box> loose_after(const Snapshot& before, const Edit& edit, const SupportRules& rules = {}) {
  World world(before);
  must(world.apply(edit));
  std::vector<Box> bounds;
  for (const LoosePiece& piece : must(find_loose_pieces(before, world.snapshot(), rules)))
    bounds.push_back(piece.bounds);
  return bounds;
}

/// Splits cells into the sets that are connected through faces.
std::vector<CellSet> components_of(CellSet cells) {
  std::vector<CellSet> all;
  while (!cells.empty()) {
    CellSet& own = all.emplace_back();
    for (std::vector<Vec3i> pending{*cells.begin()}; !pending.empty();) {
      const Vec3i cell = pending.back();
      pending.pop_back();
      if (cells.erase(cell) == 0) continue;
      own.insert(cell);
      for (int face = 0; face < 6; ++face) pending.push_back(cell + normal(static_cast<Face>(face)));
    }
  }
  return all;
}

/// The definition in `SupportRules`, cell by cell.
std::vector<CellSet> reference_pieces(const CellSet& before, const CellSet& after, const SupportRules& rules) {
  const auto has_anchor = [&](const CellSet& cells) {
    return std::ranges::any_of(cells, [&](Vec3i cell) { return rules.anchors[0].contains(cell); });
  };
  const auto is_held = [&](const CellSet& part) { return has_anchor(part) || part.size() > rules.max_piece_voxels; };
  const auto rank = [](const CellSet& part) {
    Box bounds;
    for (const Vec3i cell : part) bounds = bounds.joined({cell, cell});
    return std::tuple(-std::ssize(part), bounds.min.y, bounds.min.z, bounds.min.x);
  };
  std::vector<CellSet> loose;
  for (const CellSet& body : components_of(before)) {
    CellSet left = body;
    if (std::erase_if(left, [&](Vec3i cell) { return !after.contains(cell); }) == 0) continue;
    std::vector<CellSet> parts = components_of(left);
    std::ranges::sort(parts, {}, rank);
    if (std::erase_if(parts, is_held) == 0 && !has_anchor(body) && !parts.empty()) parts.erase(parts.begin());
    loose.insert(loose.end(), parts.begin(), parts.end());
  }
  return loose;
}

CellSet cells_but(const VoxelModel& model, Voxel left_out) {
  CellSet cells;
  for (const auto& [cell, voxel] : model.voxels) {
    if (voxel != left_out) cells.insert(cell);
  }
  return cells;
}

/// Moves a piece's voxels out of `model`, which must have the same ones, and returns their cells.
CellSet take_piece(const LoosePiece& piece, VoxelModel& model) {
  CellSet cells;
  for (const auto& [cell, voxel] : VoxelModel::of(Internals::state(piece.model)).voxels) {
    EXPECT_EQ(model.at(cell + piece.bounds.min), voxel);
    model.set(cell + piece.bounds.min, {});
    cells.insert(cell + piece.bounds.min);
  }
  EXPECT_EQ(cells.size(), piece.voxels);
  EXPECT_EQ(must(piece.model.view().bounds()), (Box{Vec3i(0), piece.bounds.max - piece.bounds.min}));
  return cells;
}

TEST(Destruction, LiftsThePiecesThatADenseModelFinds) {
  std::size_t lifted = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    const Vec3i centre = seed % 5 == 0 ? Vec3i(1 << 30, -(1 << 30), 3) : Vec3i(0);
    VoxelModel model;
    const Voxel water = model.add(must(block_material("water")));
    const std::array kinds{water, Voxel::colored(kRock), model.add({}), model.add(must(block_material("oak_fence")))};
    Vec3i end(0);
    for (int i = 0; i < 70; ++i) {  // Beams, most of which start where the last one ends.
      const Vec3i start = i % 12 == 0 ? dice.cell(-14, 14) : end;
      end = start;
      end[dice.whole(0, 2)] = dice.whole(-14, 14);
      model.fill(Box::between(centre + start, centre + end + dice.cell(0, i % 4 == 0 ? 1 : 0)),
                 kinds[i % 20 == 0 ? 0 : dice.whole(1, 3)]);
    }
    const Snapshot before = model.snapshot();
    const CellSet joined = cells_but(model, water);
    World world(before);
    for (int count = dice.whole(1, 6); count > 0; --count) {
      const Vec3i at = *std::next(joined.begin(), dice.whole(0, static_cast<int>(joined.size()) - 1));
      const Box hole{at - dice.cell(0, 3), at + dice.cell(0, 3)};
      must(world.apply(count == 3 ? Edit(Paint{hole, model.materials[0]}) : Edit(Remove{hole})));
    }
    model = VoxelModel::of(Internals::state(world.snapshot()));
    const SupportRules rules{.anchors = {{centre - 20, centre + Vec3i(20, dice.whole(-20, -10), 20)}},
                             .max_piece_voxels = seed % 3 == 0 ? 150u : 99'999u};
    const std::vector<CellSet> expected = reference_pieces(joined, cells_but(model, water), rules);

    std::vector<CellSet> found;
    for (const LoosePiece& piece : must(lift_loose_pieces(world, before, rules)))
      found.push_back(take_piece(piece, model));
    ASSERT_THAT(found, testing::UnorderedElementsAreArray(expected)) << seed;
    ASSERT_TRUE(std::ranges::is_sorted(found, std::greater{}, &CellSet::size));
    ASSERT_EQ(VoxelModel::of(Internals::state(world.snapshot())).voxels, model.voxels);
    lifted += found.size();
  }
  EXPECT_GT(lifted, 100);
}

TEST(Destruction, ATowerFallsEvenIfItOutweighsItsGround) {
  const Snapshot world = world_of({rock({0, 0, 0}, {19, 0, 19}), rock({5, 1, 5}, {14, 60, 14})});
  EXPECT_THAT(loose_after(world, cut({5, 3, 5}, {14, 4, 14})), testing::ElementsAre(Box{{5, 5, 5}, {14, 60, 14}}));
  EXPECT_THAT(loose_after(world, cut({0, 0, 0}, {19, 0, 19})), testing::ElementsAre(Box{{5, 1, 5}, {14, 60, 14}}));
  EXPECT_THAT(loose_after(world, cut({5, 3, 5}, {14, 4, 13})), testing::IsEmpty());
  EXPECT_THAT(loose_after(world, cut({5, 3, 5}, {14, 4, 14}), {.max_piece_voxels = 5599}), testing::IsEmpty());
  EXPECT_THAT(loose_after(world, rock({30, 30, 30}, {31, 31, 31})), testing::IsEmpty());
}

TEST(Destruction, AFloatingIslandStaysAndLosesItsTip) {
  const Snapshot island = world_of({rock({-20, 0, -20}, {20, 5, 20}), rock({-1, -9, -1}, {1, -1, 1})});
  EXPECT_THAT(loose_after(island, cut({-1, -4, -1}, {1, -4, 1})), testing::ElementsAre(Box{{-1, -9, -1}, {1, -5, 1}}));
  EXPECT_THAT(loose_after(island, cut({-1, -9, -1}, {1, -9, 1})), testing::IsEmpty());
}

TEST(Destruction, WaterHoldsNothingUpAndAnAnchorMaterialDoes) {
  const Snapshot lake = world_of({rock({0, 0, 0}, {19, 0, 19}), blocks({0, 1, 0}, {19, 9, 19}, "water"),
                                  rock({5, 1, 5}, {5, 20, 5}), block({5, 21, 5}, "bedrock")});
  const Remove blast = cut({5, 3, 5}, {5, 3, 5});
  EXPECT_THAT(loose_after(lake, blast), testing::ElementsAre(Box{{5, 4, 5}, {5, 21, 5}}));
  const SupportRules rules{.anchors = {{{0, 0, 0}, {0, 0, 0}}},
                           .is_anchor = [](const Material& each) { return each.block == "minecraft:bedrock"; }};
  EXPECT_THAT(loose_after(lake, blast, rules), testing::IsEmpty());
}

TEST(Destruction, APieceKeepsItsColoursAndBlockEntitiesAndOneUndoPutsItBack) {
  constexpr Color kRoof{200, 30, 30};
  VoxelModel model;
  model.fill({{20, 0, 20}, {40, 0, 40}}, Voxel::colored(kRock));
  model.fill({{29, 1, 29}, {33, 39, 33}}, Voxel::uncolored());
  model.fill({{29, 40, 29}, {33, 40, 33}}, Voxel::colored(kRoof));
  const Voxel chest = model.add(must(block_material("chest")));
  MetadataBuilder data;
  const Blob nbt{10, 0, 0, 1, 0, 1, 'n', 7, 0};
  for (const Vec3i cell : {Vec3i(28, 12, 30), Vec3i(28, 1, 30)}) {
    model.set(cell, chest);
    data.add(BlockEntity{.cell = cell, .nbt = nbt});
  }
  WorldState state = model.state();
  must(import_metadata(state, must(data.finish())));
  const Snapshot before = Internals::snapshot(state);
  World world(before);
  must(world.stroke(cut({29, 5, 29}, {33, 9, 33})));

  const std::vector<LoosePiece> pieces = must(lift_loose_pieces(world, before));
  ASSERT_EQ(pieces.size(), 1);
  const Snapshot& piece = pieces[0].model;
  EXPECT_EQ(pieces[0].bounds, (Box{{28, 10, 29}, {33, 40, 33}}));
  EXPECT_NEAR(pieces[0].center.y, (775 * 15.5 + 2.5) / 776, 1e-9);
  for (const Vec3i cell : {Vec3i(3, 0, 2), Vec3i(3, 9, 2), Vec3i(1, 9, 0)}) {
    EXPECT_EQ(must(piece.view().surface_color(cell)), kRoof);
  }
  EXPECT_GE(piece.view().tier_count(), 4);
  EXPECT_EQ(must(piece.block_entity({0, 2, 1})), present(must(before.block_entity({28, 12, 30}))));
  EXPECT_EQ(Internals::state(piece).tree(Metadata::block_entities).voxel_count(), 1);
  EXPECT_FALSE(must(world.snapshot().block_entity({28, 12, 30})));
  EXPECT_TRUE(must(world.snapshot().block_entity({28, 1, 30})));

  EXPECT_TRUE(must(lift_loose_pieces(world, world.snapshot())).empty());
  EXPECT_TRUE(must(world.undo()));
  EXPECT_EQ(must(diff(before, world.snapshot())), Difference{});
  EXPECT_TRUE(must(world.snapshot().block_entity({28, 12, 30})));
  EXPECT_FALSE(must(world.undo()));
}

/// A tower on ground that is `radius` chunks wide and deep, all of whose chunks must be loaded.
Snapshot stored_tower(int radius, FakeSource& source) {
  ChunkDraft draft{Chunk(Voxel::colored(kRock))};
  draft.set({9, 9, 9}, {});
  const Chunk ground = draft.finish();
  std::vector<PlacedChunk> chunks;
  for_each_cell({Vec3i(-radius), {radius, -1, radius}}, [&](Vec3i place) { chunks.push_back({place, ground}); });
  WorldState state = Internals::full_detail(world_of({rock({0, 0, 0}, {7, 50, 7})}));
  state.tier_maker = nullptr;
  state.tiers = {source.stored(must(state.tiers[0].with(chunks)))};
  return Internals::snapshot(state);
}

TEST(Destruction, TheWorkDoesNotGrowWithTheGround) {
  std::vector<int> loads;
  for (const int radius : {4, 16}) {
    const auto source = std::make_shared<FakeSource>();
    const Snapshot before = stored_tower(radius, *source);
    World world(before);
    must(world.apply(Remove{Sphere{{4, 0, 4}, 9}}));
    must(world.apply(Remove{Sphere{{70, 0, 70}, 5}}));
    source->chunk_loads = 0;
    EXPECT_EQ(must(find_loose_pieces(before, world.snapshot())).size(), 1);
    loads.push_back(source->chunk_loads);
  }
  EXPECT_EQ(loads[0], loads[1]);
  EXPECT_LE(loads[1], 20);
}

TEST(Destruction, ATowerInAnEndlessWorldFallsAndCanBeStoodOn) {
  World world(must(endless_world(std::make_shared<Terrain>(Terrain::endless()))));
  Collider collider(world.snapshot());
  Character character{.position = {1e6 + 0.5, 5000, 0.5}};
  must(collider.move(character, {0, -1e9, 0}));
  const Vec3i foot = present(character.ground).cell;
  must(world.apply(rock(foot - 2, foot + Vec3i(2, 120, 2))));
  const Snapshot before = world.snapshot();
  must(world.apply(cut(foot + Vec3i(-2, 80, -2), foot + Vec3i(2, 80, 2))));
  const std::vector<LoosePiece> pieces = must(lift_loose_pieces(world, before));
  ASSERT_EQ(pieces.size(), 1);
  EXPECT_EQ(pieces[0].voxels, 5 * 5 * 40);

  Scene scene(world.snapshot());
  const ObjectId object = must(scene.add_object(pieces[0].model, {.position = pieces[0].bounds.min}));
  collider.update(scene);
  character.position = Vec3d(foot) + Vec3d(0, 500, 0);
  must(collider.move(character, {0, -1e9, 0}));
  EXPECT_EQ(character.position.y, foot.y + 121);
  character.self = object;
  must(collider.move(character, {0, -1e9, 0}));
  EXPECT_EQ(character.position.y, foot.y + 80);
}

TEST(Destruction, GroundThatCannotBeLoadedIsAnErrorAndNothingFalls) {
  const auto source = std::make_shared<FakeSource>();
  const Snapshot before = stored_tower(2, *source);
  World world(before);
  must(world.apply(cut({0, 0, 0}, {7, 0, 7})));
  const Snapshot edited = world.snapshot();
  source->fail_chunks = true;
  EXPECT_THAT(error_of(lift_loose_pieces(world, before)), testing::HasSubstr(FakeSource::kFailure));
  source->fail_chunks = false;
  EXPECT_EQ(must(diff(edited, world.snapshot())), Difference{});
  EXPECT_EQ(must(lift_loose_pieces(world, before)).size(), 1);
}

TEST(Destruction, ASearchPastTheMemoryCapIsRefused) {
  WorldState state;
  state.memory_cap = kLeastMaxMemory;
  const Snapshot empty = Internals::snapshot(state);
  Node node;
  node.add(0, Slot::of(Chunk(Voxel::colored(kRock)), 8));
  state.tiers[0] = Index({std::make_shared<const Node>(node), 8, {0, 0, 0}}, nullptr);
  EXPECT_THAT(error_of(find_loose_pieces(Internals::snapshot(state), empty)), testing::HasSubstr("more memory"));
}

}  // namespace
}  // namespace cairn
