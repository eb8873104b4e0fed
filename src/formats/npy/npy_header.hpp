#pragma once

// Parses the header of a NumPy file, and maps its array's axes to voxels.

#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "cairn/geometry.hpp"
#include "cairn/result.hpp"
#include "world/cells.hpp"

namespace cairn {

inline constexpr std::string_view kNpySignature = "\x93NUMPY";

/// Where an array keeps each voxel's numbers. Strides are in bytes.
struct NpyLayout {
  Vec3i size{};
  Vec3l stride{};
  int channels = 1;  ///< 1 for labels, 3 for RGB and 4 for RGBA.
  std::int64_t channel_stride = 0;
};

struct NpyHeader {
  enum class Kind : std::uint8_t { boolean, unsigned_integer, signed_integer, real, other };

  /// `file` may be just the start of a file.
  static Result<NpyHeader> parse(Bytes file);

  /// Returns the size of the whole file, as a double because it may overflow 64 bits.
  double file_bytes() const;

  /// Formats the shape as NumPy prints it.
  std::string shape_text() const;

  /// Fails, and says what Cairn reads, if the array's type or shape is not that of voxels.
  Result<NpyLayout> voxel_layout() const;

  Kind kind = Kind::other;
  int item_bytes = 0;
  bool big_endian = false;
  std::string type_name;  ///< As in "complex64".
  bool fortran_order = false;
  std::vector<int> shape;
  std::size_t data_offset = 0;
};

}  // namespace cairn
