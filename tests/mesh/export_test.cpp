#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>
#include <set>

#include "cairn/edit.hpp"
#include "cairn/io.hpp"
#include "cairn/store.hpp"
#include "lod/worlds.hpp"
#include "mesh_files.hpp"
#include "support/corpus.hpp"
#include "support/program.hpp"
#include "support/results.hpp"
#include "world/column_reader.hpp"

namespace cairn {
namespace {

using ShownFaces = std::map<UnitFace, Pixel>;

ShownFaces faces_of(const WorldState& state, int tier = 0) {
  const VoxelModel model = VoxelModel::of(state, tier);
  ColumnReader reader(state.tiers[tier]);
  ShownFaces faces;
  for (const auto& [cell, voxel] : model.voxels) {
    for (int side = 0; side < 6; ++side) {
      if (!model_shows(model, cell, static_cast<Face>(side))) continue;
      const Color color = must(reader.surface(cell)).color(model.materials).value_or(kEarthColor);
      faces[{cell.x, cell.y, cell.z, side}] = {color.r, color.g, color.b, voxel.opacity(model.materials)};
    }
  }
  return faces;
}

/// Clutter across chunk borders, with no slight voxels, and with materials that shine and glow.
VoxelModel export_clutter(unsigned seed) {
  std::mt19937 random(seed);
  VoxelModel model = random_clutter(random);
  std::erase_if(model.voxels, [](const auto& entry) { return entry.second.is_slight(); });
  model.materials[0].emission = 4;
  model.materials[1].metalness = 1;
  model.materials[1].roughness = 0.25f;
  return model;
}

double area_of(const FileTriangles& triangles) {
  double twice = 0;
  for (const FileTriangle& triangle : triangles) {
    twice +=
        glm::length(glm::cross(triangle.corners[1] - triangle.corners[0], triangle.corners[2] - triangle.corners[0]));
  }
  return twice / 2;
}

class Export : public testing::Test {
 protected:
  /// The tiers are by majority, so that they are whole cubes.
  WorldState keep(const VoxelModel& model, const std::string& name = "w.cairn") const {
    must(save(model.snapshot(), dir / name, {.lod_rule = LodRule::majority}));
    return Internals::state(must(open(dir / name)).snapshot());
  }

  /// Returns what was lost.
  nlohmann::json convert(std::vector<std::string> arguments, const std::string& input = "w.cairn") const {
    arguments.insert(arguments.begin(), {"convert", "--json", input});
    return run_cairn(dir, arguments).json()["lost"];
  }

  FileTriangles read(const std::string& name) const {
    return name.ends_with(".obj") ? read_obj(dir / name) : GltfAsset(dir / name).triangles();
  }

