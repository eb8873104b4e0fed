// The light from beyond the scene. A fragment of the path tracer: see path/lanes-inl.hpp.

// NOLINTBEGIN(modernize-return-braced-init-list): not in GLSL.

/// Returns a direction's place on the sky's map, from 0 to 1 both ways.
inline Real2 place_on_map(CAIRN_IN(PathSky) sky, CAIRN_IN(Real3) direction) {
  const Real turns = turns_of(direction.x, -direction.z) + (0.5f + sky.turn);
  if (sky.squeezed != 0u)
    return Real2(turns - floor(turns), 0.5f - 0.5f * sign_of(direction.y) * sqrt(abs(direction.y)));
  return Real2(turns - floor(turns), 2.0f * turns_of(sqrt(squared(direction.x) + squared(direction.z)), direction.y));
}

inline Real3 weighted_texel(TablePointer tables, Uint address, Real weight) {
  const Uint texel = word_at(tables, address);
  return Real3(to_real(texel & 511u), to_real(texel >> 9u & 511u), to_real(texel >> 18u & 511u)) *
         (weight * as_real(((texel >> 27u) + 103u) << 23u));
}

/// Returns the sky's radiance, without the sun.
inline Real3 sky_light(CAIRN_IN(PathScene) scene, CAIRN_IN(Real3) direction) {
  if (scene.sky.map == 0u) return scene.sky.scale;
  const Real2 place = place_on_map(scene.sky, direction);
  const Real x = fma(place.x, to_real(scene.sky.width), 0.5f);
  const Real y = fma(place.y, to_real(scene.sky.height), 0.5f);
  const Real right = x - floor(x);
  const Real lower = y - floor(y);
  const uint row = scene.sky.width + 2u;
  const Uint at = scene.sky.map + min(to_uint(y), scene.sky.height) * row + min(to_uint(x), scene.sky.width);
  return (weighted_texel(scene.tables, at, (1.0f - right) * (1.0f - lower)) +
          weighted_texel(scene.tables, at + 1u, right * (1.0f - lower)) +
          weighted_texel(scene.tables, at + row, (1.0f - right) * lower) +
          weighted_texel(scene.tables, at + (row + 1u), right * lower)) *
         scene.sky.scale;
}

/// Returns the radiance of the stars. Some cells of a grid that the unit sphere passes through have one.
inline Real starlight(CAIRN_IN(PathScene) scene, CAIRN_IN(Real3) direction) {
  const Real3 at = direction * 96.0f + Real3(128.0f);
  const Real3 corner = Real3(floor(at.x), floor(at.y), floor(at.z));
  const Uint word = scramble(to_uint(corner.x) | to_uint(corner.y) << 8u | to_uint(corner.z) << 16u);
  const Real3 within = Real3(to_real(word & 63u), to_real(word >> 6u & 63u), to_real(word >> 12u & 63u));
  const Real3 offset = at - add_scaled(corner + Real3(0.15f), within, 0.7f / 63.0f);
  const Real brightness = squared(squared(squared(fraction_of(word))));
  return max(1.0f - dot(offset, offset) * 80.0f, 0.0f) * brightness * clamp(4.0f * direction.y, 0.0f, 1.0f) *
         scene.sky.stars;
}

inline Real map_density(CAIRN_IN(PathScene) scene, CAIRN_IN(Real3) direction) {
  const Real2 place = place_on_map(scene.sky, direction);
  const uint rows = 1u << scene.sky.cell_bits;
  const Uint cell = min(to_uint(place.y * to_real(rows)), rows - 1u) * (2u * rows) +
                    min(to_uint(place.x * to_real(2u * rows)), 2u * rows - 1u);
  const Real sine = sqrt(max(squared(direction.x) + squared(direction.z), 1e-12f));
  return interval_chance(scene.tables, scene.sky.cells + cell) * to_real(rows * rows) / (kPi * kPi * sine);
}

/// Returns a direction with the density that `map_density` gives. `choice` picks the cell.
inline Real3 sample_map(CAIRN_IN(PathScene) scene, Real choice, Real2 u) {
  const uint rows = 1u << scene.sky.cell_bits;
  const Uint cell = find_interval(scene.tables, scene.sky.cells, 2u * scene.sky.cell_bits + 1u, choice);
  // It keeps off the cell's sides, where rounding could look up a neighbour's density.
  const Real x = to_real(cell & (2u * rows - 1u)) + fma(u.x, 0.996f, 0.002f);
  const Real y = to_real(cell >> (scene.sky.cell_bits + 1u)) + fma(u.y, 0.996f, 0.002f);
  const Real turns = x / to_real(2u * rows) - (0.5f + scene.sky.turn);
  const Real2 heading = on_circle(turns - floor(turns));
  const Real2 fall = on_circle(y / to_real(2u * rows));
  return Real3(fall.y * heading.y, fall.x, -fall.y * heading.x);
}

/// Returns a direction toward the sun, the bright parts of the map or the open sky, each about as often as it lights
/// level ground.
inline Real3 sample_daylight(CAIRN_IN(PathScene) scene, CAIRN_IN(Real3) normal, Real2 choice, Real2 u) {
  Real3 direction =
      select(choice.y < scene.sky.sun_share, sample_cap(scene.sky.sun, scene.sky.chord2, u), sample_cosine(normal, u));
  if (scene.sky.bright_share > 0.0f) {
    const Real3 bright = sample_map(scene, choice.x, u);
    direction = select(choice.y >= 1.0f - scene.sky.bright_share && bright.y > 0.0f, bright, direction);
  }
  return unit(direction);
}

inline float sun_density(CAIRN_IN(PathSky) sky) { return (1.0f - sky.map_share) / (kPi * sky.chord2); }

/// Returns the fraction of light that crosses `distance` from the camera, by the same law as in real time.
inline Real through_haze(CAIRN_IN(PathSky) sky, Real distance) {
  const Real x = min(max(distance - sky.haze_start, 0.0f) * sky.haze_per_voxel, 1e4f);
  return 1.0f / (1.0f + x * (0.25f + x));
}

// NOLINTEND(modernize-return-braced-init-list)
