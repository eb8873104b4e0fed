#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "nbt/nbt.hpp"

namespace cairn::minecraft {

/// The most bytes that a name or a string may have.
inline constexpr std::size_t kMaxNbtStringBytes = 0xFFFF;

/// Writes an NBT tree depth first, starting with `open_compound`. The items of a list have no names, so there `name` is
/// ignored. Names and strings must be within `kMaxNbtStringBytes`.
class NbtWriter {
 public:
  explicit NbtWriter(std::endian order = std::endian::big) : order_(order) {}

  /// `type` is that of the tag, from `int8` to `int64`.
  void integer(NbtType type, std::string_view name, std::int64_t value);
  /// `type` is `float32` or `float64`.
  void real(NbtType type, std::string_view name, double value);
  void text(std::string_view name, std::string_view value);
  /// `type` is one of the three arrays.
  void array(NbtType type, std::string_view name, std::span<const std::int64_t> values);

  /// Copies a parsed tag with all that it holds. It must be in this writer's byte order.
  void copy(std::string_view name, const Nbt& tag);

  void open_compound(std::string_view name);
  void open_list(std::string_view name, NbtType item_type);
  /// Ends the compound or list that was opened last.
  void close();

  std::vector<std::uint8_t>& bytes() { return bytes_; }

 private:
  struct Open {
    NbtType type;
    std::size_t start;  ///< The offset of its contents, which follow the length of a list.
    std::uint32_t items = 0;
  };

  void start_tag(NbtType type, std::string_view name);
  void append_number(std::uint64_t value, std::size_t width);
  void append_text(std::string_view value);
  void set_number(std::size_t offset, std::uint64_t value, std::size_t width);

  std::endian order_;
  std::vector<std::uint8_t> bytes_;
  std::vector<Open> open_;
};

}  // namespace cairn::minecraft
