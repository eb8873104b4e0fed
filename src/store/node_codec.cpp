#include "store/node_codec.hpp"

#include "base/error.hpp"
#include "store/chunk_model.hpp"

namespace cairn {
namespace {

/// Stands in place of a `ValueKind` for a child that is stored as a record.
constexpr std::uint8_t kStoredChild = 0;

tl::unexpected<Error> malformed_children() { return fail(ErrorCode::damaged, "its children break the format's rules"); }

void put_uniform(Blob& out, Voxel voxel, const MaterialNames& names) {
  if (voxel.is_uncolored()) {
    out.push_back(uncolored_kind);
  } else if (voxel.is_material()) {
    out.push_back(material_kind);
    put(out, names.name(voxel.material_id()));
  } else {
    out.push_back(voxel.is_derived() ? std::uint8_t{derived_kind} : voxel.opacity({}));
    put(out, color_of_payload(voxel.bits()));
  }
}

/// Returns air if the value is invalid.
Voxel read_uniform(Cursor& input, std::uint8_t kind, const MaterialNames& names) {
  if (kind == uncolored_kind) return Voxel::uncolored();
  if (kind == material_kind) return names.voxel(input.read<MaterialName>()).value_or(Voxel{});
  if (kind == derived_kind) return Voxel::derived(input.read<Color>());
  return kind >= Voxel::kFaintest ? Voxel::colored(input.read<Color>(), kind) : Voxel{};
}

/// Returns air if the slot is invalid.
Slot read_stored(Cursor& input, int level) {
  const StoredKey key{read_varint(input)};
  Slot slot{.content = key, .voxels = read_varint(input)};
  double volume = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint64_t min = read_varint(input);
    const std::uint64_t max = read_varint(input);
    if (min > max || max >> level_shift(level) != 0) return {};
    slot.bounds.min[axis] = static_cast<int>(min);
    slot.bounds.max[axis] = static_cast<int>(max);
    volume *= static_cast<double>(max - min + 1);
  }
  const bool fits = level_of(key) == level || (level == 0 && level_of(key) == kPayloadLevel);
  // Only a generated chunk, or a node above one, may have no count.
  const bool is_counted = !is_generated(key) && static_cast<double>(slot.voxels) <= volume;
  return fits && (slot.is_estimate() ? level > 0 || is_generated(key) : is_counted) ? slot : Slot{};
}

}  // namespace

void encode_node(const Node& node, const MaterialNames& names, Blob& out) {
  put(out, node.occupied);
  for (const Slot& slot : node.children) {
    if (slot.is_uniform()) {
      put_uniform(out, std::get<Chunk>(slot.content).uniform(), names);
      continue;
    }
    out.push_back(kStoredChild);
    put_varint(out, static_cast<std::uint64_t>(std::get<StoredKey>(slot.content)));
    put_varint(out, slot.voxels);
    for (int axis = 0; axis < 3; ++axis) {
      put_varint(out, slot.bounds.min[axis]);
      put_varint(out, slot.bounds.max[axis]);
    }
  }
}

Result<Node> decode_node(Cursor& input, int level, const MaterialNames& names) {
  const auto occupied = input.read<std::uint64_t>();
  Node node;
  node.children.reserve(std::popcount(occupied));
  for_each_bit(occupied, [&](int number) {
    const auto kind = input.read<std::uint8_t>();
    node.add(number, kind == kStoredChild ? read_stored(input, level)
                                          : Slot::of(Chunk(read_uniform(input, kind, names)), level));
  });
  if (input.overran() || node.occupied != occupied) return malformed_children();
  return node;
}

Result<NodePtr> decode_node_record(Bytes record, StoredKey key, const MaterialNames& names) {
  Cursor input(record);
  CAIRN_ASSIGN(Node node, decode_node(input, level_of(key) - 1, names));
  if (level_of(key) == 1) input.take(input.remaining() / kSummaryEntryBytes, kSummaryEntryBytes);
  if (!used_up(input) || node.children.empty()) return malformed_children();
  return std::make_shared<const Node>(std::move(node));
}

}  // namespace cairn
