#include "formats/quake/entities.hpp"

#include <cmath>
#include <glm/trigonometric.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/quake/geometry.hpp"
#include "platform/numbers.hpp"

namespace cairn::quake {
namespace {

/// Parses up to three numbers. As in the game, missing or invalid ones are 0.
Vec3d numbers_in(std::string_view text) {
  Vec3d values(0);
  for (int i = 0; i < 3; ++i) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t+"), text.size()));
    const auto [rest, error] = read_number(text, values[i]);
    if (error == std::errc::result_out_of_range) values[i] = std::numeric_limits<double>::infinity();
    text = rest;
  }
  return values;
}

Result<void> finish_entity(Entity& entity, std::size_t number) {
  entity.kind = lower_case(std::string(entity.text("classname")));
  entity.origin = numbers_in(entity.text("origin"));
  entity.yaw_degrees =
      entity.values.contains("angles") ? numbers_in(entity.text("angles")).y : numbers_in(entity.text("angle")).x;
  const Vec3d far = glm::abs(entity.origin);
  if (far.x + far.y + far.z + std::abs(entity.yaw_degrees) <= 1e38) return {};
  return fail(ErrorCode::damaged, "entity {} has an origin or an angle that is not finite", number);
}

}  // namespace

std::string_view Entity::text(const std::string& key) const {
  const auto found = values.find(key);
  return found != values.end() ? found->second : std::string_view();
}

Result<std::vector<Entity>> read_entities(std::string_view text) {
  constexpr std::size_t kMaxEntities = 1 << 18;
  std::vector<Entity> entities;
  std::optional<std::string> key;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '{') {
      if (entities.size() == kMaxEntities)
        return fail(ErrorCode::too_large, "the map passes the limit of {} entities", kMaxEntities);
      entities.emplace_back();
      key.reset();
    } else if (text.substr(at, 2) == "//") {
      at = std::min(text.find('\n', at), text.size());
    } else if (text[at] == '"') {
      const std::size_t end = text.find('"', at + 1);
      if (end == std::string_view::npos || entities.empty())
        return fail(ErrorCode::damaged, "its entities have a stray quotation mark");
      const std::string word(text.substr(at + 1, end - at - 1));
      if (key) entities.back().values[*key] = word;
      key = key ? std::nullopt : std::optional(lower_case(word));
      at = end;
    }
  }
  for (std::size_t i = 0; i < entities.size(); ++i) CAIRN_TRY(finish_entity(entities[i], i));
  return entities;
}

std::optional<Camera> start_camera(std::span<const Entity> entities, double voxel_size) {
  constexpr double kEyeHeight = 22;
  constexpr double kLookAhead = 256;
  constexpr int kNoStart = 3;
  // A start with a name is for players who come from another level.
  const auto rank = [](const Entity& entity) {
    if (entity.kind == "info_player_start") return entity.text("targetname").empty() ? 0 : 1;
    return entity.kind == "info_player_deathmatch" ? 2 : kNoStart;
  };
  const auto start = std::ranges::min_element(entities, {}, rank);
  if (start == entities.end() || rank(*start) == kNoStart) return std::nullopt;
  const Vec3d eye = start->origin + Vec3d(0, 0, kEyeHeight);
  const double yaw = glm::radians(start->yaw_degrees);
  // The game's field of view is 90 degrees across a 4:3 image.
  return Camera{.eye = to_y_up(eye) / voxel_size,
                .target = to_y_up(eye + kLookAhead * Vec3d(std::cos(yaw), std::sin(yaw), 0)) / voxel_size,
                .fov_degrees = glm::degrees(2 * std::atan(0.75))};
}

}  // namespace cairn::quake
