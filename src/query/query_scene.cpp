#include "query/query_scene.hpp"

#include <cmath>
#include <glm/common.hpp>

#include "base/error.hpp"
#include "query/instance_boxes.hpp"
#include "scene/extraction.hpp"
#include "view/frame_plan.hpp"
#include "view/memory_cap.hpp"

namespace cairn {
namespace {

Result<void> check_intersector_options(const WorldState& world, const IntersectorOptions& options) {
  constexpr auto kBad = ErrorCode::invalid_argument;
  CAIRN_TRY(world.tier(options.tier));
  if (!options.view) return {};
  if (options.tier != 0) return fail(kBad, "give a tier or a view, not both");
  const double pixels = options.view->lod_pixels;
  if (!std::isfinite(pixels) || pixels < 0) return fail(kBad, "lod_pixels must be 0 or more, not {}", pixels);
  return check_view(options.view->camera, options.view->size);
}

/// Returns a box around the cells that a view's cut shows at `tier`, unless that is its coarsest. Rays that miss the
/// box cost that tier nothing.
Box cells_in_reach(const Viewpoint& viewpoint, double pixels, int tier) {
  // The cells of a split chunk of the next tier are too large for the pixels at its nearest point.
  const double cells = 2 * Cut::kHysteresis / (pixels * viewpoint.pixel_per_depth * viewpoint.edge_cosine);
  const Vec3d eye = viewpoint.eye * std::ldexp(1.0, -tier);
  const auto whole = [](Vec3d point) {
    return Vec3i(glm::clamp(point, Vec3d(Box::everywhere().min), Vec3d(Box::everywhere().max)));
  };
  return {whole(eye - cells - 3.0 * kChunkSize), whole(eye + cells + 3.0 * kChunkSize)};
}

class QuerySceneMaker {
 public:
  QuerySceneMaker(const IntersectorOptions& options, const QueryScene& before)
      : options_(options), before_(before), view_(options.view ? &*options.view : nullptr) {
    made_.blocks = options.blocks;
    if (view_ != nullptr) viewpoint_ = viewpoint_of(view_->camera, view_->size);
  }

  Result<QueryScene> make(const SceneData& scene) && {
    CAIRN_TRY(add_world(scene.world));
    RenderObjects objects;
    const HandledScene handled = objects.synchronize(scene);
    for (const Shown& shown : shown_objects(handled)) {
      const SceneObject& own = scene.objects[shown.handle.slot];
      const RenderObject* object = objects.find(shown.handle);
      if (object != nullptr && !object->empty)
        CAIRN_TRY(add_object(*object, tier_of(*object), own.group_id.value_or(own.id)));
    }
    for (Grid& grid : made_.grids) grid.shows_looks = grid.tier > 0;
    return finish();
  }

  Result<QueryScene> make(const Snapshot& world, const FramePlan& plan, const RenderOptions& options) && {
    CAIRN_TRY(add_world(world, plan.cut));
    for (Grid& grid : made_.grids) {
      if (grid.tier < plan.cut.coarsest())
        grid.clip = cells_in_reach(viewpoint_of(plan.camera, options.size), options.lod_pixels, grid.tier);
      if (options.slice) grid.clip.max.y = std::min(grid.clip.max.y, *options.slice >> grid.tier);
    }
    for (const ObjectBvh::Item& item : plan.items) {
      if ((item.pixels & 1) != 0 && !item.object->empty) CAIRN_TRY(add_object(*item.object, item.tier, {}));
    }
    return finish();
  }

 private:
  Result<QueryScene> finish() {
    CAIRN_ASSIGN(const std::vector<Extent> boxes, instance_boxes(made_.grids, made_.instances));
    made_.bvh = InstanceBvh::over(boxes);
    made_.memory_cap = scene_memory_cap(made_.memory_cap, made_.grids, &Grid::world);
    return std::move(made_);
  }

