#pragma once

// Options that several commands have for .cairn worlds.

#include <cstdint>
#include <optional>

#include "common/options.hpp"

namespace cairn::cli {

/// Parses a size such as 512M.
Value<std::uint64_t> bytes_value(std::uint64_t least);

void declare_max_memory(Options& options, std::uint64_t& bytes);
void declare_shard(Options& options, std::optional<Shard>& shard);
void declare_metres_per_voxel(Options& options, std::optional<double>& metres);

}  // namespace cairn::cli
