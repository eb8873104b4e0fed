// Tests OBJ and glTF files as exporters write them, and the counts of what is not kept.

#include <gmock/gmock.h>

#include "base/file_tree.hpp"
#include "cairn/blocks.hpp"
#include "cairn/edit.hpp"
#include "formats/formats.hpp"
#include "render/test_pack.hpp"
#include "support/images.hpp"
#include "support/made_zip.hpp"
#include "support/program.hpp"
#include "support/results.hpp"
#include "voxelize/made_draco.hpp"
#include "voxelize/probes.hpp"

namespace cairn {
namespace {

using namespace probes;
using nlohmann::json;

/// A folder with a model in `models`, whose one square of 8 x 8 has the material `a`.
class Exported : public testing::Test {
 protected:
  static constexpr std::string_view kSquare =
      "v 0 0 .5\nv 8 0 .5\nv 8 8 .5\nv 0 8 .5\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3 4/4\n";

  void put(const std::filesystem::path& name, std::string_view bytes) const {
    create_directories((dir / name).parent_path());
    dir.write(name, bytes);
  }

  void put_obj(const std::string& library, const std::string& more = "") const {
    put("models/m.obj", "mtllib m.mtl\n" + std::string(kSquare) + more);
    put("models/m.mtl", library);
  }

  /// Makes the model a triangle of that size, in glTF, with `changes` merged into the asset.
  void put_gltf(const std::string& changes) {
    put("models/m.bin", bytes_in<float>({0, 0, 0.5, 8, 0, 0.5, 0, 8, 0.5, 0, 1, 1, 1, 0, 0}));
    json asset = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
      "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
      "textures": [{"source": 0}], "images": [{"uri": "t.png"}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                    {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"}],
      "bufferViews": [{"buffer": 0, "byteLength": 60}], "buffers": [{"uri": "m.bin", "byteLength": 60}]})");
    asset.merge_patch(json::parse(changes));
    put(model = "models/m.gltf", asset.dump());
  }

  Outcome info() const { return run_cairn(dir, {"info", model, "--voxel-size=1", "--json"}); }
  Losses skipped() const { return info().json()["skipped"]; }

  Color color_at(int x, int y) const {
    const json found =
        run_cairn(dir, {"get", model, "--voxel-size=1", fmt::format("--at={},{},0", x, y), "--json"}).json();
    const json& color = found["voxels"][0]["color"];
    return {color.at(0), color.at(1), color.at(2)};
  }

  Material material() const {
    const Snapshot world = must(open(dir / model, {.voxelize = {.voxel_size = 1}})).snapshot();
    const Material* found = must(world.view().material({1, 1, 0}));
    return found != nullptr ? *found : Material{};
  }

