// A map that was compiled without flags has its clip and its liquids as solid brushes, and so lacks the faces that they
// cover. These *phantoms* are found by their textures' names, and those faces are rebuilt from the brushes around
// them.

#include "formats/quake/level.hpp"

#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/numbers.hpp"

namespace cairn::quake {
namespace {

std::string_view last_part(std::string_view name) { return name.substr(name.find_last_of('/') + 1); }

SurfaceKind liquid_of(std::uint32_t contents, std::string_view name) {
  const auto is = [&](std::uint32_t bit, std::string_view word) {
    return (contents & kLiquid) != 0 ? (contents & bit) != 0 : name.find(word) != std::string_view::npos;
  };
  if (is(kLava, "lava")) return SurfaceKind::lava;
  return is(kSlime, "slime") ? SurfaceKind::slime : SurfaceKind::water;
}

bool is_liquid(SurfaceKind surface_kind) { return surface_kind >= SurfaceKind::water; }

Finish finish_of(const TexinfoRecord& info, bool sky_by_name) {
  constexpr auto kUnseenNames = std::to_array<std::string_view>(
      {"clip", "clip_mon", "playerclip", "monsterclip", "trigger", "hint", "origin", "nodraw", "caulk", "areaportal"});
  Finish finish{SurfaceKind::wall, lower_case(std::string(up_to_zero({info.name.data(), info.name.size()}))),
                info.flags};
  std::ranges::replace(finish.name, '\\', '/');
  const std::string_view name = last_part(finish.name);
  // The sky of some maps is also marked as not drawn.
  if ((info.flags & kSky) != 0 || (sky_by_name && name.starts_with("sky"))) return {SurfaceKind::sky};
  if ((info.flags & kUnseen) != 0 || name.ends_with("skip") || std::ranges::count(kUnseenNames, name) != 0) {
    finish.surface_kind = SurfaceKind::nothing;
  } else if ((info.flags & kWarped) != 0 || name.starts_with('*')) {
    finish.surface_kind = liquid_of(0, name);
  } else if ((info.flags & kHasHoles) != 0 || name.starts_with('{')) {
    finish.surface_kind = SurfaceKind::fence;
  } else if ((info.flags & (kThirdOpaque | kTwoThirdsOpaque)) != 0) {
    finish.surface_kind = SurfaceKind::glass;
  }
  return finish;
}

struct Brush {
  Hull hull;
  std::span<const SideRecord> sides;
  std::optional<std::uint32_t> wall;  // Its index in `Level::walls`, once it has one.
};

class LevelBuilder {
 public:
  LevelBuilder(const BspFile& map, bool keep_sky) : map_(map), keep_sky_(keep_sky) {
    const bool flagged = std::ranges::any_of(map.texinfos, [](const auto& info) { return (info.flags & kSky) != 0; });
    finishes_.reserve(map.texinfos.size());
    for (const TexinfoRecord& info : map.texinfos) finishes_.push_back(finish_of(info, !flagged));
  }

  void add_body(const ModelRecord& model, Vec3d origin) {
    if (clipper.exhausted()) return;
    body_ = static_cast<std::uint32_t>(level.bodies.size());
    level.bodies.push_back({model.head, origin});
    limits_ = {Vec3d(model.low) - 1.0, Vec3d(model.high) + 1.0};
    for (std::uint32_t i = 0; i < model.faces && !clipper.exhausted(); ++i) add_face(model.first_face + i);

    solid_brushes_.clear();
    std::vector<Plane> path;
    add_leaves(model.head, path);
    add_brushes();
  }

  Level level;
  Clipper clipper;

 private:
  std::int32_t head() const { return level.bodies.back().head; }

  std::uint32_t number_of(const Finish& finish) {
    const auto [known, added] = numbers_.try_emplace(finish, level.finishes.size());
    if (added) level.finishes.push_back(finish);
    return known->second;
  }

  /// Returns null for a side with no texture.
  const Finish* finish_on(SideRecord side) const {
    return side.texinfo < finishes_.size() ? &finishes_[side.texinfo] : nullptr;
  }

