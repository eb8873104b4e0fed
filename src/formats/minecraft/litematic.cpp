// Litematica's schematics: any number of regions, each with a palette of its own.

#include <iterator>

#include "formats/minecraft/schematic_reader.hpp"

namespace cairn::minecraft {
namespace {

Result<void> read_litematic_blocks(const Nbt& region, Vec3i corner, Vec3i size, SchematicReader& reader) {
  constexpr std::ptrdiff_t kMaxEntries = 1 << 16;
  const Nbt& entries = region["BlockStatePalette"];
  if (std::ranges::distance(entries) > kMaxEntries)
    return fail(ErrorCode::too_large, "a palette passes the limit of 65,536 states");
  CAIRN_ASSIGN(NamedPalette palette, NamedPalette::of(entries, reader));
  const int bits = std::max(2, static_cast<int>(std::bit_width(palette.size() - 1)));
  const Bytes longs = region["BlockStates"].array(NbtType::long_array);
  if (volume_of(size) * bits > 8.0 * static_cast<double>(longs.size())) return too_few_blocks(size);

  EntitiesByCell entities(region["TileEntities"], size);
  return reader.blocks.fill(corner, size, [&](std::size_t first, std::span<Voxel> run) -> Result<void> {
    // Every full run ends on the boundary of a long.
    SectionCells places;
    unpack(longs.subspan(first / 8 * bits), bits, Packing::spanning, {places.data(), run.size()});
    for (std::size_t i = 0; i < run.size(); ++i) {
      if (places[i] >= palette.size()) return outside_palette();
      PaletteEntry* entry = &palette[places[i]];
      if (palette.is_legacy()) {
        CAIRN_ASSIGN(entry, palette.with_entity(places[i], entities, first + i));
      }
      run[i] = entry->voxel();
    }
    return {};
  });
}

Result<void> read_litematic_region(const Nbt& region, SchematicReader& reader) {
  const auto position = vector_of(region["Position"]);
  const auto extent = vector_of(region["Size"]);
  if (!position || !extent) return fail(ErrorCode::damaged, "a region has no position or size");
  // A negative size runs back from the position, but its cells are in the usual order.
  Vec3i corner = *position;
  Vec3i size = *extent;
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] < 0) corner[axis] += size[axis] + 1;
    size[axis] = std::abs(size[axis]);
  }
  CAIRN_TRY(read_litematic_blocks(region, corner, size, reader));

  const Box bounds{corner, corner + size - 1};
  reader.source.extent = reader.source.extent.joined(bounds);
  reader.metadata.place(corner, bounds);
  reader.metadata.add_block_entities(region["TileEntities"]);
  reader.metadata.count_ticks(region["PendingBlockTicks"]);
  reader.metadata.count_ticks(region["PendingFluidTicks"]);
  reader.metadata.place(*position, bounds);
  reader.metadata.add_entities(region["Entities"]);
  return {};
}

}  // namespace

Result<void> read_litematic(const Nbt& root, SchematicReader& reader) {
  const std::ptrdiff_t count = std::ranges::distance(root["Regions"]);
  for (const Nbt& region : root["Regions"]) CAIRN_TRY(read_litematic_region(region, reader));
  if (count > 1) reader.metadata.count("sub_regions", std::nullopt, count);
  return {};
}

}  // namespace cairn::minecraft
