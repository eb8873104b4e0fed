#pragma once

// The value of one voxel, and the ways to hand many of them over at once.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cairn/geometry.hpp"
#include "cairn/material.hpp"

namespace cairn {

/// What one cell holds, in four bytes: air, an uncoloured solid, a colour or a material. The default is air.
class Substance {
 public:
  /// A lower opacity is raised to this.
  static constexpr std::uint8_t kLeastOpacity = 16;

  constexpr Substance() = default;

  static constexpr Substance air() { return {}; }

  /// An opaque voxel with no colour of its own. Where it is exposed, it shows the colour of the top of its vertical
  /// run. It is the cheapest voxel to store, so use it underground.
  static constexpr Substance uncolored() { return Substance(kUncolored << 24); }

  static constexpr Substance colored(Color color, std::uint8_t opacity = 255) {
    return Substance(std::uint32_t{std::max(opacity, kLeastOpacity)} << 24 | color.b << 16 | color.g << 8 | color.r);
  }

  /// The material at this index in `Snapshot::materials`, or for a generator in `Generator::materials`.
  /// `World::add_material` returns such a value.
  static constexpr Substance material(std::uint32_t number) {
    return Substance(kMaterial << 24 | std::min(number, kPayload));
  }

  constexpr bool is_air() const { return bits_ == 0; }
  constexpr bool is_uncolored() const { return bits_ >> 24 == kUncolored; }
  constexpr bool is_colored() const { return bits_ >> 24 >= kLeastOpacity; }
  constexpr bool is_material() const { return bits_ >> 24 == kMaterial; }

  /// These are valid only if `is_colored()`.
  constexpr Color color() const { return {byte(0), byte(1), byte(2)}; }
  constexpr std::uint8_t opacity() const { return byte(3); }

  /// Valid only if `is_material()`.
  constexpr std::uint32_t material_number() const { return bits_ & kPayload; }

  /// Returns a number for hashing, which is equal exactly when the values are.
  constexpr std::uint32_t bits() const { return bits_; }

  friend constexpr bool operator==(Substance, Substance) = default;

 private:
  static constexpr std::uint32_t kUncolored = 1;
  static constexpr std::uint32_t kMaterial = 3;
  static constexpr std::uint32_t kPayload = 0xFFFFFF;

  explicit constexpr Substance(std::uint32_t bits) : bits_(bits) {}
  constexpr std::uint8_t byte(int number) const { return static_cast<std::uint8_t>(bits_ >> (8 * number)); }

  std::uint32_t bits_ = 0;
};

struct CellValue {
  Vec3i cell{};
  Substance value{};

  friend bool operator==(const CellValue&, const CellValue&) = default;
};

/// The axes of an array of cells, from the one that varies fastest to the slowest.
enum class ArrayOrder : std::uint8_t {
  yxz,  ///< Each vertical column is contiguous. This is Cairn's own order, and the quickest.
  xyz,  ///< The order of a 3D texture.
  zyx,  ///< The order of `array[x][y][z]` in C and NumPy.
};

/// Returns how far apart neighbours along each axis lie, in an array of the cells of `box`.
inline glm::vec<3, std::size_t> array_strides(const Box& box, ArrayOrder order = ArrayOrder::yxz) {
  const auto size = [&](int axis) { return static_cast<std::size_t>(std::int64_t{box.max[axis]} - box.min[axis] + 1); };
  if (order == ArrayOrder::yxz) return {size(1), 1, size(1) * size(0)};
  if (order == ArrayOrder::xyz) return {1, size(0), size(0) * size(1)};
  return {size(2) * size(1), size(2), 1};
}

/// Returns where `cell` lies in an array of the cells of `box`, which must contain it.
inline std::size_t array_index(const Box& box, Vec3i cell, ArrayOrder order = ArrayOrder::yxz) {
  const auto steps = glm::vec<3, std::size_t>(glm::uvec3(cell) - glm::uvec3(box.min)) * array_strides(box, order);
  return steps.x + steps.y + steps.z;
}

/// Returns the length of an array of the cells of `box`, or the largest `size_t` if there are more than that.
inline std::size_t array_size(const Box& box) {
  std::size_t cells = box.empty() ? 0 : 1;
  for (int axis = 0; axis < 3 && cells != 0; ++axis) {
    const auto size = static_cast<std::uint64_t>(std::int64_t{box.max[axis]} - box.min[axis] + 1);
    if (size > SIZE_MAX / cells) return SIZE_MAX;
    cells *= static_cast<std::size_t>(size);
  }
  return cells;
}

}  // namespace cairn
