#pragma once

#include "cairn/voxelize.hpp"
#include "common/options.hpp"

namespace cairn::cli {

/// The options for an input that is a mesh or a Quake 2 map.
void declare_voxelize_options(Options& options, VoxelizeOptions& voxelize);

/// Returns the given options that apply to a file of this format.
VoxelizeOptions options_for(std::string_view format, const VoxelizeOptions& given);

/// Warns of the given options that do not apply to a file of this format.
void warn_of_idle_options(const std::filesystem::path& path, std::string_view format, const VoxelizeOptions& voxelize);

}  // namespace cairn::cli