  TempDir dir;
  std::string model = "models/m.obj";
  const std::string green = png_of({{1, 1}, {{0, 255, 0}}});
};

TEST_F(Exported, ImagesAreFoundHoweverTheyAreNamed) {
  for (const auto& [name, place] : {std::pair{"../Textures/a.png", "textures/A.png"},
                                    {"..\\art\\b.png", "art/b.png"},
                                    {"old\\ house.png", "models/old house.png"},
                                    {"new%20house.png", "models/new house.png"},
                                    {"\"a b.png\"", "models/a b.png"},
                                    {"/home/me/maps/c.png", "models/maps/c.png"},
                                    {"file:///C:/my%20art/d%20e.png", "models/d e.png"},
                                    {"-o 0 0 0 -bm 1 2020 f.png", "models/2020 f.png"},
                                    {"g.png", "textures/g.png"}}) {
    put_obj(fmt::format("newmtl a\nmap_Kd {}\n", name));
    EXPECT_EQ(skipped(), (Losses{{"missing_textures", 1}})) << name;
    put(place, green);
    EXPECT_EQ(color_at(1, 1), kGreen) << name;
  }
  put_gltf(R"({"images": [{"uri": "../art/b.png"}]})");
  EXPECT_EQ(color_at(1, 1), kGreen);
}

TEST_F(Exported, AnImageIsFoundFromItsLibraryWhichMayHaveSpacesOrANewName) {
  put("models/t.png", png_of({{1, 1}, {{255, 0, 0}}}));
  put("shared/t.png", green);
  put("shared/old house.mtl", "newmtl a\nmap_Kd t.png\n");
  put(model, "mtllib lost.mtl ../shared/old\\ house.mtl\n" + std::string(kSquare));
  EXPECT_EQ(color_at(1, 1), kGreen);

  put(model, "mtllib before.mtl\n" + std::string(kSquare));
  EXPECT_EQ(skipped(), (Losses{{"missing_materials", 1}}));
  put("models/m.mtl", "newmtl a\nmap_Kd t.png\n");
  EXPECT_EQ(color_at(1, 1), kRed);
  EXPECT_EQ(skipped(), Losses{});
}

TEST_F(Exported, NoOtherKindOfFileIsTakenForAnImageALibraryOrABuffer) {
  put("secret.key", green);
  put_obj("newmtl a\nmap_Kd ../secret.key\n");
  EXPECT_EQ(color_at(1, 1), kWhite);
  create_symlink(dir / "secret.key", dir / "models/link.png");
  put_obj("newmtl a\nmap_Kd link.png\n");
  EXPECT_EQ(color_at(1, 1), kWhite);

  put("notes.txt", "newmtl a\nKd 1 0 0\n");
  put(model, "mtllib ../notes.txt\n" + std::string(kSquare));
  EXPECT_EQ(color_at(1, 1), kWhite);

  put("models/diary.txt", std::string(100, 'a'));
  put_gltf(R"({"buffers": [{"uri": "diary.txt", "byteLength": 60}]})");
  EXPECT_TRUE(info().refused("not a .bin file"));
}

TEST_F(Exported, SideFilesAreFoundInAZipAndNeverOutsideIt) {
  const std::string text = "mtllib M.MTL\n" + std::string(kSquare);
  const auto read = [&](const std::string& texture) {
    put("kit.zip", zip_of({{"kit/obj/m.mtl", "newmtl a\nmap_Kd " + texture}, {"kit/Art/t.png", green}}));
    const auto zip = must(FileTree::open(dir / "kit.zip"));
    ResourceBudget budget;
    const OpenOptions options{.voxelize = {.voxel_size = 1}};
    return Internals::snapshot(must(read_any_format(find_format(&Format::recognize, as_bytes(text)), as_bytes(text),
                                                    {"kit/obj/m.obj", options, budget, zip.get()})));
  };
  EXPECT_TRUE(shows(read("../art/T.png"), {1, 1, 0}, kGreen));
  put("outside.png", green);
  EXPECT_TRUE(shows(read("../../../../" + (dir / "outside.png").string()), {1, 1, 0}, kWhite));
}

TEST_F(Exported, MapOptionsScaleMoveAndBrightenATexture) {
  put("models/t.png", png_of({{2, 1}, {{255, 0, 0}, {0, 0, 255}}}));
  const auto row = [&](const std::string& options) {
    put_obj("newmtl a\nmap_Kd " + options + " t.png\n");
    return std::vector{color_at(1, 4), color_at(3, 4), color_at(5, 4), color_at(7, 4)};
  };
  EXPECT_THAT(row("-s 2 2"), testing::ElementsAre(kRed, kBlue, kRed, kBlue));
  EXPECT_THAT(row("-o 0.5 -blendu off"), testing::ElementsAre(kBlue, kBlue, kRed, kRed));
  EXPECT_THAT(row("-clamp on -s 2 1 1"), testing::ElementsAre(kRed, kBlue, kBlue, kBlue));
  EXPECT_EQ(row("-mm 0.2 0.4").front(), (Color{153, 51, 51}));
}

TEST_F(Exported, TheExporterDecidesWhatKdMeans) {
  const std::string grey = "newmtl a\nKd 0.215861 0,215861 0.215861\n";
  put_obj("# Blender 4.2.0 MTL File: 'None'\n" + grey);
  EXPECT_EQ(color_at(1, 1), (Color{128, 128, 128}));
  put_obj(grey);
  EXPECT_EQ(color_at(1, 1), (Color{55, 55, 55}));

  put("models/t.png", green);
  put_obj(grey + "map_Kd t.png\n");
  EXPECT_EQ(color_at(1, 1), (Color{0, 55, 0}));
  put_obj("# Blender MTL File: 'a.blend'\n" + grey + "map_Kd t.png\n");
  EXPECT_EQ(color_at(1, 1), kGreen);
}

TEST_F(Exported, GifAndNetpbmTexturesAndPolypaintGiveColours) {
  using namespace std::string_literals;
  put("models/t.gif", "GIF89a\1\0\1\0\x80\0\0\0\xff\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0;"s);
  put("models/t.ppm", "P6 1 1 255\n\0\xff\0"s);
  for (const char* name : {"t.gif", "t.ppm"}) {
    put_obj(fmt::format("newmtl a\nmap_Kd {}\n", name));
    EXPECT_EQ(color_at(1, 1), kGreen) << name;
  }
  put_obj("newmtl a\n", "#MRGB ff0000ffff0000ff\n#MRGB ff0000ffff0000ff\n");
  EXPECT_EQ(color_at(1, 1), kBlue);
}

TEST_F(Exported, AModelInMapCoordinatesMovesToTheOriginAndSaysHowFar) {
  const auto tent = [&](double x, double y) {
    put(model, fmt::format("v {0} {1} 0\nv {2} {1} 0\nv {0} {3} 1\nf 1 2 3\n", x, y, x + 1, y + 0.75));
    return run_cairn(dir, {"info", model, "--json"});
  };
  const Outcome far = tent(512345.37, 5412345.61);
  EXPECT_EQ(far.json()["voxels"], tent(0, 0).json()["voxels"]);
  EXPECT_EQ(far.json()["min"], json({0, 0, 0}));
  EXPECT_EQ(far.json()["skipped"].get<Losses>(), (Losses{{"position", 1}}));
  EXPECT_THAT(far.err, testing::HasSubstr("moved by -512345.37,-5412345.61,0"));
}

TEST_F(Exported, WhatAnObjHoldsBesidesIsCountedButDefaultsAreNot) {
  put("models/t.png", green);
  put_obj("newmtl a\nNs 250\nKa 1 1 1\nKs 0.5 0.5 0.5\nKe 0 0 0\nNi 1.45\nd 1\nillum 2\nPs 0\nnewmtl b\nbump b.png\n",
          "o name\ns off\nusemtl (null)\nf 1 2 3\nusemtl unused\n");
  EXPECT_EQ(skipped(), Losses{});
  put_obj("newmtl a\nmap_Kd t.png\nKe 1 1 1\nPr 0.5\nPs 1\nmap_Bump -bm 2 n.png\n",
          "f 1 2\nl 1 2\ncall other.obj\nusemtl b\nf 1 2 3\n");
  EXPECT_EQ(skipped(), (Losses{{"emission", 1},
                               {"material_properties", 1},
                               {"missing_materials", 1},
                               {"other_textures", 1},
                               {"primitives_without_triangles", 2},
                               {"surface_finish", 1},
                               {"unknown_statements", 1}}));
  put_obj("newmtl a\nd 0\n");
  EXPECT_TRUE(info().refused("wholly transparent"));
}

TEST_F(Exported, WhatAGltfHoldsBesidesIsCountedButDefaultsAreNot) {
  put("models/t.png", green);
  put_gltf(R"({"animations": [], "scenes": [{"nodes": [0]}, {}]})");
  EXPECT_EQ(skipped(), Losses{});
  put_gltf(R"({"extensionsUsed": ["KHR_lights_punctual", "ACME_physics"], "animations": [{}, {}],
    "scenes": [{"nodes": [0, 1]}, {"nodes": [2]}],
    "nodes": [{"mesh": 0, "camera": 0, "extras": {"health": 3}, "extensions": {"KHR_lights_punctual": {"light": 0}}},
              {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}}, {"mesh": 1}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "_HEAT": 1}, "material": 0, "targets": [{}]}]}, {}],
    "materials": [{"normalTexture": {"index": 0}, "extensions": {"KHR_materials_sheen": {"sheenRoughnessFactor": 1}}}]})");
  EXPECT_EQ(skipped(), (Losses{{"animations", 2},
                               {"cameras", 1},
                               {"custom_properties", 1},
                               {"hidden_instances", 1},
                               {"lights", 1},
                               {"material_properties", 1},
                               {"morph_targets", 1},
                               {"other_scenes", 1},
                               {"other_textures", 1},
                               {"unknown_extensions", 1},
                               {"unused_models", 1},
                               {"vertex_attributes", 1}}));
}

