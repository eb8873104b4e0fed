// Scenes as JSON: a world, objects that are models or LOD groups, and lights.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "base/error.hpp"
#include "base/resource_budget.hpp"
#include "formats/foreign.hpp"
#include "formats/formats.hpp"
#include "formats/original.hpp"
#include "lod/ladder.hpp"
#include "platform/names.hpp"
#include "scene/light_check.hpp"

namespace cairn {
namespace {

struct RepeatedMember : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The parser adds members through `operator[]`. With a plain map, the later of two would silently replace the earlier.
template <typename Key, typename Value, typename... Rest>
struct UniqueMembers : std::map<Key, Value, Rest...> {
  using std::map<Key, Value, Rest...>::map;

  Value& operator[](const Key& key) {
    const auto [member, added] = this->try_emplace(key);
    if (!added && key != "comment") throw RepeatedMember(key);
    return member->second;
  }
};

using Json = nlohmann::basic_json<UniqueMembers>;

constexpr std::size_t kMaxSceneBytes = std::size_t{64} << 20;

/// A value in the file, with its path, as in "objects[3].lod".
class Field {
 public:
  Field(const Json* value, std::string name) : value_(value), name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  bool given() const { return value_ != nullptr && !value_->is_null(); }

  tl::unexpected<Error> wrong(std::string_view problem) const {
    return fail(ErrorCode::damaged, "{}: {}", name_.empty() ? "the scene" : name_, problem);
  }

  /// Rejects unknown members. They are most likely misspelt, and ignoring one would silently misplace something.
  Result<void> expect_object(std::initializer_list<std::string_view> known) const {
    if (!given() || !value_->is_object()) return wrong("expected an object in braces");
    for (const auto& [key, value] : value_->items()) {
      if (key == "comment" || key.starts_with('_') || key.starts_with('$') || std::ranges::count(known, key) != 0)
        continue;
      return (*this)[key].wrong(fmt::format("there is no such field; expected {}", fmt::join(known, ", ")));
    }
    return {};
  }

  Field operator[](const std::string& key) const {
    const auto found = value_->find(key);
    return {found != value_->end() ? &*found : nullptr, name_.empty() ? key : name_ + '.' + key};
  }

  /// Calls `visit(Field)` for each item of a list, until it fails. A list that is not given is empty.
  template <typename Visit>
  Result<void> for_each(Visit&& visit) const {
    if (!given()) return {};
    if (!value_->is_array()) return wrong("expected a list in square brackets");
    for (std::size_t i = 0; i < value_->size(); ++i)
      CAIRN_TRY(visit(Field(&(*value_)[i], fmt::format("{}[{}]", name_, i))));
    return {};
  }

  Result<std::string> text() const {
    if (!given() || !value_->is_string()) return wrong("expected text in quotes");
    return value_->get<std::string>();
  }

  Result<double> number() const {
    if (!given() || !value_->is_number()) return wrong("expected a number");
    return value_->get<double>();
  }

  Result<double> number_or(double fallback) const { return given() ? number() : Result<double>(fallback); }

  Result<bool> flag_or(bool fallback) const {
    if (!given()) return fallback;
    if (!value_->is_boolean()) return wrong("expected true or false");
    return value_->get<bool>();
  }

  Result<std::vector<double>> numbers() const {
    std::vector<double> all;
    CAIRN_TRY(for_each([&](const Field& item) -> Result<void> {
      CAIRN_ASSIGN(all.emplace_back(), item.number());
      return {};
    }));
    return all;
  }

  Result<Color> color_or(Color fallback) const {
    if (!given()) return fallback;
    std::string digits = text().value_or("");
    if (digits.starts_with('#')) digits.erase(0, 1);
    std::uint32_t bits = 0;
    const char* const end = digits.data() + digits.size();
    if (digits.size() != 6 || std::from_chars(digits.data(), end, bits, 16).ptr != end) {
      return wrong("expected a colour as six hexadecimal digits in quotes, as in \"FFC080\"");
    }
    return Color{static_cast<std::uint8_t>(bits >> 16), static_cast<std::uint8_t>(bits >> 8),
                 static_cast<std::uint8_t>(bits)};
  }

  /// Returns zero if the value is not given.
  Result<Vec3d> vector() const {
    if (!given()) return Vec3d(0);
    CAIRN_ASSIGN(const std::vector<double> all, numbers());
    if (all.size() != 3) return wrong("expected three numbers, as in [40, 64, 12]");
    return Vec3d(all[0], all[1], all[2]);
  }