  Result<void> add_grid(const Snapshot& world, int tier, const std::optional<Cut>& cut) {
    const WorldState& state = Internals::full_detail(world);
    std::shared_ptr<const CellShapes>& shapes = made_.shapes[state.material_table];
    const auto old = before_.shapes.find(state.material_table);
    if (old != before_.shapes.end() && before_.blocks == made_.blocks) shapes = old->second;
    if (shapes == nullptr) {
      CAIRN_ASSIGN(shapes, CellShapes::make(state.materials(), made_.blocks));
    }
    made_.grids.push_back({world, tier, shapes, cut});
    return {};
  }

  Result<void> add_world(const Snapshot& world) {
    if (view_ == nullptr) return add_world(world, Cut(options_.tier));
    const WorldState& state = Internals::state(world);
    const Box& voxels = state.tiers[0].bounds();
    return add_world(world, Cut(viewpoint_, view_->lod_pixels, voxels.empty() ? Extent{} : Extent::of(voxels),
                                static_cast<int>(state.tiers.size()), nullptr));
  }

  Result<void> add_world(const Snapshot& world, const Cut& cut) {
    const WorldState& state = Internals::full_detail(world);
    made_.memory_cap = state.memory_cap;
    if (state.tiers[0].bounds().empty()) return {};
    for (int tier = cut.finest(); tier <= cut.coarsest(); ++tier) {
      CAIRN_TRY(add_grid(world, tier, cut.finest() < cut.coarsest() ? std::optional(cut) : std::nullopt));
      ++made_.world_grids;
    }
    return {};
  }

  /// The plain objects, and one level of each LOD group.
  std::vector<Shown> shown_objects(const HandledScene& handled) const {
    std::vector<Shown> shown;
    for (const RenderHandle handle : handled.plain_objects()) shown.push_back({handle});
    if (view_ == nullptr) {
      for (const LodGroup& group : handled.scene().groups) {
        if (!group.levels.empty()) shown.push_back({handled.handle(group.levels.front())});
      }
      return shown;
    }
    LodSelector selector;
    const Extraction extraction = extract_lod_groups(handled, &selector);
    selector.select(viewpoint_, view_->size.height, {}, shown);
    for (const Extraction::Refusal& refusal : extraction.refused) shown.push_back({refusal.finest});
    return shown;
  }

  int tier_of(const RenderObject& object) const {
    const int tier_count = object.model.view().tier_count();
    if (view_ == nullptr) return std::min(options_.tier, tier_count - 1);
    const double pixel = viewpoint_.pixel_size(viewpoint_.nearest_depth(object.extent));
    return Cut::tier_for_size(view_->lod_pixels * pixel / object.placement.scale, tier_count);
  }

  Result<void> add_object(const RenderObject& object, int tier, ObjectId id) {
    const WorldState& model = Internals::state(object.model);
    if (model.tiers[tier].bounds().empty()) return {};
    const auto [grid, added] =
        grid_numbers_.try_emplace({&model, tier}, static_cast<std::uint32_t>(made_.grids.size()));
    if (added) CAIRN_TRY(add_grid(object.model, tier, std::nullopt));
    made_.instances.push_back({object.placement, grid->second, id});
    return {};
  }

  const IntersectorOptions& options_;
  const QueryScene& before_;
  const IntersectorOptions::View* view_;
  Viewpoint viewpoint_;
  QueryScene made_;
  std::map<std::pair<const WorldState*, int>, std::uint32_t> grid_numbers_;
};

}  // namespace

Result<QueryScene> QueryScene::of(const Scene& scene, const IntersectorOptions& options, const QueryScene& before) {
  CAIRN_TRY(check_intersector_options(Internals::state_for(scene.world(), options.tier), options));
  return QuerySceneMaker(options, before).make(data_of(scene));
}

Result<QueryScene> QueryScene::of(const Snapshot& world, const FramePlan& plan, const RenderOptions& options,
                                  const QueryScene& before) {
  return QuerySceneMaker({.blocks = options.blocks}, before).make(world, plan, options);
}

}  // namespace cairn
