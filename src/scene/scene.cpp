#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>
#include <map>

#include "base/error.hpp"
#include "scene/light_check.hpp"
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

Result<void> check_object_model(const Snapshot& model) {
  if (!model.is_endless()) return {};
  return fail(ErrorCode::invalid_argument, "model is an endless world, which must be cropped to be an object");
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
  if (object.model) CAIRN_TRY(check_object_model(*object.model));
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

/// Returns the frame of the world for a time, which may be the one that it shows.
Result<Snapshot> next_world_frame(const SceneData& scene, double seconds) {
  if (!scene.world_playing) return scene.world;
  const int number = scene.world_playing->frame_at(seconds);
  if (number == scene.world_playing->frame) return scene.world;
  CAIRN_ASSIGN(Snapshot frame, scene.world_playing->model(number));
  if (scene.world_region) {
    CAIRN_ASSIGN(frame, frame.cropped(*scene.world_region));
  }
  return frame;
}

using FramesByNumber = std::map<std::pair<const Animation*, int>, Snapshot>;

/// Returns the frames that objects change to at a time. Objects that show one frame share it.
Result<FramesByNumber> next_object_frames(const SceneData& scene, double seconds) {
  FramesByNumber frames;
  for (const SceneObject& object : scene.objects) {
    if (!object.playing) continue;
    const std::pair key(object.playing->animation.get(), object.playing->frame_at(seconds));
    if (key.second == object.playing->frame || frames.contains(key)) continue;
    CAIRN_ASSIGN(frames[key], object.playing->model(key.second));
  }
  return frames;
}

}  // namespace

const SceneData& data_of(const Scene& scene) { return *scene.data_; }

void keep_world_file(Scene& scene, KeptFile file) { scene.data_->world_file = std::move(file); }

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
std::size_t Scene::object_count() const { return data_->top_level_count; }

void Scene::set_world(Snapshot world) {
  data_->world = std::move(world);
  data_->world_playing.reset();
  data_->world_region.reset();
  data_->world_file.reset();
}

Result<void> check_light(const Light& light) {
  constexpr auto kBad = ErrorCode::invalid_argument;
  if (!within_reach(light.position)) return fail(kBad, "a light must be within 2^40 of zero");
  if (!(light.intensity >= 0 && light.intensity <= 1e12))
    return fail(kBad, "a light's intensity must be from 0 to 1e12, not {}", light.intensity);
  if (!std::isnormal(glm::length(light.direction))) return fail(kBad, "a light's direction must be finite, and not 0");
  if (!(light.cone_degrees > 0 && light.cone_degrees <= 360))
    return fail(kBad, "a light's cone must be above 0 and at most 360 degrees, not {}", light.cone_degrees);
  if (!(light.softness >= 0 && light.softness <= 1))
    return fail(kBad, "a light's softness must be from 0 to 1, not {}", light.softness);
  return {};
}

Result<void> Scene::set_lights(std::vector<Light> lights) {
  if (lights.size() > kMaxLights) return fail(ErrorCode::too_large, "a scene has at most {} lights", kMaxLights);
  for (const Light& light : lights) CAIRN_TRY(check_light(light));
  data_->lights = std::move(lights);
  return {};
}

const std::vector<Light>& Scene::lights() const { return data_->lights; }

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

Result<void> Scene::set_model(ObjectId object, Snapshot model) {
  CAIRN_TRY(check_object_model(model));
  CAIRN_ASSIGN(SceneObject* const found, find_object(*data_, object));
  if (!found->model) return fail(ErrorCode::invalid_argument, "a LOD group has no model; change one of its levels");
  found->model = std::move(model);
  found->playing.reset();
  touch(*data_, object);
  return {};
}

Result<void> Scene::set_animation(ObjectId object, std::shared_ptr<const Animation> animation,
                                  const Playback& playback) {
  CAIRN_ASSIGN(Playing playing, Playing::of(std::move(animation), playback, data_->time.value_or(0)));
  CAIRN_ASSIGN(Snapshot frame, playing.model(playing.frame));
  CAIRN_TRY(set_model(object, std::move(frame)));
  data_->objects[slot_of(object)].playing = std::move(playing);
  return {};
}

Result<void> Scene::set_world_animation(std::shared_ptr<const Animation> animation, const Playback& playback) {
  CAIRN_ASSIGN(Playing playing, Playing::of(std::move(animation), playback, data_->time.value_or(0)));
  CAIRN_ASSIGN(Snapshot frame, playing.model(playing.frame));
  set_world(std::move(frame));
  data_->world_playing = std::move(playing);
  return {};
}

Result<void> Scene::set_time(double seconds) {
  if (!(std::abs(seconds) <= 0x1p40)) return fail(ErrorCode::invalid_argument, "the time must be within 2^40 s of 0");
  SceneData& scene = *data_;
  CAIRN_ASSIGN(Snapshot world_frame, next_world_frame(scene, seconds));
  CAIRN_ASSIGN(const FramesByNumber frames, next_object_frames(scene, seconds));
  scene.world = std::move(world_frame);
  if (scene.world_playing) scene.world_playing->frame = scene.world_playing->frame_at(seconds);
  for (SceneObject& object : scene.objects) {
    if (!object.playing) continue;
    const int number = object.playing->frame_at(seconds);
    const bool changes = std::exchange(object.playing->frame, number) != number;
    if (changes) object.model = frames.at({object.playing->animation.get(), number});
    if (changes || !scene.time) touch(scene, object.id);
  }
  scene.time = seconds;
  return {};
}

Timeline Scene::timeline() const {
  Timeline all;
  const auto add = [&](const std::optional<Playing>& playing) {
    if (!playing || playing->playback.fps == 0 || playing->animation->frame_count() == 1) return;
    const Playback& playback = playing->playback;
    const double frames = playing->animation->frame_count() - (playback.loop ? 0 : playback.start);
    all = {std::max(all.seconds, frames / playback.fps), std::max(all.fps, playback.fps)};
  };
  add(data_->world_playing);
  for (const SceneObject& object : data_->objects) add(object.playing);
  return all;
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
  data_->world_region = data_->world_region.value_or(region).clipped(region);
  data_->world_file.reset();
  const Extent kept = Extent::of(region);
  std::vector<bool> reaches(data_->objects.size());
  for (const SceneObject& object : data_->objects) {
    const Box bounds = object.playing ? object.playing->animation->bounds() : bounds_of_model(object);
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
