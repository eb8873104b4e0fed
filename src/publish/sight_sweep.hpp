#pragma once

#include "publish/border.hpp"
#include "publish/openings.hpp"

namespace cairn::published {

/// A word for each z, with a bit for each x.
using ColumnSet = std::array<std::uint32_t, kChunkSize>;

/// One chunk of a column, as `Sight` sees it.
struct SightLayer {
  Openings open;
  ChunkMask air{};
  ChunkMask seen{};        ///< The cells other than `air` that a line of sight enters.
  ColumnSet beside_air{};  ///< The columns in which a line may start.
};

/// Follows the lines of sight of one octant through the layers of a column, one layer after another, and 32 heights at
/// once. It visits only the stacks of cells that some line enters.
class SightSweep {
 public:
  /// Without `from_air`, it follows only the beams that it is given. Those that leave are added to `leaving`, by side.
  SightSweep(unsigned octant, bool from_air, std::array<std::vector<Beam>, kSides.size()>& leaving)
      : octant_(octant), from_air_(from_air), leaving_(leaving) {}

  bool is_upward() const { return (octant_ & 2) != 0; }

  /// Whether any line goes on into the next layer.
  bool carries_on() const;

  /// Adds a beam that enters the next layer through `side`.
  void add(std::size_t side, const Beam& beam);

  /// `air_before` is the open air of the layer before, in this octant's order.
  void cross(int number, SightLayer& layer, const ChunkMask& air_before);

 private:
  template <bool Upward>
  void cross_layer(int number, SightLayer& layer, const ChunkMask& air_before);

  unsigned octant_;
  bool from_air_;
  std::array<std::vector<Beam>, kSides.size()>& leaving_;

  std::array<Lines, kChunkSize> along_x_{};  // By z, what enters the row.
  std::array<Lines, kChunkSize> along_z_{};  // By x, what enters from the row before.
  ColumnSet carrying_{};
  std::array<std::uint8_t, std::size_t{kChunkSize} * kChunkSize> carried_{};
};

}  // namespace cairn::published
