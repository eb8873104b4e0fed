#include "nbt/nbt_writer.hpp"

#include <cassert>

namespace cairn::minecraft {

void NbtWriter::integer(NbtType type, std::string_view name, std::int64_t value) {
  start_tag(type, name);
  append_number(value, width_of(type));
}

void NbtWriter::real(NbtType type, std::string_view name, double value) {
  start_tag(type, name);
  append_number(type == NbtType::float32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                         : std::bit_cast<std::uint64_t>(value),
                width_of(type));
}

void NbtWriter::text(std::string_view name, std::string_view value) {
  start_tag(NbtType::string, name);
  append_text(value);
}

void NbtWriter::array(NbtType type, std::string_view name, std::span<const std::int64_t> values) {
  start_tag(type, name);
  append_number(values.size(), 4);
  for (const std::int64_t value : values) append_number(value, width_of(type));
}

void NbtWriter::copy(std::string_view name, const Nbt& tag) {
  start_tag(tag.type(), name);
  bytes_.insert(bytes_.end(), tag.raw().begin(), tag.raw().end());
}

void NbtWriter::open_compound(std::string_view name) {
  start_tag(NbtType::compound, name);
  open_.push_back({NbtType::compound, bytes_.size()});
}

void NbtWriter::open_list(std::string_view name, NbtType item_type) {
  start_tag(NbtType::list, name);
  bytes_.push_back(static_cast<std::uint8_t>(item_type));
  append_number(0, 4);
  open_.push_back({NbtType::list, bytes_.size()});
}

void NbtWriter::close() {
  const Open closed = open_.back();
  open_.pop_back();
  if (closed.type == NbtType::compound) {
    bytes_.push_back(static_cast<std::uint8_t>(NbtType::end));
  } else {
    set_number(closed.start - 4, closed.items, 4);
  }
}

void NbtWriter::start_tag(NbtType type, std::string_view name) {
  if (!open_.empty() && open_.back().type == NbtType::list) {
    ++open_.back().items;
    return;
  }
  bytes_.push_back(static_cast<std::uint8_t>(type));
  append_text(name);
}

void NbtWriter::append_number(std::uint64_t value, std::size_t width) {
  bytes_.resize(bytes_.size() + width);
  set_number(bytes_.size() - width, value, width);
}

void NbtWriter::append_text(std::string_view value) {
  assert(value.size() <= kMaxNbtStringBytes);
  append_number(value.size(), 2);
  bytes_.insert(bytes_.end(), value.begin(), value.end());
}

void NbtWriter::set_number(std::size_t offset, std::uint64_t value, std::size_t width) {
  for (std::size_t byte = 0; byte < width; ++byte)
    bytes_[offset + (order_ == std::endian::little ? byte : width - 1 - byte)] =
        static_cast<std::uint8_t>(value >> (8 * byte));
}

}  // namespace cairn::minecraft
