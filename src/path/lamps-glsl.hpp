// Picks a lamp for a point, and aims at it. A fragment of the path tracer: see path/lanes-inl.hpp.
//
// A ray that is aimed at a lamp's box takes the light that it finds in that cell. So textures, holes and the levels of
// fluids need no code here, and an aimed ray sees exactly what a scattered one would.

struct Aim {
  Real3 direction;
  Real near;  ///< The lamp is between these distances.
  Real far;
  Real3 weight;  ///< One over the density. For a point light, it is the irradiance over the chance.
  Uint cell;
};

/// Returns the `Face` that is nearest to a normal.
inline Uint side_of(CAIRN_IN(Real3) normal) {
  const Real3 size = abs(normal);
  const Bool is_y = size.y >= max(size.x, size.z);
  const Bool is_x = !is_y && size.x >= size.z;
  const Real along = select(is_y, normal.y, select(is_x, normal.x, normal.z));
  return select(is_y, 2u, select(is_x, 0u, 4u)) + select(along > 0.0f, 1u, 0u);
}

/// Returns the address of the region that holds a point.
inline Uint region_at(CAIRN_IN(PathScene) scene, CAIRN_IN(Real3) point, Uint side) {
  Uint node = scene.lamps.regions + side * kSplitWords;
  // Lavapipe in Mesa 22.3 gives wrong results if this loop returns from its middle.
  Uint split = word_at(scene.tables, node);
  Uint child = word_at(scene.tables, node + 1u);
  for (Bool inner = !has_bits(child, kLeafBit); any_lane(inner); inner = !has_bits(child, kLeafBit)) {
    const Real coordinate = select(has_bits(split, 1u), point.y, select(has_bits(split, 2u), point.z, point.x));
    node = select(inner, select(coordinate < as_real(split), child, child + kSplitWords), node);
    split = word_at(scene.tables, node);
    child = word_at(scene.tables, node + 1u);
  }
  return child ^ kLeafBit;
}

/// Picks a lamp under a node of the tree by its power, returns its address, and multiplies `chance` by its chance.
inline Uint pick_lamp(TablePointer tables, Uint child, Uint bits, CAIRN_INOUT(Real) chance) {
  for (Bool inner = !has_bits(child, kLeafBit); any_lane(inner); inner = !has_bits(child, kLeafBit)) {
    const Uint node = select(inner, child, 0u);
    const Uint share = word_at(tables, node);
    bits = bits * 0x2C9277B5u + 0xAC564B05u;
    const Bool first = (bits >> 8u) < share;
    chance = select(inner, chance * to_real(select(first, share, kCertain - share)) * (1.0f / 16777216.0f), chance);
    child = select(inner, word_at(tables, node + select(first, 1u, 2u)), child);
  }
  return child ^ kLeafBit;
}

/// Returns the area of a box's side times the height of a point above it, or 0 if that side is closed.
inline Real side_weight(Real offset, Real radius, Real area, Uint sides) {
  const Bool is_open = (sides & select(offset > 0.0f, 2u, 1u)) != 0u;
  return select(is_open, max(abs(offset) - radius, 0.0f) * area, 0.0f);
}

/// Aims at the open sides of a box, from `offset` to its centre, in the box's own axes.
inline Aim aim_at_box(CAIRN_IN(Real3) offset, CAIRN_IN(Real3) radii, Uint sides, Real choice, Real2 u) {
  const Real by_x = side_weight(offset.x, radii.x, radii.y * radii.z, sides);
  const Real by_y = side_weight(offset.y, radii.y, radii.x * radii.z, sides >> 2u);
  const Real total = by_x + by_y + side_weight(offset.z, radii.z, radii.x * radii.y, sides >> 4u);
  const Bool is_x = choice * total < by_x;
  const Bool is_y = !is_x && choice * total < by_x + by_y;
  const Real first = 2.0f * u.x - 1.0f;
  const Real second = 2.0f * u.y - 1.0f;
  const Real3 on_box =
      Real3(select(is_x, sign_of(offset.x), first), select(is_y, sign_of(offset.y), select(is_x, first, second)),
            select(is_x || is_y, second, sign_of(offset.z)));
  const Real3 way = on_box * radii - offset;
  const Real distance = sqrt(max(dot(way, way), 1e-20f));
  Aim aim;
  aim.direction = way * (1.0f / distance);
  aim.near = distance;
  aim.weight = Real3(4.0f * total / distance / (distance * distance));
  // Only a block model leaves room in its box.
  const Bool is_inside = largest(abs(offset) - radii) < 0.0f;
  if (any_lane(is_inside)) {
    aim.direction = select(is_inside, unit(on_cone(Real3(0.0f, 0.0f, 1.0f), first, u.y)), aim.direction);
    aim.near = select(is_inside, 0.0f, aim.near);
    aim.weight = select(is_inside, Real3(4.0f * kPi), aim.weight);
  }
  aim.far = aim.near * 1.001f + 2.0f * (radii.x + radii.y + radii.z);
  aim.cell = 0u;
  return aim;
}

