#include "collision/obstacles.hpp"

#include <glm/geometric.hpp>

#include "base/error.hpp"
#include "world/world_state.hpp"

namespace cairn::collision {
namespace {

/// The cache of chunks may keep this part of the memory cap alive.
constexpr std::uint64_t kCacheShare = 16;

struct SolidQuery {
  static bool wants(const VoxelShape& shape) { return !shape.boxes.empty(); }
  double limit = kNever;
};

/// Returns the contact with the box of `found` that a resting probe is deepest in.
template <typename Probe>
std::optional<Contact> deepest_contact(const Probe& probe, const FoundVoxel& found) {
  std::optional<Contact> deepest;
  for (const Aabb& own : found.shape->boxes) {
    const Aabb shape = own.moved(found.cell);
    if (!crossing(probe, shape).is_before(0)) continue;
    const Contact contact = way_out(probe, shape);
    if (!deepest || contact.depth > deepest->depth) deepest = found.named(contact);
  }
  return deepest;
}

struct OverlapQuery : SolidQuery {
  std::optional<Contact> contact;

  void visit(const auto& probe, const FoundVoxel& found) {
    if (contact) return;
    contact = deepest_contact(probe, found);
    if (contact) limit = -kNever;
  }
};

struct ContactsQuery : SolidQuery {
  std::size_t most = 0;
  std::vector<Contact> contacts;

  void visit(const auto& probe, const FoundVoxel& found) {
    if (const auto contact = deepest_contact(probe, found)) contacts.push_back(*contact);
    if (contacts.size() > most) limit = -kNever;
  }
};

struct SweepQuery : SolidQuery {
  Vec3d motion{};
  Inside inside = Inside::blocks_going_deeper;
  std::optional<SweepHit> hit;

  void visit(const auto& probe, const FoundVoxel& found) {
    for (const Aabb& own : found.shape->boxes) {
      const Aabb shape = own.moved(found.cell);
      const Crossing times = crossing(probe, shape);
      if (!times.is_before(limit)) continue;
      if (times.enter >= 0) {
        limit = times.enter;
        hit = entering(probe.gap(times.axis, shape), probe.direction(times.axis), times, found);
      } else if (inside != Inside::is_ignored) {
        const Contact contact = way_out(probe, shape);
        if (inside == Inside::blocks_going_deeper && glm::dot(contact.normal, motion) >= 0) continue;
        limit = -kNever;
        hit = SweepHit{0, found.named(contact)};
      }
    }
  }

  static SweepHit entering(const AxisGap& gap, Vec3d direction, const Crossing& times, const FoundVoxel& found) {
    const double fraction = times.touch > 0 ? times.touch : 0;
    const double travel = fraction / gap.inverse;
    const bool forwards = gap.inverse > 0;
    const double depth = std::clamp(forwards ? travel - gap.low : gap.high - travel, 0.0, kContactTolerance);
    return {fraction, found.named({.normal = forwards ? Vec3d(0) - direction : direction, .depth = depth})};
  }
};

struct ExitQuery : SolidQuery {
  double time = 0;

  void visit(const auto& probe, const FoundVoxel& found) {
    for (const Aabb& own : found.shape->boxes) {
      const Aabb shape = own.moved(found.cell);
      if (crossing(probe, shape).is_before(0)) time = std::max(time, leaving_time(probe, shape));
    }
  }
};

/// Finds the heights between which a resting probe meets fluid.
struct FluidQuery {
  static bool wants(const VoxelShape& shape) { return shape.fluid > 0; }
  double limit = kNever;
  Aabb box;
  double bottom = kNever;
  double top = -kNever;
  FoundVoxel highest;