TEST_F(Exported, ASurfaceOfOneColourKeepsItsEmissionAndFinish) {
  put_obj("newmtl a\nKd 1 0 0\nPr 0.25\nPm 1\n");
  EXPECT_EQ(material(), (Material{.color = kRed, .roughness = 0.25, .metalness = 1}));
  put_gltf(R"({"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [0, 1, 0],
    "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 3}}}]})");
  EXPECT_EQ(material(), (Material{.color = kGreen, .emission = 3}));
  EXPECT_EQ(skipped(), Losses{});

  World lamp;
  const Material amber{.color = {200, 120, 7}, .emission = 2, .roughness = 0.5};
  must(lamp.apply(Add{Box{{0, 0, 0}, {3, 3, 0}}, amber}));
  for (const char* name : {"lamp.obj", "lamp.glb"}) {
    must(save(lamp.snapshot(), dir / (model = name)));
    EXPECT_EQ(material().color, amber.color) << name;
    EXPECT_NEAR(material().emission, 2, 1e-4) << name;
    EXPECT_EQ(material().roughness, 0.5) << name;
  }
}

TEST_F(Exported, DracoMeshesAreReadWithTheirTexturesAndLyingCountsAreRefused) {
  put("models/t.png", png_of(four_squares(8)));
  const auto put_draco = [&](const std::string& packed) {
    put_gltf(draco_asset(packed.size()));
    put("models/m.bin", packed);
  };
  for (const bool edgebreaker : {false, true}) {
    put_draco(draco_square(edgebreaker));
    EXPECT_EQ(info().json()["voxels"], 64);
    EXPECT_EQ(color_at(1, 6), kRed);
    EXPECT_EQ(color_at(1, 1), kBlue);
  }
  put_draco(draco_square(false).replace(11, 1, "\xff\xff\xff\x0f"));
  EXPECT_TRUE(
      run_cairn(dir, {"info", model, "--threads=1"}, {.memory_bytes = 64 << 20}).refused("Draco data is damaged"));
  put_draco(draco_square(true).substr(0, 40));
  EXPECT_TRUE(info().refused("Draco data is damaged"));
}

