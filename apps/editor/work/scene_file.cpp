#include "work/scene_file.hpp"

#include <glm/common.hpp>
#include <nlohmann/json.hpp>

#include "kit/errors.hpp"
#include "kit/json_text.hpp"
#include "platform/names.hpp"

namespace cairn::editor {
namespace {

std::string vector_text(Vec3d v) { return fmt::format("[{}, {}, {}]", v.x + 0.0, v.y + 0.0, v.z + 0.0); }

std::string path_text(const Path& file, const Path& scene) {
  return nlohmann::json(
             resolved_so_far(file).lexically_proximate(resolved_so_far(scene.parent_path())).generic_string())
      .dump();
}

JsonText::Place list_of_objects(JsonText& json) {
  const auto given = json.member(json.root(), "objects");
  if (given && json.at(*given) != "null") return *given;
  json.set(json.root(), "objects", "[]");
  return list_of_objects(json);
}

}  // namespace

Result<SceneFile> SceneFile::open(const Path& path, const OpenOptions& options) {
  SceneFile file(path, options);
  CAIRN_TRY(file.reload());
  return file;
}

Result<SceneFile> SceneFile::create(const Path& world, const OpenOptions& options) {
  const Path path = unused_path(world.parent_path(), beside(world).stem().string(), ".json");
  CAIRN_TRY(write_text(path, fmt::format("{{\n  \"world\": {},\n  \"objects\": [\n  ]\n}}\n", path_text(world, path))));
  return open(path, options);
}

std::filesystem::file_time_type SceneFile::time_on_disk() const {
  std::error_code error;
  const auto time = last_write_time(path_, error);
  // Some programs remove the file for a moment while they save it.
  return error ? time_ : time;
}

bool SceneFile::is_stale() const { return time_on_disk() != time_; }

Result<void> SceneFile::reload() {
  time_ = time_on_disk();
  CAIRN_ASSIGN(auto scene, open_scene(path_, options_));
  CAIRN_ASSIGN(auto text, read_text(path_));
  const auto root = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false, /*ignore_comments=*/true);
  if (!root.is_object() || is_stale())
    return failure(ErrorCode::busy, "{}: the file changed while it was read", path_.string());
  std::string world = root.contains("world") && root["world"].is_string() ? root["world"].get<std::string>() : "";
  std::ranges::replace(world, '\\', '/');
  world_path_ = world.empty() ? Path() : resolved(path_.parent_path() / world);
  text_ = std::move(text);
  scene_ = std::make_shared<const Scene>(std::move(scene));
  return {};
}

Result<std::optional<std::size_t>> SceneFile::object_along(const Ray& ray, double limit) const {
  // The caller has already tested the world, under the view's slice.
  Scene alone = scene_->copy();
  alone.set_world({});
  CAIRN_ASSIGN(auto hit, pick(alone, ray, {.max_distance = limit}));
  if (!hit) return std::nullopt;
  const std::vector<ObjectInfo> objects = scene_->objects();
  const auto is_hit = [&](const ObjectInfo& object) { return object.id == hit->object; };
  return static_cast<std::size_t>(std::ranges::find_if(objects, is_hit) - objects.begin());
}

Result<void> SceneFile::show(std::size_t object, const Transform& transform) {
  Scene changed = scene_->copy();
  CAIRN_TRY(changed.set_transform(scene_->objects().at(object).id, transform));
  scene_ = std::make_shared<const Scene>(std::move(changed));
  return {};
}

Result<void> SceneFile::write(const std::string& text) {
  // This also protects a file that another program left with a mistake in it.
  if (const auto on_disk = read_text(path_); on_disk && *on_disk != text_) {
    return failure(ErrorCode::busy, "{}: another program has changed the file, and that change would be lost",
                   path_.string());
  }
  CAIRN_TRY(write_text(path_, text));
  text_ = text;
  time_ = time_on_disk();
  return {};
}

Result<void> SceneFile::move(std::size_t object, const Transform& transform) {
  const auto before = scene_;
  const Transform old = scene_->objects().at(object).transform;
  CAIRN_TRY(show(object, transform));
  JsonText json(text_);
  const JsonText::Place place = json.items(list_of_objects(json)).at(object);
  if (transform.position != old.position) json.set(place, "position", vector_text(transform.position));
  if (transform.rotation != old.rotation) json.set(place, "rotation", vector_text(transform.rotation));
  if (transform.scale != old.scale) json.set(place, "scale", fmt::format("{}", transform.scale));
  Result<void> written = write(json.text());
  if (!written) scene_ = before;
  return written;
}

Result<void> SceneFile::add(const Path& model, Vec3d position) {
  JsonText json(text_);
  const JsonText::Place list = list_of_objects(json);
  json.append(list, fmt::format(R"({{"model": {}, "position": {}}})", path_text(model, path_), vector_text(position)));
  return restore(json.text());
}

Result<void> SceneFile::remove(std::size_t object) {
  JsonText json(text_);
  const JsonText::Place list = list_of_objects(json);
  json.erase(list, object);
  return restore(json.text());
}

Result<void> SceneFile::name_world(const Path& world) {
  JsonText json(text_);
  json.set(json.root(), "world", path_text(world, path_));
  return restore(json.text());
}

Result<void> SceneFile::restore(const std::string& text) {
  const std::string before = text_;
  CAIRN_TRY(write(text));
  Result<void> loaded = reload();
  if (!loaded) CAIRN_TRY(write(before));
  return loaded;
}

}  // namespace cairn::editor
