#include "fuzz/seeds.hpp"

#include <fmt/format.h>

#include "bedrock/made_bedrock.hpp"
#include "cairn/blocks.hpp"
#include "cairn/delta.hpp"
#include "cairn/edit.hpp"
#include "formats/files.hpp"
#include "formats/minecraft/packed_tile.hpp"
#include "image/made_images.hpp"
#include "minecraft/chests.hpp"
#include "minecraft/made_saves.hpp"
#include "publish/pack_writer.hpp"
#include "store/chunk_codec.hpp"
#include "store/packer.hpp"
#include "store/payload_codec.hpp"
#include "store/state_codec.hpp"
#include "support/made_zip.hpp"
#include "support/results.hpp"
#include "voxelize/made_draco.hpp"
#include "voxelize/made_map.hpp"
#include "world/chunk_draft.hpp"
#include "world/metadata_builder.hpp"

namespace cairn::fuzz {
namespace {

const IndexedCells few_cells{{{0, 0, 0}, 1}, {{0, 0, 2}, 2}, {{1, 2, 3}, 3}, {{1, 1, 1}, 200}};

std::string files(const std::vector<std::string>& each) { return fmt::to_string(fmt::join(each, kNextFile)); }

std::string cave_columns(int count) {
  return repeated(octets({3, 5, 5, 0, 1, 1, 1, 1, 2, 2, 2, 2, 0, 20, 20, 9, 3, 3, 3, 3}), count);
}

/// Colours, blocks and glass, in several chunks.
Snapshot small_world() {
  World world;
  must(world.apply(Add{Box{{-2, 0, 0}, {40, 2, 5}}, Color{90, 140, 60}}));
  must(world.apply(Add{Sphere{{0, 3, 2}, 2}, must(block_material("glass"))}));
  must(world.apply(Add{Box{{6, 3, 1}, {7, 3, 1}}, must(block_material("oak_stairs"))}));
  must(world.apply(Add{Box{{300, 3, 1}, {300, 3, 1}}, Color{200, 0, 0}}));
  return world.snapshot();
}

std::string saved(const std::string& name, const SaveOptions& options = {}) {
  const TempDir folder;
  must(save(small_world(), folder / name, options));
  return folder.read(name);
}

std::string small_png() {
  const TempDir folder;
  must(write_png({{2, 2}, {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {9, 9, 9, 0}}}, folder / "a.png"));
  return folder.read("a.png");
}

std::string garden(Vec3i at) {
  if (at.y > 1) return at.y == 2 && at.x == at.z ? "oak_stairs[facing=east]" : "air";
  return at.x < 4 ? "water" : "grass_block";
}

made::Tag three(int x, int y, int z) { return made::list({made::integer(x), made::integer(y), made::integer(z)}); }

made::Tag named_three(int x, int y, int z) {
  return made::compound({{"x", made::integer(x)}, {"y", made::integer(y)}, {"z", made::integer(z)}});
}

std::string sized(made::Members members) {
  for (const char* side : {"Width", "Height", "Length"}) members.emplace_back(side, made::short_int(2));
  return made::nbt_file(members);
}

std::string pak_file(const std::map<std::string, std::string>& contents) {
  std::string data;
  std::string directory;
  for (const auto& [name, bytes] : contents) {
    directory += name + std::string(56 - name.size(), 0) +
                 raw(12 + static_cast<int>(data.size()), static_cast<int>(bytes.size()));
    data += bytes;
  }
  return "PACK" + raw(12 + static_cast<int>(data.size()), static_cast<int>(directory.size())) + data + directory;
}

}  // namespace

Seeds vox_seeds() {
  const std::string model = vox_model({2, 3, 4}, few_cells);
  return {
      vox_file(model),
      vox_file(
          model + vox_transform(0, 1, {{{"_t", "1 2 3"}, {"_r", "17"}}, {{"_f", "4"}}}) + vox_group(1, {2, 4}) +
              vox_transform(2, 3) + vox_shape(3, 0) +
              vox_transform(4, 3, {{{"_t", "-40 0 9"}}}, {{"_hidden", "0"}}, 0) +
              vox_chunk("LAYR", raw(0) + vox_dict({{"_hidden", "0"}}) + raw(-1)) +
              vox_chunk("RGBA", repeated("abc\xFF", 256)) + vox_chunk("IMAP", repeated("ab", 128)) +
              vox_chunk("MATT", raw(3, 1, 0.5f, 2, 0.1f)) + vox_chunk("NOTE", raw(1, 1) + "a") +
              vox_chunk("rOBJ", vox_dict({{"_type", "_env"}, {"_mode", "1"}})) +
              vox_chunk("rOBJ", vox_dict({{"_type", "_inf"}, {"_angle", "20 300"}, {"_k", "9 8 7"}})) +
              vox_chunk("rCAM", raw(0) + vox_dict({{"_angle", "-30 45 0"}, {"_radius", "9"}, {"_frustum", "0.4"}})) +
              vox_chunk("MATL",
                        raw(1) + vox_dict({{"_type", "_glass"}, {"_alpha", "0.5"}, {"_d", "0.1"}, {"_media", "1"}})) +
              vox_chunk("MATL", raw(2) + vox_dict({{"_type", "_emit"}, {"_emit", "1"}, {"_flux", "2"}})),
          200)};
}

Seeds vox_frame_seeds() {
  const std::string models = vox_model({2, 3, 4}, few_cells) + vox_model({1, 1, 1}, {{{0, 0, 0}, 9}});
  const std::string shape = raw(1) + vox_dict({{"_loop", "1"}}) + raw(2, 0, 0, 1) + vox_dict({{"_f", "2"}});
  return {vox_file(models), vox_seeds()[1],
          vox_file(models + vox_transform(0, 1, {{{"_t", "1 2 3"}}, {{"_f", "7"}, {"_t", "-50 0 9"}, {"_r", "17"}}}) +
                   vox_chunk("nSHP", shape))};
}

Seeds kv6_seeds() {
  return {kv6_file({2, 3, 4}, few_cells, [](Vec3i) { return 48; }),
          saved("a.kv6", {.region = {{{0, 0, 0}, {4, 6, 4}}}})};
}

Seeds kvx_seeds() { return {kvx_file({2, 3, 4}, few_cells), kvx_file({2, 3, 4}, few_cells, 5)}; }

Seeds npy_seeds() {
  return {npy_file(npy_dict("1, 2, 1, 4"), "abcdefgh"), npy_file(npy_dict("2, 1, 1, 4", "|u1", true), "abcdefgh", 2)};
}

Seeds npz_seeds() {
  return {zip_of({{"voxels.npy", npy_file(npy_dict("1, 2, 2", "<i2"), "a\1b\2c\3d\4")},
                  {"size.npy", npy_file(npy_dict("1,", "<f4"), raw(0.5f))}},
                 ZipMethod::stored)};
}

Seeds voxlap_seeds() { return {voxlap_header(2, 2, {1, 1, 1}, {1, 0, 0}) + cave_columns(4)}; }
Seeds slab_seeds() { return {cave_columns(9)}; }
Seeds gzip_seeds() { return {gzipped(gzipped(npy_seeds()[0])), gzipped(npy_seeds()[0]) + gzipped("")}; }
Seeds cairn_seeds() { return {saved("a.cairn")}; }

Seeds entity_data_seeds() {
  using namespace made;
  const Tag json = text(R"([{"text":"a","bold":true,"clickEvent":{"action":"change_page","value":"2"}},"b"])");
  const Tag patterns = list({compound({{"Pattern", text("cre")}, {"Color", integer(1)}})});
  const Tag tag = compound({{"display", compound({{"Name", json}, {"Lore", list({json})}})},
                            {"ench", list({compound({{"id", short_int(16)}})})},
                            {"pages", list({json})},
                            {"SkullOwner", compound({{"Id", text("00000001-0000-0002-ffff-ffff00000004")}})},
                            {"BlockEntityTag", compound({{"Patterns", patterns}})}});
  const Tag old_item = compound({{"id", short_int(387)}, {"Damage", short_int(0)}, {"Count", byte(1)}, {"tag", tag}});
  const Tag components =
      compound({{"minecraft:container", list({compound({{"item", compound({{"id", text("stone")}})}})})},
                {"minecraft:enchantments", compound({{"minecraft:lunge", integer(1)}})},
                {"minecraft:lore", list({compound({{"text", text("a")}, {"extra", list({text("b")})}})})}});
  const Tag item = compound({{"id", text("minecraft:shulker_box")}, {"components", components}});
  return {
      nbt_file({{"id", text("minecraft:chest")}, {"Items", list({old_item, item})}, {"CustomName", json}}),
      nbt_file(
          {{"block", text("minecraft:sign")}, {"Text1", json}, {"front_text", compound({{"messages", list({json})}})}}),
      nbt_file({{"id", text("ItemFrame")}, {"Item", old_item}, {"Dir", byte(1)}, {"block_pos", integers({1, 2, 3})}}),
      nbt_file({{"id", text("minecraft:oak_boat")},
                {"equipment", compound({{"head", item}})},
                {"ArmorItems", list({old_item})}})};
}

Seeds schematic_seeds() {
  using namespace made;
  const Tag palette = compound({{"air", integer(0)}, {"oak_slab[type=top]", integer(300)}, {"stone", integer(1)}});
  const Tag data = bytes(octets({0, 1, 0xAC, 2, 0, 0, 1, 1, 0}));
  const Tag entries = list({palette_entry("air"), palette_entry("stone"), palette_entry("oak_log[axis=x]")});
  const Tag region = compound({{"Position", named_three(1, 0, 3)},
                               {"Size", named_three(-2, 2, 2)},
                               {"BlockStatePalette", entries},
                               {"BlockStates", packed({0, 1, 2, 0, 1, 1, 0, 2}, 2, true)}});
  return {sized({{"Version", integer(2)}, {"DataVersion", integer(2000)}, {"Palette", palette}, {"BlockData", data}}),
          sized({{"Version", integer(3)}, {"Blocks", compound({{"Data", data}, {"Palette", palette}})}}),
          sized({{"Materials", text("Alpha")},
                 {"Blocks", bytes(octets({1, 0, 64, 53, 85, 2, 64, 9}))},
                 {"AddBlocks", bytes(std::string(4, 0))},
                 {"Data", bytes(octets({0, 0, 1, 2, 0, 0, 8, 0}))}}),
          sized({{"Blocks", bytes(octets({176, 140, 26, 144, 25, 253, 0, 0}))},
                 {"Data", bytes(std::string(8, 1))},
                 {"SchematicaMapping", compound({{"mod:marble", short_int(253)}})},
                 {"TileEntities", list({at_cell({1, 0, 0}, {{"id", text("FlowerPot")}, {"Item", text("cactus")}})})},
                 {"Entities", list({compound({{"Pos", reals({1, 0, 1})}})})}}),
          nbt_file(structure({{{0, 0, 0}, "skull[facing=up]", {{"SkullType", byte(2)}}},
                              {{1, 0, 0}, "fence[east=true]"},
                              {{2, 0, 0}, "stone_slab[half=top,variant=brick]"}},
                             {{"DataVersion", integer(1343)}})),
          nbt_file({{"Regions", compound({{"a", region}})}}),
          nbt_file({{"size", three(2, 3, 4)},
                    {"blocks", list({compound({{"pos", three(0, 2, 3)}, {"state", integer(2)}})})},
                    {"palette", entries}})};
}

Seeds save_chunk_seeds() {
  using namespace made;
  constexpr int kUncompressed = 3;
  Seeds all{record(numeric_chunk(0, 0, {{{1, 1, 1}, 16}, {{2, 1, 1}, 85 * 16}, {{3, 1, 1}, 64 * 16}}), kUncompressed)};
  const Tag modded = compound({{"Y", byte(0)},
                               {"Palette", integers({16, 16 * 70000})},
                               {"Blocks16", bytes(std::string(8192, 0))},
                               {"Data", bytes(std::string(2048, 1))}});
  all.push_back(record({{"xPos", integer(0)}, {"zPos", integer(0)}, {"Sections", list({modded})}}, kUncompressed));
  for (const Era era : {Era::spanning, Era::padded, Era::modern})
    all.push_back(record(chunk(0, 0, garden, era), kUncompressed));
  for (const int compression : {1, 2, 4}) all.push_back(record(chunk(0, 0, garden), compression));
  return all;
}

Seeds region_seeds() { return {made::region({{0, save_chunk_seeds().back()}})}; }

Seeds zip_seeds() {
  const std::map<std::string, std::string> save{
      {"a/level.dat", ""}, {"a\\region\\r.0.0.mca", region_seeds()[0]}, {"a_nether/DIM-1/region/r.0.0.mca", ""}};
  return {zip_of(save), zip_of(save, ZipMethod::stored)};
}

Seeds save_folder_seeds() {
  using namespace made;
  const Tag ids = list({compound({{"K", text("mod:marble")}, {"V", integer(85)}})});
  const std::string level = nbt_file(
      {{"Data",
        compound({{"DataVersion", integer(3955)}, {"DataPacks", compound({{"Enabled", list({text("file/a")})}})}})},
       {"FML", compound({{"Registries", compound({{"minecraft:blocks", compound({{"ids", ids}})}})}})}});
  const std::string notes = R"({"pack": {"pack_format": 15, "supported_formats": [15, 48]},
    "overlays": {"entries": [{"directory": "b", "min_format": [18, 0], "max_format": 48}]}})";
  const std::string biome = R"({"temperature": 0.7, "downfall": 0.1, "effects": {"grass_color": 255,
    "foliage_color": "#102030", "water_color": [0, 0.5, 1], "grass_color_modifier": "dark_forest"}})";
  const std::string entities =
      record({{"Position", integers({0, 0})}, {"Entities", list({compound({{"Pos", reals({1, 2, 3})}})})}}, 3);
  return {files({level, notes, biome, entities})};
}

