#pragma once

// Serialises the numbers and strings of a .cairn file.

#include <string>
#include <vector>

#include "base/cursor.hpp"

namespace cairn {

using Blob = std::vector<std::uint8_t>;

inline void put_bytes(Blob& out, Bytes bytes) { out.insert(out.end(), bytes.begin(), bytes.end()); }

template <typename T>
  requires std::is_trivially_copyable_v<T>
void put(Blob& out, const T& value) {
  const std::size_t at = out.size();
  out.resize(at + sizeof value);
  std::memcpy(&out[at], &value, sizeof value);
}

/// Appends an unsigned LEB128 varint: seven bits a byte, lowest first.
inline void put_varint(Blob& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<std::uint8_t>(value | 0x80));
  out.push_back(static_cast<std::uint8_t>(value));
}

inline std::uint64_t read_varint(Cursor& input) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const auto byte = input.read<std::uint8_t>();
    value |= std::uint64_t{byte & 0x7Fu} << shift;
    if (byte < 0x80) break;
  }
  return value;
}

inline void put_text(Blob& out, std::string_view text) {
  put_varint(out, text.size());
  put_bytes(out, as_bytes(text));
}

inline std::string read_text(Cursor& input) { return std::string(as_text(input.take(read_varint(input)))); }

/// Whether all of the input was read, and no more.
inline bool used_up(const Cursor& input) { return !input.overran() && input.remaining() == 0; }

}  // namespace cairn
