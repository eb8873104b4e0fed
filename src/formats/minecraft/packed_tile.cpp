#include "formats/minecraft/packed_tile.hpp"
#include "store/node_codec.hpp"

namespace cairn::minecraft {

Blob encode_tile(const PackedTile& tile, const MaterialNames& names) {
  Blob out;
  put_varint(out, tile.chunks.size());
  for (const auto& [index, slot, frame, tree, states] : tile.chunks) {
    put(out, index);
    put_varint(out, tree ? 1 + static_cast<int>(*tree) : 0);
    put_text(out, as_text(frame));
    if (frame.empty()) {
      put(out, names.name(std::get<Chunk>(slot.content).uniform().material_id()));
    } else {
      put(out, slot.bounds);
      put_varint(out, slot.voxels);
    }
  }
  put_varint(out, tile.omissions.counts.size());
  for (const auto& [reason, count] : tile.omissions.counts) {
    put_text(out, reason);
    put_varint(out, count);
  }
  put_varint(out, tile.omissions.unfinished_with_blocks);
  put(out, tile.omissions.newest_version);
  for (const std::string& message : tile.omissions.damage) put_text(out, message);
  return out;
}

std::optional<PackedTile> decode_tile(Bytes bytes, const MaterialNames& names) {
  Cursor input(bytes);
  PackedTile tile;
  for (std::uint64_t left = read_varint(input); left != 0 && !input.overran(); --left) {
    PackedChunk& chunk = tile.chunks.emplace_back(PackedChunk{input.read<Vec3i>()});
    if (const std::uint64_t tree = read_varint(input); tree != 0) chunk.tree = static_cast<Metadata>(tree - 1);
    put_bytes(chunk.frame, input.take(read_varint(input)));
    if (chunk.frame.empty()) {
      chunk.slot = Slot::of(Chunk(names.voxel(input.read<MaterialName>()).value_or(Voxel{})));
    } else {
      chunk.slot = {make_key(0, chunk.tree ? kPayloadLevel : 0), input.read<Box>(), read_varint(input)};
    }
    if (chunk.slot.is_air()) return std::nullopt;
  }
  for (std::uint64_t left = read_varint(input); left != 0 && !input.overran(); --left) {
    const std::string reason = read_text(input);
    tile.omissions.counts[reason] = read_varint(input);
  }
  tile.omissions.unfinished_with_blocks = read_varint(input);
  tile.omissions.newest_version = input.read<int>();
  while (input.remaining() != 0) tile.omissions.damage.push_back(read_text(input));
  return used_up(input) ? std::optional(std::move(tile)) : std::nullopt;
}

Blob encode_materials(std::span<const Material> materials) {
  Blob out;
  for (const Material& material : materials) put_text(out, as_text(encode_material(material)));
  return out;
}

std::vector<Material> decode_materials(Bytes bytes) {
  std::vector<Material> materials;
  for (Cursor input(bytes); input.remaining() != 0;) {
    if (auto material = decode_material(input.take(read_varint(input)))) materials.push_back(std::move(*material));
  }
  return materials;
}

}  // namespace cairn::minecraft