  TempDir dir;
};

TEST_F(Export, EveryKindOfFileShowsEachExposedFaceOnceInItsColour) {
  const ShownFaces expected = faces_of(keep(export_clutter(1)));
  std::vector<std::filesystem::path> assets;
  for (const std::vector<std::string>& arguments :
       std::vector<std::vector<std::string>>{{"a.glb"},
                                             {"b é#%.GLTF"},
                                             {"c.glb", "--vertex-colors"},
                                             {"d.glb", "--compress"},
                                             {"e.gltf", "--compress", "--vertex-colors"},
                                             {"f.glb", "--watertight"},
                                             {"-g h#.obj"},
                                             {"i.obj", "--vertex-colors"}}) {
    std::vector<std::string> words = arguments;
    words[0] = "./" + words[0];
    convert(words);
    EXPECT_TRUE(unit_faces(read(arguments[0])) == expected) << arguments[0];
    if (!arguments[0].ends_with(".obj")) assets.push_back(dir / arguments[0]);
  }
  EXPECT_TRUE(are_valid_gltf(assets));
  EXPECT_LT(dir.read("d.glb").size() * 2, dir.read("a.glb").size());
  convert({"one.glb", "--threads", "1"});
  EXPECT_TRUE(dir.read("one.glb") == dir.read("a.glb"));
}

TEST_F(Export, ColoursMergeByShapeIntoAnAtlasThatCannotBleed) {
  VoxelModel model;
  for_each_cell({{0, 0, 0}, {19, 6, 31}}, [&](Vec3i cell) {
    model.set(cell, Voxel::colored({static_cast<std::uint8_t>(cell.x), static_cast<std::uint8_t>(cell.y),
                                    static_cast<std::uint8_t>(cell.z)}));
  });
  keep(model);
  convert({"a.glb"});
  const GltfAsset asset(dir / "a.glb");
  EXPECT_EQ(asset.json()["samplers"],
            nlohmann::json::parse(R"([{"magFilter":9728,"minFilter":9728,"wrapS":33071,"wrapT":33071}])"));
  ASSERT_EQ(asset.triangles().size(), 12);
  for (const FileTriangle& triangle : asset.triangles()) {
    const glm::dvec2 half = 0.5 / glm::dvec2(triangle.texture->size.width, triangle.texture->size.height);
    for (const glm::dvec2 uv : triangle.uvs) {
      for (const glm::dvec2 way : {glm::dvec2(1, -1), glm::dvec2(-1, 1), glm::dvec2(-1, -1)}) {
        EXPECT_EQ(triangle.texel(uv + way * half), triangle.texel(uv + half));
      }
    }
  }
}

TEST_F(Export, VertexColoursAreInLinearLight) {
  VoxelModel model;
  model.set({0, 0, 0}, Voxel::colored({128, 128, 128}));
  keep(model);
  convert({"a.glb", "--vertex-colors"});
  const GltfAsset asset(dir / "a.glb");
  EXPECT_THAT(asset.floats(asset.json()["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"]),
              testing::AllOf(testing::SizeIs(72), testing::Each(testing::FloatNear(0.216f, 0.0005f))));
}

TEST_F(Export, EmissionTranslucencyAndFinishCarryOver) {
  VoxelModel model;
  model.set({0, 0, 0}, model.add({.color = {255, 0, 0}, .emission = 4}));
  model.set({1, 0, 0}, model.add({.color = {0, 255, 0}, .roughness = 0.25f, .metalness = 1}));
  model.set({2, 0, 0}, model.add({.color = {0, 0, 255}, .opacity = 0.4f}));
  keep(model);
  convert({"a.glb"});
  const nlohmann::json materials = GltfAsset(dir / "a.glb").json()["materials"];
  ASSERT_EQ(materials.size(), 3);
  EXPECT_EQ(materials[0]["emissiveFactor"], nlohmann::json({1, 0, 0}));
  EXPECT_EQ(materials[0]["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"], 4);
  EXPECT_EQ(materials[1]["pbrMetallicRoughness"]["metallicFactor"], 1);
  EXPECT_EQ(materials[1]["pbrMetallicRoughness"]["roughnessFactor"], 0.25);
  EXPECT_EQ(materials[2]["alphaMode"], "BLEND");
  EXPECT_EQ(materials[2]["pbrMetallicRoughness"]["baseColorFactor"][3], 0.4);
  convert({"a.obj"});
  EXPECT_THAT(dir.read("a.mtl"),
              testing::AllOf(testing::HasSubstr("Ke 4 0 0\n"), testing::HasSubstr("Pr 0.25\nPm 1\n")));
}

TEST_F(Export, KeepsItsPlaceAndItsScaleFarFromTheOrigin) {
  VoxelModel model;
  for (const Vec3i corner : {Vec3i(2'000'000'001, -77, 5), Vec3i(-1'999'999'999), Vec3i(4095, 0, -4097)}) {
    model.fill({corner, corner + 2}, Voxel::colored({1, 2, 3}));
  }
  const WorldState state = keep(model);
  for (const char* name : {"a.glb", "a.obj"}) {
    convert({name, "--scale", "0.25", "--drop-sealed"});
    EXPECT_TRUE(unit_faces(read(name), 0.25) == faces_of(state)) << name;
  }
  convert({"b.glb", "--tier", "1"});
  EXPECT_TRUE(unit_faces(read("b.glb"), 2) == faces_of(state, 1));
  convert({"far/tileset.json"});
  EXPECT_TRUE(are_valid_gltf({dir / "a.glb", dir / "b.glb"}));
}

/// Returns the cells within `box` that a simple flood fill from its corner reaches.
std::set<Vec3i, CellOrder> reached_cells(const VoxelModel& model, const Box& box) {
  std::set<Vec3i, CellOrder> reached{box.min};
  for (std::vector<Vec3i> open{box.min}; !open.empty();) {
    const Vec3i cell = open.back();
    open.pop_back();
    for (int side = 0; side < 6; ++side) {
      const Vec3i next = cell + normal(static_cast<Face>(side));
      if (box.contains(next) && !model.at(next).in(Layer::opaque) && reached.insert(next).second) open.push_back(next);
    }
  }
  return reached;
}

TEST_F(Export, DropSealedKeepsExactlyWhatOutsideAirReaches) {
  // Near this density, caves wind far and many just fail to reach the outside.
  std::mt19937 random(5);
  VoxelModel model;
  for_each_cell({Vec3i(-14), Vec3i(13)}, [&](Vec3i cell) {
    if (const auto kind = random() % 100; kind >= 28) model.set(cell, Voxel::colored({7, 7, 7}, kind < 31 ? 99 : 255));
  });
  ShownFaces expected = faces_of(keep(model));
  const auto reached = reached_cells(model, {Vec3i(-15), Vec3i(14)});
  const auto sealed = std::erase_if(expected, [&](const auto& face) {
    return !reached.contains(Vec3i(face.first[0], face.first[1], face.first[2]) +
                             normal(static_cast<Face>(face.first[3])));
  });
  EXPECT_GT(sealed, 1000);
  convert({"a.glb", "--drop-sealed"});
  EXPECT_TRUE(unit_faces(read("a.glb")) == expected);
}

TEST_F(Export, ACavernOfWholeChunksIsSealedUntilOneVoxelOpensIt) {
  World world;
  must(world.apply(Add{Box{{-3, -3, -3}, {98, 98, 98}}, Color{9, 9, 9}}));
  must(world.apply(Remove{Box{{0, 0, 0}, {95, 95, 95}}}));
  must(world.apply(Add{Box{{70, 40, 40}, {70, 40, 40}}, Color{9, 9, 9}}));
  const auto area = [&] {
    must(save(world.snapshot(), dir / "a.glb", {.overwrite = true, .mesh = {.drop_sealed = true}}));
    return area_of(read("a.glb"));
  };
  EXPECT_EQ(area(), 6 * 102 * 102);
  must(world.apply(Remove{Box{{-3, 50, 50}, {-1, 50, 50}}}));
  EXPECT_EQ(area(), must(world.snapshot().statistics()).exposed_faces);
}

TEST_F(Export, OpenSidesLeavesOutTheRegionsSidesAndBottom) {
  const Box region{{-9, -8, -7}, {4, 5, 6}};
  ShownFaces expected = faces_of(Internals::state(must(Internals::snapshot(keep(export_clutter(2))).cropped(region))));
  const auto cut = std::erase_if(expected, [&](const auto& entry) {
    const int side = entry.first[3];
    return side != 3 && entry.first[side / 2] == (side % 2 == 0 ? region.min : region.max)[side / 2];
  });
  EXPECT_GT(cut, 100);
  convert({"a.glb", "--open-sides", "--region=-9,-8,-7,4,5,6"});
  EXPECT_TRUE(unit_faces(read("a.glb")) == expected);
}

/// Counts the edges that are not traversed equally often in both directions. A watertight mesh has none.
std::size_t unmatched_edges(const FileTriangles& triangles) {
  std::map<std::array<double, 6>, int> edges;
  for (const FileTriangle& triangle : triangles) {
    for (int i = 0; i < 3; ++i) {
      const Vec3d a = triangle.corners[i];
      const Vec3d b = triangle.corners[(i + 1) % 3];
      ++edges[{a.x, a.y, a.z, b.x, b.y, b.z}];
      --edges[{b.x, b.y, b.z, a.x, a.y, a.z}];
    }
  }
  return std::ranges::count_if(edges, [](const auto& edge) { return edge.second != 0; });
}

TEST_F(Export, WatertightMeshesHaveNoTJunctions) {
  VoxelModel model = export_clutter(3);
  std::erase_if(model.voxels, [](const auto& entry) { return !entry.second.in(Layer::opaque); });
  keep(model);
  convert({"plain.glb"});
  EXPECT_GT(unmatched_edges(read("plain.glb")), 0);
  convert({"a.glb", "--watertight"});
  EXPECT_EQ(unmatched_edges(read("a.glb")), 0);
  convert({"a.obj", "--watertight", "--vertex-colors", "--scale", "0.1", "--drop-sealed"});
  EXPECT_EQ(unmatched_edges(read("a.obj")), 0);
}

TEST_F(Export, LevelsAreTiersAndAViewerWithoutThemShowsFullDetail) {
  const WorldState state = keep(export_clutter(4));
  convert({"a.glb", "--lods", "3"});
  const GltfAsset asset(dir / "a.glb");
  EXPECT_TRUE(unit_faces(asset.triangles()) == faces_of(state));
  EXPECT_FALSE(asset.json().contains("extensionsRequired"));
  const auto& node = asset.json()["nodes"][asset.json()["scenes"][0]["nodes"][0].get<int>()];
  const std::vector<int> ids = node["extensions"]["MSFT_lod"]["ids"];
  ASSERT_EQ(ids.size(), 2);
  for (const int tier : {1, 2})
    EXPECT_TRUE(unit_faces(asset.triangles(ids[tier - 1]), 1 << tier) == faces_of(state, tier));
  const std::vector<double> coverage = node["extras"]["MSFT_screencoverage"];
  EXPECT_THAT(coverage, testing::ElementsAre(testing::Gt(0), coverage[0] / 2, 0));
  EXPECT_TRUE(are_valid_gltf({dir / "a.glb"}));
}

constexpr const char* kExportScene = R"({"objects": [
  {"model": "l.cairn", "position": [10, 0, 0], "rotation": [0, 90, 0]}, {"model": "l.cairn", "position": [20, 0, 0]},
  {"position": [30, 0, 0], "lod": {"levels": ["l.cairn", "dot.cairn"], "thresholds": [0.3]}}]})";

