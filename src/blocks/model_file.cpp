// A model's JSON: parents, texture variables, elements and faces.

#include "blocks/model_file.hpp"

#include <glm/common.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "blocks/direction_words.hpp"

namespace cairn {
namespace {

constexpr std::size_t kMaxModelParents = 64;
constexpr std::size_t kMaxBlockQuads = 8192;

std::optional<Face> face_named(std::string_view name) { return face_of_word(name == "bottom" ? "down" : name); }

/// Converts sixteenths to cells. No model that the game accepts comes near the clamp.
float sixteenths(const nlohmann::json& number) {
  return static_cast<float>(std::clamp(number.get<double>(), -4096.0, 4096.0) / 16);
}

glm::vec3 model_point(const nlohmann::json& list) {
  return {sixteenths(list.at(0)), sixteenths(list.at(1)), sixteenths(list.at(2))};
}

glm::mat4 element_rotation(const nlohmann::json& element) {
  if (!element.contains("rotation")) return glm::identity<glm::mat4>();
  const nlohmann::json& rotation = element["rotation"];
  glm::mat4 turn(1);
  for (const int axis : {2, 1, 0}) {
    const std::string name(1, static_cast<char>('x' + axis));
    const double degrees = rotation.value(rotation.value("axis", "") == name ? "angle" : name, 0.0);
    const auto angle = static_cast<float>(glm::radians(std::fmod(degrees, 360)));
    turn = glm::rotate(turn, angle, glm::vec3(normal(static_cast<Face>(2 * axis + 1))));
  }
  for (int axis = 0; axis < 3 && rotation.value("rescale", false); ++axis) {
    turn[axis] /= std::max({std::abs(turn[axis].x), std::abs(turn[axis].y), std::abs(turn[axis].z)});
  }
  const glm::vec3 origin = rotation.contains("origin") ? model_point(rotation["origin"]) : glm::vec3(0.5f);
  return glm::translate(glm::translate(glm::mat4(1), origin) * turn, -origin);
}

/// Applies a blockstate file's rotation to a direction, or to a point relative to the cell's centre.
glm::vec3 quarter_turned(glm::vec3 v, Vec3i turns) {
  for (int turn = 0; turn < turns.x; ++turn) v = {v.x, v.z, -v.y};
  for (int turn = 0; turn < turns.y; ++turn) v = {-v.z, v.y, v.x};
  for (int turn = 0; turn < turns.z; ++turn) v = {v.y, -v.x, v.z};
  return v;
}

void place_quad(ModelQuad& quad, Face face, const ModelPlacement& placement) {
  const auto point = [&](glm::vec3 p) { return quarter_turned(p - 0.5f, placement.turns) + 0.5f; };
  const auto side = [&](Face own) { return face_along(quarter_turned(normal(own), placement.turns)).value_or(own); };
  for (glm::vec3& corner : quad.corners) corner = point(corner);
  if (quad.cull) quad.cull = side(*quad.cull);
  if (!placement.uvlock) return;
  for (glm::vec2& uv : quad.uvs) uv = default_uv(point(point_at_uv(uv, face)), side(face));
}

/// A model and its parents.
class ModelChain {
 public:
  explicit ModelChain(const Packs& packs) : packs_(packs) {}

  /// The file whose JSON is being read.
  const std::string& path() const { return reading_->path; }

  Result<bool> load(std::string location) {
    while (!location.empty() && !full_location(location).starts_with("minecraft:builtin/")) {
      CAIRN_ASSIGN(const Packs::JsonFile* file, packs_.json("models", location));
      if (file == nullptr) return false;
      if (std::ranges::count(files_, file) > 0) {
        return fail(ErrorCode::damaged, "{}: the model is among its own parents", file->path);
      }
      if (files_.size() > kMaxModelParents) {
        return fail(ErrorCode::too_large, "{}: the model passes the limit of {} parents", files_.front()->path,
                    kMaxModelParents);
      }
      files_.push_back(reading_ = file);
      location = file->value->value("parent", "");
    }
    return true;
  }

