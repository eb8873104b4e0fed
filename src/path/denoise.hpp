#pragma once

#include "cairn/result.hpp"
#include "path/film.hpp"

namespace cairn::paths {

/// Filters the light of each layer, and adds it to `Film::Pixel::seen`.
///
/// Light is divided by the albedo first, and the faces along each axis have a layer of their own. So the filter sees
/// neither textures nor the edges between faces, and both come back as sharp as they were sampled. The sun's
/// direct light, emission and the sky are not filtered at all.
Result<void> denoise(Film& film, const PathCamera& camera);

}  // namespace cairn::paths
