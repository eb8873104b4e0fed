#pragma once

// A zero-copy parser for Minecraft's Named Binary Tag (NBT) format. Tags point into the bytes that were parsed.

#include <bit>
#include <optional>
#include <utility>
#include <vector>

#include <array>
#include "base/bytes.hpp"
#include "cairn/result.hpp"

namespace cairn::minecraft {

enum class NbtType : std::uint8_t {
  end,
  int8,
  int16,
  int32,
  int64,
  float32,
  float64,
  byte_array,
  string,
  list,
  compound,
  int_array,
  long_array,
};

/// Reads a big-endian number.
template <typename Unsigned>
Unsigned big_endian(const std::uint8_t* bytes) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return static_cast<Unsigned>(((std::uint64_t{bytes[I]} << (8 * (sizeof(Unsigned) - 1 - I))) | ...));
  }(std::make_index_sequence<sizeof(Unsigned)>());
}

/// Returns the size in bytes of a number of this type, or of an element of such an array. It is 0 for other types.
constexpr std::size_t width_of(NbtType type) {
  return std::array<std::uint8_t, 13>{0, 1, 2, 4, 8, 4, 8, 1, 0, 0, 0, 4, 8}[static_cast<std::size_t>(type)];
}

/// One tag of an `NbtTree`, to be held by reference. An accessor for the wrong type returns nothing, and a missing
/// member is a tag of type `end`, so chained lookups need no checks.
class Nbt {
 public:
  class Iterator {
   public:
    using difference_type = std::ptrdiff_t;
    using value_type = Nbt;

    explicit Iterator(const Nbt* tag = nullptr) : tag_(tag) {}
    const Nbt& operator*() const { return *tag_; }
    Iterator& operator++() {
      tag_ += tag_->tags_;
      return *this;
    }
    Iterator operator++(int) { return std::exchange(*this, ++Iterator(*this)); }
    friend bool operator==(Iterator, Iterator) = default;

   private:
    const Nbt* tag_;
  };

  static const Nbt& missing();

  NbtType type() const { return type_; }
  bool exists() const { return type_ != NbtType::end; }
  std::string_view name() const { return as_text({payload_ - name_size_, name_size_}); }
  std::string_view raw() const { return as_text({payload_, size_}); }

  const Nbt& operator[](std::string_view key) const;

  /// Iterates over the members of a compound, or the items of a list of anything but numbers.
  Iterator begin() const { return Iterator(this + 1); }
  Iterator end() const { return Iterator(this + tags_); }

  /// Whether it holds anything but zeros, empty strings, empty arrays and lists, and compounds of those.
  bool holds_anything() const;

  /// Reads an integer of any width.
  std::optional<std::int64_t> integer() const;
  std::string_view text() const;

  /// Reads a number of any type.
  std::optional<double> number() const;

  /// The elements of an array of that type, in the byte order of the file.
  Bytes array(NbtType type) const;

  /// These return the length of an array or a list of integers, and one of its elements.
  std::size_t integer_count() const;
  std::int64_t integer_at(std::size_t place) const;

  /// Returns an element of an array or a list of numbers of any type, or nothing if it is too short.
  std::optional<double> number_at(std::size_t place) const;

  /// The type of the items of an array or a list, or else `end`.
  NbtType element_type() const;

 private:
  friend class NbtTree;

  const std::uint8_t* payload_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t tags_ = 1;  // Counts this tag and its descendants, which follow it in memory.
  std::uint16_t name_size_ = 0;
  NbtType type_ = NbtType::end;
  bool is_little_endian_ = false;
};

/// Validates and indexes a tree in one pass. When it is reused, it allocates nothing.
class NbtTree {
 public:
  /// Java Edition is big-endian, and Bedrock Edition little-endian.
  explicit NbtTree(std::endian order = std::endian::big) : is_little_endian_(order == std::endian::little) {}

  /// Returns the root, which is valid while `bytes` are and until the next call. Trailing bytes are ignored.
  Result<const Nbt*> parse(Bytes bytes, std::size_t most_tags);

  /// Returns how many tags the last call parsed, even if it failed.
  std::size_t tag_count() const { return tags_.size(); }

 private:
  // Each returns the end of the payload at `at`, or null with `fault_` set.
  const std::uint8_t* add(NbtType type, std::uint16_t name_size, const std::uint8_t* at, int depth);
  const std::uint8_t* add_members(const std::uint8_t* at, int depth);
  const std::uint8_t* add_items(const std::uint8_t* at, int depth);
  const std::uint8_t* skip(const std::uint8_t* at, std::uint64_t count);
  const std::uint8_t* refuse(const char* fault);

  bool is_little_endian_;
  std::vector<Nbt> tags_;
  std::size_t most_tags_ = 0;
  const std::uint8_t* end_ = nullptr;
  const char* fault_ = "";
};

}  // namespace cairn::minecraft
