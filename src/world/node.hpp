#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "world/chunk.hpp"

namespace cairn {

struct Node;
using NodePtr = std::shared_ptr<const Node>;

/// Identifies a chunk or a node that a `ChunkSource` can load. The content behind a key never changes.
enum class StoredKey : std::uint64_t {};

/// Marks the keys of what an endless world's generator makes. No file has a record for such a key.
inline constexpr std::uint64_t kGeneratedBit = std::uint64_t{1} << 63;
constexpr bool is_generated(StoredKey key) { return (static_cast<std::uint64_t>(key) & kGeneratedBit) != 0; }

/// The count of voxels in any part of an endless world that has generated chunks.
inline constexpr std::uint64_t kUncounted = ~std::uint64_t{0};

constexpr std::uint64_t sum_of_counts(std::uint64_t a, std::uint64_t b) {
  return a == kUncounted || b == kUncounted ? kUncounted : a + b;
}

/// Returns log2 of the width of an index cell, in cells of its tier. At level L it is 4^L chunks wide.
constexpr int level_shift(int level) { return kChunkShift + 2 * level; }

/// The cells of its tier that a cell of the index spans.
constexpr Box cell_box(Vec3i cell, int level) {
  const Vec3i corner = cell << level_shift(level);
  return {corner, corner + static_cast<int>((1u << level_shift(level)) - 1)};
}

/// The content of one cell of the index, with a summary that avoids loading or scanning it. The default is air.
struct Slot {
  /// A chunk at level 0, a node above that, or a key if it is not loaded. A uniform chunk can fill a cell of any level.
  std::variant<Chunk, NodePtr, StoredKey> content;
  Box bounds;  ///< The tight bounds of the solid cells, relative to the cell's corner.
  std::uint64_t voxels = 0;

  bool is_air() const { return voxels == 0; }

  /// Whether it has generated chunks. If so, `bounds` is not tight, and it may turn out to be air.
  bool is_estimate() const { return voxels == kUncounted; }

  /// Whether a generator makes all of it, and nobody has looked at what that is.
  bool is_unmade() const {
    const StoredKey* key = std::get_if<StoredKey>(&content);
    return is_estimate() && key != nullptr && is_generated(*key);
  }

  /// Whether it holds one value throughout, which may be air.
  bool is_uniform() const {
    const Chunk* chunk = std::get_if<Chunk>(&content);
    return chunk != nullptr && chunk->is_uniform();
  }

  /// `chunk` must be uniform if `level` is above 0.
  static Slot of(Chunk chunk, int level = 0);

  /// Returns the slot for a cell of `level` with these children. It collapses to air or a uniform chunk if it can.
  static Slot of(Node node, int level);
};

inline const Slot kAirSlot;  // NOLINT(readability-identifier-naming): it cannot be constexpr.

/// The 4x4x4 children of a cell of the index.
struct Node {
  std::uint64_t occupied = 0;  ///< A bit for each `child_number` that is not air.
  std::vector<Slot> children;  ///< The occupied children, in order.

  /// Returns null for air.
  const Slot* child(int number) const {
    const std::uint64_t bit = std::uint64_t{1} << number;
    return (occupied & bit) != 0 ? &children[count_bits(occupied & (bit - 1))] : nullptr;
  }

  const Slot& at(int number) const {
    const Slot* slot = child(number);
    return slot != nullptr ? *slot : kAirSlot;
  }

  /// Children must be added in order. Air is left out.
  void add(int number, Slot slot) {
    if (slot.is_air()) return;
    occupied |= std::uint64_t{1} << number;
    children.push_back(std::move(slot));
  }

  /// Calls `visit(number, Slot)` for each child that is not air, in order.
  template <typename Visit>
  void for_each_child(Visit&& visit) const {
    auto next = children.begin();
    for_each_bit(occupied, [&](int number) { visit(number, *next++); });
  }
};

}  // namespace cairn
