#include "world/generation.hpp"

#include "base/error.hpp"
#include "world/column_draft.hpp"
#include "world/derive_colors.hpp"

namespace cairn {
namespace {

// From its lowest bit, a generated key has the level, the low bits of y, x, z and the tier.
constexpr int kKeyYShift = 4;
constexpr int kKeyXShift = 12;
constexpr int kKeyZShift = 34;
constexpr int kKeyTierShift = 56;
constexpr std::uint64_t kKeyYMask = 0xFF;
constexpr int kKeyPlaneBits = 22;

struct KeyedCell {
  int tier = 0;
  Vec3i cell{};
  int level = 0;
};

StoredKey generated_key(const KeyedCell& place) {
  const auto field = [](int value) { return static_cast<std::uint64_t>(value) & ((1u << kKeyPlaneBits) - 1); };
  return StoredKey{kGeneratedBit | field(place.tier) << kKeyTierShift | field(place.cell.z) << kKeyZShift |
                   field(place.cell.x) << kKeyXShift | (field(place.cell.y) & kKeyYMask) << kKeyYShift |
                   field(place.level)};
}

KeyedCell cell_of_key(StoredKey key, const Box& bounds) {
  const auto bits = static_cast<std::uint64_t>(key);
  const auto field = [&](int shift) {
    return static_cast<int>(static_cast<std::int64_t>(bits << (64 - kKeyPlaneBits - shift)) >> (64 - kKeyPlaneBits));
  };
  const auto tier = static_cast<int>(bits >> kKeyTierShift & 31);
  const auto level = static_cast<int>(bits & 15);
  const int floor = bounds.min.y >> std::min(tier + level_shift(level), 31);
  const auto rise = static_cast<int>(((bits >> kKeyYShift) - static_cast<std::uint64_t>(floor)) & kKeyYMask);
  return {tier, {field(kKeyXShift), floor + rise, field(kKeyZShift)}, level};
}

KeyOfCell keys_of_tier(int tier) {
  return [tier](Vec3i cell, int level) { return generated_key({tier, cell, level}); };
}

/// A column is made alone, so its sides count as exposed.
Result<void> derive_column(std::vector<PlacedChunk>& column, std::span<const Material> materials) {
  std::vector<Vec3i> places;
  for (const PlacedChunk& each : column) {
    if (each.chunk.has_uncolored()) places.push_back(each.index);
  }
  if (places.empty()) return {};
  CAIRN_ASSIGN(const Index plain, Index{}.with(column));
  CAIRN_ASSIGN(const Index derived, derive_colors(plain, places, plain, materials));
  for (PlacedChunk& each : column) {
    CAIRN_ASSIGN(each.chunk, derived.chunk(each.index));
  }
  return {};
}

}  // namespace

Result<void> check_endless(const Endless& endless) {
  constexpr int kReach = TieredGenerator::kMaxReach;
  const Box& bounds = endless.bounds;
  if (bounds.empty()) return fail(ErrorCode::invalid_argument, "an endless world's generator needs bounds");
  const bool is_near = Box{Vec3i(-kReach), Vec3i(kReach - 1)}.contains(bounds);
  if (is_near && bounds.max.y - bounds.min.y < Generator::kMaxHeight) return {};
  return fail(ErrorCode::too_large,
              "an endless world's generator must stay within {} of the origin, and be at most {} high", kReach,
              Generator::kMaxHeight);
}

Index generated_tier(const Endless& endless, int tier, std::shared_ptr<ChunkSource> source) {
  return {root_over(endless.bounds.at_tier(tier), keys_of_tier(tier)), std::move(source), tier};
}

Index unedited_detail(const WorldState& state) {
  return state.endless ? generated_tier(*state.endless, 0, state.tiers[0].source()) : Index{};
}

std::uint64_t generated_column(StoredKey key) { return static_cast<std::uint64_t>(key) & ~(kKeyYMask << kKeyYShift); }

Result<Generation> Generation::of(Endless endless, std::shared_ptr<const TieredGenerator> generator,
                                  std::shared_ptr<const MaterialList> table) {
  constexpr auto kBad = ErrorCode::invalid_argument;
  if (generator->name() != endless.generator)
    return fail(kBad, "this world was made by the generator '{}', not '{}'", endless.generator, generator->name());
  const auto changed = [&](std::string_view what) {
    return fail(kBad, "the generator '{}' has other {} than when this world was made", endless.generator, what);
  };
  if (generator->bounds() != endless.bounds) return changed("bounds");
  std::vector<Voxel> voxels;
  for (const Material& material : generator->materials()) {
    const std::optional<std::uint32_t> id = table->find(material);
    if (!id) return changed("materials");
    voxels.push_back(Voxel::of_material(*id, material));
  }
  Generation made(std::move(endless));
  made.generator_ = std::move(generator);
  made.table_ = std::move(table);
  made.voxels_ = std::move(voxels);
  return made;
}

NodePtr Generation::node(StoredKey key) const {
  const auto [tier, cell, level] = cell_of_key(key, endless_.bounds);
  return std::make_shared<const Node>(
      node_over(endless_.bounds.at_tier(tier), cell * 4, level - 1, keys_of_tier(tier)));
}

Result<std::vector<Generation::Made>> Generation::column(StoredKey key) const {
  if (generator_ == nullptr) {
    return fail(ErrorCode::unsupported,
                "only edits are stored in this endless world; the rest needs its generator '{}'", endless_.generator);
  }
  const auto [tier, cell, level] = cell_of_key(key, endless_.bounds);
  const Box all = endless_.bounds.at_tier(tier);
  if (level != 0 || tier >= tier_count_for(endless_.bounds) || !all.at_tier(kChunkShift).contains(cell))
    return fail(ErrorCode::damaged, "it lies outside its generator's bounds");
  Box cells = chunk_box(cell);
  cells.min.y = all.min.y;
  cells.max.y = all.max.y;
  CAIRN_ASSIGN(std::vector<Chunk> chunks, ColumnDraft::generate(*generator_, voxels_, cells.clipped(all), tier));
  std::vector<PlacedChunk> placed;
  for (Vec3i place = chunk_of(cells.min); Chunk & chunk : chunks) {
    placed.push_back({place, std::move(chunk)});
    ++place.y;
  }
  CAIRN_TRY(derive_column(placed, *table_));
  std::vector<Made> made;
  made.reserve(placed.size());
  for (PlacedChunk& each : placed) made.push_back({generated_key({tier, each.index}), std::move(each.chunk)});
  return made;
}

}  // namespace cairn
