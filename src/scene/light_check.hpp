#pragma once

#include "cairn/light.hpp"
#include "cairn/result.hpp"

namespace cairn {

/// Fails, with a message for users, unless `Scene::set_lights` would accept the light.
Result<void> check_light(const Light& light);

}  // namespace cairn
