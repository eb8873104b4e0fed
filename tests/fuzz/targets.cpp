#include "fuzz/targets.hpp"

#include <array>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/image_decoder.hpp"
#include "bedrock/made_bedrock.hpp"
#include "cairn/cairn.hpp"
#include "cairn/palette.hpp"
#include "cli/sequence.hpp"
#include "common/script.hpp"
#include "core/keys.hpp"
#include "delta/delta_format.hpp"
#include "formats/bedrock/leveldb_block.hpp"
#include "formats/formats.hpp"
#include "formats/minecraft/data_translation.hpp"
#include "formats/minecraft/packed_tile.hpp"
#include "formats/minecraft/save_writer/chunk_patch.hpp"
#include "formats/quake/game_files.hpp"
#include "fuzz/seeds.hpp"
#include "fuzz/workplace.hpp"
#include "image/decoders.hpp"
#include "kit/json_text.hpp"
#include "minecraft/made_saves.hpp"
#include "nbt/nbt.hpp"
#include "site/head.hpp"
#include "store/chunk_codec.hpp"
#include "store/packer.hpp"
#include "store/part.hpp"
#include "store/payload_codec.hpp"
#include "support/results.hpp"
#include "voxelize/made_draco.hpp"
#include "work/dab.hpp"

namespace cairn::fuzz {
namespace {

/// Checks that what was read can be counted, drawn, meshed and edited.
Result<void> use(Result<World> world) {
  if (!world) return tl::unexpected(world.error());
  const Snapshot read = world->snapshot();
  CAIRN_TRY(read.statistics());
  CAIRN_TRY(render(read, {.size = kGlance}));
  CAIRN_ASSIGN(const Box bounds, read.view().bounds());
  if (bounds.empty()) return {};
  CAIRN_TRY(WorldMesher().update(read, read.view().tier_count() - 1));
  CAIRN_TRY(world->apply(Remove{Sphere{bounds.min, 2}}));
  return {};
}

Result<void> any_file(const std::string& input) { return use(from_file_bytes(as_bytes(input))); }

Result<void> vox_frames(const std::string& input) {
  CAIRN_ASSIGN(const auto animation, open_animation(workplace().write("frames.vox", input)));
  for (const int number : {0, animation->frame_count() / 2, animation->frame_count() - 1}) {
    CAIRN_ASSIGN(const Snapshot frame, animation->frame(number));
    CAIRN_ASSIGN(const Box bounds, frame.view().bounds());
    require(bounds.empty() || animation->bounds().contains(bounds), "an animation's bounds hold each frame");
    CAIRN_TRY(use(World(frame)));
  }
  return {};
}

/// The input is given a right checksum, which would otherwise stop every mutation.
Result<void> delta(const std::string& input) {
  Blob bytes(kDeltaSignature.begin(), kDeltaSignature.end());
  bytes.push_back(kDeltaVersion);
  put_bytes(bytes, sealed(kDeltaVersion, as_bytes(input)));
  World world(delta_base());
  const Result<std::uint64_t> applied = apply_delta(world, bytes);
  if (applied) return use(std::move(world));
  require(&Internals::full_detail(world.snapshot()) == &Internals::full_detail(delta_base()),
          "a delta that is refused changes nothing");
  return tl::unexpected(applied.error());
}

Result<void> slabs(const std::string& input) { return use(from_slabs(as_bytes(input), {3, 3, 64})); }

Result<void> nbt(const std::string& input) {
  minecraft::NbtTree tree;
  CAIRN_ASSIGN(const minecraft::Nbt* root, tree.parse(as_bytes(input), 1 << 20));
  std::string copied;
  for (std::vector<const minecraft::Nbt*> left{root}; !left.empty();) {
    const minecraft::Nbt& tag = *left.back();
    left.pop_back();
    copied = std::string(tag.name()).append(tag.text());
    if (const std::size_t count = tag.integer_count(); count > 0) std::ignore = tag.integer_at(count - 1);
    for (const minecraft::Nbt& member : tag) left.push_back(&member);
  }
  return {};
}

/// The input is the NBT of an entity and of a block entity, which must still be NBT in any other version.
Result<void> entity_data(const std::string& input) {
  const Blob data(input.begin(), input.end());
  CAIRN_ASSIGN(const minecraft::NbtValue given, minecraft::NbtValue::parse(data));
  const BlockState block{given["block"].text.empty() ? "minecraft:chest" : given["block"].text, {}};
  for (const auto& [from, to] :
       {std::pair(0, 5023), std::pair(3465, 5023), std::pair(5023, 1519), std::pair(3465, 1519)}) {
    Losses lost;
    for (const auto& made : {minecraft::translate_entity({{}, from, data}, to, lost),
                             minecraft::translate_block_entity({{}, from, false, data}, block, to, lost)}) {
      if (made && made->has_value())
        require(!!minecraft::NbtValue::parse(made->value().bytes()), "converted data is valid NBT");
    }
  }
  return {};
}

/// The input is one chunk of a save, so that no mutations are wasted on the region's table.
Result<void> save_chunk(const std::string& input) {
  return use(from_file_bytes(as_bytes(made::region({{0, input}})), {.minecraft = {.strict = true}}));
}

/// Each entry is read both whole and in pieces, and then the zip as a save.
Result<void> zipped_save(const std::string& input) {
  constexpr std::uint64_t kMostBytes = 16 << 20;
  CAIRN_ASSIGN(const auto tree, FileTree::open_zip(as_bytes(input)));
  CAIRN_ASSIGN(const auto entries, tree->files(""));
  for (const FileTree::Entry& entry : entries) {
    CAIRN_ASSIGN(const Buffer whole, tree->read(entry.name, kMostBytes));
    CAIRN_ASSIGN(const auto stream, tree->stream(entry.name));
    Buffer streamed(whole.size());
    CAIRN_TRY(stream->read(streamed));
    require(streamed == whole, "an entry is the same however it is read");
  }
  if (const Format* format = find_format(&Format::recognize_zip, *tree)) CAIRN_TRY(format->read_zip(tree, {}));
  return {};
}

/// Fuzzes the files of a save other than its blocks. Damage there gives a warning, which counts as a refusal.
Result<void> save_folder(const std::string& input) {
  for (const char* inner : {"region", "entities", "datapacks/a/b/data/minecraft/worldgen/biome"})
    create_directories(workplace() / "save" / inner);
  write_files(input, {"save/level.dat", "save/datapacks/a/pack.mcmeta",
                      "save/datapacks/a/b/data/minecraft/worldgen/biome/plains.json", "entities"});
  workplace().write("save/entities/r.0.0.mca", made::region({{0, workplace().read("entities")}}));
  workplace().write("save/region/r.0.0.mca", made::region({{0, save_chunk_seeds()[0]}}));
  std::string warning;
  const auto note = [&](const std::string& message) {
    warning += message.find("unknown blocks") == std::string::npos ? message : "";
  };
  CAIRN_TRY(use(open(workplace() / "save", {.warn = note})));
  if (!warning.empty()) return fail(ErrorCode::damaged, "{}", warning);
  return {};
}

Result<void> open_bedrock_world(const made_bedrock::Files& files) {
  remove_all(workplace() / "bedrock");
  made_bedrock::write_files(workplace() / "bedrock", files);
  return use(open(workplace() / "bedrock", {.minecraft = {.strict = true}}));
}

/// The input is the records of one chunk, which get valid checksums.
Result<void> bedrock_chunk(const std::string& input) {
  using namespace made_bedrock;
  write_files(input, {"0", "1", "2", "3"});
  made_bedrock::Database database;
  database.add_to_log({{chunk_key(0, 0, kSubChunk), workplace().read("0")},
                       {chunk_key(0, 0, kData3d), workplace().read("1")},
                       {chunk_key(0, 0, kBlockEntities), workplace().read("2")},
                       {chunk_key(0, 0, kEntities), workplace().read("3")},
                       {chunk_key(0, 0, kTicks), workplace().read("3")},
                       {chunk_key(1, 0, kData2d), workplace().read("1")}});
  return open_bedrock_world(database.files());
}

Result<void> leveldb(const std::string& input) {
  write_files(input, {"edit", "batch", "table", "log", "level"});
  made_bedrock::Files files = made_bedrock::Database().files();
  files[made_bedrock::Database::kManifest] = made_bedrock::log_file({workplace().read("edit")});
  files[made_bedrock::Database::kLog] = made_bedrock::log_file({workplace().read("batch")});
  files["db/008000.ldb"] = workplace().read("table");
  files["db/009001.log"] = workplace().read("log");
  files["level.dat"] = workplace().read("level");
  return open_bedrock_world(files);
}

Result<void> leveldb_block(const std::string& input) {
  const auto compression = static_cast<made_bedrock::Compression>(input.empty() ? 0 : input.back());
  const std::string stored = made_bedrock::with_checksum(input.substr(0, input.size() - 1), compression);
  bedrock::BlockInflater inflater;
  CAIRN_ASSIGN(const auto block, inflater.inflate(as_bytes(stored)).and_then(bedrock::TableBlock::parse));
  for (const auto& entry : block->from("")) require(!block->from(block->key(entry)).empty(), "each key can be found");
  return {};
}

Result<void> block_state(const std::string& input) {
  CAIRN_TRY(FaceVisibility().prepare(input));
  CAIRN_ASSIGN(const Material material, block_material(input));
  require(must(block_material(material.block)).block == material.block, "a state in full reads as itself");
  World world;
  CAIRN_TRY(world.apply(Add{Box{{0, 0, 0}, {1, 0, 0}}, material}));
  return use(std::move(world));
}

Result<void> block_table(const std::string& input) {
  CAIRN_ASSIGN(const FaceVisibility rules, FaceVisibility::create({.blocks = write_files(input, {"blocks.json"})}));
  CAIRN_ASSIGN(const BlockFaces by_id, rules.prepare(2));
  CAIRN_ASSIGN(const BlockFaces by_name, rules.prepare("iron_bars[north=true]"));
  for (const Face side : {Face::positive_x, Face::negative_y})
    std::ignore = FaceVisibility::visible(by_id, by_name, side, true);
  return {};
}

Result<void> block_models(const std::string& input) { return open_block_pack(input).and_then(draw_stairs); }

Result<void> block_pattern(const std::string& input) {
  CAIRN_TRY(find_blocks(delta_base(), input));
  return {};
}

Result<void> palette(const std::string& input) {
  CAIRN_ASSIGN(const std::vector<Material> entries, read_palette(write_files(input, {"palette"})));
  must(write_palette(entries, workplace() / "palette.gpl"));
  const std::vector<Material> again = must(read_palette(workplace() / "palette.gpl"));
  require(std::ranges::equal(entries, again, {}, &Material::color, &Material::color), "a palette keeps its colours");
  return {};
}

Result<void> pak(const std::string& input) {
  ResourceBudget budget;
  CAIRN_ASSIGN(auto game,
               quake::GameFiles::open(std::array{write_files(input, {"game/pak0.pak"}).parent_path()}, budget));
  CAIRN_TRY(game.texture("a"));
  return {};
}

const OpenOptions coarse_meshes{.voxelize = {.resolution = 16}};

Result<void> gltf(const std::string& input) { return use(from_file_bytes(as_bytes(input), coarse_meshes)); }

Result<void> draco_mesh(const std::string& input) {
  const std::string asset = draco_asset(input.size());
  write_files(input, {"m.bin"});
  return use(open(write_files(asset, {"m.gltf"}), coarse_meshes));
}

Result<void> image_file(const std::string& input) {
  ResourceBudget budget;
  CAIRN_TRY(decode_image(as_bytes(input), 1 << 22, budget));
  return {};
}

Result<void> environment_map(const std::string& input) {
  CAIRN_ASSIGN(const Raster<Radiance> map, decode_environment_map(as_bytes(input), 1 << 22));
  for (const Radiance& texel : map.pixels)
    require(std::isfinite(texel.r + texel.g + texel.b) && std::min({texel.r, texel.g, texel.b}) >= 0,
            "a texel is light");
  return {};
}

Result<void> obj(const std::string& input) {
  return use(open(write_files(input, {"a.obj", "a.mtl", "t.png"}), coarse_meshes));
}

/// Reads a scene, and also edits it in place as the editor does.
Result<void> scene(const std::string& input) {
  CAIRN_ASSIGN(const Scene read, open_scene(write_files(input, {"scene.json"})));
  CAIRN_TRY(render(read, {.size = kGlance}));
  const auto parsed = [](const std::string& text) { return nlohmann::json::parse(text, nullptr, false, true); };
  nlohmann::json expected = parsed(input);
  if (!expected.is_object() || read.object_count() == 0) return {};
  editor::JsonText text(input);
  const auto objects = [&] { return text.member(text.root(), "objects").value(); };
  text.set(text.items(objects()).back(), "scale", "3");
  text.append(objects(), "{}");
  text.erase(objects(), 0);
  expected["objects"].back()["scale"] = 3;
  expected["objects"].push_back(nlohmann::json::object());
  expected["objects"].erase(0);
  require(parsed(text.text()) == expected, "a change in place is that change");
  return {};
}

Result<void> script(const std::string& input) {
  World world = must(open(workplace() / "a.vox"));
  cli::StepContext context{world.snapshot()};
  CAIRN_ASSIGN(const auto steps, cli::read_script(write_files(input, {"script"}), context));
  for (const cli::ScriptStep& step : steps) {
    // The largest shapes rightly take seconds.
    const Box reach = editor::bounds_of(step.edit);
    if (glm::distance(Vec3d(reach.min), Vec3d(reach.max)) < 64) CAIRN_TRY(world.apply(step.edit));
  }
  return {};
}

Result<void> settings(const std::string& input) {
  std::vector<std::string> problems;
  const auto read = editor::Settings::read(write_files(input, {"editor.json"}), problems);
  if (!problems.empty()) return fail(ErrorCode::damaged, "{}", problems.front());
  const auto again = editor::Settings::read(workplace().write("editor.json", read.text()), problems);
  require(problems.empty() && again.text() == read.text(), "written settings read as themselves");
  return {};
}

Result<void> camera_path(const std::string& input) {
  cli::SequenceOptions sequence;
  cli::Options options;
  sequence.declare(options);
  for (const cli::Option& option : options.all()) {
    if (option.names == "--path") must(option.take(write_files(input, {"path"}).string()));
    if (option.names == "--steps") must(option.take("2"));
  }
  CAIRN_ASSIGN(const std::vector<Camera> cameras, sequence.cameras({}, Scene(), kGlance));
  static const Snapshot world = must(open(workplace() / "a.vox")).snapshot();
  CAIRN_TRY(render(world, {.size = kGlance, .camera = cameras[cameras.size() / 2]}));
  return {};
}

/// Fuzzes journals and part notes, which checksums hide from the other targets. An input is tried as each kind.
Result<void> job_note(const std::string& input) {
  const bool is_tile = minecraft::decode_tile(as_bytes(input), seed_materials()).has_value();
  const bool has_materials = !minecraft::decode_materials(as_bytes(input)).empty();
  const Result<PartNote> note = decode_part_note(as_bytes(input), seed_materials());
  return is_tile || has_materials || note ? Result<void>() : tl::unexpected(note.error());
}

Result<void> chunk(const std::string& input) {
  CAIRN_ASSIGN(const Chunk read, decode_chunk(as_bytes(input), seed_materials()));
  const auto encoded = [](const Chunk& voxels) {
    Blob bytes;
    for (const Blob& section : encode_chunk(voxels, seed_materials())) put_bytes(bytes, section);
    return bytes;
  };
  if (read.is_uniform()) return {};
  const Blob bytes = encoded(read);
  require(encoded(must(decode_chunk(bytes, seed_materials()))) == bytes, "what was decoded is stored as it is");
  return {};
}

/// Fuzzes the packs of a site, and with them the nodes, chunks, materials and state of a .cairn file.
Result<void> records(const std::string& input) {
  using namespace published;
  static Packer packer;
  std::vector<std::pair<PackName, Blob>> packs;
  for (Cursor rest(as_bytes(input)); rest.remaining() > 0;) {
    const PackName name = read_pack_name(rest);
    const auto coding = rest.read<Coding>();
    const Bytes body = rest.take(read_varint(rest));
    const Blob plain(body.begin(), body.end());
    put_bytes(packs.emplace_back(name, start_pack(coding)).second,
              coding == Coding::zstandard ? packer.pack({&plain, 1}, Packer::Effort::low) : plain);
  }
  CAIRN_ASSIGN(const Snapshot world, open_model(model_content(packs)));
  return use(World(world));
}

/// Fuzzes the leaves of metadata trees. An input is tried as each kind.
Result<void> metadata(const std::string& input) {
  CAIRN_ASSIGN(const Chunk leaf, decode_payload_chunk(as_bytes(input)));
  const auto blocks = block_entities_in({0, 0, 0}, leaf);
  const auto entities = entities_in({0, 0, 0}, leaf);
  const auto biomes = BiomeColumn::decode(leaf);
  if (blocks) {
    require(must(block_entities_in({0, 0, 0}, must(block_entity_leaf(*blocks)))) == *blocks,
            "block entities are stored as they are");
    for (const BlockEntity& each : *blocks) {
      const auto nbt = minecraft::NbtValue::parse(each.nbt);
      require(!nbt || must(minecraft::NbtValue::parse(nbt->bytes())).snbt() == nbt->snbt(),
              "NBT is written as it was read");
    }
  }
  if (biomes) {
    const BiomeColumn again = must(biomes->encode().and_then(BiomeColumn::decode));
    for (const Vec3i cell : {Vec3i(0, 0, 0), Vec3i(5, 9, 3), Vec3i(31, -1, 16)})
      require(again.at(cell) == biomes->at(cell), "biomes are stored as they are");
  }
  return blocks || entities || biomes ? Result<void>() : biomes.error();
}

/// Fuzzes the chunk of a base save into which an edit is merged.
Result<void> write_back(const std::string& input) {
  if (input.empty() || input[0] == 0) return fail(ErrorCode::damaged, "it names no compression");
  static const std::vector<Material> materials{must(block_material("chest"))};
  static const minecraft::PatchSettings settings{.materials = materials, .data_version = 3955};
  static minecraft::ChunkPatcher patcher(settings);
  minecraft::ChunkEdits edits{.has_biomes = true};
  edits.sections[0].push_back({.cell = {1, 1, 1}, .current = Voxel::of_material(0, materials[0])});
  edits.biomes.set_section({0, 0, 0}, {{edits.biomes.number("minecraft:desert")}});
  const Bytes bytes = as_bytes(input).subspan(1);
  CAIRN_ASSIGN(const minecraft::PatchedChunk patched,
               patcher.patch(edits, {static_cast<std::uint8_t>(input[0]), Buffer(bytes.begin(), bytes.end())}));
  if (!patched.root) return {};
  const Blob written = patched.root->bytes();
  require(minecraft::NbtTree().parse(written, written.size()).has_value(), "a patched chunk is valid NBT");
  return {};
}

constexpr std::array kTargets{
    Target{"vox", vox_seeds, any_file},
    Target{"vox-frames", vox_frame_seeds, vox_frames},
    Target{"kv6", kv6_seeds, any_file},
    Target{"kvx", kvx_seeds, any_file},
    Target{"npy", npy_seeds, any_file},
    Target{"npz", npz_seeds, any_file},
    Target{"voxlap", voxlap_seeds, any_file},
    Target{"slabs", slab_seeds, slabs},
    Target{"gzip", gzip_seeds, any_file},
    Target{"cairn", cairn_seeds, any_file},
    Target{"chunk", chunk_seeds, chunk},
    Target{"delta", delta_seeds, delta},
    Target{"records", record_seeds, records},
    Target{"metadata", metadata_seeds, metadata},
    Target{"job-note", job_note_seeds, job_note},
    Target{"nbt", schematic_seeds, nbt},
    Target{"schematic", schematic_seeds, any_file},
    Target{"entity-data", entity_data_seeds, entity_data},
    Target{"save-chunk", save_chunk_seeds, save_chunk},
    Target{"write-back", write_back_seeds, write_back},
    Target{"region", region_seeds, any_file},
    Target{"zip", zip_seeds, zipped_save},
    Target{"save-folder", save_folder_seeds, save_folder},
    Target{"bedrock-chunk", bedrock_chunk_seeds, bedrock_chunk},
    Target{"mcstructure", mcstructure_seeds, any_file},
    Target{"leveldb", leveldb_seeds, leveldb},
    Target{"leveldb-block", leveldb_block_seeds, leveldb_block},
    Target{"block-state", block_state_seeds, block_state},
    Target{"block-pattern", block_pattern_seeds, block_pattern},
    Target{"block-table", block_table_seeds, block_table},
    Target{"block-models", block_model_seeds, block_models},
    Target{"bsp", bsp_seeds, any_file},
    Target{"pak", pak_seeds, pak},
    Target{"gltf", gltf_seeds, gltf},
    Target{"draco", draco_seeds, draco_mesh},
    Target{"picture", image_seeds, image_file},
    Target{"environment-map", environment_map_seeds, environment_map},
    Target{"palette", palette_seeds, palette},
    Target{"obj", obj_seeds, obj},
    Target{"scene", scene_seeds, scene},
    Target{"script", script_seeds, script},
    Target{"camera-path", camera_path_seeds, camera_path},
    Target{"settings", settings_seeds, settings},
};

}  // namespace

std::span<const Target> targets() {
  static const std::vector<Target> all = [] {
    std::vector<Target> listed = site_targets();
    listed.insert(listed.begin(), kTargets.begin(), kTargets.end());
    return listed;
  }();
  return all;
}

}  // namespace cairn::fuzz
