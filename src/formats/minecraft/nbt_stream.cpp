#include "formats/minecraft/nbt_stream.hpp"

#include "base/error.hpp"

namespace cairn::minecraft {

NbtStream::NbtStream(OutputFile& file) : sink_(gzip_in_pieces([&file](Bytes packed) { return file.write(packed); })) {}

void NbtStream::start_array(NbtType type, std::string_view name, std::uint64_t length) {
  nbt_.array(type, name, {});
  bytes().resize(bytes().size() - 4);
  append_number(length, 4);
}

void NbtStream::start_list(std::string_view name, NbtType item_type, std::uint64_t length) {
  nbt_.open_list(name, item_type);
  nbt_.close();
  bytes().resize(bytes().size() - 4);
  append_number(length, 4);
}

void NbtStream::append_number(std::uint64_t value, int width) {
  while (width-- > 0) bytes().push_back(static_cast<std::uint8_t>(value >> (8 * width)));
}

Result<void> NbtStream::compress(bool is_last) {
  CAIRN_TRY(sink_(bytes(), is_last));
  bytes().clear();
  return {};
}

}  // namespace cairn::minecraft
