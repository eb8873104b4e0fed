#include "base/error.hpp"
#include "nbt/nbt_value.hpp"
#include "world/biome_column.hpp"
#include "world/entities.hpp"
#include "world/world_state.hpp"

namespace cairn {

Snapshot::Snapshot() : state_(std::make_shared<const SnapshotState>(WorldState{})) {}

const Source& Snapshot::source() const { return state_->full_detail().source; }

bool Snapshot::is_endless() const { return state_->full_detail().endless.has_value(); }

std::span<const Material> Snapshot::materials() const { return state_->full_detail().materials(); }

LodRule Snapshot::lod_rule() const { return state_->full_detail().lod_rule; }

double Snapshot::metres_per_voxel() const { return state_->full_detail().metres_per_voxel; }

Result<std::optional<std::string>> Snapshot::block_entity(Vec3i cell) const {
  std::optional<std::string> text;
  const auto describe = [&](const BlockEntity& found) -> Result<void> {
    CAIRN_ASSIGN(const minecraft::NbtValue nbt, minecraft::NbtValue::parse(found.nbt));
    text = nbt.snbt();
    return {};
  };
  CAIRN_TRY(for_each_block_entity(state_->full_detail().tree(Metadata::block_entities), {cell, cell}, describe));
  return text;
}

Result<std::string> Snapshot::biome(Vec3i cell) const {
  CAIRN_ASSIGN(
      const BiomeColumn column,
      state_->full_detail().tree(Metadata::biomes).chunk(BiomeColumn::place_of(cell)).and_then(BiomeColumn::decode));
  return column.at(cell);
}

std::uint64_t Snapshot::memory_bytes() const {
  std::uint64_t bytes = state_->full_detail().materials().size_bytes();
  for (const Index& index : state_->whole().tiers) bytes += index.memory_bytes();
  for (const auto& [kind, index] : state_->full_detail().metadata) bytes += index.memory_bytes();
  return bytes;
}

Streaming Snapshot::streaming() const {
  const auto& source = state_->full_detail().tiers[0].source();
  return source != nullptr ? source->streaming() : Streaming{};
}

}  // namespace cairn
