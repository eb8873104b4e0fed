#pragma once

#include <functional>

#include "mesh/face_rules.hpp"
#include "mesh/occlusion.hpp"

namespace cairn {

struct MeshRequest {
  TierChunk chunk;
  Sides capped = 0;
  /// If there is one, it may remove faces before they are merged.
  std::function<void(FaceColumns&)> trim;
};

/// What `Mesher` is made of. It is too large for a stack.
class ChunkMesher {
 public:
  explicit ChunkMesher(const MeshOptions& options) : options_(options) {}

  Result<void> mesh(const WorldState& world, const MeshRequest& request, ChunkMesh& mesh);

  /// Whether the last mesh took a colour from the top of a run, which may be any number of chunks higher.
  bool looked_up() const { return looked_up_; }

 private:
  Result<bool> read_around(const Index& index, const MeshRequest& request);
  void sort_partial_cells();
  void hide_within(Face face);
  void hide_across(Face face, std::uint64_t bricks);
  Result<void> read_colors(const WorldState& world, const TierChunk& chunk);
  void add_quads(const Columns& faces, Face face, bool translucent, ChunkMesh& mesh);
  void add_paints(std::span<Quad> quads, ChunkMesh& mesh) const;

  const Chunk& own() const { return around_.at({0, 0, 0}); }

  FaceColumns faces_;
  Columns opaque_;
  Columns partial_;  ///< Cells that are drawn, and not in the opaque layer.
  Columns translucent_;
  Columns spare_;
  AxisColumns equal_;
  BrickCells wanted_;
  CellValues values_;
  MergeScratch scratch_;
  Occlusion occlusion_;
  Neighborhood around_;
  MeshOptions options_;
  std::optional<FaceRules> rules_;
  bool looked_up_ = false;
};

/// Calls `work(i, mesher)` for each i below `count`, as `parallel_for` does, lending each call a mesher of its own.
Result<void> mesh_in_parallel(std::size_t count, std::vector<std::unique_ptr<ChunkMesher>>& meshers,
                              const MeshOptions& options,
                              const std::function<Result<void>(std::size_t, ChunkMesher&)>& work);

}  // namespace cairn
