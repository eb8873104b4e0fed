#include "world/entities.hpp"

#include <cmath>
#include <set>

#include "base/error.hpp"
#include "nbt/nbt_value.hpp"
#include "world/metadata.hpp"

namespace cairn {
namespace {

constexpr Vec3i within_chunk(Vec3i cell) { return cell & (kChunkSize - 1); }

Result<Chunk> checked_leaf(Bytes payload, const Box& bounds, std::size_t cells, Vec3i near) {
  if (payload.size() <= Chunk::kMaxPayloadBytes) return Chunk::of_payload(payload, bounds, static_cast<int>(cells));
  return fail(ErrorCode::too_large, "the entities around {},{},{} pass the limit of {} MiB for 32 x 32 x 32 blocks",
              near.x, near.y, near.z, Chunk::kMaxPayloadBytes >> 20);
}

tl::unexpected<Error> malformed_entities(Vec3i place) {
  const Vec3i corner = chunk_box(place).min;
  return fail(ErrorCode::damaged, "the entities of the chunk at {},{},{} break the format's rules", corner.x, corner.y,
              corner.z);
}

Blob read_nbt(Cursor& input) {
  const Bytes bytes = input.take(read_varint(input));
  return {bytes.begin(), bytes.end()};
}

}  // namespace

std::optional<Vec3i> Entity::cell() const {
  Vec3i whole{};
  for (int axis = 0; axis < 3; ++axis) {
    if (!(position[axis] >= -0x1p31 && position[axis] < 0x1p31)) return std::nullopt;
    whole[axis] = static_cast<int>(std::floor(position[axis]));
  }
  return whole;
}

Result<Chunk> block_entity_leaf(std::vector<BlockEntity> all) {
  if (all.empty()) return Chunk();
  std::map<Vec3i, const BlockEntity*, CellOrder> by_cell;
  for (const BlockEntity& each : all) by_cell[within_chunk(each.cell)] = &each;
  Blob out;
  Box bounds;
  for (const auto& [cell, each] : by_cell) {
    bounds = bounds.joined({cell, cell});
    put(out, static_cast<std::uint16_t>(cell.z << 10 | cell.x << 5 | cell.y | (each->is_blank ? 1 << 15 : 0)));
    put(out, each->data_version);
    put_text(out, as_text(each->nbt));
  }
  return checked_leaf(out, bounds, by_cell.size(), all[0].cell);
}

Result<Chunk> entity_leaf(std::span<const Entity> all) {
  if (all.empty()) return Chunk();
  Blob out;
  Box bounds;
  Vec3i cell{};
  std::set<Vec3i, CellOrder> cells;
  for (const Entity& each : all) {
    cell = each.cell().value_or(cell);
    cells.insert(cell);
    bounds = bounds.joined({within_chunk(cell), within_chunk(cell)});
    put(out, each.position);
    put(out, each.data_version);
    put_text(out, as_text(each.nbt));
  }
  return checked_leaf(out, bounds, cells.size(), cell);
}

Result<std::vector<BlockEntity>> block_entities_in(Vec3i place, const Chunk& leaf) {
  std::vector<BlockEntity> all;
  Cursor input(leaf.payload());
  for (int last = -1; input.remaining() != 0;) {
    const int bits = input.read<std::uint16_t>();
    if ((bits & 0x7FFF) <= std::exchange(last, bits & 0x7FFF)) return malformed_entities(place);
    all.push_back({chunk_box(place).min + within_chunk({bits >> 5, bits, bits >> 10}), input.read<int>(),
                   bits >> 15 != 0, read_nbt(input)});
  }
  if (input.overran()) return malformed_entities(place);
  return all;
}

Result<std::vector<Entity>> entities_in(Vec3i place, const Chunk& leaf) {
  std::vector<Entity> all;
  for (Cursor input(leaf.payload()); input.remaining() != 0;) {
    all.push_back({input.read<Vec3d>(), input.read<int>(), read_nbt(input)});
    const std::optional<Vec3i> cell = all.back().cell();
    if (input.overran() || !cell || chunk_of(*cell) != place) return malformed_entities(place);
  }
  return all;
}

Result<void> for_each_block_entity(const Index& tree, const Box& region,
                                   const std::function<Result<void>(BlockEntity)>& visit) {
  return for_each_leaf(tree, region, [&](Vec3i place, const Chunk& leaf) -> Result<void> {
    CAIRN_ASSIGN(std::vector<BlockEntity> all, block_entities_in(place, leaf));
    for (BlockEntity& each : all) {
      if (region.contains(each.cell)) CAIRN_TRY(visit(std::move(each)));
    }
    return {};
  });
}

Result<void> for_each_entity(const Index& tree, const Box& region, const std::function<Result<void>(Entity)>& visit) {
  return for_each_leaf(tree, region, [&](Vec3i place, const Chunk& leaf) -> Result<void> {
    CAIRN_ASSIGN(std::vector<Entity> all, entities_in(place, leaf));
    for (Entity& each : all) {
      if (const auto cell = each.cell(); cell && region.contains(*cell)) CAIRN_TRY(visit(std::move(each)));
    }
    return {};
  });
}

bool same_data(const BlockEntity* a, const BlockEntity* b) {
  const bool a_is_blank = a == nullptr || a->is_blank;
  const bool b_is_blank = b == nullptr || b->is_blank;
  if (a_is_blank || b_is_blank) return a_is_blank == b_is_blank;
  if (a->nbt == b->nbt) return true;
  auto first = minecraft::NbtValue::parse(a->nbt);
  auto second = minecraft::NbtValue::parse(b->nbt);
  if (!first || !second) return false;
  // The block decides the id, which some formats leave out. The other key is a chunk's note to itself.
  for (const char* key : {"id", "keepPacked"}) {
    first->take(key);
    second->take(key);
  }
  return *first == *second;
}

const BlockEntity* block_entity_at(std::span<const BlockEntity> sorted, Vec3i cell) {
  const auto found = std::ranges::lower_bound(sorted, cell, CellOrder{}, &BlockEntity::cell);
  return found != sorted.end() && found->cell == cell ? &*found : nullptr;
}

}  // namespace cairn
