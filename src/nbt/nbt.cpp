#include "nbt/nbt.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "base/error.hpp"

namespace cairn::minecraft {
namespace {

constexpr int kMaxNbtDepth = 512;
constexpr Nbt kMissingTag;

template <typename Unsigned>
Unsigned unsigned_at(const std::uint8_t* at, bool is_little_endian) {
  if (!is_little_endian) return big_endian<Unsigned>(at);
  std::array<std::uint8_t, sizeof(Unsigned)> reversed{};
  std::reverse_copy(at, at + sizeof(Unsigned), reversed.begin());
  return big_endian<Unsigned>(reversed.data());
}

constexpr bool is_integer(NbtType type) { return type >= NbtType::int8 && type <= NbtType::int64; }
constexpr bool is_number(NbtType type) { return type >= NbtType::int8 && type <= NbtType::float64; }

std::int64_t signed_at(const std::uint8_t* at, NbtType type, bool is_little_endian) {
  switch (type) {
    case NbtType::int8: return static_cast<std::int8_t>(*at);
    case NbtType::int16: return static_cast<std::int16_t>(unsigned_at<std::uint16_t>(at, is_little_endian));
    case NbtType::int32: return static_cast<std::int32_t>(unsigned_at<std::uint32_t>(at, is_little_endian));
    default: return static_cast<std::int64_t>(unsigned_at<std::uint64_t>(at, is_little_endian));
  }
}

double real_at(const std::uint8_t* at, NbtType type, bool is_little_endian) {
  if (is_integer(type)) return static_cast<double>(signed_at(at, type, is_little_endian));
  if (type == NbtType::float64) return std::bit_cast<double>(unsigned_at<std::uint64_t>(at, is_little_endian));
  return static_cast<double>(std::bit_cast<float>(unsigned_at<std::uint32_t>(at, is_little_endian)));
}

}  // namespace

const Nbt& Nbt::missing() { return kMissingTag; }

const Nbt& Nbt::operator[](std::string_view key) const {
  if (type_ != NbtType::compound) return kMissingTag;
  for (const Nbt& member : *this) {
    if (member.name() == key) return member;
  }
  return kMissingTag;
}

bool Nbt::holds_anything() const {
  if (type_ == NbtType::compound) return std::ranges::any_of(*this, &Nbt::holds_anything);
  // An empty list may still state a type, in its first byte.
  return raw().find_first_not_of('\0', type_ == NbtType::list ? 1 : 0) != std::string_view::npos;
}

std::optional<std::int64_t> Nbt::integer() const {
  return is_integer(type_) ? std::optional(signed_at(payload_, type_, is_little_endian_)) : std::nullopt;
}

std::optional<double> Nbt::number() const {
  return is_number(type_) ? std::optional(real_at(payload_, type_, is_little_endian_)) : std::nullopt;
}

std::string_view Nbt::text() const { return type_ == NbtType::string ? raw().substr(2) : std::string_view(); }

Bytes Nbt::array(NbtType type) const { return type_ == type ? Bytes(payload_ + 4, size_ - 4) : Bytes(); }

NbtType Nbt::element_type() const {
  switch (type_) {
    case NbtType::byte_array: return NbtType::int8;
    case NbtType::int_array: return NbtType::int32;
    case NbtType::long_array: return NbtType::int64;
    case NbtType::list: return static_cast<NbtType>(*payload_);
    default: return NbtType::end;
  }
}

std::size_t Nbt::integer_count() const {
  return is_integer(element_type())
             ? unsigned_at<std::uint32_t>(payload_ + (type_ == NbtType::list ? 1 : 0), is_little_endian_)
             : 0;
}

std::int64_t Nbt::integer_at(std::size_t place) const {
  return signed_at(payload_ + (type_ == NbtType::list ? 5 : 4) + place * width_of(element_type()), element_type(),
                   is_little_endian_);
}

std::optional<double> Nbt::number_at(std::size_t place) const {
  const NbtType type = element_type();
  if (is_integer(type))
    return place < integer_count() ? std::optional(static_cast<double>(integer_at(place))) : std::nullopt;
  if (!is_number(type) || place >= unsigned_at<std::uint32_t>(payload_ + 1, is_little_endian_)) return std::nullopt;
  return real_at(payload_ + 5 + place * width_of(type), type, is_little_endian_);
}

Result<const Nbt*> NbtTree::parse(Bytes bytes, std::size_t most_tags) {
  if (bytes.size() > std::numeric_limits<std::uint32_t>::max()) {
    return fail(ErrorCode::too_large, "its NBT passes the limit of 4 GiB");
  }
  if (bytes.size() < 3 || bytes[0] != static_cast<std::uint8_t>(NbtType::compound)) {
    return fail(ErrorCode::damaged, "it does not start with an NBT compound");
  }
  tags_.clear();
  most_tags_ = most_tags;
  end_ = bytes.data() + bytes.size();
  const auto name_size = unsigned_at<std::uint16_t>(&bytes[1], is_little_endian_);
  const std::uint8_t* payload = skip(bytes.data() + 3, name_size);
  if (payload != nullptr && add(NbtType::compound, name_size, payload, 0) != nullptr) return tags_.data();
  if (fault_ == nullptr) return fail(ErrorCode::too_large, "its NBT passes the limit of {} tags", most_tags);
  return fail(ErrorCode::damaged, "its NBT {}", fault_);
}

const std::uint8_t* NbtTree::refuse(const char* fault) {
  fault_ = fault;
  return nullptr;
}

const std::uint8_t* NbtTree::skip(const std::uint8_t* at, std::uint64_t count) {
  return count <= static_cast<std::uint64_t>(end_ - at) ? at + count : refuse("is cut short, or has a wrong length");
}

const std::uint8_t* NbtTree::add(NbtType type, std::uint16_t name_size, const std::uint8_t* at, int depth) {
  if (type == NbtType::end || type > NbtType::long_array) return refuse("has a tag of an unknown type");
  if (depth > kMaxNbtDepth) return refuse("is nested deeper than the limit of 512");
  const std::size_t place = tags_.size();
  if (place == most_tags_) return refuse(nullptr);
  tags_.emplace_back();

  const std::uint8_t* after = nullptr;
  if (is_number(type)) {
    after = skip(at, width_of(type));
  } else if (type == NbtType::compound) {
    after = add_members(at, depth + 1);
  } else if (type == NbtType::list) {
    after = add_items(at, depth + 1);
  } else if (type == NbtType::string) {
    if (skip(at, 2) != nullptr) after = skip(at + 2, unsigned_at<std::uint16_t>(at, is_little_endian_));
  } else if (skip(at, 4) != nullptr) {
    after = skip(at + 4, unsigned_at<std::uint32_t>(at, is_little_endian_) * width_of(type));
  }
  if (after == nullptr) return nullptr;

  Nbt& tag = tags_[place];
  tag.payload_ = at;
  tag.size_ = static_cast<std::uint32_t>(after - at);
  tag.tags_ = static_cast<std::uint32_t>(tags_.size() - place);
  tag.name_size_ = name_size;
  tag.type_ = type;
  tag.is_little_endian_ = is_little_endian_;
  return after;
}

const std::uint8_t* NbtTree::add_members(const std::uint8_t* at, int depth) {
  while (at != nullptr && skip(at, 1) != nullptr) {
    if (*at == 0) return at + 1;
    if (skip(at, 3) == nullptr) break;
    const auto name_size = unsigned_at<std::uint16_t>(at + 1, is_little_endian_);
    const std::uint8_t* payload = skip(at + 3, name_size);
    at = payload != nullptr ? add(static_cast<NbtType>(*at), name_size, payload, depth) : nullptr;
  }
  return nullptr;
}

const std::uint8_t* NbtTree::add_items(const std::uint8_t* at, int depth) {
  if (skip(at, 5) == nullptr) return nullptr;
  const auto type = static_cast<NbtType>(*at);
  const auto count = unsigned_at<std::uint32_t>(at + 1, is_little_endian_);
  at += 5;
  if (is_number(type)) return skip(at, count * width_of(type));
  if (skip(at, count) == nullptr) return nullptr;
  if (count > most_tags_ - tags_.size()) return refuse(nullptr);
  for (std::uint32_t i = 0; i < count && at != nullptr; ++i) at = add(type, 0, at, depth);
  return at;
}

}  // namespace cairn::minecraft
