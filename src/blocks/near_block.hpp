#pragma once

// What the rules for placing and joining blocks ask about a cell.

#include <array>
#include <functional>

#include "blocks/block_traits.hpp"
#include "cairn/geometry.hpp"

namespace cairn {

/// One of the four horizontal directions.
class Heading {
 public:
  /// `quarters` counts clockwise from north.
  explicit constexpr Heading(int quarters) : quarters_(quarters & 3) {}

  /// Returns the heading that is nearest to a direction.
  static Heading toward(Vec3d way);

  /// Returns the heading that a block's `facing` names, or north.
  static Heading of(const BlockState& state);

  Heading right() const { return Heading(quarters_ + 1); }
  Heading back() const { return Heading(quarters_ + 2); }
  Heading left() const { return Heading(quarters_ + 3); }
  bool crosses(Heading other) const { return (quarters_ ^ other.quarters_) % 2 != 0; }

  Face face() const;
  Vec3i step() const { return normal(face()); }
  std::string_view name() const;

  friend constexpr bool operator==(Heading, Heading) = default;

 private:
  int quarters_;
};

inline constexpr std::array kHeadings{Heading(0), Heading(1), Heading(2), Heading(3)};
inline constexpr Vec3i kStepUp{0, 1, 0};

/// Whether `boxes` cover all of `part` that lies in the cell's side `face`.
bool covers_side(const BlockBoxes& boxes, Face face, const BlockBox& part = {});

struct NearBlock {
  explicit NearBlock(BlockState block);

  bool is(std::string_view patterns) const { return matches(patterns, state.path()); }

  bool covers(Face face, const BlockBox& part = {}) const { return covers_side(traits.boxes, face, part); }

  /// Whether a fence, a wall or a pane joins that side.
  bool is_sturdy(Face face) const { return (sturdy_faces >> static_cast<int>(face) & 1) != 0; }

  BlockState state;
  BlockTraits traits;  ///< Those that it has out of water.
  unsigned sturdy_faces = 0;
};

/// Returns the block that is one step from a cell. It must stay valid for the rule that asks.
using BlocksAround = std::function<const NearBlock&(Vec3i step)>;

/// Returns the material of `state`. It keeps the biome's tint of the block that it replaces if both use the same kind,
/// as two kinds of leaves do.
Material substitute_material(const BlockState& state, const BlockState& replaced, Color replaced_tint);

}  // namespace cairn
