#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "blocks/material_table.hpp"
#include "cairn/blocks.hpp"
#include "cairn/io.hpp"
#include "cairn/mesh.hpp"
#include "cairn/model_table.hpp"
#include "lod/worlds.hpp"
#include "mesh_files.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

constexpr std::array<Pixel, 4> kQuarterColors{{{200, 0, 0}, {0, 200, 0}, {0, 0, 200}, {200, 200, 0}}};

/// Stone is a cube with a texture of four colours, and dirt, which is a cube in the game, is a low box.
std::filesystem::path write_mesh_pack(const TempDir& dir) {
  const std::string assets = "pack/assets/minecraft/";
  for (const char* folder : {"blockstates", "models/block", "textures/block"})
    create_directories(dir / (assets + folder));
  must(write_png({{2, 2}, {kQuarterColors.begin(), kQuarterColors.end()}}, dir / (assets + "textures/block/four.png")));
  for (const auto& [name, top] : {std::pair<std::string, int>{"stone", 16}, {"dirt", 4}}) {
    nlohmann::json box{{"from", {0, 0, 0}}, {"to", {16, top, 16}}};
    for (const char* side : {"down", "up", "north", "south", "west", "east"})
      box["faces"][side] = {{"texture", "#all"}, {"cullface", side}};
    if (top < 16) box["faces"]["up"].erase("cullface");
    dir.write(fmt::format("{}blockstates/{}.json", assets, name),
              fmt::format(R"({{"variants": {{"": {{"model": "block/{}"}}}}}})", name));
    dir.write(fmt::format("{}models/block/{}.json", assets, name),
              nlohmann::json{{"textures", {{"all", "block/four"}}}, {"elements", nlohmann::json::array({box})}}.dump());
  }
  return dir / "pack";
}

VoxelModel random_blocks(std::mt19937& random) {
  VoxelModel model;
  std::vector<Voxel> kinds{Voxel{}, Voxel{}, Voxel::colored({1, 2, 3})};
  for (const char* state :
       {"stone", "dirt", "glass", "water", "water[level=3]", "stone_slab[type=top]", "stone_slab[waterlogged=true]",
        "oak_stairs[facing=east]", "oak_fence[north=true,south=true]", "iron_bars[east=true,west=true]", "poppy",
        "oak_leaves", "barrier", "seagrass"}) {
    kinds.push_back(model.add(must(block_material(state))));
  }
  Voxel kind;
  for_each_cell({Vec3i(-9), Vec3i(8)}, [&](Vec3i cell) {
    if (random() % 2 == 0) kind = kinds[random() % kinds.size()];
    model.set(cell, kind);
  });
  return model;
}

using ModelCorners = std::array<float, 12>;

ModelCorners corners_at(Vec3i cell, const std::array<glm::vec3, 4>& corners) {
  ModelCorners placed{};
  for (int i = 0; i < 12; ++i) placed[i] = corners[i / 3][i % 3] + static_cast<float>(cell[i % 3]);
  return placed;
}

struct BlockSurface {
  std::multiset<ModelCorners> models;
  std::multiset<UnitFace> cubes;
};

/// The scalar reference for block models. It goes one cell at a time, using the render materials and face visibility.
BlockSurface reference_block_surface(const VoxelModel& model, const MaterialTable& render_materials) {
  const auto closes = [&](Voxel voxel, int side) {
    const Body body = render_materials.body(voxel, 0);
    return body == Body::solid ||
           (body == Body::model && !render_materials.shows(Voxel::uncolored(), voxel, static_cast<Face>(side ^ 1)));
  };
  BlockSurface surface;
  for (const auto& [cell, voxel] : model.voxels) {
    const std::uint32_t medium = render_materials.medium(voxel, 0);
    const Body body = render_materials.body(voxel, 0);
    for (int side = 0; side < 6 && (body == Body::solid || medium != 0); ++side) {
      const Voxel front = model.at(cell + normal(static_cast<Face>(side)));
      const bool hidden = closes(front, side ^ 1) ||
                          (medium != 0 && (render_materials.medium(front, 0) == medium || closes(voxel, side)));
      if (!hidden) surface.cubes.insert({cell.x, cell.y, cell.z, side});
    }
    if (body != Body::model) continue;
    for (const ModelQuad& quad : render_materials.of(voxel.material_id()).variants[0].quads()) {
      const Face side = quad.cull.value_or(Face{});
      const Voxel front = model.at(cell + normal(side));
      if (!quad.cull || (!closes(front, static_cast<int>(side) ^ 1) && render_materials.shows(voxel, front, side)))
        surface.models.insert(corners_at(cell, quad.corners));
    }
  }
  return surface;
}

