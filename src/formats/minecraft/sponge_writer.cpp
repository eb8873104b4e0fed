// Writes Sponge schematics of versions 2 and 3, with the offsets where WorldEdit keeps them.

#include "blocks/entity_data.hpp"
#include "formats/minecraft/schematic_biomes.hpp"

namespace cairn::minecraft {
namespace {

/// Version 3 needs WorldEdit 7.3. For 1.20.5 and later there is no older one.
constexpr int kFirstTargetOfSponge3 = 3837;

NbtValue cell_array(Vec3i cell) { return NbtValue::of_array(NbtType::int_array, {cell.x, cell.y, cell.z}); }

void write_sponge_header(const SchematicSource& source, int version, NbtWriter& nbt) {
  nbt.integer(NbtType::int32, "Version", version);
  nbt.integer(NbtType::int32, "DataVersion", source.target());
  for (int axis = 0; axis < 3; ++axis)
    nbt.integer(NbtType::int16, std::array{"Width", "Height", "Length"}[axis], source.size()[axis]);
  const Vec3i offset = source.paste_offset().value_or(Vec3i(0));
  const std::optional<Vec3i> corner = source.corner_in_save();
  cell_array(version == 3 ? offset : corner.value_or(Vec3i(0))).write(nbt, "Offset");
  nbt.open_compound("Metadata");
  for (int axis = 0; axis < 3 && version == 2; ++axis)
    nbt.integer(NbtType::int32, std::array{"WEOffsetX", "WEOffsetY", "WEOffsetZ"}[axis], offset[axis]);
  if (version == 3 && corner) {
    nbt.open_compound("WorldEdit");
    cell_array(*corner - offset).write(nbt, "Origin");
    nbt.close();
  }
  nbt.close();
}

/// Version 2 adds `Id` and `Pos` to the game's own tags, and version 3 puts those in `Data`.
NbtValue sponge_entry(NbtValue nbt, NbtValue position, int version) {
  NbtValue id = nbt["id"];
  NbtValue entry = NbtValue::compound();
  if (version == 3) {
    entry.set("Data", std::move(nbt));
  } else {
    entry = std::move(nbt);
    entry.take("id");
  }
  entry.set("Id", std::move(id));
  entry.set("Pos", std::move(position));
  return entry;
}

Result<void> write_sponge_blocks(SchematicSource& source, int version, NbtStream& out) {
  NbtWriter& nbt = out.nbt();
  if (version == 3) nbt.open_compound("Blocks");
  if (version == 2) nbt.integer(NbtType::int32, "PaletteMax", std::ssize(source.palette()));
  nbt.open_compound("Palette");
  std::uint64_t data_bytes = 0;
  for (int number = 0; number < std::ssize(source.palette()); ++number) {
    nbt.integer(NbtType::int32, source.palette()[number].text(), number);
    data_bytes += source.counts()[number] * varint_size(number);
  }
  nbt.close();

  out.start_array(NbtType::byte_array, version == 3 ? "Data" : "BlockData", data_bytes);
  CAIRN_TRY(source.for_each_row([&](Vec3i /*first*/, std::span<const std::uint32_t> row) {
    for (const std::uint32_t number : row) put_varint(out.bytes(), number);
    return out.drain();
  }));
  CAIRN_TRY(write_compounds(out, "BlockEntities", source.block_entities(), [&](const BlockEntity& each, NbtValue data) {
    return sponge_entry(std::move(data), cell_array(each.cell), version);
  }));
  if (version == 3) nbt.close();
  return {};
}

Result<void> write_sponge_biomes(SchematicBiomes& biomes, int version, NbtStream& out) {
  NbtWriter& nbt = out.nbt();
  if (version == 3) nbt.open_compound("Biomes");
  if (version == 2) nbt.integer(NbtType::int32, "BiomePaletteMax", std::ssize(biomes.palette()));
  nbt.open_compound(version == 3 ? "Palette" : "BiomePalette");
  for (const auto& [name, number] : biomes.palette()) nbt.integer(NbtType::int32, name, number);
  nbt.close();
  CAIRN_TRY(biomes.write_data(out, version == 3 ? "Data" : "BiomeData"));
  if (version == 3) nbt.close();
  return {};
}

Result<void> write_sponge_entities(const SchematicSource& source, int version, NbtStream& out) {
  // WorldEdit puts a clipboard's corner here, and moves each entity's own tags from there when it pastes.
  const Vec3i unplaced = version == 3 ? source.paste_offset().value_or(Vec3i(0)) : Vec3i(0);
  const Vec3d corner(source.corner_in_save().value_or(unplaced));
  return write_compounds(out, "Entities", source.entities(), [&](const Entity& each, NbtValue data) {
    place_entity(data, corner + each.position);
    // WorldEdit refuses the whole file if an entity has no rotation.
    const NbtValue zero = NbtValue::of_real(NbtType::float32, 0);
    if (!data["Rotation"].exists()) data.set("Rotation", NbtValue::of_list({zero, zero}));
    return sponge_entry(std::move(data),
                        vector_list(NbtType::float64, version == 3 ? each.position : corner + each.position), version);
  });
}

}  // namespace

Result<void> write_sponge(SchematicSource& source, NbtStream& out) {
  const int version = source.target() >= kFirstTargetOfSponge3 ? 3 : 2;
  CAIRN_ASSIGN(SchematicBiomes biomes, SchematicBiomes::count(source, version == 2));
  if (biomes.empty()) source.lose_tints();
  if (!source.paste_offset()) source.place_corner_at(Vec3i(0));
  CAIRN_TRY(source.check_losses());

  if (version == 3) out.nbt().open_compound("");
  out.nbt().open_compound("Schematic");
  write_sponge_header(source, version, out.nbt());
  CAIRN_TRY(write_sponge_blocks(source, version, out));
  if (!biomes.empty()) CAIRN_TRY(write_sponge_biomes(biomes, version, out));
  if (!source.entities().empty()) CAIRN_TRY(write_sponge_entities(source, version, out));
  out.nbt().close();
  if (version == 3) out.nbt().close();
  return {};
}

}  // namespace cairn::minecraft
