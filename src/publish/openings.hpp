#pragma once

#include <functional>
#include <shared_mutex>
#include <unordered_map>

#include "world/chunk.hpp"

namespace cairn::published {

/// Says through which of its faces one can see into or out of each cell of a chunk.
struct Openings {
  const ChunkMask& of(Face face) const { return by_face.empty() ? clear : by_face[static_cast<std::size_t>(face)]; }

  /// Makes these columns solid.
  void close(const ChunkMask& cells);

  ChunkMask clear;                 ///< The cells that are open on all six.
  std::vector<ChunkMask> by_face;  ///< It is empty unless some cell is open on only some.
};

/// Returns a bit for each `Face` that a block which is not an opaque cube covers entirely, as a slab does its bottom.
unsigned covered_faces(const Material& material);

/// Finds the openings of chunks, and remembers the answer for each material. It is thread-safe.
class OpeningFinder {
 public:
  explicit OpeningFinder(std::function<Material(std::uint32_t)> material_of_id)
      : material_(std::move(material_of_id)) {}

  Openings of(const Chunk& chunk);

 private:
  unsigned covered_by(Voxel voxel);

  std::function<Material(std::uint32_t)> material_;
  std::shared_mutex mutex_;
  std::unordered_map<std::uint32_t, unsigned> known_;
};

}  // namespace cairn::published