TEST_F(Export, ObjectsBecomeInstancesAndGroupsBecomeLevels) {
  VoxelModel model;
  const Voxel red = Voxel::colored({200, 0, 0});
  model.set({0, 0, 0}, red);
  keep(model, "dot.cairn");
  model.set({1, 0, 0}, red);
  keep(model, "l.cairn");
  dir.write("s.json", kExportScene);
  VoxelModel placed;
  for (const Vec3i cell : {Vec3i(10, 0, -1), {10, 0, -2}, {20, 0, 0}, {21, 0, 0}, {30, 0, 0}, {31, 0, 0}})
    placed.set(cell, red);

  EXPECT_EQ(convert({"a.glb", "--scale", "2", "--strict"}, "s.json"), nlohmann::json::object());
  const GltfAsset asset(dir / "a.glb");
  EXPECT_TRUE(unit_faces(asset.triangles(), 2) == faces_of(placed.state()));
  EXPECT_EQ(asset.json()["meshes"].size(), 2);
  const auto& group = asset.json()["nodes"][2];
  EXPECT_EQ(group["extras"]["MSFT_screencoverage"], nlohmann::json({0.3, 0}));
  EXPECT_EQ(unit_faces(asset.triangles(group["extensions"]["MSFT_lod"]["ids"][0].get<int>()), 2).count({30, 0, 0, 1}),
            1);

  EXPECT_EQ(convert({"a.obj"}, "s.json"), nlohmann::json({{"levels_of_detail", 1}}));
  EXPECT_TRUE(unit_faces(read("a.obj")) == faces_of(placed.state()));
  convert({"t/tileset.json"}, "s.json");
  EXPECT_TRUE(unit_faces(read("t/tileset_tiles/objects.glb")) == faces_of(placed.state()));
  EXPECT_TRUE(are_valid_gltf({dir / "a.glb", dir / "t/tileset_tiles/objects.glb"}));

  EXPECT_THAT(run_cairn(dir, {"convert", "s.json", "all.cairn"}).err, testing::HasSubstr("objects: 3"));
  for (const char* name : {"no.cairn", "no.npy", "no.obj"}) {
    EXPECT_TRUE(run_cairn(dir, {"convert", "s.json", name, "--strict"}).refused("--strict"));
    EXPECT_FALSE(exists(dir / name));
  }
}

