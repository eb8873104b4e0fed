#pragma once

#include "cairn/image.hpp"
#include "path/tables.hpp"

namespace cairn::paths {

/// Adds an equirectangular map to the tables, and sets the fields of `sky` that describe it. A very large map is
/// halved.
void add_sky_map(const Raster<Radiance>& map, Tables& tables, PathSky& sky);

/// Adds the distribution by which the map's bright parts are sampled, if it has any. Returns the irradiance that those
/// parts give a surface that faces them, before the map's strength.
float add_sky_cells(const Raster<Radiance>& map, Tables& tables, PathSky& sky);

}  // namespace cairn::paths