 private:
  const Json* value_;
  std::string name_;
};

class SceneReader {
 public:
  SceneReader(std::filesystem::path folder, const OpenOptions& options)
      : folder_(std::move(folder)),
        options_(options),
        models_(options),
        kept_memory_(std::make_shared<KeptMemory>(options)) {}

  Result<Scene> read(const Field& root) {
    CAIRN_TRY(root.expect_object({"world", "objects", "lights", "animation"}));
    CAIRN_ASSIGN(scene_playback_, playback(root["animation"], {}));
    if (root["world"].given()) {
      CAIRN_ASSIGN(const Original world, model(root["world"]));
      scene_.set_world(world.still);
      if (world.animation != nullptr) CAIRN_TRY(scene_.set_world_animation(world.animation, scene_playback_));
    } else {
      // The world is empty, but has the tiers that every file's world has.
      CAIRN_ASSIGN(
          const WorldState nothing,
          build_ladder({.source = {.format = "scene"}, .memory_cap = options_.max_memory}, LodRule::silhouette));
      scene_.set_world(Internals::snapshot(nothing));
    }
    CAIRN_TRY(root["objects"].for_each([&](const Field& object) { return add(object); }));
    std::vector<Light> lights;
    CAIRN_TRY(root["lights"].for_each([&](const Field& field) -> Result<void> {
      if (lights.size() == kMaxLights) return fail(ErrorCode::too_large, "lights: a scene has at most {}", kMaxLights);
      CAIRN_ASSIGN(lights.emplace_back(), light(field));
      return {};
    }));
    CAIRN_TRY(scene_.set_lights(std::move(lights)));
    return std::move(scene_);
  }

 private:
  static Result<Light> light(const Field& field) {
    CAIRN_TRY(field.expect_object({"position", "color", "intensity", "direction", "cone", "softness"}));
    if (!field["position"].given()) return field.wrong("expected a position, as in [40, 64, 12]");
    if (field["direction"].given() && !field["cone"].given()) {
      return field.wrong("a direction makes a spot light, which also needs a cone, in degrees");
    }
    Light found;
    CAIRN_ASSIGN(found.position, field["position"].vector());
    CAIRN_ASSIGN(found.color, field["color"].color_or(found.color));
    CAIRN_ASSIGN(found.intensity, field["intensity"].number_or(found.intensity));
    CAIRN_ASSIGN(found.cone_degrees, field["cone"].number_or(found.cone_degrees));
    CAIRN_ASSIGN(found.softness, field["softness"].number_or(found.softness));
    if (field["direction"].given()) {
      CAIRN_ASSIGN(found.direction, field["direction"].vector());
    }
    if (const auto valid = check_light(found); !valid) return field.wrong(valid.error().message);
    return found;
  }

  /// Each file is read once, however many objects name it and however they spell its path.
  Result<Original> model(const Field& field) {
    CAIRN_ASSIGN(std::string name, field.text());
    std::ranges::replace(name, '\\', '/');
    if (const auto known = by_name_.find(name); known != by_name_.end()) return known->second;
    const std::filesystem::path path = folder_ / name;
    std::error_code error;
    const std::filesystem::path file = resolved(path, error);
    if (const auto known = by_file_.find(file); !error && known != by_file_.end())
      return by_name_[name] = known->second;
    auto opened = with_frames(path, models_.open(path), options_, kept_memory_);
    if (!opened) return fail(opened.error().code, "{}: {}", field.name(), opened.error().message);
    opened->file.reset();
    return by_name_[name] = by_file_[file] = *opened;
  }

  /// Members that are not given come from `found`.
  static Result<Playback> playback(const Field& field, Playback found) {
    if (!field.given()) return found;
    CAIRN_TRY(field.expect_object({"fps", "start", "loop"}));
    CAIRN_ASSIGN(found.fps, field["fps"].number_or(found.fps));
    CAIRN_ASSIGN(found.start, field["start"].number_or(found.start));
    CAIRN_ASSIGN(found.loop, field["loop"].flag_or(found.loop));
    if (const auto valid = check_playback(found); !valid)
      return fail(ErrorCode::damaged, "{}.{}", field.name(), valid.error().message);
    return found;
  }

  Result<void> animate(ObjectId object, const Original& model, const Playback& how) {
    return model.animation != nullptr ? scene_.set_animation(object, model.animation, how) : Result<void>();
  }

