#pragma once

#include "cairn/result.hpp"
#include "path/film.hpp"

namespace cairn::paths {

/// Smooths what is out of focus, over a small part of its circle of confusion. There even the albedo is noisy, which
/// the denoiser leaves as it is.
Result<void> smooth_defocus(Film& film, const PathCamera& camera);

}  // namespace cairn::paths