Seeds bedrock_chunk_seeds() {
  using namespace made_bedrock;
  const Cells blocks{{{0, 0, 0}, "chest:2"},       {{1, 0, 0}, "fence[wood_type=birch]"}, {{2, 0, 0}, "skull:1"},
                     {{3, 0, 0}, "standing_sign"}, {{4, 0, 0}, "oak_stairs:1"},           {{5, 0, 0}, "frame:1"}};
  const Tag extras = compound({{"ench", list({compound({{"id", 9}, {"lvl", 1}})})},
                               {"display", compound({{"Name", "a"}, {"Lore", list({"b"})}})}});
  const Tag item = compound({{"Name", "minecraft:potion"}, {"Count", 1}, {"Damage", 5}, {"tag", extras}});
  const std::string entities = block_entity("Chest", {0, 0, 0}, {{"Items", list({item})}, {"pairx", 1}, {"pairz", 0}}) +
                               block_entity("Other", {1, 0, 0}, {{"Code", 7}}) +
                               block_entity("Skull", {2, 0, 0}, {{"SkullType", 3}, {"Rotation", 45.0f}}) +
                               block_entity("Sign", {3, 0, 0}, {{"Text", "a\nb"}}) +
                               block_entity("ItemFrame", {5, 0, 0}, {{"Item", item}});
  const std::string biomes =
      std::string(512, '\0') + storage(std::vector(4096, 1), {little_endian(1), little_endian(6)});
  const std::string cow = root({{"Pos", list({1.0f, 2.0f, 3.0f})}});
  return {files({sub_chunk({blocks, {{{1, 0, 0}, "water:0"}}}, 9), biomes + '\xFF', entities, cow}),
          files({std::string(1 + 4096 + 2048, '\2'), biomes, "", ""})};
}

