#pragma once

// Biomes had numbers until 1.18, which also renamed and merged many of them.

#include <cstdint>
#include <optional>
#include <string>

namespace cairn {

/// Returns the name that a number had in 1.17. An unknown one becomes "legacy:biome_N".
std::string biome_of_number(std::int64_t id);

/// Returns the number that a biome had. It also takes today's names of renamed biomes.
std::optional<int> number_of_biome(std::string_view name);

/// Returns the name that 1.18 gave a biome, or that of the one that it was merged into. Other names are unchanged.
std::string modern_biome_name(std::string_view name);

}  // namespace cairn
