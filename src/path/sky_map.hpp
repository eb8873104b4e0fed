#pragma once

#include "cairn/image.hpp"
#include "path/tables.hpp"

namespace cairn::paths {

/// Adds an equirectangular map to the tables, and sets the fields of `sky` that describe it. A map that is wider
/// than 8,192 texels, or higher than half of that, is scaled down.
void add_sky_map(const Raster<Radiance>& map, Tables& tables, PathSky& sky);

/// The irradiance that a sky gives level ground.
struct LevelLight {
  float all = 0;
  float sampled = 0;  ///< The part from the cells that have a chance.
};

/// Adds the distribution by which the map's bright parts are sampled, if it has any.
LevelLight add_sky_cells(const Raster<Radiance>& map, Tables& tables, PathSky& sky);

}  // namespace cairn::paths