Seeds mcstructure_seeds() {
  using namespace made_bedrock;
  const Members data{{"1", compound({{"block_entity_data", compound({{"id", "Bed"}, {"color", 3}})}})}};
  return {
      mcstructure({1, 2, 2}, {"glass_pane", "bed[direction=1]", "water:0"}, {{0, 1, 0, -1}, {2, -1, -1, -1}}, data)};
}

Seeds leveldb_seeds() {
  using namespace made_bedrock;
  const Records records{{chunk_key(0, 0, kSubChunk), sub_chunk({{{{0, 0, 0}, "stone"}}})},
                        {chunk_key(1, 0, kSubChunk), std::nullopt}};
  made_bedrock::Database database;
  const std::string table = database.add_table(records, 1);
  database.add_to_log(records);
  Files made = database.files();
  return {files({database.edits()[0] + database.edits()[1], write_batch(records, 9), made[table],
                 made[made_bedrock::Database::kLog], made["level.dat"]})};
}

Seeds leveldb_block_seeds() {
  const std::string plain = made_bedrock::table_block({{"key", "aaaaaaaa"}, {"keys", std::nullopt}}, 1);
  const auto size = static_cast<char>(plain.size());
  // Snappy's data is the size and then, here, one literal.
  return {plain + '\0', std::string{size, static_cast<char>(4 * (size - 1))} + plain + '\1',
          made::deflated(plain, false) + '\2'};
}

