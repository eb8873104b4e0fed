#pragma once

// Finds a potentially visible set: all that can be seen from the open air, and little else.
//
// *Open air* is the clear cells with only clear cells above them. A straight line never turns back along an axis, and
// between two steps along its main axis it takes at most one along each of the others. A *line of sight* is any path
// through open faces that keeps those two rules, so there is one for every ray. Lines never turn back, so what crosses
// the borders of columns has no cycles, and exchanging it in any order ends in the same result.

#include <map>

#include "cairn/result.hpp"
#include "publish/sight_sweep.hpp"

namespace cairn::published {

/// The lines of sight in one column of chunks. It asks only for the layers that they reach.
class Sight {
 public:
  struct Column {
    std::function<Result<Openings>(int layer)> openings;
    int lowest = 0;       ///< No line goes below this layer.
    int highest = 0;      ///< Above this layer there is only air.
    ChunkMask unknown{};  ///< Whole stacks that count as solid.
    /// Under a roof, any clear box of `kWideSpace` within the column is open air too.
    bool has_roof = false;
  };

  static constexpr Vec3i kWideSpace{12, 5, 12};

  /// Follows the lines from the column's own open air.
  static Result<Sight> of(Column column);

  /// Follows what enters from the neighbours, in place of what was given before. `facing[N]` is the border of the
  /// neighbour on side N.
  Result<void> enter(const std::array<const Border*, kSides.size()>& facing);

  Borders borders() const;

  /// Returns the cells of a layer that a line enters or ends on. The borders are those last given to `enter`.
  Result<ChunkMask> shown(int layer, const std::array<const Border*, kSides.size()>& facing);

 private:
  using BeamsBySide = std::array<std::vector<Beam>, kSides.size()>;

  explicit Sight(Column column) : column_(std::move(column)) {}

  Result<SightLayer*> load(int layer);
  const ChunkMask& air_of(int layer) const;
  Result<void> find_sky();
  Result<void> find_wide_spaces();
  void find_cells_beside_air();
  Result<std::vector<Beam>> arrivals(std::size_t side, const Border& border);
  Result<void> follow(const BeamsBySide& beams, bool from_air);
  Result<void> follow_octant(unsigned octant, const BeamsBySide& beams, bool from_air);
  ChunkMask seen_through(int layer, Face face) const;

  Column column_;
  ChunkMask sky_{};
  std::map<int, SightLayer> layers_;
  BeamsBySide entered_;
  BeamsBySide leaving_;
};

}  // namespace cairn::published