  Result<bool> add_quads(const ModelPlacement& placement, Color tint, std::vector<ModelQuad>& quads) {
    const auto owner = std::ranges::find_if(files_, [](const auto* file) { return file->value->contains("elements"); });
    if (owner == files_.end()) return true;
    const nlohmann::json& elements = (*owner)->value->at("elements");
    for (const nlohmann::json& element : elements) {
      reading_ = *owner;
      for (const auto& [name, entry] : element.at("faces").items()) {
        const auto face = face_named(name);
        if (!face) return fail(ErrorCode::damaged, "{}: a face cannot be called '{}'", path(), name);
        ModelQuad quad = element_quad(element, *face, entry, tint);
        place_quad(quad, *face, placement);
        CAIRN_ASSIGN(const std::string location, texture_location(entry.at("texture").get<std::string>()));
        if (location.empty()) continue;
        CAIRN_ASSIGN(quad.texture, packs_.texture(location));
        if (quad.texture == nullptr) return false;
        quads.push_back(quad);
      }
      if (std::max(quads.size(), elements.size()) > kMaxBlockQuads) {
        return fail(ErrorCode::too_large, "{}: the block passes the limit of {} faces", path(), kMaxBlockQuads);
      }
    }
    return true;
  }

 private:
  static ModelQuad element_quad(const nlohmann::json& element, Face face, const nlohmann::json& entry, Color tint) {
    ModelQuad quad = side_of_box(model_point(element.at("from")), model_point(element.at("to")), face);
    const glm::mat4 rotation = element_rotation(element);
    for (glm::vec3& corner : quad.corners) corner = rotation * glm::vec4(corner, 1);
    if (entry.contains("uv")) {
      const auto uv = [&](int u, int v) {
        return glm::vec2(sixteenths(entry["uv"].at(u)), sixteenths(entry["uv"].at(v)));
      };
      quad.uvs = {uv(0, 1), uv(0, 3), uv(2, 3), uv(2, 1)};
    }
    std::ranges::rotate(quad.uvs, quad.uvs.begin() + (entry.value("rotation", 0) / 90 & 3));
    quad.cull = face_named(entry.value("cullface", ""));
    quad.shaded = element.value("shade", true) && !element.contains("shade_direction_override");
    if (entry.value("tintindex", -1) >= 0) quad.color = tint;
    return quad;
  }

  /// Returns a texture variable's value in the most derived model that sets it.
  std::optional<std::string> variable(const std::string& name) const {
    for (const Packs::JsonFile* file : files_) {
      const auto all = file->value->find("textures");
      if (all == file->value->end() || !all->contains(name)) continue;
      const nlohmann::json& value = all->at(name);
      return (value.is_object() ? value.at("sprite") : value).get<std::string>();
    }
    return std::nullopt;
  }

  /// Resolves a texture reference, or returns an empty string if nothing sets it. Model editors write `#missing` for a
  /// face that was given no texture.
  Result<std::string> texture_location(const std::string& reference) const {
    // A face's texture names a variable even without the '#'.
    std::optional<std::string> value = reference.starts_with('#') ? reference : '#' + reference;
    for (std::size_t steps = 0; value && value->starts_with('#'); ++steps) {
      if (steps > kMaxModelParents) {
        return fail(ErrorCode::damaged, "{}: the texture {} refers to itself", files_.front()->path, *value);
      }
      value = variable(value->substr(1));
    }
    return value && full_location(*value) != "minecraft:missingno" ? *value : "";
  }

  const Packs& packs_;
  std::vector<const Packs::JsonFile*> files_;  // The model itself, and then its parents.
  const Packs::JsonFile* reading_ = nullptr;
};

}  // namespace

Result<bool> add_model_quads(const Packs& packs, const ModelPlacement& placement, Color tint,
                             std::vector<ModelQuad>& quads) {
  ModelChain chain(packs);
  try {
    CAIRN_ASSIGN(const bool whole, chain.load(placement.model));
    return whole ? chain.add_quads(placement, tint, quads) : false;
  } catch (const nlohmann::json::exception& error) {
    return fail(ErrorCode::damaged, "{}: it is not a block model: {}", chain.path(), error.what());
  }
}

}  // namespace cairn