Seeds block_state_seeds() {
  return {"minecraft:oak_stairs[facing=east,half=top,shape=inner_left,waterlogged=true]", "iron_bars[north=true]",
          "mod:red_thing[size=3]", "snow[layers=4]"};
}

Seeds block_pattern_seeds() { return {"*_stairs[half=bottom,facing=north]", "minecraft:gl*s"}; }

Seeds block_table_seeds() {
  return {R"({"unit": 16, "shapes": [[], [[0, 0, 0, 16, 8, 16], [0, 8, 0, 8, 16, 16]]], "blocks": [
    {"name": "minecraft:air", "first_state": 0, "default_state": 0, "properties": [], "family": "never",
     "shape": 0, "fluid": 0},
    {"name": "minecraft:iron_bars", "first_state": 1, "default_state": 2, "family": "bars", "bars_tag": true,
     "properties": [["north", ["true", "false"]]], "shape": [0, 1], "fluid": [16, 0]}]})"};
}

Seeds block_model_seeds() {
  const std::string child = R"({"parent": "block/b", "textures": {"all": "#own", "own": "minecraft:block/t"}})";
  const std::string parent = R"({"ambientocclusion": false, "elements": [{"from": [0, 0, 0], "to": [16, 9.5, 16],
    "rotation": {"origin": [8, 8, 8], "axis": "y", "angle": 22.5, "rescale": true}, "shade": false,
    "faces": {"up": {"texture": "#all", "uv": [0, 16, 16, 0], "rotation": 90, "tintindex": 0},
              "down": {"texture": "#all", "cullface": "down"}}}]})";
  const std::string animation = R"({"animation": {"width": 2, "height": 1, "frames": [{"index": 1}, 0]}})";
  Seeds all;
  for (const char* states : {R"({"variants": {"half=top": {"model": "block/a"},
          "facing=north,half=bottom": [{"model": "block/a", "x": 90, "y": 180, "uvlock": true, "weight": 3},
                                       {"model": "block/a"}]}})",
                             R"({"multipart": [{"apply": {"model": "block/a"}}, {"apply": {"model": "block/a", "y": 90},
          "when": {"OR": [{"facing": "north|east"}, {"AND": [{"half": "!top"}]}]}}]})"}) {
    all.push_back(files({states, child, parent, animation}));
  }
  return all;
}

