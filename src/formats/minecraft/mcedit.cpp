// MCEdit's schematics of numeric ids, with what WorldEdit, Schematica and their forks have added to them.

#include "blocks/biome_names.hpp"
#include "formats/minecraft/legacy_entities.hpp"
#include "formats/minecraft/schematic_reader.hpp"
#include "platform/numbers.hpp"

namespace cairn::minecraft {
namespace {

/// Schematica and WorldEdit's forks list names with their ids, and MCEdit lists ids with their names.
Result<void> read_id_table(const Nbt& table, SchematicReader& reader) {
  for (const Nbt& entry : table) {
    CAIRN_TRY(reader.budget.hold(128 + entry.name().size() + entry.raw().size()));
    if (const auto id = entry.integer()) {
      reader.registries.ids[static_cast<std::uint32_t>(entry.type() == NbtType::int16 ? *id & 0xFFFF : *id)] =
          entry.name();
    } else if (std::uint32_t number = 0; read_number(entry.name(), number).error == std::errc()) {
      reader.registries.ids[number] = entry.text();
    }
  }
  return {};
}

/// The arrays that hold each cell's id and data value.
class McEditCells {
 public:
  explicit McEditCells(const Nbt& root)
      : ids_(root["Blocks"].array(NbtType::byte_array)),
        data_(root["Data"].array(NbtType::byte_array)),
        high_data_(root["AddData"].array(NbtType::byte_array)),
        id_bytes_(root["Add"].array(NbtType::byte_array)),
        id_halves_{root["AddBlocks"].array(NbtType::byte_array), root["AddBlocks2"].array(NbtType::byte_array)} {
    // WorldEdit puts the even cell in the low nibble of a byte, and other writers put it in the high nibble.
    const bool by_worldedit = root["WEOffsetX"].exists() || root["WEOriginX"].exists();
    low_half_ = by_worldedit ? 0 : 1;
    // Schematica's fork for extended ids has a whole byte for each cell.
    if (id_halves_[0].size() == ids_.size() && ids_.size() > 2) id_bytes_ = std::exchange(id_halves_[0], {});
    // The forks for extended ids use the whole data byte. Other writers may leave garbage in its high nibble.
    if (root["BlockMapping"].exists() || root["SchematicaMapping"].exists() || !high_data_.empty()) data_mask_ = 255;
  }

  bool fit(Vec3i size) const {
    return volume_of(size) == static_cast<double>(ids_.size()) && data_.size() == ids_.size();
  }

  LegacyBlock block(std::size_t cell, LegacyBlocks& blocks) const {
    const auto byte = [&](Bytes bytes) -> std::uint32_t { return cell < bytes.size() ? bytes[cell] : 0; };
    const auto half = [&](Bytes bytes) -> std::uint32_t {
      return cell / 2 < bytes.size() ? bytes[cell / 2] >> (cell % 2 == low_half_ ? 0 : 4) & 15 : 0;
    };
    const std::uint32_t id = ids_[cell] | byte(id_bytes_) << 8 | half(id_halves_[0]) << 8 | half(id_halves_[1]) << 12;
    return blocks.block(id, (data_[cell] & data_mask_) | byte(high_data_) << 8);
  }

 private:
  Bytes ids_;
  Bytes data_;
  Bytes high_data_;
  Bytes id_bytes_;
  std::array<Bytes, 2> id_halves_;
  std::size_t low_half_ = 0;
  std::uint32_t data_mask_ = 15;
};

Result<void> read_mcedit_blocks(const Nbt& root, Vec3i size, SchematicReader& reader) {
  const McEditCells cells(root);
  if (!cells.fit(size)) return too_few_blocks(size);
  LegacyBlocks& blocks = reader.cache.legacy_blocks();
  EntitiesByCell entities(root["TileEntities"], size);
  const Bytes biomes = root["Biomes"].array(NbtType::byte_array);
  const bool has_biomes = biomes.size() == static_cast<std::size_t>(size.x) * size.z;
  std::size_t here = 0;
  std::uint64_t looks_around = 0;
  const LegacyNeighbors neighbors = [&](Vec3i step) -> LegacyBlock {
    ++looks_around;
    const Vec3i at = Vec3i(here % size.x, here / size.x / size.z, here / size.x % size.z) + step;
    if (!Box{Vec3i(0), size - 1}.contains(at)) return 0;
    return cells.block((static_cast<std::size_t>(at.y) * size.z + at.z) * size.x + at.x, blocks);
  };
  const auto voxel_here = [&] {
    const LegacyBlock block = cells.block(here, blocks);
    if (block == 0) return Voxel{};
    const Nbt& entity = has_state_in_entity(block) ? entities.at(here) : Nbt::missing();
    PaletteEntry* entry = reader.cache.numbered(in_context(block, neighbors, entity));
    return entry->voxel(has_biomes && entry->is_tinted() ? BiomeTable::numbered(biomes[here % biomes.size()])
                                                         : kPlains);
  };
  return reader.blocks.fill({}, size, [&](std::size_t first, std::span<Voxel> run) {
    const std::size_t known = blocks.limit();
    for (here = first; here < first + run.size(); ++here) run[here - first] = voxel_here();
    reader.budget.spend(5 * std::exchange(looks_around, 0));
    return reader.budget.hold(blocks.limit() - known, 1024);
  });
}

}  // namespace

Result<void> read_mcedit(const Nbt& root, SchematicReader& reader) {
  if (const std::string_view kind = root["Materials"].text(); !kind.empty() && kind != "Alpha") {
    return fail(ErrorCode::unsupported, "this schematic has {:.20} blocks; Cairn reads Java Edition's, called Alpha",
                kind);
  }
  CAIRN_ASSIGN(const Vec3i size, size_of(root));
  for (const char* key : {"BlockIDs", "SchematicaMapping", "BlockMapping"}) CAIRN_TRY(read_id_table(root[key], reader));
  CAIRN_TRY(read_mcedit_blocks(root, size, reader));

  if (const Bytes biomes = root["Biomes"].array(NbtType::byte_array);
      biomes.size() == static_cast<std::size_t>(size.x) * size.z) {
    std::vector<std::string> names(255);  // The last number stands for none.
    for (int id = 0; id < std::ssize(names); ++id) names[id] = biome_of_number(id);
    CAIRN_TRY(keep_biomes(size, true, names, [next = biomes.begin()]() mutable { return *next++; }, reader));
  }

  MinecraftSource& source = reader.source;
  source.extent = Box{Vec3i(0), size - 1};
  source.copied_from = worldedit_vector(root, "WEOrigin");
  if (const auto to_corner = worldedit_vector(root, "WEOffset")) source.anchor = -*to_corner;
  reader.metadata.place({}, source.extent);
  reader.metadata.add_block_entities(root["TileEntities"]);
  reader.metadata.count_ticks(root["TileTicks"]);
  // WorldEdit gives entities their places in the world.
  reader.metadata.place(-source.copied_from.value_or(Vec3i(0)), source.extent);
  reader.metadata.add_entities(root["Entities"]);
  return {};
}

}  // namespace cairn::minecraft
