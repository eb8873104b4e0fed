#pragma once

#include "base/file.hpp"
#include "formats/common/gzip.hpp"
#include "nbt/nbt_writer.hpp"

namespace cairn::minecraft {

/// Writes gzipped NBT of any size in little memory. Small tags go through `nbt()`. A long array or list starts with its
/// length, and the caller then appends the payloads of its elements to `bytes()`.
class NbtStream {
 public:
  /// `file` must outlive the stream.
  explicit NbtStream(OutputFile& file);

  NbtWriter& nbt() { return nbt_; }
  std::vector<std::uint8_t>& bytes() { return nbt_.bytes(); }

  void start_array(NbtType type, std::string_view name, std::uint64_t length);
  void start_list(std::string_view name, NbtType item_type, std::uint64_t length);

  /// Appends the low `width` bytes of a number, the highest first.
  void append_number(std::uint64_t value, int width);

  /// Compresses what has gathered, if that is much. Only compounds may be open in `nbt()`.
  Result<void> drain() { return bytes().size() >= kPieceBytes ? compress(false) : Result<void>(); }

  /// Writes the rest. Call it once, last.
  Result<void> finish() { return compress(true); }

 private:
  static constexpr std::size_t kPieceBytes = std::size_t{1} << 18;

  Result<void> compress(bool is_last);

  NbtWriter nbt_;
  GzipSink sink_;
};

}  // namespace cairn::minecraft
