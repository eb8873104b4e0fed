#pragma once

#include <functional>
#include <mutex>

#include "blocks/fluid_faces.hpp"
#include "mesh/occlusion.hpp"
#include "mesh/partial_cells.hpp"

namespace cairn {

struct MeshRequest {
  TierChunk chunk;
  Sides capped = 0;
  /// An optional filter, which may remove faces before they are merged, and cells that hold models.
  std::function<Result<void>(FaceColumns& faces, Columns& models)> trim;
};

/// Implements `Mesher`. It is too large for the stack.
class ChunkMesher {
 public:
  explicit ChunkMesher(const MeshOptions& options) : coloring_(options.coloring), shades_(options.occlusion) {}

  /// `rules` must be for `world`.
  Result<void> mesh(const WorldState& world, const FaceRules& rules, const MeshRequest& request, ChunkMesh& mesh);

  /// Whether the last mesh took a colour from the top of a run, which may be any number of chunks higher.
  bool looked_up() const { return looked_up_; }

 private:
  Result<bool> read_around(const Index& index, const MeshRequest& request, const FaceRules& rules);
  Result<void> find_fluid_sheets(const Index& index, const MeshRequest& request, const FaceRules& rules);
  void trim_fluid_sheet(FluidSheet& sheet, const FaceRules& rules) const;
  void add_fluid_quads(Face face, ChunkMesh& mesh);
  Result<void> read_colors(const WorldState& world, const TierChunk& chunk);
  void add_quads(const Columns& faces, Face face, bool translucent, ChunkMesh& mesh);
  void add_paints(std::span<Quad> quads, ChunkMesh& mesh) const;

  FaceColumns faces_;
  Columns spare_;
  CellScratch cells_;
  PartialCells partial_;
  MergeScratch scratch_;
  Occlusion occlusion_;
  Neighborhood around_;
  std::vector<FluidSheet> sheets_;  ///< The faces of fluids that are not whole.
  bool reshaped_ = false;
  Coloring coloring_;
  bool shades_;
  bool looked_up_ = false;
};

/// Lends meshers to any number of threads.
class MesherPool {
 public:
  explicit MesherPool(MeshOptions options) : options_(std::move(options)) {}

  const MeshOptions& options() const { return options_; }

  /// Calls `work(i, mesher)` for each i below `count`, as `parallel_for` does.
  Result<void> for_each(std::size_t count, const std::function<Result<void>(std::size_t, ChunkMesher&)>& work);

 private:
  MeshOptions options_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<ChunkMesher>> idle_;
};

}  // namespace cairn
