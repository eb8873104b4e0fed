// Sponge schematics, versions 1 to 3.

#include "formats/common/cursor.hpp"
#include "formats/minecraft/schematic_reader.hpp"

namespace cairn::minecraft {
namespace {

/// Sponge's blocks and biomes: a compound of names with their numbers, and a varint for each cell.
class SpongeStream {
 public:
  static constexpr std::size_t kNone = ~std::size_t{0};

  SpongeStream(const Nbt& palette, const Nbt& data) : start_(data.array(NbtType::byte_array)), input_(start_) {
    for (const Nbt& entry : palette) {
      places_[entry.integer().value_or(-1)] = names_.size();
      names_.push_back(entry.name());
    }
  }

  std::span<const std::string_view> names() const { return names_; }
  const Cursor& input() const { return input_; }
  void rewind() { input_ = Cursor(start_); }

  /// Returns an index into `names`, or `kNone` at the end or for a number that the palette lacks.
  std::size_t next() {
    const auto number = static_cast<std::int64_t>(read_varint(input_));
    if (last_ == kNone || number != last_number_) {
      const auto found = places_.find(number);
      last_ = found != places_.end() ? found->second : kNone;
      last_number_ = number;
    }
    return input_.overran() ? kNone : last_;
  }

 private:
  Bytes start_;
  Cursor input_;
  std::vector<std::string_view> names_;
  std::unordered_map<std::int64_t, std::size_t> places_;
  std::size_t last_ = kNone;
  std::int64_t last_number_ = 0;
};

/// Reads each cell's biome in turn. Version 2 stores one layer of biomes, which applies to all layers.
class SpongeBiomes {
 public:
  SpongeBiomes(const Nbt& palette, const Nbt& data, PaletteCache& cache)
      : stream_(palette, data), is_empty_(stream_.input().remaining() == 0) {
    for (const std::string_view name : stream_.names()) biomes_.push_back(cache.biome(name));
  }

  Biome next() {
    if (is_empty_) return kPlains;
    if (stream_.input().remaining() == 0) stream_.rewind();
    const std::size_t place = stream_.next();
    return place != SpongeStream::kNone ? biomes_[place] : kPlains;
  }

 private:
  SpongeStream stream_;
  bool is_empty_;
  std::vector<Biome> biomes_;
};

/// Where each version keeps its parts.
struct SpongeParts {
  const Nbt& palette;
  const Nbt& data;
  const Nbt& block_entities;
  const Nbt& biome_palette;
  const Nbt& biome_data;
  bool has_biome_layers = false;

  static SpongeParts of(const Nbt& root, std::int64_t version) {
    if (version == 3) {
      const Nbt& blocks = root["Blocks"];
      return {blocks["Palette"],         blocks["Data"],         blocks["BlockEntities"],
              root["Biomes"]["Palette"], root["Biomes"]["Data"], true};
    }
    return {root["Palette"], root["BlockData"], root[root["TileEntities"].exists() ? "TileEntities" : "BlockEntities"],
            root["BiomePalette"], root["BiomeData"]};
  }
};

Result<NamedPalette> sponge_palette(const SpongeStream& stream, SchematicReader& reader) {
  std::vector<BlockState> states;
  for (const std::string_view name : stream.names()) {
    CAIRN_TRY(reader.budget.hold(256 + 8 * name.size()));
    CAIRN_ASSIGN(states.emplace_back(), parse_entry(name));
  }
  return NamedPalette::of(std::move(states), reader, false);
}

Result<void> read_sponge_blocks(const SpongeParts& parts, Vec3i size, SpongeBiomes& biomes, SchematicReader& reader) {
  SpongeStream blocks(parts.palette, parts.data);
  CAIRN_ASSIGN(NamedPalette palette, sponge_palette(blocks, reader));
  if (volume_of(size) > static_cast<double>(blocks.input().remaining())) return too_few_blocks(size);
  EntitiesByCell entities(parts.block_entities, size);
  const auto read_run = [&](std::size_t first, std::span<Voxel> run) -> Result<void> {
    for (std::size_t i = 0; i < run.size(); ++i) {
      const std::size_t place = blocks.next();
      if (place == SpongeStream::kNone) return blocks.input().overran() ? too_few_blocks(size) : outside_palette();
      PaletteEntry* entry = &palette[place];
      if (palette.is_legacy()) {
        CAIRN_ASSIGN(entry, palette.with_entity(place, entities, first + i));
      }
      run[i] = entry->voxel(biomes.next());
    }
    return {};
  };
  CAIRN_TRY(reader.blocks.fill({}, size, read_run));
  if (!used_up(blocks.input())) return too_few_blocks(size);
  return {};
}

Result<void> keep_sponge_biomes(const SpongeParts& parts, Vec3i size, SchematicReader& reader) {
  SpongeStream stream(parts.biome_palette, parts.biome_data);
  const auto stored = static_cast<double>(stream.input().remaining());
  if (stored < volume_of({size.x, 1, size.z})) return {};
  const std::vector<std::string> names(stream.names().begin(), stream.names().end());
  return keep_biomes(
      size, !parts.has_biome_layers || stored < volume_of(size), names, [&] { return stream.next(); }, reader);
}

/// In version 3, `Offset` runs from the player to the corner. Before that, WorldEdit has it hold the corner's place in
/// the world, and keeps the other vector in `Metadata`.
void read_sponge_offset(const Nbt& root, std::int64_t version, MinecraftSource& source) {
  const std::optional<Vec3i> offset = vector_of(root["Offset"]);
  const std::optional<Vec3i> to_corner = version == 3 ? offset : worldedit_vector(root["Metadata"], "WEOffset");
  if (to_corner) source.anchor = -*to_corner;
  const std::optional<Vec3i> player = vector_of(root["Metadata"]["WorldEdit"]["Origin"]);
  if (version < 3) source.copied_from = offset;
  if (version == 3 && player) source.copied_from = *player + offset.value_or(Vec3i(0));
}

}  // namespace

Result<void> read_sponge(const Nbt& root, SchematicReader& reader) {
  const std::int64_t version = root["Version"].integer().value_or(1);
  if (version < 1 || version > 3) {
    return fail(ErrorCode::unsupported, "this is a Sponge schematic of version {}; Cairn reads 1 to 3", version);
  }
  CAIRN_ASSIGN(const Vec3i size, size_of(root));
  const SpongeParts parts = SpongeParts::of(root, version);
  CAIRN_TRY(reader.budget.hold(parts.palette.raw().size() + parts.biome_palette.raw().size(), 32));
  SpongeBiomes biomes(parts.biome_palette, parts.biome_data, reader.cache);
  if (version != 3 || root["Blocks"].exists()) CAIRN_TRY(read_sponge_blocks(parts, size, biomes, reader));
  CAIRN_TRY(keep_sponge_biomes(parts, size, reader));

  read_sponge_offset(root, version, reader.source);
  reader.source.extent = Box{Vec3i(0), size - 1};
  reader.metadata.place({}, reader.source.extent);
  reader.metadata.add_block_entities(parts.block_entities);
  // Before version 3, WorldEdit gives entities their places in the world.
  if (version < 3) reader.metadata.place(-reader.source.copied_from.value_or(Vec3i(0)), reader.source.extent);
  reader.metadata.add_entities(root["Entities"]);
  return {};
}

}  // namespace cairn::minecraft