TEST_F(Export, NamesStayPlainText) {
  VoxelModel model;
  model.set({0, 0, 0}, Voxel::colored({1, 2, 3}));
  Scene scene;
  must(scene.add_object(model.snapshot(), {}, "a\"}\\\nv 1 2 3 #\xFF"));
  must(save(scene, dir / "a.glb"));
  EXPECT_EQ(GltfAsset(dir / "a.glb").json()["nodes"][0]["name"], "a\"}\\\nv 1 2 3 #\uFFFD");
  must(save(scene, dir / "a.obj"));
  EXPECT_TRUE(unit_faces(read("a.obj")) == faces_of(model.state()));
}

/// Checks a tile and those under it, and gathers their triangles by their error. Returns the box around them, with Z
/// up.
std::pair<Vec3d, Vec3d> walk_tile(const nlohmann::json& tile, const std::filesystem::path& folder,
                                  std::map<double, FileTriangles>& by_error,
                                  std::vector<std::filesystem::path>& files) {
  const std::array<double, 12> box = tile["boundingVolume"]["box"];
  const Vec3d middle(box[0], box[1], box[2]);
  const Vec3d half(box[3], box[7], box[11]);
  const auto holds = [&](Vec3d point) { return all(lessThanEqual(glm::abs(point - middle), half)); };
  if (tile.contains("content")) {
    EXPECT_EQ(tile["refine"], "REPLACE");
    for (const FileTriangle& triangle :
         GltfAsset(files.emplace_back(folder / tile["content"]["uri"].get<std::string>())).triangles()) {
      EXPECT_TRUE(std::ranges::all_of(triangle.corners, [&](Vec3d p) { return holds({p.x, -p.z, p.y}); }));
      by_error[tile["geometricError"]].push_back(triangle);
    }
  }
  for (const auto& child : tile.value("children", nlohmann::json::array())) {
    EXPECT_LT(child["geometricError"], tile["geometricError"]);
    const auto [low, high] = walk_tile(child, folder, by_error, files);
    EXPECT_TRUE(holds(low) && holds(high));
  }
  return {middle - half, middle + half};
}

