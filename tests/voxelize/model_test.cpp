// Tests glTF and OBJ, through the real program where it matters.

#include <gmock/gmock.h>

#include <random>

#include "base/bytes.hpp"
#include "cairn/io.hpp"
#include "support/corpus.hpp"
#include "support/program.hpp"
#include "support/results.hpp"
#include "support/voxel_model.hpp"
#include "voxelize/probes.hpp"

namespace cairn {
namespace {

using namespace probes;
using nlohmann::json;

/// A square of 4 x 4 in the plane z = 0, as a strip, with a texture and vertex colours that a test can turn on.
struct Square {
  Square() {
    dir.write("the square.bin",
              bytes_in<float>({0, 0, 0, 4, 0, 0, 0, 4, 0, 4, 4, 0, 0, 1, 1, 1, 0, 0, 1, 0}) +
                  bytes_in<std::uint8_t>({55, 255, 0, 255, 55, 255, 0, 255, 55, 255, 0, 255, 55, 255, 0, 255}));
    dir.write("Skin.PNG", png_of(four_squares(8)));
  }

  Snapshot voxels() const {
    return must(open(dir.write("a.gltf", asset.dump()), {.voxelize = {.voxel_size = 1}})).snapshot();
  }

  /// Runs `cairn info` after one change to the asset.
  Outcome info_with(const char* where, const json& value) const {
    json changed = asset;
    changed[json::json_pointer(where)] = value;
    dir.write("a.gltf", changed.dump());
    return run_cairn(dir, {"info", "a.gltf", "--resolution=4", "--json"});
  }

