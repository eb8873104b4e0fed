#include "formats/minecraft/schematic_reader.hpp"

#include "blocks/block_list.hpp"
#include "formats/minecraft/legacy_entities.hpp"

namespace cairn::minecraft {

namespace {

constexpr std::int64_t kFarthestCell = (1 << 30) - 1;

}  // namespace

std::optional<Vec3i> vector_of(const Nbt& tag) {
  Vec3i vector{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto part = tag.integer_count() == 3 ? tag.integer_at(axis) : tag[std::array{"x", "y", "z"}[axis]].integer();
    if (!part || *part < -kFarthestCell || *part > kFarthestCell) return std::nullopt;
    vector[axis] = static_cast<int>(*part);
  }
  return vector;
}

Result<Vec3i> size_of(const Nbt& root) {
  Vec3i size{};
  for (int axis = 0; axis < 3; ++axis) {
    const char* key = std::array{"Width", "Height", "Length"}[axis];
    const std::int64_t given = root[key].integer().value_or(-1);
    const std::int64_t length = root[key].type() == NbtType::int16 ? given & 0xFFFF : given;
    if (length < 0 || length > 0xFFFF) return fail(ErrorCode::damaged, "the schematic's {} is missing or wrong", key);
    size[axis] = static_cast<int>(length);
  }
  return size;
}

std::optional<Vec3i> worldedit_vector(const Nbt& tag, std::string_view prefix) {
  std::optional<Vec3i> vector;
  for (int axis = 0; axis < 3; ++axis) {
    const auto part = tag[fmt::format("{}{}", prefix, "XYZ"[axis])].integer();
    if (!part || *part < -kFarthestCell || *part > kFarthestCell) continue;
    if (!vector) vector = Vec3i(0);
    (*vector)[axis] = static_cast<int>(*part);
  }
  return vector;
}

namespace {

/// Reads the cells of one layer of sections. An index from `known` on counts as no biome.
void read_biome_layer(Vec3i size, std::size_t known, const std::function<std::size_t()>& next,
                      std::span<BiomeSection> layer) {
  const int across = (size.x + 15) / 16;
  for (int y = 0; y < size.y; ++y) {
    for (int z = 0; z < size.z; ++z) {
      for (int x = 0; x < size.x; ++x) {
        const std::size_t index = next();
        layer[(z >> 4) * across + (x >> 4)].numbers[y << 8 | (z & 15) << 4 | (x & 15)] =
            index < known ? static_cast<std::uint16_t>(index + 1) : 0;
      }
    }
  }
}

}  // namespace

Result<void> keep_biomes(Vec3i size, bool is_flat, std::span<const std::string> names,
                         const std::function<std::size_t()>& next, SchematicReader& reader) {
  if (names.empty() || volume_of(size) == 0) return {};
  const Vec3i sections = (size + 15) / 16;
  const std::size_t cells = is_flat ? 256 : kSectionCells;
  CAIRN_TRY(reader.budget.hold(static_cast<std::uint64_t>(sections.x) * sections.z,
                               2 * cells + std::size_t{100} * sections.y));
  const std::size_t known = std::min<std::size_t>(names.size(), 0xFFFF);
  for (int level = 0; level < (is_flat ? 1 : sections.y); ++level) {
    // Until they are stored, the numbers are 1 + the index in `names`.
    std::vector layer(static_cast<std::size_t>(sections.x) * sections.z,
                      BiomeSection{std::vector<std::uint16_t>(cells)});
    read_biome_layer({size.x, is_flat ? 1 : std::min(16, size.y - 16 * level), size.z}, known, next, layer);
    for (int i = 0; i < std::ssize(layer); ++i) {
      Vec3i section(i % sections.x, level, i / sections.x);
      BiomeColumn& column = reader.metadata.kept.biomes_at(16 * section);
      layer[i].shrink();
      CAIRN_TRY(reader.budget.hold(layer[i].numbers.size(), 3));
      for (std::uint16_t& number : layer[i].numbers) number = number != 0 ? column.number(names[number - 1]) : 0;
      for (; section.y < (is_flat ? sections.y : level + 1); ++section.y) column.set_section(section, layer[i]);
    }
  }
  return {};
}

tl::unexpected<Error> too_few_blocks(Vec3i size) {
  return fail(ErrorCode::damaged, "the schematic's blocks do not fit its size of {} x {} x {}", size.x, size.y, size.z);
}

tl::unexpected<Error> outside_palette() {
  return fail(ErrorCode::damaged, "a block has a number that its palette lacks");
}

const Nbt& EntitiesByCell::at(std::size_t cell) {
  if (!found_) {
    found_.emplace();
    for (const Nbt& entity : list_) {
      const auto position = vector_of(entity["Pos"].exists() ? entity["Pos"] : entity);
      if (!position || !Box{Vec3i(0), size_ - 1}.contains(*position)) continue;
      (*found_)[(static_cast<std::size_t>(position->y) * size_.z + position->z) * size_.x + position->x] = &entity;
    }
  }
  const auto entity = found_->find(cell);
  return entity != found_->end() ? *entity->second : Nbt::missing();
}

Result<NamedPalette> NamedPalette::of(std::vector<BlockState> states, SchematicReader& reader, bool legacy_by_default) {
  // Sponge's first version has no data version. It is from 1.13.2 if its names are modern.
  constexpr int kVersionOfFirstFiles = 1631;
  const int data_version = reader.data_version.value_or(legacy_by_default ? kUnknownDataVersion : kVersionOfFirstFiles);
  const bool is_legacy = has_legacy_names(states, reader.data_version, legacy_by_default);
  NamedPalette palette(reader.cache);
  for (BlockState& state : states) {
    if (is_legacy) {
      CAIRN_TRY(reader.budget.work(30'000));
      palette.legacy_.push_back(FlattenedBlock::of(state).value_or(FlattenedBlock{state, kFirstModdedBlock}));
      state = palette.legacy_.back().state;
    }
    CAIRN_ASSIGN(palette.entries_.emplace_back(),
                 reader.cache.named(state.text(), is_legacy ? kUnknownDataVersion : data_version));
  }
  return palette;
}

Result<NamedPalette> NamedPalette::of(const Nbt& list, SchematicReader& reader) {
  std::vector<BlockState> states;
  for (const Nbt& item : list) {
    CAIRN_TRY(reader.budget.hold(256 + 8 * item.raw().size()));
    CAIRN_ASSIGN(states.emplace_back(), entry_text(item).and_then(parse_entry));
  }
  if (list.type() != NbtType::list || states.empty()) return fail(ErrorCode::damaged, "a palette is missing or empty");
  return of(std::move(states), reader, true);
}

Result<PaletteEntry*> NamedPalette::in_context(std::size_t place, const LegacyNeighbors& neighbors, const Nbt& entity) {
  const LegacyState legacy = minecraft::in_context(block(place), neighbors, entity);
  if (legacy == block(place)) return entries_[place];
  PaletteEntry*& known = placed_[{place, legacy}];
  if (known == nullptr) {
    CAIRN_ASSIGN(known, cache_->named(legacy_[place].in_context(legacy).text(), kUnknownDataVersion));
  }
  return known;
}

Result<PaletteEntry*> NamedPalette::with_entity(std::size_t place, EntitiesByCell& entities, std::size_t cell) {
  if (!has_state_in_entity(block(place))) return entries_[place];
  return in_context(place, [](Vec3i /*step*/) { return LegacyBlock{0}; }, entities.at(cell));
}

}  // namespace cairn::minecraft
