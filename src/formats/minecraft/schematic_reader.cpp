#include "formats/minecraft/schematic_reader.hpp"

#include "blocks/block_list.hpp"
#include "formats/minecraft/legacy_entities.hpp"

namespace cairn::minecraft {

std::optional<Vec3i> vector_of(const Nbt& tag) {
  constexpr std::int64_t kFarthest = (1 << 30) - 1;
  Vec3i vector{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto part = tag.integer_count() == 3 ? tag.integer_at(axis) : tag[std::array{"x", "y", "z"}[axis]].integer();
    if (!part || *part < -kFarthest || *part > kFarthest) return std::nullopt;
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

bool has_worldedit_offset(const Nbt& tag) {
  for (const Nbt& member : tag) {
    if (matches("WEOffset* WEOrigin*", member.name()) && member.integer().value_or(0) != 0) return true;
  }
  return vector_of(tag["WorldEdit"]["Origin"]).value_or(Vec3i(0)) != Vec3i(0);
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
