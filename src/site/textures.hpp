#pragma once

#include <set>

#include "cairn/block_models.hpp"
#include "site/pack.hpp"

namespace cairn::published {

/// Returns only those models and textures of the resource packs that `materials` are drawn with. It sets `missing`
/// to the blocks that the packs lack.
Result<PackContent> textures_content(const BlockModels& models, std::span<const Material> materials,
                                     std::set<std::string>& missing);

Result<BlockModels> open_textures(const PackContent& content);

}  // namespace cairn::published