/// Returns the irradiance that a point light gives from `offset` away.
inline Real3 point_irradiance(TablePointer tables, Uint extra, CAIRN_IN(Real3) offset) {
  const Real outer = real_at(tables, extra + 6u);
  const Real cosine = dot(real3_at(tables, extra + 3u), unit(offset));
  const Real within = clamp((cosine - outer) / max(real_at(tables, extra + 7u) - outer, 1e-6f), 0.0f, 1.0f);
  return real3_at(tables, extra) * (within * within * (3.0f - 2.0f * within) / max(dot(offset, offset), 1e-4f));
}

inline Aim aim_at_lamp(CAIRN_IN(PathScene) scene, Uint lamp, CAIRN_IN(Real3) point, Real choice, Real2 u) {
  const Real3 offset = point - real3_at(scene.tables, lamp + kLampCentre);
  const Real3 radii = real3_at(scene.tables, lamp + kLampRadii);
  const Uint sides = word_at(scene.tables, lamp + kLampSides);
  const Uint cell = word_at(scene.tables, lamp + kLampCell);
  if (!any_lane((sides >> 8u) != 0u)) {
    Aim aim = aim_at_box(offset, radii, sides, choice, u);
    aim.cell = cell;
    return aim;
  }

  // The first extra record holds the world's axes.
  const Bool is_point = cell == 0u;
  const Uint extra = scene.lamps.extras + (sides >> 8u) * kExtraWords;
  const Uint axes = select(is_point, scene.lamps.extras, extra);
  const Real3 x = real3_at(scene.tables, axes);
  const Real3 y = real3_at(scene.tables, axes + 3u);
  const Real3 z = real3_at(scene.tables, axes + 6u);
  Aim aim = aim_at_box(Real3(dot(offset, x), dot(offset, y), dot(offset, z)), radii, sides, choice, u);
  aim.direction = unit(add_scaled(add_scaled(x * aim.direction.x, y, aim.direction.y), z, aim.direction.z));
  aim.cell = cell;
  if (any_lane(is_point)) {
    aim.weight = select(is_point, point_irradiance(scene.tables, extra, offset), aim.weight);
    aim.far = select(is_point, aim.near * 0.9999f, aim.far);
  }
  return aim;
}

/// Returns the radiance that a material gives off. A block casts more light than it shows, and less from very near.
inline Real3 emitted(TablePointer tables, Uint material, CAIRN_IN(Real3) color, Bool is_seen, Real distance) {
  const Real3 glow = color * real_at(tables, material + kMaterialEmission);
  const Bool casts_own = !is_seen && has_bits(word_at(tables, material + kMaterialFlags), kCastsOwnLight);
  if (!any_lane(casts_own)) return glow;
  const Real distance2 = squared(min(distance, 1e9f)) + 1e-20f;
  const Real share = distance2 / (distance2 + real_at(tables, material + kMaterialSoftening));
  return select(casts_own, real3_at(tables, material + kMaterialLight) * share, glow);
}

/// Estimates the density with which rays are aimed at an emitter, for multiple importance sampling. Any estimate keeps
/// the image unbiased, as long as aimed and scattered rays use the same one and it is 0 for what is not a lamp. This
/// one needs no search for the lamp: good aim follows the radiance, and cannot be denser than if there were no other
/// lamp. Where lamps fill more than a steradian the estimate is lowered, because scattered rays find them easily there,
/// and a cut cannot single out the nearest of a whole sea.
inline Real lamp_density(CAIRN_IN(PathScene) scene, CAIRN_IN(Real3) point, Uint material, Real size, Real radiance,
                         Real distance, Real fluence) {
  const Real3 offset = point - scene.lamps.centre;
  const Real area = real_at(scene.tables, material + kMaterialArea) * size * size;
  const Real ideal = radiance / max(fluence, 1e-20f);
  const Real density = min(ideal * (ideal / (ideal + 1.0f)), distance * distance / max(area, 1e-20f));
  return select(dot(offset, offset) < scene.lamps.reach2, density, 0.0f);
}
