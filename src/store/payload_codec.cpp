#include "store/payload_codec.hpp"

#include "base/error.hpp"

namespace cairn {

Blob encode_payload_chunk(const Chunk& chunk) {
  using Corner = glm::vec<3, std::uint8_t>;
  Blob out;
  put(out, std::array{Corner(chunk.bounds().min), Corner(chunk.bounds().max)});
  put(out, static_cast<std::uint16_t>(chunk.voxel_count()));
  put_bytes(out, chunk.payload());
  return out;
}

Result<Chunk> decode_payload_chunk(Bytes bytes) {
  Cursor input(bytes);
  const auto corners = input.read<std::array<glm::vec<3, std::uint8_t>, 2>>();
  const Box bounds{corners[0], corners[1]};
  const int count = input.read<std::uint16_t>();
  if (input.remaining() == 0 || bounds.empty() || !chunk_box({0, 0, 0}).contains(bounds) || count == 0 ||
      count > kChunkCells) {
    return fail(ErrorCode::damaged, "its content breaks the format's rules");
  }
  return Chunk::of_payload(input.rest(), bounds, count);
}

}  // namespace cairn
