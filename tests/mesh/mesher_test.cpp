#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <map>
#include <set>

#include "cairn/edit.hpp"
#include "cairn/io.hpp"
#include "cairn/threads.hpp"
#include "lod/worlds.hpp"
#include "mesh_files.hpp"
#include "reference_mesher.hpp"
#include "support/corpus.hpp"
#include "support/fake_source.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

constexpr std::array kEveryMeshMode{MeshOptions{Coloring::none, false},     MeshOptions{Coloring::none, true},
                                    MeshOptions{Coloring::per_face, false}, MeshOptions{Coloring::per_face, true},
                                    MeshOptions{Coloring::per_quad, false}, MeshOptions{Coloring::per_quad, true}};

using Meshes = std::map<std::array<int, 4>, ChunkMesh>;

void take(std::vector<MeshUpdate> updates, Meshes& meshes) {
  for (MeshUpdate& update : updates) {
    const std::array key{update.chunk.tier, update.chunk.index.x, update.chunk.index.y, update.chunk.index.z};
    if (update.mesh.empty()) {
      EXPECT_EQ(meshes.erase(key), 1);
    } else {
      meshes[key] = std::move(update.mesh);
    }
  }
}

template <typename Chunks = int>
Meshes meshes_of(const Snapshot& world, const MeshOptions& options = {}, const Chunks& chunks = 0) {
  Meshes meshes;
  take(must(WorldMesher(options).update(world, chunks)), meshes);
  return meshes;
}

/// How many times each face of a full-detail voxel is covered.
std::map<UnitFace, int> covered_faces(const Meshes& meshes) {
  std::map<UnitFace, int> faces;
  for (const auto& [key, mesh] : meshes) {
    const Vec3i origin = Vec3i(key[1], key[2], key[3]) * kChunkSize;
    for (const Quad quad : mesh.quads) {
      const int side = static_cast<int>(quad.face());
      Box cells{(origin + quad.corner(0)) << key[0], ((origin + quad.corner(3)) << key[0]) - 1};
      cells.max[side / 2] = cells.min[side / 2] -= side % 2;
      for_each_cell(cells, [&](Vec3i cell) { ++faces[{cell.x, cell.y, cell.z, side}]; });
    }
  }
  return faces;
}

/// Clutter with shaped and slight voxels, and two states of one translucent block.
VoxelModel clutter_with_blocks(std::mt19937& random) {
  VoxelModel model = random_clutter(random);
  const std::array kinds{model.add({.form = Form::shaped}), model.add({.form = Form::slight}),
                         model.add({.opacity = 0.5f, .block = "mod:brine[level=0]"}),
                         model.add({.opacity = 0.5f, .block = "mod:brine[level=1]"})};
  for (int block = 0; block < 10; ++block) {
    const Vec3i low = random_cell(random, 20) - 14;
    for_each_cell({low, low + random_cell(random, 10)},
                  [&](Vec3i cell) { model.set(cell, kinds[random() % 4 == 0 ? random() % 4 : block % 4]); });
  }
  return model;
}

TEST(Mesher, QuadsCoverEachExposedFaceOnceAndNothingElse) {
  std::mt19937 random(1);
  for (const MeshOptions& options : kEveryMeshMode) {
    const VoxelModel model = random_clutter(random);
    std::map<UnitFace, int> exposed;
    for (const auto& [cell, voxel] : model.voxels) {
      for (int side = 0; side < 6; ++side) {
        if (model_shows(model, cell, static_cast<Face>(side))) exposed[{cell.x, cell.y, cell.z, side}] = 1;
      }
    }
    EXPECT_TRUE(covered_faces(meshes_of(model.snapshot(), options)) == exposed);
  }
}