  std::span<const SideRecord> sides_of(std::uint16_t brush) const {
    const BrushRecord& record = map_.brushes[brush];
    return record.sides == 0 ? std::span<const SideRecord>()
                             : std::span(map_.sides).subspan(record.first_side, record.sides);
  }

  void add_patch(Polygon polygon, const Finish& finish, const TexinfoRecord* texinfo = nullptr,
                 std::optional<std::uint32_t> face = {}) {
    clipper.spend(16 * polygon.corners.size() + 64);
    polygon.drop_needless_corners();
    if (!polygon.empty()) level.patches.push_back({std::move(polygon), body_, number_of(finish), texinfo, face});
  }

  void add_face(std::uint32_t number) {
    const FaceRecord& face = map_.faces[number];
    Finish finish = finishes_[face.texinfo];
    clipper.spend(16);
    if (finish.surface_kind == SurfaceKind::sky) has_sky_faces_ = true;
    if (finish.surface_kind == SurfaceKind::sky && !keep_sky_) ++level.skipped["sky_faces"];
    if (finish.surface_kind == SurfaceKind::nothing) ++level.skipped["invisible_faces"];
    if (finish.surface_kind == SurfaceKind::nothing || face.edges < 3) return;
    Polygon polygon = map_.polygon(face);
    if (finish.surface_kind > SurfaceKind::fence) {
      const auto contents = [&](double side) {
        return map_.contents_at(polygon.middle() + side * polygon.normal, head());
      };
      const std::uint32_t behind = contents(-0.25);
      // A liquid has a second face that is seen from within, and would put a layer of it above the first.
      if ((contents(0.25) & kLiquid) != 0 && (behind & (kLiquid | kSolid | kWindow)) == 0) return;
      if (is_liquid(finish.surface_kind) || (behind & kLiquid) != 0)
        finish.surface_kind = liquid_of(behind, finish.name);
    }
    add_patch(std::move(polygon), finish, &map_.texinfos[face.texinfo], number);
  }

  /// `path` holds the planes that `child` is behind.
  void add_leaves(std::int32_t child, std::vector<Plane>& path) {
    clipper.spend(4);
    if (clipper.exhausted()) return;
    if (child < 0) {
      add_leaf(map_.leaf(child), path);
      return;
    }
    const NodeRecord& node = map_.nodes[child];
    path.push_back(map_.plane(node.plane));
    add_leaves(node.children[1], path);
    path.back() = path.back().flipped();
    add_leaves(node.children[0], path);
    path.pop_back();
  }

  void add_leaf(const LeafRecord& leaf, const std::vector<Plane>& path) {
    const bool clear = (leaf.contents & kSolid) == 0 && (leaf.contents & (kWindow | kLiquid)) != 0;
    const std::uint32_t kind = (leaf.contents & kWindow) != 0 ? kWindow : leaf.contents & kLiquid;
    std::optional<Finish> finish;
    for (std::size_t i = 0; i < leaf.brushes; ++i) {
      const std::uint16_t brush = map_.leaf_brushes[leaf.first_brush + i];
      clipper.spend(clear ? map_.brushes[brush].sides + 1 : 1);
      if (clipper.exhausted()) return;
      if ((map_.brushes[brush].contents & kSolid) != 0) solid_brushes_.insert(brush);
      if (clear && !finish && (map_.brushes[brush].contents & kind) != 0) finish = clearest_on(sides_of(brush));
    }
    // A fence has the contents of a window too, as has an invisible wall.
    if (!clear || (kind == kWindow && finish && finish->surface_kind <= SurfaceKind::fence)) return;
    Finish filling = finish && finish->surface_kind >= SurfaceKind::wall ? *finish : Finish{};
    filling.surface_kind = kind == kWindow ? SurfaceKind::glass : liquid_of(kind, "");
    clipper.spend(16 * path.size());
    level.volumes.push_back({Hull(path, limits_), {}, body_, number_of(filling)});
  }

