#include "formats/minecraft/schematics.hpp"

#include "formats/common/cursor.hpp"
#include "formats/minecraft/schematic_reader.hpp"
#include "formats/minecraft/schematic_writer.hpp"

namespace cairn {
namespace minecraft {
namespace {

struct SchematicFormat {
  const char* name;
  const char* version_key;
  Result<void> (*read)(const Nbt&, SchematicReader&);
  int unstated_version = 1343;  ///< That of a file that states none. This is 1.12.2, and 1631 is 1.13.2.
};

Result<SchematicFormat> format_by_keys(const Nbt& root) {
  if (root["Regions"].type() == NbtType::compound)
    return SchematicFormat{"litematic", "MinecraftDataVersion", read_litematic};
  if (root["Blocks"].type() == NbtType::byte_array) return SchematicFormat{"mcedit", "DataVersion", read_mcedit};
  if (root["Width"].exists() || root["BlockData"].exists())
    return SchematicFormat{"sponge", "DataVersion", read_sponge, 1631};
  if (root["blocks"].type() == NbtType::list && root["size"].exists()) {
    return SchematicFormat{"structure", "DataVersion", read_structure};
  }
  if (root["Data"]["LevelName"].exists() || root["Data"]["DataVersion"].exists()) {
    return fail(ErrorCode::unsupported, "this is a Minecraft save's level.dat, which has no blocks; give its folder");
  }
  return fail(ErrorCode::unsupported,
              "this NBT file is no schematic; Cairn reads .schem, .litematic, .schematic and structure files");
}

/// NBT starts with a compound with a short, printable name, and then a tag of a known type with a printable name.
bool is_nbt(Bytes bytes) {
  Cursor input(bytes);
  const auto plain_name = [&] {
    const auto size = input.read<std::array<std::uint8_t, 2>>();
    const Bytes name = input.take(size[1]);
    return size[0] == 0 && std::ranges::all_of(name, [](std::uint8_t letter) { return letter >= ' '; }) ? name.size()
                                                                                                        : 256;
  };
  if (input.read<NbtType>() != NbtType::compound || plain_name() == 256) return false;
  const auto type = input.read<NbtType>();
  return type != NbtType::end && type <= NbtType::long_array && plain_name() % 256 != 0;
}

template <auto Write>
Result<Losses> write_with(const WorldState& world, const std::filesystem::path& path, const SaveOptions& options) {
  return write_schematic(world, path, options, Write);
}

}  // namespace

Result<WorldState> read_schematic(Bytes bytes, const Reading& reading) {
  // A structure file has four tags for each block.
  constexpr std::size_t kMaxSchematicTags = 1 << 25;
  NbtTree tree;
  CAIRN_ASSIGN(const Nbt* top, tree.parse(bytes, kMaxSchematicTags));
  CAIRN_TRY(reading.budget.hold(tree.tag_count(), sizeof(Nbt)));
  const Nbt& root = (*top)["Schematic"].exists() ? (*top)["Schematic"] : *top;
  CAIRN_ASSIGN(const SchematicFormat format, format_by_keys(root));
  SchematicReader reader(reading);
  if (const auto stated = root[format.version_key].integer()) reader.data_version = static_cast<int>(*stated);
  if (const std::string newer = describe_newer_version(reader.data_version.value_or(0)); !newer.empty())
    reading.warn(newer);
  reader.source.data_version = reader.metadata.data_version =
      std::max(reader.data_version.value_or(format.unstated_version), 0);
  CAIRN_TRY(format.read(root, reader));
  reader.metadata.count("overlapping_blocks", std::nullopt, reader.blocks.replaced());

  CAIRN_ASSIGN(WorldState state, reader.metadata.kept.finish().and_then([&](MetadataLeaves leaves) {
    leaves[Metadata::listed_cells] = std::move(reader.listed_cells);
    return reader.blocks.finish(std::move(leaves));
  }));
  state.source = {.format = format.name, .skipped = std::move(reader.skipped), .minecraft = reader.source};
  if (reader.source.extent.empty()) state.source.minecraft.extent = {};
  return state;
}

}  // namespace minecraft

Format schematic_format() {
  return {.name = "sponge",
          .recognize = minecraft::is_nbt,
          .read = minecraft::read_schematic,
          .extension = ".schem",
          .write = minecraft::write_with<minecraft::write_sponge>,
          .zipped_extensions = ".litematic .nbt .schem .schematic",
          .held_metadata = {.block_entities = true, .entities = true, .biomes = true, .offset = true}};
}

// `schematic_format` reads these two as well.

Format litematic_format() {
  return {.name = "litematic",
          .extension = ".litematic",
          .write = minecraft::write_with<minecraft::write_litematic>,
          .held_metadata = {.block_entities = true, .entities = true, .offset = true}};
}

Format structure_format() {
  return {.name = "structure",
          .extension = ".nbt",
          .write = minecraft::write_with<minecraft::write_structure>,
          .held_metadata = {.block_entities = true, .entities = true}};
}

}  // namespace cairn