  TempDir dir;
  json asset = json::parse(R"({
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}], "images": [{"uri": "skin.png"}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                  {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"},
                  {"bufferView": 0, "byteOffset": 80, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4"}],
    "bufferViews": [{"buffer": 0, "byteLength": 96}], "buffers": [{"uri": "the%20square.bin", "byteLength": 96}]})");
};

TEST(GltfReading, NodesPlaceEachUseOfAMesh) {
  Square square;
  square.asset["nodes"] = json::parse(R"([{"translation": [10, 0, 0], "children": [1, 2, 3]}, {"mesh": 0},
    {"mesh": 0, "translation": [0, 20, 0], "rotation": [0, 0.7071068, 0, 0.7071068], "scale": [2, 1, 1]},
    {"mesh": 0, "matrix": [-1,0,0,0, 0,1,0,0, 0,0,1,0, 0,-9,0,1]}, {"mesh": 0, "name": "in no scene"}])");
  const Snapshot world = square.voxels();
  EXPECT_EQ(must(world.statistics()).voxels, 16 + 32 + 16);
  EXPECT_TRUE(shows(world, {10, 3, -1}, kRed));
  EXPECT_TRUE(shows(world, {13, 3, -1}, kGreen));
  EXPECT_TRUE(shows(world, {9, 23, -8}, kGreen));
  EXPECT_TRUE(shows(world, {6, -6, -1}, kGreen));
}

TEST(GltfReading, MasksTransformsAndVertexColoursCount) {
  Square square;
  square.asset["materials"][0]["alphaMode"] = "MASK";
  json& surface = square.asset["materials"][0]["pbrMetallicRoughness"];
  surface["baseColorTexture"]["extensions"]["KHR_texture_transform"]["offset"] = {0.5, 0};
  square.asset["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = 2;
  surface["baseColorFactor"] = {1, 0.216, 1, 1};
  const Snapshot world = square.voxels();
  EXPECT_TRUE(shows(world, {0, 3, -1}, {0, 128, 0}));
  EXPECT_TRUE(shows(world, {3, 3, -1}, {128, 0, 0}));
  EXPECT_TRUE(voxel_at(world, {0, 0, -1}).is_air());
}

TEST(GltfReading, InstancesSparseAccessorsAndEmbeddedDataAreRead) {
  Square square;
  // The byte 1, and after three more the floats 0, 0 and 8.
  square.asset["buffers"].push_back({{"uri", "data:application/octet-stream;base64,AQAAAAAAAAAAAAAAAAAAQQ=="}});
  square.asset["bufferViews"].push_back({{"buffer", 1}, {"byteLength", 16}});
  square.asset["accessors"].push_back(json::parse(R"({"componentType": 5126, "count": 2, "type": "VEC3", "sparse":
    {"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 1, "byteOffset": 4}}})"));
  square.asset["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 3;
  const Snapshot world = square.voxels();
  EXPECT_EQ(must(world.statistics()).voxels, 32);
  EXPECT_TRUE(shows(world, {0, 3, 7}, kRed));
}

TEST(GltfReading, SkinsAndMorphsGiveThePose) {
  Square square;
  square.dir.write("more.bin", bytes_in<float>({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}));
  square.asset["buffers"].push_back({{"uri", "more.bin"}});
  square.asset["bufferViews"].push_back({{"buffer", 1}, {"byteLength", 64}});
  square.asset["accessors"].push_back({{"bufferView", 1}, {"componentType", 5126}, {"count", 4}, {"type", "VEC4"}});
  square.asset["accessors"].push_back({{"componentType", 5121}, {"count", 4}, {"type", "VEC4"}});
  json& primitive = square.asset["meshes"][0]["primitives"][0];
  primitive["attributes"].update({{"WEIGHTS_0", 3}, {"JOINTS_0", 4}});
  primitive["targets"][0]["POSITION"] = 0;
  square.asset["skins"][0]["joints"][0] = 1;
  square.asset["nodes"] = json::parse(R"([{"children": [1, 2]}, {"translation": [0, 30, 0]},
                                          {"mesh": 0, "skin": 0, "weights": [0.5], "translation": [99, 0, 0]}])");
  const Snapshot world = square.voxels();
  EXPECT_EQ(must(world.view().bounds()), (Box{{0, 30, -1}, {5, 35, -1}}));
}

TEST(GltfReading, FaultsAreNamed) {
  const Square square;
  const TempDir elsewhere;
  const auto secret = elsewhere.write("secret.bin", square.dir.read("the square.bin"));
  create_symlink(secret, square.dir / "link.bin");
  square.dir.write("nan.bin", std::string(96, '\xff'));
  const std::vector<std::tuple<const char*, json, const char*>> faults{
      {"/extensionsRequired/0", "KHR_texture_basisu", "KHR_texture_basisu"},
      {"/asset/version", "1.0", "glTF 1.0"},
      {"/nodes/0/children/0", 0, "cycle"},
      {"/nodes/0/mesh", 7, "meshes is missing or out of range"},
      {"/accessors/0/count", 9, "past the end"},
      {"/accessors/1/count", 3, "has only 3"},
      {"/bufferViews/0/byteOffset", -4, "negative"},
      {"/buffers/0/uri", "nan.bin", "not finite"},
      {"/buffers/0/uri", "lost.bin", "'lost.bin' was not found"},
      {"/buffers/0/uri", secret.string(), "outside the folder"},
      {"/buffers/0/uri", relative(secret, square.dir.path()).string(), "outside the folder"},
      {"/buffers/0/uri", "link.bin", "outside the folder"},
      {"/accessors/0", {{"componentType", 5126}, {"count", 1 << 27}, {"type", "VEC3"}}, "limit of 33554432 triangles"}};
  for (const auto& [where, value, words] : faults) EXPECT_TRUE(square.info_with(where, value).refused(words)) << words;

  const Outcome plain = square.info_with("/images/0/uri", "lost.png");
  EXPECT_EQ(plain.json()["voxels"], 16);
  EXPECT_THAT(plain.err, testing::HasSubstr("'lost.png' was not found"));
  EXPECT_THAT(square.info_with("/textures/0", json::object()).err, testing::HasSubstr("no PNG or JPEG image"));
  EXPECT_EQ(square.info_with("/extensionsRequired/0", "KHR_materials_ior").json()["voxels"], 16);
}

VoxelModel striped_block() {
  VoxelModel model;
  for_each_cell({{-3, 1, 2}, {4, 5, 8}}, [&](Vec3i cell) {
    const auto shade = static_cast<std::uint8_t>(100 + 20 * cell.x);
    if (cell.y < 3 || cell.x > cell.z - 5)
      model.set(cell, Voxel::colored({shade, 40, static_cast<std::uint8_t>(30 * cell.z)}));
  });
  return model;
}

TEST(ModelReading, CairnsOwnMeshesComeBackAsTheVoxelsThatTheyWere) {
  const TempDir dir;
  must(save(striped_block().snapshot(), dir / "a.cairn"));
  // Only the shell has colours to come back.
  must(save(must(open(dir / "a.cairn")).snapshot(), dir / "slab.cairn", {.region = Box{{-9, 1, -9}, {9, 2, 9}}}));
  for (const std::vector<std::string>& output : std::vector<std::vector<std::string>>{
           {"a.glb"}, {"b.glb", "--compress", "--lods=2"}, {"c d.gltf", "--vertex-colors"}, {"é f.obj"}}) {
    std::vector<std::string> words{"convert", "slab.cairn"};
    words.insert(words.end(), output.begin(), output.end());
    ASSERT_EQ(run_cairn(dir, words).err, "");
    ASSERT_EQ(run_cairn(dir, {"convert", output[0], "back.cairn", "--voxel-size=1", "--force"}).err, "");
    EXPECT_EQ(run_cairn(dir, {"diff", "slab.cairn", "back.cairn"}).out, "No difference\n") << output[0];
  }
  ASSERT_EQ(run_cairn(dir, {"convert", "a.cairn", "whole.glb"}).status, 0);
  EXPECT_EQ(run_cairn(dir, {"info", "whole.glb", "--voxel-size=1", "--fill", "--json"}).json()["voxels"],
            striped_block().voxels.size());
}

TEST(ModelReading, DamagedGlbGivesAWorldOrOneLineOfError) {
  const TempDir dir;
  must(save(striped_block().snapshot(), dir / "a.glb", {.mesh = {.compress = true}}));
  const std::string file = dir.read("a.glb");
  std::mt19937 random(5);
  const OpenOptions options{.voxelize = {.resolution = 4}, .full_detail_only = true};
  for (int round = 0; round < 400; ++round) {
    std::string changed = file;
    changed[random() % file.size()] = static_cast<char>('0' + random() % 10);
    ASSERT_THAT(error_of(from_file_bytes(as_bytes(changed), options)), testing::Not(testing::HasSubstr("\n")));
    ASSERT_FALSE(from_file_bytes(as_bytes(file).first(random() % file.size()), options));
  }
}

TEST(ModelReading, OptionsThatDoNotApplyAreWarnedOf) {
  const TempDir dir;
  must(save(striped_block().snapshot(), dir / "a.vox"));
  dir.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_THAT(run_cairn(dir, {"info", "a.vox", "--fill", "--voxel-size=2"}).err,
              testing::HasSubstr("--voxel-size, --fill"));
  EXPECT_THAT(run_cairn(dir, {"info", "a.obj", "--keep-sky"}).err, testing::HasSubstr("no use for --keep-sky"));
  EXPECT_TRUE(run_cairn(dir, {"info", "a.obj", "--resolution=100000"}).refused("16384"));
}

TEST(ObjReading, FilesAsPeopleSaveThemAreRead) {
  const TempDir dir;
  dir.write("my skin.png", png_of(four_squares(8)));
  dir.write("my things.mtl",
            "newmtl a coat\r\nKd 0 0 0\r\nmap_Kd -s 1 1 1 C:\\art\\My Skin.PNG\r\n\r\nnewmtl glass\r\nKd 1 0.5 0\r\nd "
            "0.4\r\n");
  const std::string text =
      "\xEF\xBB\xBF# made for a test\n\nmtllib my things.mtl\nv 0 0 0\nv 4 0 0\nv +4 4 0 # top\nv 0 4e0 0\n"
      "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a coat\nf 1/1/1 2/2/1 \\\n 3/3/1 4/4/1\n"
      // An L, which starts at a corner from which a fan would cover the notch.
      "v 4 1 5\nv 1 1 5\nv 1 4 5\nv 0 4 5\nv 0 0 5\nv 4 0 5\nusemtl glass\nf -6 -5 -4 -3 -2 -1\n"
      "v 0 0 9 0 0 1\nv 1 0 9 0 0 1\nv 0 1 9 0 0 1\nusemtl none\nf\t11//1 12//1 13//1";
  for (const std::string_view ending : {"\n", "\r\n", "\r"}) {
    std::string saved;
    for (const char letter : text) saved += letter == '\n' ? ending : std::string_view(&letter, 1);
    const Snapshot world = must(open(dir.write("A.OBJ", saved), {.voxelize = {.voxel_size = 1}})).snapshot();
    EXPECT_EQ(must(world.statistics()).voxels, 12 + 7 + 1);
    EXPECT_TRUE(shows(world, {3, 3, -1}, kGreen));
    EXPECT_EQ(voxel_at(world, {3, 0, 4}), Voxel::colored({255, 128, 0}, 102));
    EXPECT_TRUE(shows(world, {0, 0, 8}, kBlue));
  }
}

TEST(ObjReading, FaultsAreNamedWithTheirLines) {
  const TempDir dir;
  const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  for (const auto& [rest, words] : {std::pair{"f 1 2 4\n", "line 4: a face has the corner '4'"},
                                    {"f 0 1 2\n", "corner '0'"},
                                    {"\nv nan 0 0\n", "line 5: a vertex needs three finite"},
                                    {"v 1e999 0 0\n", "finite"},
                                    {"l 1 2\n", "no triangles"}}) {
    dir.write("a.obj", corners + rest);
    EXPECT_TRUE(run_cairn(dir, {"info", "a.obj"}).refused(words));
  }
  const TempDir elsewhere;
  const auto library = elsewhere.write("far.mtl", "newmtl red\nKd 1 0 0\n");
  dir.write("a.obj", "mtllib " + library.string() + "\nusemtl red\n" + corners + "f 1 2 3\n");
  const Outcome outcome = run_cairn(dir, {"get", "a.obj", "--voxel-size=1", "--at=0,0,-1", "--json"});
  EXPECT_EQ(outcome.json()["voxels"][0]["color"], json({255, 255, 255}));
  EXPECT_THAT(outcome.err, testing::HasSubstr("outside the folder"));
}

TEST(ModelReading, TexturedBoxOfTheCorpusIsAShellOrABlock) {
  CAIRN_NEED_CORPUS();
  const std::string box = corpus_file("glb/BoxTextured.glb");
  const json shell = run_cairn({}, {"info", box, "--resolution=40", "--json"}).json();
  EXPECT_EQ(shell["format"], "glb");
  EXPECT_EQ(shell["min"], json({-20, -20, -20}));
  EXPECT_EQ(shell["voxels"], 40 * 40 * 40 - 38 * 38 * 38);
  EXPECT_EQ(run_cairn({}, {"info", box, "--voxel-size=0.1", "--fill", "--json"}).json()["voxels"], 1000);
}

}  // namespace
}  // namespace cairn
