#pragma once

#include <span>

#include "cairn/io.hpp"
#include "formats/gltf/gltf_data.hpp"

namespace cairn::gltf {

/// Throws if the asset is not of version 2, or requires an extension without which it would be misread.
void check_readable(const Json& root);

/// Counts what the asset holds beside the shapes and materials of its default scene, whose nodes are `placed`.
void count_unread(const Asset& asset, std::span<const Json* const> placed, Losses& skipped);

}  // namespace cairn::gltf
