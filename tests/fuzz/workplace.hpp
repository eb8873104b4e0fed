#pragma once

// What the fuzz targets share.

#include "cairn/block_models.hpp"
#include "cairn/image.hpp"
#include "support/temp_dir.hpp"

namespace cairn::fuzz {

inline constexpr Size kGlance{16, 16};

/// Throws unless an invariant holds.
void require(bool holds, const char* promise);

/// Returns a folder with a model, `a.vox`, and a texture that inputs can refer to.
const TempDir& workplace();

/// Gives each of the input's files its name, and returns the path of the first.
std::filesystem::path write_files(std::string_view input, std::initializer_list<std::string> names);

/// The input is a resource pack's block states for oak stairs, two models, and a texture's metadata.
Result<BlockModels> open_block_pack(const std::string& input);
Result<void> draw_stairs(const BlockModels& blocks);

}  // namespace cairn::fuzz
