#pragma once

#include <string>

#include "nbt/nbt_writer.hpp"

namespace cairn::minecraft {

/// An NBT tag that owns its content and can be changed. It suits small trees, such as a block entity. Use `Nbt` and
/// `NbtWriter` for bulk data. Strings are in the encoding of the file that they came from.
struct NbtValue {
  /// The most tags that a tree may have, counting each number in a list as one.
  static constexpr std::size_t kMaxTags = std::size_t{1} << 20;

  static Result<NbtValue> of(const Nbt& tag, std::size_t most_tags = kMaxTags);
  /// Reads a big-endian root compound.
  static Result<NbtValue> parse(Bytes bytes);

  static NbtValue of_integer(NbtType type, std::int64_t value) { return {.type = type, .integer = value}; }
  static NbtValue of_real(NbtType type, double value) { return {.type = type, .real = value}; }
  static NbtValue of_text(std::string value) { return {.type = NbtType::string, .text = std::move(value)}; }
  static NbtValue of_array(NbtType type, std::vector<std::int64_t> values) {
    return {.type = type, .elements = std::move(values)};
  }
  /// The items must all be of one type.
  static NbtValue of_list(std::vector<NbtValue> items) { return {.type = NbtType::list, .children = std::move(items)}; }
  static NbtValue compound() { return {.type = NbtType::compound}; }

  bool exists() const { return type != NbtType::end; }

  /// Returns a compound's member, or a value of type `end`.
  const NbtValue& operator[](std::string_view key) const;
  /// Returns a compound's member, or null.
  NbtValue* find(std::string_view key);
  /// Adds or replaces a compound's member.
  NbtValue& set(std::string_view key, NbtValue value);
  /// Removes a compound's member and returns it. The result is of type `end` if there was none.
  NbtValue take(std::string_view key);

  void write(NbtWriter& writer, std::string_view key) const;
  /// Encodes a compound as a big-endian root with no name.
  std::vector<std::uint8_t> bytes() const;

  /// Formats it as the game's commands do (SNBT), in UTF-8. Strings are taken to be in Java's modified UTF-8.
  std::string snbt() const;

  /// Ignores the two values' own names, the order of members and the item type of empty lists.
  friend bool operator==(const NbtValue& a, const NbtValue& b);

  NbtType type = NbtType::end;
  std::string name{};  ///< Its key, if it is a member of a compound.
  std::int64_t integer = 0;
  double real = 0;
  std::string text{};
  std::vector<std::int64_t> elements{};  ///< Those of an array.
  std::vector<NbtValue> children{};      ///< The items of a list, or the members of a compound.
  NbtType empty_list_type = NbtType::end;
};

/// Java writes U+0000 as two bytes, and a character past U+FFFF as two surrogates of three bytes each.
std::string from_modified_utf8(std::string_view text);
std::string to_modified_utf8(std::string_view text);

}  // namespace cairn::minecraft
