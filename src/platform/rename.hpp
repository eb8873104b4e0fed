#pragma once

#include <filesystem>

namespace cairn {

/// Swaps the names of two existing files or folders in one step. Returns false if the file system cannot.
bool exchange_names(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace cairn