Seeds bsp_seeds() {
  MadeMap map{.models = {{{{0, 0, 0}, {32, 32, 8}}, {{0, 0, 8}, {16, 32, 16}, "e1u1/water", 32, 8}},
                         {{{24, 0, 8}, {32, 8, 24}}}},
              .entities = R"({"classname" "worldspawn"} {"classname" "func_door" "model" "*1" "origin" "0 1 0"}
                             {"classname" "info_player_start" "origin" "8 8 24" "angle" "90"})",
              .light = [](Vec3i at) { return 60 + at.x; }};
  Seeds all{map.file()};
  map.decoupled = true;
  all.push_back(map.file());
  return all;
}

Seeds pak_seeds() {
  const std::string wal = std::string(32, 0) + raw(2, 2, 44) + "abc\xFF";
  return {pak_file({{"pics/colormap.pcx", repeated("abc", 256)}, {"textures/a.wal", wal}})};
}

Seeds gltf_seeds() {
  const Box part{{0, 0, 0}, {7, 5, 2}};
  return {saved("a.glb", {.region = part}), saved("a.glb", {.region = part, .mesh = {.compress = true}}),
          R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"children": [1], "rotation": [0, 0.6, 0, 0.8], "scale": [1, -2, 1]},
              {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 0}, "mode": 6, "material": 0}]}],
    "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1]}}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "sparse": {"count": 1,
      "indices": {"bufferView": 0, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 16}}}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri":
      "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAA"}]})"};
}

Seeds draco_seeds() { return {draco_square(false), draco_square(true)}; }

Seeds image_seeds() {
  using namespace std::string_literals;
  return {small_png(), "GIF89a\1\0\1\0\x80\0\0\0\xff\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0;"s, "P6 1 1 255\nabc",
          "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\nabc\x80",
          "8BPS\0\1\0\0\0\0\0\0\0\3\0\0\0\1\0\0\0\1\0\x08\0\3"s + std::string(14, 0) + "abc"};
}