  static Result<Transform> transform(const Field& object) {
    Transform found;
    CAIRN_ASSIGN(found.position, object["position"].vector());
    CAIRN_ASSIGN(found.rotation, object["rotation"].vector());
    CAIRN_ASSIGN(found.scale, object["scale"].number_or(1));
    return found;
  }

  /// Adds the object's path to an error from `Scene`, whose message starts with the name of the transform's member.
  static Result<ObjectId> added(const Field& object, Result<ObjectId> id) {
    return id ? id : fail(ErrorCode::damaged, "{}.{}", object.name(), id.error().message);
  }

  Result<void> add(const Field& object) {
    CAIRN_TRY(object.expect_object({"model", "lod", "name", "position", "rotation", "scale", "animation"}));
    if (object["model"].given() == object["lod"].given()) return object.wrong("expected either a model or a lod");
    CAIRN_ASSIGN(const Transform place, transform(object));
    std::string name = object.name();
    if (object["name"].given()) {
      CAIRN_ASSIGN(name, object["name"].text());
    }
    CAIRN_ASSIGN(const Playback how, playback(object["animation"], scene_playback_));
    if (object["lod"].given()) return add_group(object, place, std::move(name), how);
    CAIRN_ASSIGN(const Original voxels, model(object["model"]));
    CAIRN_ASSIGN(const ObjectId id, added(object, scene_.add_object(voxels.still, place, std::move(name))));
    return animate(id, voxels, how);
  }

  Result<void> add_group(const Field& object, const Transform& place, std::string name, const Playback& how) {
    const Field lod = object["lod"];
    CAIRN_TRY(lod.expect_object({"levels", "thresholds"}));
    CAIRN_ASSIGN(const std::vector<double> thresholds, lod["thresholds"].numbers());
    CAIRN_ASSIGN(const ObjectId group, added(object, scene_.add_group(thresholds, place, std::move(name))));
    std::size_t levels = 0;
    CAIRN_TRY(lod["levels"].for_each([&](const Field& level) -> Result<void> {
      ++levels;
      return add_level(group, level, how);
    }));
    if (levels == 0) return lod["levels"].wrong("expected a list of one or more models");
    if (thresholds.size() + 1 == levels) return {};
    return lod["thresholds"].wrong(fmt::format("{} levels need {}, not {}", levels, levels - 1, thresholds.size()));
  }

  /// A level is a path or, if it was made at another resolution, an object with its own transform within the group.
  Result<void> add_level(ObjectId group, const Field& level, const Playback& how) {
    const bool plain = level.text().has_value();
    if (!plain) CAIRN_TRY(level.expect_object({"model", "position", "rotation", "scale"}));
    CAIRN_ASSIGN(const Transform place, transform(level));
    CAIRN_ASSIGN(const Original voxels, model(plain ? level : level["model"]));
    CAIRN_ASSIGN(const ObjectId id, added(level, scene_.add_level(group, voxels.still, place)));
    return animate(id, voxels, how);
  }

  std::filesystem::path folder_;
  OpenOptions options_;
  ModelLibrary models_;
  std::shared_ptr<KeptMemory> kept_memory_;
  std::map<std::string, Original> by_name_;
  std::map<std::filesystem::path, Original> by_file_;
  Playback scene_playback_;  // For the world, and the default for objects.
  Scene scene_;
};

Result<Scene> read_scene(Bytes text, const std::filesystem::path& path, const OpenOptions& options) {
  if (text.size() > kMaxSceneBytes)
    return fail(ErrorCode::too_large, "the scene passes the limit of {} MiB", kMaxSceneBytes >> 20);
  CAIRN_TRY(ResourceBudget().parse_json(text));
  Json root;
  try {
    root = Json::parse(as_text(text), nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const RepeatedMember& member) {
    return fail(ErrorCode::damaged, "{}: the field is given twice within one pair of braces", member.what());
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    return fail(ErrorCode::damaged, "the scene is not valid JSON: {}", message.substr(message.find("] ") + 2));
  }
  // The regions are in the world's coordinates, so they do not apply to models.
  OpenOptions whole = options;
  whole.minecraft.regions.clear();
  return SceneReader(path.parent_path(), whole).read(Field(&root, ""));
}

}  // namespace

Format scene_format() { return {.name = "scene", .recognize = is_scene, .read_scene = read_scene}; }

}  // namespace cairn
