#pragma once

#include "formats/formats.hpp"

namespace cairn {

inline constexpr std::string_view kKv6Signature = "Kvxl";

Result<Losses> write_kv6(const WorldState& state, const std::filesystem::path& path, const SaveOptions& options);

}  // namespace cairn