void expect_reference_mesh(const Snapshot& world, const TierChunk& chunk, const MeshOptions& options, Sides capped) {
  const ChunkMesh expected = in_order(reference_mesh(Internals::state(world), chunk, options, capped));
  for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    ChunkMesh mesh;
    must(Mesher(options).mesh(world, chunk, mesh, capped));
    EXPECT_TRUE(in_order(mesh) == expected) << hwy::TargetName(targets & -targets) << " in " << chunk.index;
    for (int side = 0; side < 6; ++side) {
      const auto face = static_cast<Face>(side);
      const auto count = [&](bool translucent) {
        return std::ranges::count_if(
            mesh.quads, [&](Quad quad) { return quad.face() == face && quad.is_translucent() == translucent; });
      };
      EXPECT_EQ(std::ranges::count(mesh.opaque(face), face, &Quad::face), count(false));
      EXPECT_EQ(std::ranges::count(mesh.translucent(face), face, &Quad::face), count(true));
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Mesher, EqualsItsScalarReferenceInEveryModeTierAndInstructionSet) {
  std::mt19937 random(2);
  for (const MeshOptions& options : kEveryMeshMode) {
    const Snapshot world = Internals::snapshot(laddered(clutter_with_blocks(random)));
    for_each_cell({Vec3i(-1), Vec3i(0)}, [&](Vec3i index) {
      const auto capped = static_cast<Sides>(random() % 3 == 0 ? random() % 64 : 0);
      expect_reference_mesh(world, {random() % 4 == 0 ? 1 : 0, index}, options, capped);
    });
  }
}

TEST(Mesher, EqualsItsScalarReferenceOnARealMap) {
  CAIRN_NEED_CORPUS();
  const Snapshot world = must(open(corpus_file("aos-vxl/harbor2.vxl"))).snapshot();
  for (const MeshOptions& options : kEveryMeshMode) {
    expect_reference_mesh(world, {0, {7, 0, 9}}, options, 0);
    expect_reference_mesh(world, {1, {3, 0, 2}}, options, 0b110011);
  }
}

TEST(Mesher, CheckerboardGivesTheMostQuadsThatAChunkCanHave) {
  VoxelModel model;
  for_each_cell(chunk_box({0, 0, 0}), [&](Vec3i cell) {
    model.set(cell, Voxel::colored({1, 2, 3}, (cell.x + cell.y + cell.z) % 2 == 0 ? 100 : 200));
  });
  EXPECT_EQ(meshes_of(model.snapshot()).begin()->second.quads.size(), 6 * kChunkCells);
}

TEST(Mesher, WorksAtTheEndsOfTheCoordinates) {
  VoxelModel model;
  model.set(Box::everywhere().min, Voxel::uncolored());
  model.set(Box::everywhere().max, Voxel::uncolored());
  const Meshes meshes = meshes_of(model.snapshot(), {.occlusion = true});
  ASSERT_EQ(meshes.size(), 2);
  for (const auto& [key, mesh] : meshes) {
    ASSERT_EQ(mesh.quads.size(), 6);
    EXPECT_EQ(mesh.quads[0].paint().color(), kEarthColor);
  }
}

TEST(Mesher, AChunkThatCannotBeLoadedIsAnErrorAndChangesNothing) {
  std::mt19937 random(3);
  const VoxelModel model = random_clutter(random);
  const auto source = std::make_shared<FakeSource>();
  const Snapshot world = Internals::snapshot(source->stored(model.state()));
  WorldMesher mesher;
  source->fail_chunks = true;
  EXPECT_THAT(error_of(mesher.update(world)), testing::HasSubstr(FakeSource::kFailure));
  source->fail_chunks = false;
  Meshes meshes;
  take(must(mesher.update(world)), meshes);
  EXPECT_TRUE(meshes == meshes_of(model.snapshot()));
  EXPECT_THAT(error_of(mesher.update(world, 9)), testing::HasSubstr("no tier 9"));
}

/// Tier 1 where x is below 0, and tier 0 elsewhere.
std::vector<TierChunk> two_tiers() {
  std::vector<TierChunk> chunks;
  for_each_cell({{-1, -1, -1}, {-1, 0, 0}}, [&](Vec3i index) { chunks.push_back({1, index}); });
  for_each_cell({{0, -2, -2}, {1, 1, 1}}, [&](Vec3i index) { chunks.push_back({0, index}); });
  return chunks;
}

TEST(WorldMesher, ChunksOfDifferentTiersMeetWithoutHoles) {
  VoxelModel model;
  for_each_cell({{-20, 0, -20}, {20, 0, 20}}, [&](Vec3i foot) {
    model.fill({foot, {foot.x, 9 + (foot.x * foot.x + 3 * foot.z * foot.z) / 7 % 11, foot.z}},
               Voxel::colored({9, 90, 9}));
  });
  // A surface is closed if every line along an axis goes out of it as often as in.
  std::map<UnitFace, int> crossings;
  for (auto [face, count] : covered_faces(meshes_of(Internals::snapshot(laddered(model)), {}, two_tiers()))) {
    UnitFace line = face;
    line[3] /= 2;
    line[line[3]] = 0;
    crossings[line] += face[3] % 2 == 0 ? count : -count;
  }
  EXPECT_GT(crossings.size(), 2000);
  EXPECT_THAT(crossings, testing::Each(testing::Pair(testing::_, 0)));
}

TEST(WorldMesher, FollowsEditsAndUndoAsAFreshMesherWould) {
  std::mt19937 random(4);
  World world(Internals::snapshot(laddered(random_clutter(random))));
  const MeshOptions options{.occlusion = true};
  WorldMesher whole(options);
  WorldMesher cut(options);
  Meshes whole_meshes;
  Meshes cut_meshes;
  for (int step = 0; step < 24; ++step) {
    const Sphere sphere{Vec3d(random_cell(random, 12) - 6), static_cast<double>(random() % 5)};
    must(world.apply(step % 2 == 0 ? Edit(Remove{sphere})
                                   : Edit(Add{sphere, Material{.emission = static_cast<float>(step)}})));
    if (step % 5 == 4) must(world.undo());
    std::vector<TierChunk> chunks = two_tiers();
    if (step % 4 == 3) chunks.erase(chunks.begin() + step);
    with_threads(1 + step % 3, [&] {
      take(must(whole.update(world.snapshot(), step / 16)), whole_meshes);
      take(must(cut.update(world.snapshot(), chunks)), cut_meshes);
    });
    ASSERT_TRUE(whole_meshes == meshes_of(world.snapshot(), options, step / 16)) << step;
    ASSERT_TRUE(cut_meshes == meshes_of(world.snapshot(), options, chunks)) << step;
  }
}

TEST(WorldMesher, MeshesAgainOnlyWhatAnEditTouches) {
  World world;
  must(world.apply(Add{Box{{0, 0, 0}, {127, 9, 127}}, Color{1, 2, 3}}));
  WorldMesher mesher;
  EXPECT_EQ(must(mesher.update(world.snapshot())).size(), 16);
  EXPECT_EQ(must(mesher.update(world.snapshot())).size(), 0);
  must(world.apply(Remove{Sphere{{48, 9, 48}, 3}}));
  EXPECT_EQ(must(mesher.update(world.snapshot())).size(), 1);
  must(world.apply(Remove{Sphere{{63, 9, 48}, 0}}));
  EXPECT_EQ(must(mesher.update(world.snapshot())).size(), 2);
}

TEST(WorldMesher, ACapTakesTheNewColourOfARunsTopFarAbove) {
  VoxelModel model;
  model.fill({{30, 0, 4}, {33, 99, 6}}, Voxel::uncolored());
  model.fill({{30, 100, 4}, {33, 100, 6}}, Voxel::colored({200, 0, 0}));
  World world(Internals::snapshot(laddered(model)));
  const std::vector<TierChunk> foot{{0, {0, 0, 0}}};
  WorldMesher mesher;
  Meshes meshes;
  take(must(mesher.update(world.snapshot(), foot)), meshes);
  must(world.apply(Paint{Box{{30, 100, 4}, {33, 100, 6}}, Color{0, 0, 200}}));
  take(must(mesher.update(world.snapshot(), foot)), meshes);
  EXPECT_TRUE(meshes == meshes_of(world.snapshot(), {}, foot));
}

}  // namespace
}  // namespace cairn
