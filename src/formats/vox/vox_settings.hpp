#pragma once

// MagicaVoxel's render settings. Each rOBJ chunk is a group of them, which its `_type` names.

#include <span>

#include "cairn/world.hpp"
#include "formats/vox/vox_dict.hpp"

namespace cairn {

/// What `groups` leave out has MagicaVoxel's default.
StoredLighting read_vox_lighting(std::span<const VoxDict> groups);

/// Returns the content of an rOBJ chunk for each group.
std::vector<VoxProperties> vox_settings_of(const StoredLighting& lighting);

/// Whether the artist changed a setting of an rOBJ or META chunk that is not among those `kept`. MagicaVoxel saves them
/// all, so most files hold nothing but the defaults of their version.
bool has_unkept_vox_settings(const VoxDict& group, std::span<const VoxProperties> kept);

/// Whether a world has other lighting than MagicaVoxel's default, so that it is a loss to leave it out.
bool has_own_lighting(const Source& source);

}  // namespace cairn
