#pragma once

#include <span>

#include "voxelize/facet.hpp"
#include "world/chunk_draft.hpp"

namespace cairn::voxelizer {

Color color_of(glm::vec3 linear);

/// One surface's contribution to the colour of one cell.
struct Fragment {
  glm::vec3 color{};  ///< In linear light.
  float weight = 1;
  std::uint8_t rank = 0;  ///< Only the fragments of a cell's highest rank count.
  std::uint8_t opacity = 255;
  Voxel material;  ///< If it is not air, it replaces the colour.
};

/// Accumulates the fragments of one chunk. A cell gets the weighted mean of its fragments' colours, unless the heaviest
/// fragment has a material.
class Canvas {
 public:
  /// Only the low bits of `cell` count.
  void add(Vec3i cell, const Fragment& fragment) {
    const int number = (column_number(cell.x, cell.z) << kChunkShift) | (cell.y & (kChunkSize - 1));
    const Sum own{fragment.color * fragment.weight,   fragment.weight, fragment.weight, fragment.material,
                  static_cast<std::uint16_t>(number), fragment.rank,   fragment.opacity};
    if (!painted_.test(number)) {
      painted_.set(number);
      places_[number] = static_cast<std::uint16_t>(sums_.size());
      sums_.push_back(own);
      return;
    }
    Sum& sum = sums_[places_[number]];
    if (fragment.rank > sum.rank) {
      sum = own;
    } else if (fragment.rank == sum.rank) {
      sum.color += own.color;
      sum.weight += own.weight;
      sum.opacity = std::max(sum.opacity, own.opacity);
      if (own.weight > sum.heaviest) sum.material = own.material;
      sum.heaviest = std::max(sum.heaviest, own.weight);
    }
  }

  const ChunkMask& painted() const { return painted_; }

  /// Writes the painted cells over what `draft` holds.
  void lay_on(ChunkDraft& draft) const;

 private:
  struct Sum {
    glm::vec3 color;
    float weight;
    float heaviest;
    Voxel material;
    std::uint16_t cell;
    std::uint8_t rank;
    std::uint8_t opacity;
  };

  ChunkMask painted_;
  std::array<std::uint16_t, kChunkCells> places_;  // Indices into `sums_`, set only for painted cells.
  std::vector<Sum> sums_;
};

/// Calls `visit(Vec3i)` with the world's position of each cell of a chunk's `columns`.
template <typename Visit>
void for_each_covered(Vec3i chunk, std::span<const Column> columns, Visit&& visit) {
  const Vec3i origin = chunk * kChunkSize;
  for (const Column& column : columns) {
    for_each_bit(column.cells, [&](int y) { visit(origin + Vec3i(column.x, y, column.z)); });
  }
}

inline void add_columns(ChunkMask& mask, std::span<const Column> columns) {
  for (const Column& column : columns) mask.words[column_number(column.x, column.z)] |= column.cells;
}

}  // namespace cairn::voxelizer
