#pragma once

// The data versions from which the game lays out its chunks differently.

namespace cairn::minecraft {

inline constexpr int kFirstVersionWithLightFlag = 1934;    ///< 1.14 has `isLightOn`.
inline constexpr int kFirstVersionWithBiomeCells = 2203;   ///< 1.15 has biomes by height, and .mcc files.
inline constexpr int kFirstVersionWithPadding = 2529;      ///< 1.16 keeps each block within one long.
inline constexpr int kFirstVersionWithEntityFiles = 2681;  ///< 1.17 keeps entities in regions of their own.
inline constexpr int kFirstVersionWithoutLevel = 2844;     ///< 1.18 has no `Level`, and goes down to -64.
inline constexpr int kFirstVersionWithStatusIds = 3463;    ///< 1.20 gives the status a namespace.

/// The Y of the lowest and the highest section of a dimension.
struct SectionRange {
  int lowest = 0;
  int highest = 15;

  /// Returns the range that the game gives a dimension, unless a data pack changes it.
  static constexpr SectionRange usual(bool is_overworld, int data_version) {
    return is_overworld && data_version >= kFirstVersionWithoutLevel ? SectionRange{-4, 19} : SectionRange{};
  }

  constexpr bool contains(int y) const { return y >= lowest && y <= highest; }
};

}  // namespace cairn::minecraft
