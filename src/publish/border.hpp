#pragma once

// What one column of chunks tells its neighbours of the lines of sight that leave it. See sight.hpp.

#include <array>
#include <tuple>
#include <vector>

#include "base/wire.hpp"
#include "cairn/geometry.hpp"

namespace cairn::published {

/// The four sides of a column. The opposite of side N is N ^ 1.
inline constexpr std::array kSides{Face::negative_x, Face::positive_x, Face::negative_z, Face::positive_z};

/// The lines of sight of one octant that cross from a stack of 32 cells to the next, with a bit for each height. A line
/// that does not run mainly in the direction of the crossing uses up one of its two sideways steps.
struct Lines {
  std::uint32_t ahead = 0;  ///< It runs mainly that way.
  std::uint32_t level = 0;  ///< It runs mainly along the other level axis, and may still step up or down.
  std::uint32_t level_spent = 0;
  std::uint32_t steep = 0;  ///< It runs mainly up or down, and may still step along the other level axis.
  std::uint32_t steep_spent = 0;

  std::uint32_t any() const { return ahead | level | level_spent | steep | steep_spent; }

  Lines operator&(std::uint32_t cells) const {
    return {ahead & cells, level & cells, level_spent & cells, steep & cells, steep_spent & cells};
  }
  Lines operator|(const Lines& more) const {
    return {ahead | more.ahead, level | more.level, level_spent | more.level_spent, steep | more.steep,
            steep_spent | more.steep_spent};
  }

  /// Open air sends out every kind of line.
  static Lines from_air(std::uint32_t cells) { return {.ahead = cells, .level = cells, .steep = cells}; }

  friend bool operator==(const Lines&, const Lines&) = default;
};

/// `Lines` that cross a side of a column.
struct Beam {
  std::int32_t layer = 0;
  std::uint16_t octant = 0;  ///< Bit N is set if it moves toward the positive end of axis N.
  std::uint16_t along = 0;   ///< The position along that side.
  Lines lines{};

  auto place() const { return std::tuple(octant, layer, along); }
  friend bool operator==(const Beam&, const Beam&) = default;
};

/// Sorts beams by their place, and merges those that share one.
void merge_beams(std::vector<Beam>& beams);

struct Border {
  /// The cells of one layer along the side.
  struct Plane {
    std::array<std::uint32_t, 32> air{};
    std::array<std::uint32_t, 32> seen{};  ///< Those that are open to that side, open air included.

    friend bool operator==(const Plane&, const Plane&) = default;
  };

  /// Returns the plane of any layer.
  Plane at(int layer) const;

  std::int32_t first_layer = 0;
  std::vector<Plane> planes{};
  std::uint32_t sky = 0;  ///< The positions at which all above the planes is open air.
  std::vector<Beam> beams{};

  friend bool operator==(const Border&, const Border&) = default;
};

using Borders = std::array<Border, kSides.size()>;

void put_border(Blob& out, const Border& border);
Border read_border(Cursor& input);

}  // namespace cairn::published
