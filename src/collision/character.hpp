#pragma once

#include "collision/obstacles.hpp"

namespace cairn::collision {

/// Implements `Collider::move`. If it fails, `character` is left part of the way.
Result<void> move_character(Obstacles& obstacles, Character& character, Vec3d motion);

/// Changes the character's velocity over `seconds`, and returns how far it goes meanwhile if nothing is in the way.
Vec3d steer(Character& character, const Steering& steering, double seconds);

}  // namespace cairn::collision
