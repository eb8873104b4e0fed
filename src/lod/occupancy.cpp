#include "lod/occupancy.hpp"

#include "lod/seals.hpp"

namespace cairn::lod {
namespace {

/// Classifies parents by their own children alone.
struct ParentClasses {
  Columns majority;  ///< Four or more children are solid.
  Columns mass;      ///< All four children on one side are solid, which no thin line can cause.
  Columns slight;    ///< Some children are solid, but the parent is not mass.
};

ParentClasses classes_of(const ChildColumns& children) {
  static_assert(kMajorityFill == 4, "the sum below stops at four");
  ParentClasses classes;
  for (int i = 0; i < kTileColumns; ++i) {
    const std::uint64_t a = children[0][i];
    const std::uint64_t b = children[1][i];
    const std::uint64_t c = children[2][i];
    const std::uint64_t d = children[3][i];
    // Each mask is set where a horizontal layer of four children has at least that many solid.
    const std::uint64_t one = a | b | c | d;
    const std::uint64_t two = (a & b) | (c & d) | ((a | b) & (c | d));
    const std::uint64_t three = (a & b & (c | d)) | (c & d & (a | b));
    const std::uint64_t four = a & b & c & d;
    const std::uint64_t floor = four | four >> 1;
    classes.majority[i] = (floor | (three & one >> 1) | (two & two >> 1) | (one & three >> 1)) & kLowerChildren;

    const auto both = [](std::uint64_t column) { return column & column >> 1; };
    const std::uint64_t wall = (both(a) | both(d)) & (both(b) | both(c));
    classes.mass[i] = (floor | wall) & kLowerChildren;
    classes.slight[i] = (one | one >> 1) & kLowerChildren & ~classes.mass[i];
  }
  return classes;
}

/// Adds to `solid` the thin parents, which touch something but rest on no mass, and their joints, which touch a thin
/// one.
void add_thin_features(const ChildColumns& children, const ParentClasses& classes, Columns& solid) {
  if (!any_within(classes.slight, 0)) return;
  Columns thin = touching<Contact::face>(children, children_of(classes.mass, children));
  for (int i = 0; i < kTileColumns; ++i) thin[i] = classes.slight[i] & ~thin[i];
  if (!any_within(thin, 1)) return;

  const Columns linked = touching<Contact::face_edge_or_corner>(children, children);
  for (int i = 0; i < kTileColumns; ++i) thin[i] &= linked[i];
  const Columns joints = touching<Contact::face_edge_or_corner>(children, children_of(thin, children));
  for (int i = 0; i < kTileColumns; ++i) solid[i] |= thin[i] | joints[i];
}

}  // namespace

ParentBricks majority_parents(const Tile& tile) {
  return as_bricks(classes_of(children_in(tile, Layer::visible)).majority);
}

Silhouette::Silhouette(const Tile& tile) : firm_children(children_in(tile, Layer::visible)) {
  const ParentClasses classes = classes_of(firm_children);
  Columns kept = classes.majority;
  add_thin_features(firm_children, classes, kept);

  Columns mixed{};  // The parents that a translucent child may take over.
  firm_opaque_children = tile.has_translucent() ? children_in(tile, Layer::opaque) : firm_children;
  if (tile.has_translucent()) mixed = parents_with(without(firm_children, firm_opaque_children));
  Columns whole = classes.majority;
  if (tile.has_look(Looks::kCoverage)) {
    const ChildColumns faint = children_with(tile, Looks::kCoverage);
    firm_children = without(firm_children, faint);
    firm_opaque_children = without(firm_opaque_children, faint);
    whole = classes_of(firm_children).majority;
  }

  const ChildColumns lowered = tile.has_look(Looks::kDrop) ? children_with(tile, Looks::kDrop) : ChildColumns{};
  const Columns seals = seals_of(firm_children, lowered, whole, {});
  Columns opaque_seals{};
  if (tile.has_translucent()) {
    Columns sure = classes_of(firm_opaque_children).majority;
    for (int i = 0; i < kTileColumns; ++i) sure[i] &= ~mixed[i];
    opaque_seals = seals_of(firm_opaque_children, lowered, sure, mixed);
  }
  Columns loose;
  Columns faint;
  Columns see_through;
  for (int i = 0; i < kTileColumns; ++i) {
    whole[i] |= seals[i] | opaque_seals[i];
    faint[i] = kept[i] & ~whole[i];
    kept[i] |= whole[i];
    loose[i] = ~whole[i] & kLowerChildren;
    see_through[i] = loose[i] | mixed[i];
  }
  solid = as_bricks(kept);
  sheer = as_bricks(faint);
  stay_opaque = as_bricks(opaque_seals);

  Columns tops;
  for (int i = 0; i < kTileColumns; ++i) {
    tops[i] = whole[i] & loose[i] >> 2;
    mixed[i] &= tops[i] & ~opaque_seals[i];
  }
  may_drop = as_bricks(tops);
  may_flood = as_bricks(mixed);
  for (int face = 0; face < 6; ++face) {
    Columns faces = beside(see_through, static_cast<Face>(face));
    for (int i = 0; i < kTileColumns; ++i) faces[i] &= whole[i];
    open[face] = as_bricks(faces);
  }
}

}  // namespace cairn::lod
