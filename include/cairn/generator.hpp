#pragma once

#include <cstdint>
#include <vector>

#include "cairn/geometry.hpp"
#include "cairn/material.hpp"
#include "cairn/result.hpp"

namespace cairn {

class ColumnDraft;

/// The value that a generator writes to a cell: air, uncoloured solid, a colour or a material.
class Substance {
 public:
  static constexpr Substance air() { return {Kind::air, {}, 0}; }

  /// An opaque voxel with no colour of its own. Where it is exposed, it shows the colour of the top of its vertical
  /// run. It is the cheapest voxel to store, so use it underground.
  static constexpr Substance uncolored() { return {Kind::uncolored, {}, 0}; }

  static constexpr Substance colored(Color color, std::uint8_t opacity = 255) { return {Kind::color, color, opacity}; }

  /// The material at this index in `Generator::materials`.
  static constexpr Substance material(std::uint32_t number) { return {Kind::material, {}, number}; }

 private:
  friend class ColumnWriter;

  enum class Kind : std::uint8_t { air, uncolored, color, material };

  constexpr Substance(Kind kind, Color color, std::uint32_t number) : kind_(kind), color_(color), number_(number) {}

  Kind kind_;
  Color color_;
  std::uint32_t number_;
};

/// Receives one column of chunks from a generator: 32 x 32 columns of voxels, from the world's floor to its ceiling.
///
/// It starts as air, and later writes replace earlier ones. Positions are in world coordinates. Writes outside `bounds`
/// are ignored, so each column that a tree touches can simply write the whole tree.
class ColumnWriter {
 public:
  /// The cells to fill: the column's part of the generator's bounds.
  const Box& bounds() const;

  void set(Vec3i cell, Substance substance);

  /// Fills from `bottom` to `top`, inclusive. Unless `substance` is a colour, this writes one word in each chunk.
  void fill_run(int x, int z, int bottom, int top, Substance substance);

  /// Filling a chunk that lies wholly inside `box` costs no more than setting one voxel.
  void fill(const Box& box, Substance substance);

 private:
  friend class ColumnDraft;
  explicit ColumnWriter(ColumnDraft& draft) : draft_(&draft) {}

  std::uint32_t voxel_bits(Substance substance);

  ColumnDraft* draft_;
};

/// Makes a world's voxels on demand. `create_world` streams one into a file.
class Generator {
 public:
  static constexpr int kMaxHeight = 4096;
  static constexpr int kMaxWidth = 1 << 18;

  virtual ~Generator() = default;

  /// Returns the cells that it may fill. They span at most `kMaxHeight` along Y, and `kMaxWidth` along X and Z.
  virtual Box bounds() const = 0;

  /// Returns the list that `Substance::material` indexes.
  virtual std::vector<Material> materials() const { return {}; }

  /// Fills one column. It is called from many threads at once, in any order, and for some columns more than once, so
  /// the result must depend on the column's position alone. An error stops the job.
  virtual Result<void> generate(ColumnWriter& column) const = 0;
};

}  // namespace cairn
