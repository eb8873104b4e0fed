#include "base/error.hpp"
#include "nbt/nbt_value.hpp"
#include "world/biome_column.hpp"
#include "world/entities.hpp"
#include "world/world_state.hpp"

namespace cairn {

Result<const Index*> WorldState::tier(int number) const {
  if (number < 0 || number >= std::ssize(tiers)) {
    return fail(ErrorCode::invalid_argument, "there is no tier {}; this world's coarsest is tier {}", number,
                tiers.size() - 1);
  }
  return &tiers[number];
}

const Index& WorldState::tree(Metadata kind) const {
  static const Index empty;
  const auto found = metadata.find(kind);
  return found != metadata.end() ? found->second : empty;
}

void WorldState::set_tree(Metadata kind, Index index) {
  if (index.voxel_count() == 0) {
    metadata.erase(kind);
  } else {
    metadata.insert_or_assign(kind, std::move(index));
  }
}

Snapshot::Snapshot() : state_(std::make_shared<const WorldState>()) {}

const Source& Snapshot::source() const { return state_->source; }

std::span<const Material> Snapshot::materials() const { return state_->materials(); }

LodRule Snapshot::lod_rule() const { return state_->lod_rule; }

double Snapshot::metres_per_voxel() const { return state_->metres_per_voxel; }

Result<std::optional<std::string>> Snapshot::block_entity(Vec3i cell) const {
  std::optional<std::string> text;
  const auto describe = [&](const BlockEntity& found) -> Result<void> {
    CAIRN_ASSIGN(const minecraft::NbtValue nbt, minecraft::NbtValue::parse(found.nbt));
    text = nbt.snbt();
    return {};
  };
  CAIRN_TRY(for_each_block_entity(state_->tree(Metadata::block_entities), {cell, cell}, describe));
  return text;
}

Result<std::string> Snapshot::biome(Vec3i cell) const {
  CAIRN_ASSIGN(const BiomeColumn column,
               state_->tree(Metadata::biomes).chunk(BiomeColumn::place_of(cell)).and_then(BiomeColumn::decode));
  return column.at(cell);
}

std::uint64_t Snapshot::memory_bytes() const {
  std::uint64_t bytes = state_->materials().size_bytes();
  for (const Index& index : state_->tiers) bytes += index.memory_bytes();
  for (const auto& [kind, index] : state_->metadata) bytes += index.memory_bytes();
  return bytes;
}

Streaming Snapshot::streaming() const {
  const auto& source = state_->tiers[0].source();
  return source != nullptr ? source->streaming() : Streaming{};
}

}  // namespace cairn