TEST_F(Export, TilesKeepTheHeightOfFlatSurfacesAndTheColorOfTheirTops) {
  VoxelModel model;
  model.fill({{0, 0, 0}, {15, 11, 31}}, Voxel::colored({110, 70, 40}));
  model.fill({{0, 12, 0}, {15, 12, 31}}, Voxel::colored({60, 160, 50}));
  model.fill({{16, 0, 0}, {31, 10, 31}}, Voxel::colored({0, 60, 200}, 120));
  must(save(model.snapshot(), dir / "w.cairn"));
  for (const char* coloring : {"--compress", "--vertex-colors"}) {
    convert({"out/tileset.json", "--force", coloring});
    std::map<double, FileTriangles> by_error;
    std::vector<std::filesystem::path> files;
    walk_tile(nlohmann::json::parse(dir.read("out/tileset.json"))["root"], dir / "out", by_error, files);
    ASSERT_EQ(by_error.size(), 4);
    for (auto& [error, triangles] : by_error) {
      double highest = 0;
      for (const FileTriangle& triangle : triangles) {
        for (const Vec3d corner : triangle.corners) highest = std::max(highest, corner.y);
      }
      EXPECT_NEAR(highest, 13, 0.01) << error;
      std::erase_if(triangles, [](const FileTriangle& triangle) { return triangle.normal.y < 0.9; });
      EXPECT_NEAR(area_of(triangles), 32 * 32, 0.5) << error;
      for (const FileTriangle& top : triangles) {
        const bool is_water = top.color.a < 1;
        EXPECT_NEAR(top.corners[0].y, is_water ? 11 : 13, 0.01) << error;
        const Pixel texel = top.texel((top.uvs[0] + top.uvs[1] + top.uvs[2]) / 3.0);
        EXPECT_TRUE(is_water || top.color.g * texel.g > 2 * top.color.r * texel.r) << error;
      }
    }
  }
}

TEST_F(Export, ATilesetHasALevelForEachTierAndEachTileIsClosed) {
  VoxelModel model;
  for_each_cell({{-20, 0, -10}, {150, 0, 9}}, [&](Vec3i foot) {
    model.fill({foot, {foot.x, 8 + (foot.x + 20) / 9 % 5, foot.z}},
               Voxel::colored({static_cast<std::uint8_t>(foot.x), 90, 9}));
  });
  const WorldState state = keep(model);
  convert({"out/tileset.json", "--scale", "0.5", "--watertight", "--compress"});
  const auto tileset = nlohmann::json::parse(dir.read("out/tileset.json"));
  EXPECT_EQ(tileset["asset"]["version"], "1.1");
  std::map<double, FileTriangles> by_error;
  std::vector<std::filesystem::path> files;
  walk_tile(tileset["root"], dir / "out", by_error, files);
  ASSERT_EQ(by_error.size(), state.tiers.size());
  int tier = 0;
  for (const auto& [error, triangles] : by_error) {
    EXPECT_NEAR(error, 0.5 * std::sqrt(3) * ((1 << tier) - 1), 1e-9);
    ShownFaces faces = unit_faces(triangles, 0.5 * (1 << tier));
    const ShownFaces expected = faces_of(state, tier++);
    std::erase_if(faces, [&](const auto& entry) {
      const UnitFace& face = entry.first;
      return !expected.contains(face) && (face[face[3] / 2] + face[3] % 2) % 128 == 0;
    });
    EXPECT_TRUE(faces == expected) << error;
  }
  for (const auto& file : files) EXPECT_EQ(unmatched_edges(GltfAsset(file).triangles()), 0) << file;
  EXPECT_TRUE(are_valid_gltf(files));

  dir.write("out/tileset_tiles/notes.glb", "mine");
  convert({"out/tileset.json", "--force", "--lods", "1", "--region", "0,0,0,9,9,9"});
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir / "out/tileset_tiles"), {}), 2);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir / "out"), {}), 2);
}