TEST(MeshModels, GoThroughFaceVisibilityAcrossChunkBordersWithOrWithoutAPack) {
  const TempDir dir;
  std::mt19937 random(1);
  for (const BlockModels& models : {BlockModels(), must(BlockModels::open(std::array{write_mesh_pack(dir)}))}) {
    const VoxelModel model = random_blocks(random);
    const ModelTable table = must(ModelTable::of(model.snapshot(), models));
    BlockSurface made;
    for (const auto& [chunk, mesh] : must(WorldMesher({.models = models}).update(model.snapshot()))) {
      const Vec3i origin = chunk.index * kChunkSize;
      for (std::size_t i = 0; i < mesh.models.size(); ++i) {
        const ModelFace& face = table.faces()[mesh.models[i].face];
        made.models.insert(corners_at(origin + mesh.models[i].cell(), face.corners));
        EXPECT_EQ(face.blending == Blending::translucent, i >= mesh.first_translucent_model);
      }
      for (const Quad quad : mesh.quads) {
        Box cells{origin + quad.cell(), origin + quad.cell()};
        cells.max[width_axis(quad.face())] += quad.width() - 1;
        cells.max[height_axis(quad.face())] += quad.height() - 1;
        for_each_cell(cells,
                      [&](Vec3i cell) { made.cubes.insert({cell.x, cell.y, cell.z, static_cast<int>(quad.face())}); });
      }
    }
    const BlockSurface expected = reference_block_surface(model, *must(MaterialTable::make(model.materials, models)));
    EXPECT_GT(expected.models.size(), 5000);
    EXPECT_TRUE(made.models == expected.models);
    EXPECT_TRUE(made.cubes == expected.cubes);
  }
}

TEST(MeshModels, SlabsSideBySideOnStoneHideWhatTouches) {
  VoxelModel model;
  model.fill({{31, 0, 0}, {32, 0, 0}}, model.add(must(block_material("stone_slab"))));
  model.set({31, -1, 0}, model.add(must(block_material("stone"))));
  const auto counts = [&](const MeshOptions& options) {
    std::pair<std::size_t, std::size_t> quads;
    for (const auto& [chunk, mesh] : must(WorldMesher(options).update(model.snapshot()))) {
      quads.first += mesh.quads.size();
      quads.second += mesh.models.size();
    }
    return quads;
  };
  EXPECT_THAT(counts({.models = BlockModels()}), testing::Pair(5, 9));
  EXPECT_THAT(counts({}), testing::Pair(14, 0));
}

TEST(MeshModels, ExportsRepeatAPacksTextureOverMergedCubes) {
  const TempDir dir;
  write_mesh_pack(dir);
  VoxelModel model;
  model.fill({{0, 0, 0}, {4, 2, 3}}, model.add(must(block_material("stone"))));
  must(save(model.snapshot(), dir / "w.cairn"));
  for (const std::string name : {"a.glb", "a.obj"}) {
    run_cairn(dir, {"convert", "w.cairn", name, "--pack", "pack", "--json"}).json();
    const FileTriangles triangles = name == "a.obj" ? read_obj(dir / name) : GltfAsset(dir / name).triangles();
    EXPECT_EQ(triangles.size(), 12);
    const auto faces = unit_faces(triangles);
    EXPECT_EQ(faces.size(), 94);
    // The point that is sampled is in a cell's upper half, toward -X and -Z. The game has north at the top of a top.
    constexpr std::array kQuarterBySide{0, 1, 2, 0, 1, 0};
    for (const auto& [face, color] : faces)
      EXPECT_EQ(color, kQuarterColors[kQuarterBySide[face[3]]]) << name << face[3];
  }
}

TEST(MeshModels, ExportsOfBlocksAreValidAndWatertightOnesCountTheShapesAsLost) {
  const TempDir dir;
  write_mesh_pack(dir);
  std::mt19937 random(2);
  must(save(random_blocks(random).snapshot(), dir / "w.cairn"));
  const auto lost = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"convert", "--json", "w.cairn"});
    return run_cairn(dir, words).json()["lost"];
  };
  EXPECT_FALSE(lost({"a.glb"}).contains("block_shapes"));
  lost({"b.glb", "--pack", "pack", "--lods", "2", "--vertex-colors"});
  EXPECT_GT(lost({"c.glb", "--watertight"})["block_shapes"], 1000);
  EXPECT_TRUE(are_valid_gltf({dir / "a.glb", dir / "b.glb", dir / "c.glb"}));
  const auto has_half_height = [](const FileTriangle& triangle) { return triangle.corners[0].y == 0.5; };
  EXPECT_TRUE(std::ranges::any_of(GltfAsset(dir / "a.glb").triangles(), has_half_height));
  EXPECT_FALSE(std::ranges::any_of(GltfAsset(dir / "c.glb").triangles(), has_half_height));
}

}  // namespace
}  // namespace cairn