Seeds environment_map_seeds() {
  return {hdr_file(), std::string("PF\n1 1\n-1.0\n") + raw(1.0f, 2.0f, 3.0f), small_png(),
          exr_file({2, 1}, {{"R", {1, 2}}, {"G", {3, 4}}, {"B", {5, 6}}}), exr_file({1, 1}, {{"Y", {1}}})};
}

Seeds palette_seeds() {
  return {"GIMP Palette\nName: a\n#\n255   0   9\tred\n1 2 3\n", "JASC-PAL\r\n0100\r\n1\r\n4 5 6\r\n",
          "; Paint.NET\nFF102030\n#a0b0c0\n", small_png(), vox_seeds()[1]};
}

Seeds obj_seeds() {
  return {files(
      {"mtllib a.mtl\nv 0 0 0 1 0 0\nv 1 0 0\nv 1 1 0.5\nv 0 1e0 \\\n 0\nvt 0 0\nvt 1 1\nusemtl red\n"
       "f 1/1 2/2/1 3/1 -1/-1 # a quad\nusemtl glass\nf 1//1 3 4\n",
       "newmtl red\nKd 1 0 0\nmap_Kd -s 2 2 -mm 0 2 -clamp on t.png\nnewmtl glass\nKe 2 0 0\nPr 0.5\nd 0.5\nTr 0.5\n",
       small_png()})};
}

Seeds scene_seeds() {
  return {R"({"world": "a.vox", /* why */ "objects": [
    {"model": "a.vox", "position": [4, 6, 1], "rotation": [0, 30, 0], "scale": 0.25, "comment": "a } \" b"},
    {"name": "oak", "animation": {"fps": 5, "start": 1, "loop": false}, // far
     "lod": {"levels": ["a.vox", {"model": "a.vox", "scale": 2}], "thresholds": [0.3]}}]})"};
}

Seeds script_seeds() {
  return {"# A pond\nremove --sphere 4,3,4,2.5\r\nadd --box=-1,0,0,3,1,1 --color '#8b5a2b'\n",
          "paint --line 0,0,0,9,4,1,1.5 --block oak_slab[type=top]\nadd --cylinder 0,0,0,0,5,0,2 --index 1\n",
          "replace --from-index 1 --color 0000ff --flood 0,0,-1 --within -4,-4,-4,4,4,4 --any-solid\n"};
}

Seeds settings_seeds() {
  return {R"({"scale": 1.5, "keys": {"add": "F9", "redo": ["Ctrl+Y", "ctrl + R"], "fly_ahead": "é", "paint": ""}})"};
}

Seeds camera_path_seeds() {
  return {"# Eye, target\n10,60,10 256,0,256\r\n-1.5e1, 2, 3, 0, 0, 0, 45 # wide\n0 9 0 0 0 0\n"};
}

const MaterialNames& seed_materials() {
  static const MaterialNames names(std::make_shared<const MaterialList>(
      std::vector<Material>{{.color = {1, 2, 3}}, {.opacity = 0.5f}, {.opacity = 0}}));
  return names;
}

Seeds chunk_seeds() {
  const auto material = [](std::uint32_t id) { return Voxel::of_material(id, (*seed_materials().table())[id]); };
  Seeds all;
  for (const std::vector<Voxel>& voxels :
       {std::vector{material(0), material(1), material(2)},
        {Voxel::uncolored(), Voxel::colored({9, 8, 7}), Voxel::colored({1, 2, 3}, 90), Voxel::derived({4, 4, 4})}}) {
    ChunkDraft draft;
    draft.fill(box_mask({{0, 0, 0}, {15, 9, 7}}), voxels[0]);
    for (int i = 0; i < 12; ++i) draft.set({i, 9 + i % 2, i / 3}, voxels[i % voxels.size()]);
    std::string& bytes = all.emplace_back();
    for (const Blob& section : encode_chunk(draft.finish(), seed_materials())) bytes += as_text(section);
  }
  return all;
}

const Snapshot& delta_base() {
  static const Snapshot base = small_world();
  return base;
}

