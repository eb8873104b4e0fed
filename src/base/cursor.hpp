#pragma once

#include <cstring>
#include <type_traits>

#include "base/bytes.hpp"

namespace cairn {

/// Takes little-endian values from untrusted bytes. A read past the end gives zeros or nothing and marks the cursor, as
/// do all reads after it, so a reader may take a whole record and then ask `overran` once.
class Cursor {
 public:
  explicit Cursor(Bytes bytes) : bytes_(bytes) {}

  bool overran() const { return overran_; }
  std::size_t offset() const { return offset_; }
  std::size_t remaining() const { return bytes_.size() - offset_; }

  /// Takes `count` records of `size` bytes each. The product cannot overflow, and a negative count overruns.
  Bytes take(std::uint64_t count, std::size_t size = 1) {
    if (count > remaining() / size) {
      overran_ = true;
      offset_ = bytes_.size();
      return {};
    }
    const Bytes taken = bytes_.subspan(offset_, count * size);
    offset_ += taken.size();
    return taken;
  }

  void skip(std::uint64_t count, std::size_t size = 1) { take(count, size); }
  Bytes rest() { return take(remaining()); }

  template <typename T>
    requires std::is_trivially_copyable_v<T>
  T read() {
    T value{};
    if (const Bytes taken = take(sizeof value); !taken.empty()) std::memcpy(&value, taken.data(), sizeof value);
    return value;
  }

 private:
  Bytes bytes_;
  std::size_t offset_ = 0;
  bool overran_ = false;
};

}  // namespace cairn