TEST_F(Export, TilesStreamWithinTheCapOnMemory) {
  run_cairn(dir, {"generate", "w.cairn", "--size", "512", "--seed", "1", "--json"}).json();
  const Outcome outcome =
      run_cairn(dir, {"convert", "w.cairn", "out/tileset.json", "--max-memory", "64M", "--threads", "2"},
                {.memory_bytes = 96 << 20});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(Export, WhatIsPastTheLimitOfGltfIsRefusedBeforeAnythingIsWritten) {
  VoxelModel model;
  for_each_cell(chunk_box({0, 0, 0}), [&](Vec3i cell) {
    model.set(cell, (cell.x + cell.y + cell.z) % 2 == 0 ? Voxel::colored({1, 2, 3}) : Voxel{});
  });
  WorldState state = model.state();
  std::vector<PlacedChunk> copies;
  for_each_cell({Vec3i(0), Vec3i(7)},
                [&](Vec3i place) { copies.push_back({place, must(state.tiers[0].chunk(Vec3i(0)))}); });
  state.tiers[0] = must(Index().with(copies));
  const SaveOptions options{.progress = [](const Progress& /*unused*/) { return false; }};
  EXPECT_THAT(error_of(save(Internals::snapshot(state), dir / "a.glb", options)),
              testing::AllOf(testing::HasSubstr("4 GB"), testing::HasSubstr("tileset.json"),
                             testing::HasSubstr("SaveOptions::region")));
  EXPECT_THAT(dir.names(), testing::IsEmpty());
}

TEST_F(Export, RefusalsAndCancellingLeaveNothingAndReplaceNothing) {
  const Snapshot world = Internals::snapshot(keep(export_clutter(6)));
  dir.write("a.mtl", "mine");
  dir.write("a.bin", "mine");
  const auto before = dir.names();
  const auto refused = [&](std::vector<std::string> words, const char* message) {
    words.insert(words.begin(), {"convert", "w.cairn"});
    return run_cairn(dir, words).refused(message);
  };
  EXPECT_TRUE(refused({"a.obj"}, "a.mtl: the file already exists, and is not part of a.obj; use --force"));
  EXPECT_TRUE(refused({"a.gltf"}, "a.bin: the file already exists"));
  EXPECT_TRUE(refused({"b.glb", "--strict"}, "invisible_voxels"));
  EXPECT_TRUE(refused({"b.glb", "--lods", "9"}, "--lods must be from 1 to 4"));
  EXPECT_TRUE(refused({"b.glb", "--scale", "0"}, "--scale"));
  EXPECT_TRUE(refused({"b.obj", "--compress"}, "--compress"));
  EXPECT_TRUE(refused({"b.npy", "--watertight"}, "options for meshes"));
  for (const char* name : {"b.gltf", "b.obj", "b.json"}) {
    EXPECT_EQ(save(world, dir / name, {.progress = [](const Progress& /*unused*/) { return false; }}).error().code,
              ErrorCode::cancelled);
  }
  EXPECT_EQ(dir.names(), before);
  EXPECT_EQ(dir.read("a.mtl"), "mine");
}

TEST_F(Export, AnEmptyWorldIsAValidFile) {
  keep({});
  for (const char* name : {"a.glb", "b.gltf", "c.obj", "d.json"})
    convert({name, "--drop-sealed", "--open-sides", "--watertight"});
  EXPECT_TRUE(are_valid_gltf({dir / "a.glb", dir / "b.gltf"}));
  EXPECT_FALSE(nlohmann::json::parse(dir.read("d.json"))["root"].contains("content"));
}

TEST_F(Export, ARealMapHasTheAreaOfItsExposedFaces) {
  CAIRN_NEED_CORPUS();
  const std::string map = corpus_file("aos-vxl/mesa.vxl");
  convert({"a.glb"}, map);
  EXPECT_EQ(area_of(read("a.glb")), run_cairn(dir, {"info", map, "--json"}).json()["exposed_faces"]);
}

}  // namespace
}  // namespace cairn
