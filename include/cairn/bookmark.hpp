#pragma once

// Lets another process read the same snapshot of a .cairn file, without a copy of its voxels.

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "cairn/world.hpp"

namespace cairn {

/// Returns a few kilobytes that identify a step of a .cairn world. It fails if the snapshot is not a saved step.
Result<std::vector<std::uint8_t>> bookmark_of(const Snapshot& snapshot);

/// Opens the step that has this bookmark, however the world has been edited since. It fails with `ErrorCode::busy` once
/// the step has left the file's history. A bookmark is valid only for its own file, and not after `compact`.
Result<Snapshot> open_bookmark(const std::filesystem::path& path, std::span<const std::uint8_t> bookmark,
                               std::uint64_t max_memory = kDefaultMaxMemory);

}  // namespace cairn