TEST_F(Exported, AnObjHasItsTintsInItsTextures) {
  TestPack pack;
  pack.element(R"("from": [0, 0, 0], "to": [16, 16, 16], "faces": {"up": {"texture": "#0", "tintindex": 0}})", "white");
  pack.block("oak_leaves", "one");
  Material leaves = must(block_material("oak_leaves"));
  leaves.tint = {60, 160, 20};
  World world;
  must(world.apply(Add{Box{{0, 0, 0}, {0, 0, 0}}, leaves}));
  must(save(world.snapshot(), dir / "l.obj", {.mesh = {.models = pack.opened()}}));
  EXPECT_THAT(dir.read("l.mtl"), testing::HasSubstr("Kd 1 1 1\n"));
  const std::string library = dir.read("l.mtl");
  const std::string texture = library.substr(library.find("map_Kd ") + 7, std::size("l_0123456789abcdef.png") - 1);
  EXPECT_THAT(decode_png(dir.read(texture)).pixels, testing::ElementsAre(Pixel{60, 160, 20}));
}

TEST_F(Exported, AMeshCountsTheCameraAndTheScaleThatItDrops) {
  put_obj("newmtl a\n");
  WorldState state = Internals::state(must(open(dir / model, {.voxelize = {.voxel_size = 2}})).snapshot());
  state.source.camera = Camera{};
  EXPECT_EQ(must(save(Internals::snapshot(state), dir / "a.glb")), (Losses{{"camera", 1}, {"metres_per_voxel", 1}}));
  EXPECT_EQ(must(save(Internals::snapshot(state), dir / "b.glb", {.mesh = {.scale = 2}})), (Losses{{"camera", 1}}));
}

TEST_F(Exported, ABufferIsNeverReplacedByItsNamesake) {
  put("models/t.png", green);
  put_gltf(R"({"buffers": [{"uri": "../other/m.bin", "byteLength": 60}]})");
  EXPECT_TRUE(info().refused("outside the folder"));
}

TEST_F(Exported, ATransmissionFilterIsALossUnlessAnOpacityStandsForIt) {
  put_obj("newmtl a\nillum 4\nTf 0.2 0.2 0.2\n");
  EXPECT_EQ(skipped(), (Losses{{"material_properties", 1}}));
  for (const char* library : {"newmtl a\nTf 1 1 1\n", "newmtl a\nTf 0.2 0.2 0.2\nd 0.2\n"}) {
    put_obj(library);
    EXPECT_EQ(skipped(), Losses{}) << library;
  }
}

}  // namespace
}  // namespace cairn
