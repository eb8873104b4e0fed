#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cairn/camera.hpp"
#include "cairn/result.hpp"

namespace cairn::quake {

struct Entity {
  /// Returns an empty string if there is no such key.
  std::string_view text(const std::string& key) const;

  std::map<std::string, std::string> values;  ///< The keys are in lower case.
  std::string kind;                           ///< Its `classname`, in lower case.
  Vec3d origin{0};
  double yaw_degrees = 0;  ///< Anticlockwise from +x.
};

Result<std::vector<Entity>> read_entities(std::string_view text);

/// Returns the player's view at the start, or else at the first deathmatch spawn point.
std::optional<Camera> start_camera(std::span<const Entity> entities, double voxel_size);

}  // namespace cairn::quake
