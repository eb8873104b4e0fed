#pragma once

#include "blocks/block_traits.hpp"

namespace cairn::minecraft {

/// A set of biomes that have the same colours. The default is the plains, which also stand for any that is unknown.
enum class Biome : std::uint8_t {};
inline constexpr Biome kPlains{};
inline constexpr std::size_t kBiomeCount = 32;

/// Goes by the words of the name, so it serves modded biomes too.
Biome biome_named(std::string_view name);

/// By the numbers of worlds before 1.18.
Biome biome_numbered(std::int64_t id);

BiomeTints tints_of(Biome biome);

}  // namespace cairn::minecraft