  void visit(const auto& probe, const FoundVoxel& found) {
    Extent space{found.cell, Vec3d(found.cell) + 1.0};
    if (!crossing(probe, {space.low, space.high}).is_before(0)) return;
    space.high.y = space.low.y + found.shape->fluid;
    if (found.body->object) space = found.body->placement * space;
    bottom = std::min(bottom, space.low.y);
    if (space.high.y > top) {
      top = space.high.y;
      highest = found;
    }
    if (bottom <= box.low.y && top >= box.high.y) limit = -kNever;
  }
};

}  // namespace

Obstacles::Obstacles(CollisionRules rules) : rules_(std::move(rules)) {}

void Obstacles::set_world(const Snapshot& world) {
  const WorldState& state = Internals::full_detail(world);
  if (world_.index == state.tiers.data()) return;
  memory_cap_ = state.memory_cap;
  chunks_.reset(memory_cap_ / kCacheShare);
  world_.snapshot = world;
  world_.index = state.tiers.data();
  if (world_.shapes == nullptr) world_.shapes = std::make_shared<ShapeTable>(rules_, state.material_table);
  world_.shapes->set_materials(state.material_table);
}

Body Obstacles::body_of(const SceneData& scene, const SceneObject& object) {
  if (!object.model) return {};
  if (object.group_id && scene.groups[scene.group_of_slot[slot_of(*object.group_id)]].levels.front() != object.id) {
    return {};
  }
  const WorldState& state = Internals::full_detail(*object.model);
  if (state.tiers[0].bounds().empty()) return {};
  std::shared_ptr<ShapeTable>& shapes = tables_[state.material_table.get()];
  if (shapes == nullptr) shapes = std::make_shared<ShapeTable>(rules_, state.material_table);
  return {*object.model, state.tiers.data(), shapes, object.group_id.value_or(object.id), placement_of(scene, object)};
}

void Obstacles::set_objects(const SceneData& scene) {
  const bool is_known = scene_identity_ == scene.identity;
  if (is_known && scene_revision_ == scene.revision) return;
  chunks_.reset(memory_cap_ / kCacheShare);
  objects_.resize(scene.objects.size());
  slots_.clear();
  std::vector<Extent> extents;
  for (std::uint32_t slot = 0; slot < objects_.size(); ++slot) {
    Body& body = objects_[slot];
    if (!is_known || scene.objects[slot].revision > scene_revision_) body = body_of(scene, scene.objects[slot]);
    if (body.index == nullptr) continue;
    const Extent cells = Extent::of(body.index->bounds());
    const Aabb& overhang = body.shapes->overhang();
    extents.push_back(body.placement * Extent{cells.low + overhang.low, cells.high + overhang.high});
    slots_.push_back(slot);
  }
  bvh_ = InstanceBvh::over(extents);
  std::erase_if(tables_, [](const auto& entry) { return entry.second.use_count() == 1; });
  scene_identity_ = scene.identity;
  scene_revision_ = scene.revision;
}

template <typename Query>
Result<void> Obstacles::search_objects(std::uint32_t node, const AlignedProbe& probe, Ignored ignored, Query& query) {
  const InstanceBvh::Node& own = bvh_.nodes[node];
  const double rounding = bvh_.radius * 0x1p-22 + kContactTolerance;
  for (int i = 0; i < InstanceBvh::kWidth; ++i) {
    const Vec3d low(own.planes[0][i], own.planes[1][i], own.planes[2][i]);
    const Vec3d high(own.planes[3][i], own.planes[4][i], own.planes[5][i]);
    if (low.x > high.x) continue;
    if (!crossing(probe, Aabb{low - rounding, high + rounding}.moved(bvh_.anchor)).is_before(query.limit)) continue;
    if ((own.children[i] & InstanceBvh::kLeaf) == 0) {
      CAIRN_TRY(search_objects(own.children[i], probe, ignored, query));
    } else if (const Body& body = objects_[slots_[own.children[i] & ~InstanceBvh::kLeaf]]; body.object != ignored) {
      const TurnedProbe turned(probe, body.placement);
      CAIRN_TRY(VoxelSearch(body, turned, query, chunks_).run());
    }
  }
  return {};
}

template <typename Query>
Result<void> Obstacles::search(const AlignedProbe& probe, Ignored ignored, Query& query) {
  // Objects go first, because a hit on one may save loading the world behind it.
  if (!slots_.empty()) CAIRN_TRY(search_objects(0, probe, ignored, query));
  return VoxelSearch(world_, probe, query, chunks_).run();
}

Result<std::optional<Contact>> Obstacles::overlap(const Aabb& box, Ignored ignored) {
  OverlapQuery query;
  CAIRN_TRY(search({box, Vec3d(0)}, ignored, query));
  return query.contact;
}

Result<std::vector<Contact>> Obstacles::contacts(const Aabb& box, Ignored ignored) {
  ContactsQuery query;
  query.most = memory_cap_ / 8 / sizeof(Contact);
  CAIRN_TRY(search({box, Vec3d(0)}, ignored, query));
  if (query.contacts.size() <= query.most) return std::move(query.contacts);
  return fail(ErrorCode::too_large, "the box overlaps more than {} voxels; use a smaller one", query.most);
}

Result<std::optional<SweepHit>> Obstacles::sweep(const Aabb& box, Vec3d motion, Ignored ignored, Inside inside) {
  if (motion == Vec3d(0) && inside != Inside::blocks) return std::nullopt;
  SweepQuery query;
  query.motion = motion;
  query.inside = inside;
  CAIRN_TRY(search({box, motion}, ignored, query));
  return query.hit;
}

Result<double> Obstacles::exit_distance(const Aabb& box, Vec3d direction, Ignored ignored) {
  constexpr double kLength = 0x1p-20;  // A short motion gives the direction, and adds no cells to the search.
  ExitQuery query;
  query.limit = 0;
  CAIRN_TRY(search({box, direction * kLength}, ignored, query));
  return query.time * kLength;
}

Result<Immersion> Obstacles::immersion(const Aabb& box, Ignored ignored) {
  const AlignedProbe probe(box, Vec3d(0));
  FluidQuery query;
  query.box = probe.box();
  CAIRN_TRY(search(probe, ignored, query));
  const FoundVoxel& highest = query.highest;
  if (highest.body == nullptr) return Immersion{};

  // Fluid under more fluid fills its cell.
  if (highest.shape->fluid < 1 && highest.cell.y < std::numeric_limits<int>::max()) {
    const Vec3i above = highest.cell + Vec3i(0, 1, 0);
    CAIRN_ASSIGN(const Chunk* chunk, chunks_.at(*highest.body->index, chunk_of(above)));
    if (const Voxel voxel = chunk->at(above); !voxel.is_air() && highest.body->shapes->of(voxel).fluid > 0) {
      query.top = (highest.body->placement * Extent::of({highest.cell, highest.cell})).high.y;
    }
  }
  const double wet = std::min(query.top, query.box.high.y) - std::max(query.bottom, query.box.low.y);
  if (wet <= 0) return Immersion{};
  return Immersion{wet / (query.box.high.y - query.box.low.y), highest.body->shapes->material(highest.voxel)};
}

}  // namespace cairn::collision