  /// Returns the finish of `sides` whose kind comes last in `SurfaceKind`.
  std::optional<Finish> clearest_on(std::span<const SideRecord> sides) const {
    const Finish* best = nullptr;
    for (const SideRecord side : sides) {
      const Finish* finish = finish_on(side);
      if (finish != nullptr && (best == nullptr || finish->surface_kind > best->surface_kind)) best = finish;
    }
    return best != nullptr ? std::optional(*best) : std::nullopt;
  }

  /// Returns what a solid brush really holds, if it is a phantom.
  std::optional<Finish> phantom_of(std::span<const SideRecord> sides) const {
    std::optional<Finish> finish = clearest_on(sides);
    if (!finish) return std::nullopt;
    if (!last_part(finish->name).starts_with('*'))
      return finish->surface_kind == SurfaceKind::nothing ? std::optional(Finish{}) : std::nullopt;
    return finish->surface_kind != SurfaceKind::nothing ? finish : Finish{liquid_of(0, finish->name)};
  }

  void add_brushes() {
    std::vector<Brush> real;
    std::vector<Brush> phantoms;
    std::vector<Finish> fillings;
    for (const std::uint16_t number : solid_brushes_) {
      const auto sides = sides_of(number);
      clipper.spend(16 * sides.size());
      if (clipper.exhausted()) return;
      std::vector<Plane> planes;
      planes.reserve(sides.size());
      for (const SideRecord side : sides) planes.push_back(map_.plane(side.plane));
      const std::optional<Finish> filling = phantom_of(sides);
      (filling ? phantoms : real).push_back({Hull(std::move(planes), limits_), sides});
      if (filling) fillings.push_back(*filling);
    }
    const bool sealing = keep_sky_ && body_ == 0;
    for (std::size_t i = 0; i < phantoms.size() && !clipper.exhausted(); ++i) {
      const std::vector<Brush*> walls = touching(real, phantoms[i].hull);
      add_phantom(phantoms[i].hull, fillings[i], walls);
      if (sealing) seal_phantom(phantoms[i].hull, walls, touching(phantoms, phantoms[i].hull));
    }
    for (std::size_t i = 0; i < real.size() && sealing; ++i) seal_unseen_sides(real[i]);
  }

  std::vector<Brush*> touching(std::vector<Brush>& brushes, const Hull& hull) {
    clipper.spend(brushes.size() / 4);
    std::vector<Brush*> found;
    for (Brush& brush : brushes) {
      if (brush.hull.bounds.touches(hull.bounds)) found.push_back(&brush);
    }
    return found;
  }

  void subtract_all(std::vector<Polygon>& pieces, const std::vector<Brush*>& brushes) {
    for (std::size_t i = 0; i < brushes.size() && !pieces.empty() && !clipper.exhausted(); ++i)
      clipper.subtract(pieces, brushes[i]->hull);
  }

  void add_phantom(const Hull& hull, const Finish& filling, const std::vector<Brush*>& walls) {
    Volume volume{hull, {}, body_, number_of(filling)};
    for (Brush* wall : walls) {
      if (!wall->wall) {
        wall->wall = static_cast<std::uint32_t>(level.walls.size());
        level.walls.push_back(wall->hull);
      }
      volume.walls.push_back(wall->wall.value_or(0));
      for (std::size_t i = 0; i < wall->sides.size() && !clipper.exhausted(); ++i)
        add_covered_side(*wall, i, hull, walls);
    }
    level.volumes.push_back(std::move(volume));
  }

  void add_covered_side(const Brush& wall, std::size_t side, const Hull& phantom, const std::vector<Brush*>& walls) {
    const Polygon whole = clipper.side_of(wall.hull, side);
    std::vector<Polygon> pieces{clipper.inside(whole, phantom)};
    // Where the two are flush, the compiler may have given the face to the phantom.
    if (pieces.front().empty())
      pieces.front().corners = clipper.inside({-whole.normal, whole.corners}, phantom).corners;
    if (pieces.front().empty()) return;
    pieces.front().normal = whole.normal;
    subtract_all(pieces, walls);
    const Finish* finish = finish_on(wall.sides[side]);
    for (Polygon& piece : pieces) {
      if (finish != nullptr && finish->surface_kind != SurfaceKind::nothing) {
        add_patch(std::move(piece), *finish, &map_.texinfos[wall.sides[side].texinfo]);
      } else if (keep_sky_ && body_ == 0) {
        add_patch(std::move(piece), {SurfaceKind::sky});
      }
    }
  }

