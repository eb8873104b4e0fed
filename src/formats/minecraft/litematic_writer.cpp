// Writes Litematica's schematics, with one region.

#include "base/losses.hpp"
#include "blocks/entity_data.hpp"
#include "formats/minecraft/schematic_writer.hpp"

namespace cairn::minecraft {
namespace {

/// Litematica refuses a file of a later version than its own. It went to 6 with 1.18, and to 7 with 1.20.5.
int litematic_version(int target) {
  if (target >= 3837) return 7;
  return target >= 2860 ? 6 : 5;
}

NbtValue with_xyz(NbtValue compound, Vec3i cell) {
  for (int axis = 0; axis < 3; ++axis)
    compound.set(std::array{"x", "y", "z"}[axis], NbtValue::of_integer(NbtType::int32, cell[axis]));
  return compound;
}

/// The region's place about the schematic's origin. A part of a save starts at the origin, or it would be out of sight.
Vec3i region_position(const SchematicSource& source) {
  constexpr Box kNearOrigin{Vec3i(-0xFFFF), Vec3i(0xFFFF)};
  const bool keeps_place = !source.options().region && !is_whole_world(source.world().source.minecraft) &&
                           kNearOrigin.contains(source.box().min);
  return source.paste_offset().value_or(keeps_place ? source.box().min : Vec3i(0));
}

void write_litematic_header(const SchematicSource& source, std::string_view name, NbtWriter& nbt) {
  const int version = litematic_version(source.target());
  nbt.integer(NbtType::int32, "Version", version);
  if (version >= 6) nbt.integer(NbtType::int32, "SubVersion", 1);
  nbt.integer(NbtType::int32, "MinecraftDataVersion", source.target());
  nbt.open_compound("Metadata");
  nbt.text("Name", name);
  nbt.text("Author", "");
  nbt.text("Description", "");
  nbt.integer(NbtType::int32, "RegionCount", 1);
  nbt.integer(NbtType::int32, "TotalVolume", static_cast<std::int64_t>(source.volume()));
  nbt.integer(NbtType::int32, "TotalBlocks", static_cast<std::int64_t>(source.volume() - source.counts()[0]));
  // The same world always gives the same bytes.
  for (const char* key : {"TimeCreated", "TimeModified"}) nbt.integer(NbtType::int64, key, 0);
  with_xyz(NbtValue::compound(), source.size()).write(nbt, "EnclosingSize");
  nbt.close();
}

/// The numbers run on from one long to the next, whatever the game's version.
Result<void> write_litematic_states(SchematicSource& source, NbtStream& out) {
  const int bits = std::max(2, static_cast<int>(std::bit_width(source.palette().size() - 1)));
  out.start_array(NbtType::long_array, "BlockStates", (source.volume() * bits + 63) / 64);
  std::uint64_t word = 0;
  int filled = 0;
  CAIRN_TRY(source.for_each_row([&](Vec3i /*first*/, std::span<const std::uint32_t> row) {
    for (const std::uint64_t number : row) {
      word |= number << filled;
      filled += bits;
      if (filled < 64) continue;
      out.append_number(word, 8);
      filled -= 64;
      word = number >> (bits - filled);
    }
    return out.drain();
  }));
  if (filled > 0) out.append_number(word, 8);
  return {};
}

}  // namespace

Result<void> write_litematic(SchematicSource& source, NbtStream& out) {
  constexpr std::size_t kMostStates = std::size_t{1} << 16;
  if (source.palette().size() > kMostStates) {
    return fail(ErrorCode::too_large, "{}: the palette passes the limit of {} states; write a .schem",
                source.path().string(), kMostStates);
  }
  const Vec3i position = region_position(source);
  source.lose_tints();
  if (!source.paste_offset()) source.place_corner_at(position);
  const bool knows_origin = source.world().source.minecraft.copied_from.value_or(Vec3i(0)) != Vec3i(0);
  add_loss(source.losses(), "offset", knows_origin && source.options().tier == 0 ? 1 : 0);
  CAIRN_TRY(source.check_losses());

  NbtWriter& nbt = out.nbt();
  const std::string name = to_modified_utf8(source.path().stem().string());
  nbt.open_compound("");
  write_litematic_header(source, name, nbt);
  nbt.open_compound("Regions");
  nbt.open_compound(name);
  with_xyz(NbtValue::compound(), position).write(nbt, "Position");
  with_xyz(NbtValue::compound(), source.size()).write(nbt, "Size");
  CAIRN_TRY(write_palette_list(out, "BlockStatePalette", source));
  CAIRN_TRY(write_litematic_states(source, out));
  CAIRN_TRY(write_compounds(out, "TileEntities", source.block_entities(), [](const BlockEntity& each, NbtValue data) {
    return with_xyz(std::move(data), each.cell);
  }));
  CAIRN_TRY(write_compounds(out, "Entities", source.entities(), [](const Entity& each, NbtValue data) {
    place_entity(data, each.position);
    return data;
  }));
  for (const char* key : {"PendingBlockTicks", "PendingFluidTicks"}) out.start_list(key, NbtType::compound, 0);
  for (int compounds = 0; compounds < 3; ++compounds) nbt.close();
  return {};
}

}  // namespace cairn::minecraft
