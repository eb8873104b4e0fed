#pragma once

// When each block, item, entity and biome came into the game. Names are today's, without the namespace.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace cairn::minecraft {

struct Release {
  int data_version;
  std::string_view name;
};

/// The releases from 1.13 on, oldest first.
std::span<const Release> releases();

/// A property is named as in "rail.waterlogged", and a value as in "note_block.instrument=banjo".
enum class Registry : std::uint8_t { block, property, value, item, entity, biome };

/// The data version of 26.1.2, the last release whose items, entities and biomes the table has.
inline constexpr int kLastListedVersion = 4790;

/// Returns the data version of the first release that has a thing. It is none for one that the table does not know, or
/// that is as old as what it belongs to: 1.13, or its block.
std::optional<int> first_release(Registry registry, std::string_view name);

/// Whether a version has a thing. It has all that the table does not list. A snapshot counts as the release after it.
bool version_has(int data_version, Registry registry, std::string_view name);

/// Returns the first release in which a block needs no experimental features.
int first_stable_release(std::string_view block);

}  // namespace cairn::minecraft