  /// Appends the pieces of `polygon` that face solid leaves or, without `solid`, the other leaves.
  void pieces_facing(const Polygon& polygon, std::int32_t child, bool solid, std::vector<Polygon>& pieces) {
    if (polygon.empty()) return;
    if (child < 0) {
      if (((map_.leaf(child).contents & kSolid) != 0) == solid) pieces.push_back(polygon);
      return;
    }
    const NodeRecord& node = map_.nodes[child];
    pieces_facing(clipper.behind(polygon, map_.plane(node.plane).flipped()), node.children[0], solid, pieces);
    pieces_facing(clipper.behind(polygon, map_.plane(node.plane)), node.children[1], solid, pieces);
  }

  /// The compiler treated whatever a phantom shut off as the void, and dropped its faces. Seal that opening with sky.
  void seal_phantom(const Hull& hull, const std::vector<Brush*>& walls, const std::vector<Brush*>& phantoms) {
    for (std::size_t side = 0; side < hull.planes.size() && !clipper.exhausted(); ++side) {
      std::vector<Polygon> pieces;
      pieces_facing(clipper.side_of(hull, side), head(), true, pieces);
      subtract_all(pieces, walls);
      subtract_all(pieces, phantoms);
      for (Polygon& piece : pieces) add_patch({-piece.normal, std::move(piece.corners)}, {SurfaceKind::sky});
    }
  }

  /// A wall with a side that is not drawn would let air through. That side becomes sky.
  void seal_unseen_sides(const Brush& wall) {
    for (std::size_t side = 0; side < wall.sides.size() && !clipper.exhausted(); ++side) {
      const Finish* finish = finish_on(wall.sides[side]);
      if (finish == nullptr || finish->surface_kind > (has_sky_faces_ ? SurfaceKind::nothing : SurfaceKind::sky))
        continue;
      std::vector<Polygon> pieces;
      pieces_facing(clipper.side_of(wall.hull, side), head(), false, pieces);
      for (Polygon& piece : pieces) add_patch(std::move(piece), {SurfaceKind::sky});
    }
  }

  const BspFile& map_;
  bool keep_sky_;
  bool has_sky_faces_ = false;    // Some compilers leave them out.
  std::vector<Finish> finishes_;  // For each texinfo.
  std::map<Finish, std::uint32_t> numbers_;

  // These describe the body that is being added.
  std::uint32_t body_ = 0;
  Bounds limits_;
  std::set<std::uint16_t> solid_brushes_;
};

}  // namespace

Result<Level> Level::of(const BspFile& map, std::span<const Entity> entities, bool keep_sky) {
  LevelBuilder builder(map, keep_sky);
  if (map.models.front().faces == 0) return fail(ErrorCode::unsupported, "the map's world has no faces");
  builder.add_body(map.models.front(), Vec3d(0));
  for (const Entity& entity : entities) {
    const std::string_view model = entity.text("model");
    std::size_t number = 0;
    if (!model.starts_with('*') || read_number(model.substr(1), number).error != std::errc()) continue;
    if (number >= map.models.size())
      return fail(ErrorCode::damaged, "an entity names model {}, which is missing", number);
    if (entity.kind.starts_with("trigger_") || entity.kind == "func_areaportal" || entity.kind == "func_killbox") {
      ++builder.level.skipped["triggers"];
    } else if (number != 0 && map.models[number].faces != 0) {
      builder.add_body(map.models[number], entity.origin);
    }
  }
  if (builder.clipper.exhausted())
    return fail(ErrorCode::too_large, "its faces and brushes take more cutting than the limit allows");
  return std::move(builder.level);
}

}  // namespace cairn::quake
