#include "work/objects.hpp"

#include <glm/common.hpp>

#include "work/saved_world.hpp"

namespace cairn::editor {
namespace {

/// Drags an object, and raises or lowers it by as much as the ground under it changes.
class ObjectDrag : public Gesture {
 public:
  ObjectDrag(Snapshot world, SceneFile& file, std::size_t object, const Ray& grip)
      : world_(std::move(world)), file_(file), object_(object), start_(file.scene()->objects()[object]), grip_(grip) {}
  ObjectDrag(const ObjectDrag&) = delete;
  ObjectDrag& operator=(const ObjectDrag&) = delete;
  ~ObjectDrag() override { put_back(); }

  Result<void> drag(const Pointer& pointer) override {
    const double level = (start_.low.y + start_.high.y) / 2;
    const auto from = point_in_plane(grip_, 1, level);
    const auto to = point_in_plane(pointer.ray, 1, level);
    if (!from || !to) return {};
    Vec3d offset = glm::round(*to - *from);
    if (!pointer.shift) {
      CAIRN_ASSIGN(auto was, ground_under(Vec3d(0), pointer.slice));
      CAIRN_ASSIGN(auto is, ground_under(offset, pointer.slice));
      if (was && is) offset.y = *is - *was;
    }
    if (offset == Vec3d(0) && !moved_) return {};
    moved_ = start_.transform;
    moved_->position += offset;
    return file_.show(object_, *moved_);
  }

  Result<void> release() override {
    const std::optional<Transform> moved = moved_;
    put_back();
    return moved ? file_.move(object_, *moved) : Result<void>();
  }

 private:
  /// The top of the run that is at or below the object's top.
  Result<std::optional<double>> ground_under(Vec3d offset, std::optional<int> slice) const {
    const Vec3d middle = (start_.low + start_.high) / 2.0 + offset;
    CAIRN_ASSIGN(auto run, world_.view().run_at_or_below(cell_at({middle.x, start_.high.y, middle.z})));
    if (!run) return std::nullopt;
    return std::min(run->top, slice.value_or(run->top));
  }

  void put_back() {
    // This cannot fail, because the scene had this transform before.
    if (std::exchange(moved_, std::nullopt)) std::ignore = file_.show(object_, start_.transform);
  }

  Snapshot world_;
  SceneFile& file_;
  std::size_t object_;
  ObjectInfo start_;
  Ray grip_;
  std::optional<Transform> moved_;
};

}  // namespace

Objects::Objects(SavedWorld& world, std::optional<SceneFile> scene_file, Path input, OpenOptions options)
    : file(std::move(scene_file)), world_(&world), input_(std::move(input)), options_(std::move(options)) {}

Result<std::unique_ptr<Gesture>> Objects::gesture(const Pointer& pointer) {
  CAIRN_ASSIGN(auto target, target_of(world_->snapshot(), pointer));
  if (!file) return nullptr;
  const double limit = target && target->solid ? target->distance : PickOptions{}.max_distance;
  CAIRN_ASSIGN(auto under_pointer, file->object_along(pointer.ray, limit));
  chosen = under_pointer;
  if (!chosen) return nullptr;
  return std::make_unique<ObjectDrag>(world_->snapshot(), *file, *chosen, pointer.ray);
}

Result<Vec3d> Objects::position_for(const Path& model, const Pointer& pointer) const {
  CAIRN_ASSIGN(auto opened, open(model, options_));
  const Snapshot voxels = opened.snapshot();
  const Box bounds = bounds_of(voxels);
  if (bounds.empty()) return failure(ErrorCode::invalid_argument, "{}: the model has no voxels", model.string());
  CAIRN_ASSIGN(auto target, target_of(world_->snapshot(), pointer));
  constexpr double kArmsLength = 64;
  Target on = target.value_or(Target{cell_at(pointer.ray.origin + kArmsLength * pointer.ray.direction)});
  on.normal = {0, 1, 0};
  return Vec3d(placed_on({voxels}, on).at) - Vec3d(bounds.min);
}

Result<void> Objects::make_scene() {
  if (file) return {};
  CAIRN_ASSIGN(auto made, SceneFile::create(input_, options_));
  file = std::move(made);
  return {};
}

Result<void> Objects::place(const Path& model, Vec3d position) {
  if (!file) return {};
  CAIRN_TRY(file->add(model, position));
  chosen = file->scene()->object_count() - 1;
  return {};
}

Result<void> Objects::change(const std::function<void(Transform&)>& how) {
  if (!file || !chosen) return {};
  const ObjectInfo before = file->scene()->objects()[*chosen];
  Transform transform = before.transform;
  how(transform);
  if (transform.position == before.transform.position) {
    // A model's origin may be far from its voxels, so it turns and grows about the centre of its base.
    Scene trial = file->scene()->copy();
    CAIRN_TRY(trial.set_transform(before.id, transform));
    const auto foot = [](const ObjectInfo& of) {
      return Vec3d((of.low.x + of.high.x) / 2, of.low.y, (of.low.z + of.high.z) / 2);
    };
    const Vec3d drift = foot(trial.objects()[*chosen]) - foot(before);
    transform.position = glm::round((transform.position - drift) * 1000.0) / 1000.0;
  }
  return file->move(*chosen, transform);
}

Result<void> Objects::remove() {
  if (!file || !chosen) return {};
  CAIRN_TRY(file->remove(*chosen));
  chosen.reset();
  return {};
}

void Objects::check_choice() {
  if (!file || chosen >= file->scene()->object_count()) chosen.reset();
}

}  // namespace cairn::editor
