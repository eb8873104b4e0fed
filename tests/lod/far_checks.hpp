#pragma once

// What any renderer must make of the coarser tiers. The checks that measure something print their worst figure.

#include "cairn/render.hpp"

namespace cairn {

void expect_a_shell_hides_the_sky(FrameRenderer& renderer);
void expect_faces_keep_their_colors(FrameRenderer& renderer);
void expect_flat_surfaces_keep_their_height(FrameRenderer& renderer);
void expect_a_coast_stays(FrameRenderer& renderer);
/// Compares the image with the scalar reference of the far filter. `width` may be chosen to force several bands.
void expect_far_pixels_are_filtered(FrameRenderer& renderer, int width);
void expect_thin_things_keep_their_weight(FrameRenderer& renderer);

}  // namespace cairn
