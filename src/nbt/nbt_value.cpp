#include "nbt/nbt_value.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace cairn::minecraft {
namespace {

bool is_real(NbtType type) { return type == NbtType::float32 || type == NbtType::float64; }

/// Returns false if the tree has more than `room` tags.
bool copy_tag(const Nbt& tag, NbtValue& value, std::size_t& room) {
  value.type = tag.type();
  value.name = tag.name();
  value.integer = tag.integer().value_or(0);
  value.real = is_real(tag.type()) ? tag.number().value_or(0) : 0;
  value.text = tag.text();
  if (tag.type() != NbtType::list) {
    for (std::size_t i = 0, count = tag.integer_count(); i < count; ++i) value.elements.push_back(tag.integer_at(i));
  } else {
    const NbtType item = value.empty_list_type = tag.element_type();
    for (std::size_t i = 0; const auto number = tag.number_at(i); ++i) {
      if (room-- == 0) return false;
      value.children.push_back(is_real(item) ? NbtValue::of_real(item, *number)
                                             : NbtValue::of_integer(item, tag.integer_at(i)));
    }
  }
  for (const Nbt& child : tag) {
    if (room == 0) return false;
    --room;
    if (!copy_tag(child, value.children.emplace_back(), room)) return false;
  }
  return true;
}

std::vector<const NbtValue*> members_by_name(const NbtValue& compound) {
  std::vector<const NbtValue*> members;
  members.reserve(compound.children.size());
  for (const NbtValue& member : compound.children) members.push_back(&member);
  std::ranges::sort(members, {}, &NbtValue::name);
  return members;
}

}  // namespace

Result<NbtValue> NbtValue::of(const Nbt& tag, std::size_t most_tags) {
  NbtValue value;
  if (std::size_t room = most_tags; copy_tag(tag, value, room)) return value;
  return fail(ErrorCode::too_large, "its NBT passes the limit of {} tags", most_tags);
}

Result<NbtValue> NbtValue::parse(Bytes bytes) {
  NbtTree tree;
  CAIRN_ASSIGN(const Nbt* root, tree.parse(bytes, kMaxTags));
  return of(*root);
}

const NbtValue& NbtValue::operator[](std::string_view key) const {
  static const NbtValue missing;
  const auto found = std::ranges::find(children, key, &NbtValue::name);
  return type == NbtType::compound && found != children.end() ? *found : missing;
}

NbtValue* NbtValue::find(std::string_view key) {
  const auto found = std::ranges::find(children, key, &NbtValue::name);
  return type == NbtType::compound && found != children.end() ? &*found : nullptr;
}

NbtValue& NbtValue::set(std::string_view key, NbtValue value) {
  value.name = key;
  NbtValue* member = find(key);
  return member != nullptr ? *member = std::move(value) : children.emplace_back(std::move(value));
}

NbtValue NbtValue::take(std::string_view key) {
  NbtValue* member = find(key);
  if (member == nullptr) return {};
  NbtValue taken = std::move(*member);
  children.erase(children.begin() + (member - children.data()));
  return taken;
}

void NbtValue::write(NbtWriter& writer, std::string_view key) const {
  switch (type) {
    case NbtType::end: break;
    case NbtType::int8:
    case NbtType::int16:
    case NbtType::int32:
    case NbtType::int64: writer.integer(type, key, integer); break;
    case NbtType::float32:
    case NbtType::float64: writer.real(type, key, real); break;
    case NbtType::string: writer.text(key, text); break;
    case NbtType::byte_array:
    case NbtType::int_array:
    case NbtType::long_array: writer.array(type, key, elements); break;
    case NbtType::list:
    case NbtType::compound:
      if (type == NbtType::list) writer.open_list(key, children.empty() ? empty_list_type : children[0].type);
      if (type == NbtType::compound) writer.open_compound(key);
      for (const NbtValue& child : children) child.write(writer, child.name);
      writer.close();
  }
}

std::vector<std::uint8_t> NbtValue::bytes() const {
  NbtWriter writer;
  write(writer, "");
  return std::move(writer.bytes());
}

bool operator==(const NbtValue& a, const NbtValue& b) {
  if (a.type != b.type || a.integer != b.integer || a.text != b.text || a.elements != b.elements ||
      std::bit_cast<std::uint64_t>(a.real) != std::bit_cast<std::uint64_t>(b.real)) {
    return false;
  }
  if (a.type != NbtType::compound) return a.children == b.children;
  return std::ranges::equal(members_by_name(a), members_by_name(b),
                            [](const NbtValue* x, const NbtValue* y) { return x->name == y->name && *x == *y; });
}

}  // namespace cairn::minecraft
