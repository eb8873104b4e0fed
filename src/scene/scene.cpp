#include <algorithm>
#include <glm/vector_relational.hpp>

#include "base/error.hpp"
#include "scene/render_objects.hpp"

namespace cairn {
namespace {

Result<void> check_transform(const Transform& transform) {
  constexpr auto kBad = ErrorCode::invalid_argument;
  if (!within_reach(transform.position)) return fail(kBad, "position must be three numbers within 2^40 of zero");
  if (!within_reach(transform.rotation)) return fail(kBad, "rotation must be three numbers within 2^40 of zero");
  if (transform.scale >= 0x1p-20 && transform.scale <= 0x1p20) return {};
  return fail(kBad, "scale must be from 2^-20 to 2^20, not {}", transform.scale);
}

Result<SceneObject*> find_object(SceneData& scene, ObjectId id) {
  if (slot_of(id) < scene.objects.size()) {
    if (SceneObject& object = scene.objects[slot_of(id)]; object.alive && object.id == id) return &object;
  }
  return fail(ErrorCode::invalid_argument, "the scene has no such object");
}

Result<LodGroup*> find_group(SceneData& scene, ObjectId id) {
  CAIRN_ASSIGN(const SceneObject* object, find_object(scene, id));
  if (object->model) return fail(ErrorCode::invalid_argument, "that object is not a LOD group");
  return &scene.groups[scene.group_of_slot[slot_of(id)]];
}

/// Marks an object as changed. A group and its levels depend on each other, so they are all marked together.
void touch(SceneData& scene, ObjectId id) {
  SceneObject& top = scene.objects[slot_of(scene.objects[slot_of(id)].group_id.value_or(id))];
  top.revision = ++scene.revision;
  if (top.model) return;
  for (const ObjectId level : scene.groups[scene.group_of_slot[slot_of(top.id)]].levels) {
    scene.objects[slot_of(level)].revision = scene.revision;
  }
}

Result<ObjectId> insert(SceneData& scene, SceneObject object) {
  CAIRN_TRY(check_transform(object.transform));
  if (object.model && object.model->is_endless())
    return fail(ErrorCode::invalid_argument, "an endless world cannot be an object; crop it first");
  if (scene.free_slots.empty()) {
    scene.free_slots.push_back(static_cast<std::uint32_t>(scene.objects.size()));
    scene.objects.push_back({.id = ObjectId{scene.free_slots.back()}});
    scene.group_of_slot.push_back(0);
  }
  SceneObject& slot = scene.objects[scene.free_slots.back()];
  scene.free_slots.pop_back();
  object.id = ObjectId{static_cast<std::uint64_t>(slot.id) + (std::uint64_t{1} << 32)};
  object.alive = true;
  object.revision = ++scene.revision;
  if (!object.group_id) ++scene.top_level_count;
  slot = std::move(object);
  return slot.id;
}

void release(SceneData& scene, ObjectId id) {
  scene.objects[slot_of(id)] = {.id = id, .revision = scene.revision};
  scene.free_slots.push_back(slot_of(id));
}

}  // namespace

const SceneData& data_of(const Scene& scene) { return *scene.data_; }

Scene::Scene(Snapshot world) : data_(std::make_unique<SceneData>()) { data_->world = std::move(world); }
Scene::Scene(Scene&& other) noexcept = default;
Scene& Scene::operator=(Scene&& other) noexcept = default;
Scene::~Scene() = default;

Scene Scene::copy() const {
  Scene made;
  auto identity = made.data_->identity;
  *made.data_ = *data_;
  made.data_->identity = std::move(identity);
  return made;
}

const Snapshot& Scene::world() const { return data_->world; }
void Scene::set_world(Snapshot world) { data_->world = std::move(world); }
std::size_t Scene::object_count() const { return data_->top_level_count; }

std::string Scene::name(ObjectId object) const {
  const auto found = find_object(*data_, object);
  return found ? (*found)->name : std::string();
}

std::vector<ObjectInfo> Scene::objects() const {
  std::vector<std::optional<Extent>> extents(data_->objects.size());
  for (const SceneObject& object : data_->objects) {
    const Box bounds = bounds_of_model(object);
    if (bounds.empty()) continue;
    const Extent own = placement_of(*data_, object) * Extent::of(bounds);
    std::optional<Extent>& all = extents[slot_of(object.group_id.value_or(object.id))];
    all = all.value_or(own).joined(own);
  }
  std::vector<ObjectInfo> found;
  for (const SceneObject& object : data_->objects) {
    if (!object.alive || object.group_id) continue;
    const Extent extent =
        extents[slot_of(object.id)].value_or(Extent{object.transform.position, object.transform.position});
    found.push_back({object.id, object.name, object.transform, extent.low, extent.high});
  }
  return found;
}

Result<ObjectId> Scene::add_object(Snapshot model, const Transform& transform, std::string name) {
  return insert(*data_, {.transform = transform, .model = std::move(model), .name = std::move(name)});
}

Result<ObjectId> Scene::add_group(std::vector<double> thresholds, const Transform& transform, std::string name) {
  CAIRN_ASSIGN(const ObjectId id, insert(*data_, {.transform = transform, .name = std::move(name)}));
  data_->group_of_slot[slot_of(id)] = static_cast<std::uint32_t>(data_->groups.size());
  data_->groups.push_back({.id = id, .thresholds = std::move(thresholds)});
  return id;
}

Result<ObjectId> Scene::add_level(ObjectId group, Snapshot model, const Transform& transform) {
  CAIRN_ASSIGN(LodGroup* const parent, find_group(*data_, group));
  CAIRN_ASSIGN(const ObjectId id,
               insert(*data_, {.transform = transform, .model = std::move(model), .group_id = group}));
  parent->levels.push_back(id);
  data_->objects[slot_of(group)].revision = data_->revision;
  return id;
}

Result<void> Scene::set_transform(ObjectId object, const Transform& transform) {
  CAIRN_TRY(check_transform(transform));
  CAIRN_ASSIGN(SceneObject* const found, find_object(*data_, object));
  found->transform = transform;
  touch(*data_, object);
  return {};
}

Result<void> Scene::set_thresholds(ObjectId group, std::vector<double> thresholds) {
  CAIRN_ASSIGN(LodGroup* const found, find_group(*data_, group));
  found->thresholds = std::move(thresholds);
  return {};
}

Result<void> Scene::remove(ObjectId object) {
  SceneData& scene = *data_;
  CAIRN_ASSIGN(const SceneObject* found, find_object(scene, object));
  touch(scene, object);
  if (const auto group = found->group_id) {
    std::erase(scene.groups[scene.group_of_slot[slot_of(*group)]].levels, object);
  } else {
    --scene.top_level_count;
  }
  if (!found->model) {
    const std::uint32_t place = scene.group_of_slot[slot_of(object)];
    for (const ObjectId level : scene.groups[place].levels) release(scene, level);
    scene.group_of_slot[slot_of(scene.groups.back().id)] = place;
    std::swap(scene.groups[place], scene.groups.back());
    scene.groups.pop_back();
  }
  release(scene, object);
  return {};
}

Result<void> Scene::crop(const Box& region) {
  CAIRN_ASSIGN(data_->world, data_->world.cropped(region));
  const Extent kept = Extent::of(region);
  std::vector<bool> reaches(data_->objects.size());
  for (const SceneObject& object : data_->objects) {
    const Box bounds = bounds_of_model(object);
    const Extent own = placement_of(*data_, object) * Extent::of(bounds);
    if (!bounds.empty() && glm::all(glm::lessThan(own.low, kept.high)) && glm::all(glm::lessThan(kept.low, own.high))) {
      reaches[slot_of(object.group_id.value_or(object.id))] = true;
    }
  }
  for (const SceneObject& object : data_->objects) {
    if (object.alive && !object.group_id && !reaches[slot_of(object.id)]) CAIRN_TRY(remove(object.id));
  }
  return {};
}

}  // namespace cairn
