#include "site/chunk_pack.hpp"

#include "site/modelled_chunks.hpp"
#include "store/chunk_codec.hpp"

namespace cairn::published {

Blob encode_chunk_pack(std::span<const Chunk> chunks, Coding coding, const MaterialNames& names, Packer& packer) {
  if (coding == Coding::modelled) {
    Blob file = start_pack(coding);
    encode_modelled(chunks, names, file);
    return file;
  }
  PackContent content;
  for (const Chunk& chunk : chunks) {
    std::optional<Sections> sections = encode_material_chunk(chunk, names);
    if (!sections) sections = encode_chunk(chunk, names);
    Blob& record = content.records.emplace_back();
    for (const Blob& section : *sections) put_bytes(record, section);
  }
  return encode_pack(content, packer);
}

Result<std::vector<Chunk>> decode_chunk_pack(Bytes file, const MaterialNames& names, Packer& packer) {
  CAIRN_ASSIGN(const auto body, body_of_pack(file));
  if (body.first == Coding::modelled) return decode_modelled(body.second, kQuarterChunks, names);
  CAIRN_ASSIGN(const PackContent content, decode_pack(file, packer));
  if (content.records.size() > kQuarterChunks) return malformed_pack();
  std::vector<Chunk> chunks;
  for (const Blob& record : content.records) {
    CAIRN_ASSIGN(chunks.emplace_back(), decode_chunk(record, names));
  }
  return chunks;
}

}  // namespace cairn::published