Seeds delta_seeds() {
  constexpr std::size_t kHeadBytes = 13;
  Seeds seeds;
  const auto add = [&](const Snapshot& now) {
    seeds.emplace_back(as_text(must(DeltaEncoder(delta_base()).encode(now))).substr(kHeadBytes));
  };
  World world(delta_base());
  must(world.write(std::vector<CellValue>{{{0, 0, 0}, Substance::air()},
                                          {{1, 1, 1}, Substance::uncolored()},
                                          {{-70, 9, 9}, Substance::colored({1, 2, 3}, 99)},
                                          {{5, 5, 5}, must(world.add_material({.user_data = 7}))}}));
  add(world.snapshot());
  must(world.apply(Remove{Sphere{{20, 2, 2}, 3}}));
  must(world.apply(Add{Sphere{{64, 0, 16}, 12}, must(block_material("stone"))}));
  must(world.apply(Add{Box{{0, 64, 0}, {159, 95, 159}}, Color{4, 5, 6}}));
  add(world.snapshot());
  WorldState state = Internals::state(delta_base());
  const Blob nbt{10, 0, 0, 0};
  must(
      import_metadata(state, {{Metadata::block_entities, {{{}, must(block_entity_leaf({{{6, 3, 1}, 0, false, nbt}}))}}},
                              {Metadata::entities, {{{}, must(entity_leaf(std::array{Entity{{1, 2, 3}, 0, nbt}}))}}}}));
  add(Internals::snapshot(std::move(state)));
  return seeds;
}

Seeds metadata_seeds() {
  const std::string chest = made::nbt_file(made::chest_with("egg"));
  const Blob nbt(chest.begin(), chest.end());
  MetadataBuilder builder;
  for (const int x : {1, 2}) builder.add(BlockEntity{{x, 2, 3}, 3955, x == 1, nbt});
  builder.add(Entity{{0.5, 2, 3}, 3955, nbt});
  BiomeColumn& column = builder.biomes_at({0, 0, 0});
  BiomeSection cells{std::vector(64, column.number("minecraft:desert"))};
  for (const int y : {-1, 0}) column.set_section({1, y, 1}, cells);
  cells.numbers[9] = column.number("minecraft:swamp");
  column.set_section({0, 0, 0}, cells);
  Seeds all;
  for (const auto& [tree, leaves] : must(builder.finish()))
    all.emplace_back(as_text(encode_payload_chunk(leaves[0].chunk)));
  return all;
}

Seeds write_back_seeds() {
  using namespace made;
  Seeds all;
  const Members more{{"block_entities", list({at_cell({1, 1, 1}, chest_with("egg"))})}};
  for (const Era era : {Era::spanning, Era::padded, Era::modern})
    all.push_back(record(joined(chunk(0, 0, garden, era), more), 3));
  return all;
}

Seeds job_note_seeds() {
  const MaterialNames& names = seed_materials();
  const minecraft::PackedTile tile{{{{1, 2, 3}, Slot::of(Chunk(Voxel::of_material(0, (*names.table())[0])))},
                                    {{1, 2, 4}, {StoredKey{}, {{0, 0, 0}, {1, 1, 1}}, 8}, {1, 2, 3}}},
                                   {{{"damaged_chunks", 1}}, {"why"}}};
  Blob note{1};
  put_bytes(note, as_bytes(raw(Shard{1, 4}, std::uint64_t{7}, Box{{0, 0, 0}, {127, 127, 127}})));
  TierCounts counts{6};
  counts.materials[0] = 1;
  put_counts(note, &counts, names);
  const auto text = [](const Blob& bytes) { return std::string(as_text(bytes)); };
  return {text(encode_tile(tile, names)), text(note), text(minecraft::encode_materials(*names.table()))};
}

Seeds record_seeds() {
  using namespace published;
  Blob plain;
  Packer packer;
  const PackContent model = must(pack_model(Internals::state(small_world())));
  for (const Blob& record : model.records) {
    Cursor input(record);
    put_pack_name(plain, read_pack_name(input));
    const auto [coding, body] = must(body_of_pack(input.rest()));
    put(plain, coding);
    put_text(plain, as_text(coding == Coding::zstandard ? must(packer.unpack(body, kMaxPlainRecord)) : body));
  }
  return {std::string(as_text(plain))};
}

}  // namespace cairn::fuzz
