#include <mutex>
#include <tuple>

#include "base/error.hpp"
#include "cairn/intersector.hpp"
#include "cairn/shared_caster.hpp"
#include "query/ray_stream.hpp"
#include "scene/scene_data.hpp"

namespace cairn {

struct RayCaster::State {
  /// The field of that tier, which is the last call's if nothing has changed.
  Result<DistanceField*> field_for(const Snapshot& world, int tier, Kinds passed) {
    const WorldState& state = Internals::state_for(world, tier);
    const WorldState& last = Internals::state_for(grid.world, grid.tier);
    if (field && &state == &last && tier == grid.tier && passed == field->passed()) return &*field;
    CAIRN_TRY(state.tier(tier));
    if (grid.shapes == nullptr || state.material_table != last.material_table) {
      CAIRN_ASSIGN(grid.shapes, CellShapes::make(state.materials(), {}));
    }
    grid.world = world;
    grid.tier = tier;
    cache.set_memory_cap(state.memory_cap);
    return &field.emplace(grid, passed, cache);
  }

  // A world alone is one grid, so its rays go straight into streams.
  Grid grid;
  RecordCache cache;
  std::optional<DistanceField> field;

  // A scene, with what tells whether it has changed: its identity, revision and world, and the tier.
  Intersector intersector;
  std::tuple<std::shared_ptr<const void>, std::uint64_t, const WorldState*, int> version;
  Snapshot scene_world;  ///< Keeps the address in `version` from being reused.
};

RayCaster::RayCaster() : state_(std::make_unique<State>()) {}
RayCaster::RayCaster(RayCaster&&) noexcept = default;
RayCaster& RayCaster::operator=(RayCaster&&) noexcept = default;
RayCaster::~RayCaster() = default;

Result<void> RayCaster::cast(const Snapshot& world, std::span<const Ray> rays, std::span<std::optional<Hit>> hits,
                             const PickOptions& options) {
  CAIRN_ASSIGN(DistanceField* const field, state_->field_for(world, options.tier, kinds_in(options.passes)));
  if (rays.size() != hits.size()) {
    return fail(ErrorCode::invalid_argument, "{} rays need as many hits, not {}", rays.size(), hits.size());
  }
  return cast_in_streams(*field, {.rays = rays, .max_distance = options.max_distance, .hits = hits});
}

Result<void> RayCaster::cast(const Scene& scene, std::span<const Ray> rays, std::span<std::optional<SurfaceHit>> hits,
                             const PickOptions& options) {
  const SceneData& data = data_of(scene);
  const std::tuple version(data.identity, data.revision, &Internals::full_detail(data.world), options.tier);
  if (version != state_->version) {
    CAIRN_TRY(state_->intersector.update(scene, {.tier = options.tier}));
    state_->version = version;
    state_->scene_world = data.world;
  }
  return state_->intersector.intersect(rays, hits, {.max_distance = options.max_distance, .passes = options.passes});
}

struct SharedRayCaster::State {
  std::unique_ptr<DistanceField> borrow_field(Kinds passed) {
    const std::scoped_lock lock(mutex);
    std::erase_if(idle_fields, [&](const auto& field) { return field->passed() != passed; });
    if (idle_fields.empty()) return std::make_unique<DistanceField>(grid, passed, cache);
    std::unique_ptr<DistanceField> field = std::move(idle_fields.back());
    idle_fields.pop_back();
    return field;
  }

  Grid grid;
  RecordCache cache;
  std::mutex mutex;
  std::vector<std::unique_ptr<DistanceField>> idle_fields;
};

SharedRayCaster::SharedRayCaster() : state_(std::make_unique<State>()) {}
SharedRayCaster::SharedRayCaster(SharedRayCaster&&) noexcept = default;
SharedRayCaster& SharedRayCaster::operator=(SharedRayCaster&&) noexcept = default;
SharedRayCaster::~SharedRayCaster() = default;

Result<void> SharedRayCaster::update(const Snapshot& world) {
  Grid& grid = state_->grid;
  const WorldState& state = Internals::full_detail(world);
  if (grid.shapes == nullptr || state.material_table != Internals::full_detail(grid.world).material_table) {
    CAIRN_ASSIGN(grid.shapes, CellShapes::make(state.materials(), {}));
  }
  state_->idle_fields.clear();
  state_->cache.set_memory_cap(state.memory_cap);
  grid.world = world;
  return {};
}

Result<void> SharedRayCaster::cast(std::span<const Ray> rays, std::span<std::optional<Hit>> hits, double max_distance,
                                   RayFilter passes) const {
  if (rays.size() != hits.size()) {
    return fail(ErrorCode::invalid_argument, "{} rays need as many hits, not {}", rays.size(), hits.size());
  }
  std::unique_ptr<DistanceField> field = state_->borrow_field(kinds_in(passes));
  CAIRN_TRY(cast_in_streams(*field, {.rays = rays, .max_distance = max_distance, .hits = hits}));
  const std::scoped_lock lock(state_->mutex);
  state_->idle_fields.push_back(std::move(field));
  return {};
}

}  // namespace cairn
