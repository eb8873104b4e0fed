// Writes the game's own structure files.

#include "base/losses.hpp"
#include "blocks/entity_data.hpp"
#include "formats/minecraft/listed_air.hpp"
#include "formats/minecraft/schematic_writer.hpp"

namespace cairn::minecraft {
namespace {

Result<void> write_structure_blocks(SchematicSource& source, ListedAir& air, std::uint64_t count, NbtStream& out) {
  out.start_list("blocks", NbtType::compound, count);
  std::span<const BlockEntity> waiting = source.block_entities();
  NbtWriter& nbt = out.nbt();
  return source.for_each_row([&](Vec3i cell, std::span<const std::uint32_t> row) -> Result<void> {
    for (; cell.x < std::ssize(row); ++cell.x) {
      CAIRN_ASSIGN(const bool is_listed, row[cell.x] != 0 ? true : air.fits() ? air.is_wanted(cell) : false);
      if (!is_listed) continue;
      // These are the members of the item, which an end tag follows.
      out.start_list("pos", NbtType::int32, 3);
      for (int axis = 0; axis < 3; ++axis) out.append_number(cell[axis], 4);
      nbt.integer(NbtType::int32, "state", row[cell.x]);
      if (!waiting.empty() && waiting.front().cell == cell) {
        CAIRN_ASSIGN(const NbtValue data, NbtValue::parse(waiting.front().nbt));
        data.write(nbt, "nbt");
        waiting = waiting.subspan(1);
      }
      out.bytes().push_back(static_cast<std::uint8_t>(NbtType::end));
      CAIRN_TRY(out.drain());
    }
    return {};
  });
}

NbtValue structure_entity(const Entity& entity, NbtValue data) {
  place_entity(data, entity.position);
  NbtValue entry = NbtValue::compound();
  entry.set("pos", vector_list(NbtType::float64, entity.position));
  entry.set("blockPos", vector_list(NbtType::int32, Vec3d(anchor_of(data, entity.position))));
  entry.set("nbt", std::move(data));
  return entry;
}

}  // namespace

Result<void> write_structure(SchematicSource& source, NbtStream& out) {
  const std::uint64_t air = source.counts()[0];
  if (source.volume() - air > kMostListedBlocks) {
    return fail(
        ErrorCode::too_large,
        "{}: {} blocks pass the limit of {} for a structure file; write a .schem, or choose a smaller part with "
        "SaveOptions::region",
        source.path().string(), source.volume() - air, kMostListedBlocks);
  }
  ListedAir listed(source);
  CAIRN_ASSIGN(const std::uint64_t wanted_air, listed.count_wanted(source));
  add_loss(source.losses(), "listed_air", listed.fits() ? 0 : wanted_air);
  source.lose_tints();
  source.place_corner_at(Vec3i(0));
  CAIRN_TRY(source.check_losses());

  out.nbt().open_compound("");
  out.nbt().integer(NbtType::int32, "DataVersion", source.target());
  vector_list(NbtType::int32, Vec3d(source.size())).write(out.nbt(), "size");
  CAIRN_TRY(write_palette_list(out, "palette", source));
  CAIRN_TRY(write_structure_blocks(source, listed, source.volume() - air + (listed.fits() ? wanted_air : 0), out));
  CAIRN_TRY(write_compounds(out, "entities", source.entities(), structure_entity));
  out.nbt().close();
  return {};
}

}  // namespace cairn::minecraft
