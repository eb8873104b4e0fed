#pragma once

// Learns which lamps matter where, so that picking one costs the same however many there are, and so that the lava
// under a village takes no samples from its torches.
//
// A sparse pass of paths finds where the image needs light. A k-d tree divides those points into *regions*. Each region
// gets a cut through the tree of lamps, as in Walter and others' "Lightcuts", and shadow rays measure how much of each
// cluster it sees. Every cluster keeps some chance, so the image is unbiased.

#include "path/lamp_tree.hpp"
#include "path/workers.hpp"

namespace cairn::paths {

/// Adds the regions to the tables, and returns the address of their roots. `workers` must see the lamps. Where
/// `daylight`, the irradiance in the open, outshines them, they are seldom sampled.
Result<uint> add_lamp_regions(const LampTree& tree, Size image, float daylight, Workers& workers, Tables& tables);

}  // namespace cairn::paths
