#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "blocks/fluid_faces.hpp"
#include "mesh/occlusion.hpp"
#include "mesh/partial_cells.hpp"
#include "world/looks.hpp"

namespace cairn {

struct MeshRequest {
  TierChunk chunk;
  Sides capped = 0;
  /// An optional filter, which may remove faces before they are merged, and cells that hold models.
  std::function<Result<void>(FaceColumns& faces, Columns& models)> trim{};

  /// Whether the faces of coarse cells have the values that their looks give them.
  bool shows_face_looks = false;
  /// If this is set, cells end where their looks say. It then gets each quad's drop, or stays empty if all are 0. A top
  /// lies that much lower, and a side ends that much lower.
  std::vector<std::uint8_t>* drops = nullptr;
  /// Whether lowered cells have all their sides at the borders of the chunk, where they may meet another tier.
  bool has_lowered_skirts = false;
  /// An optional replacement for each chunk that is loaded.
  std::function<Chunk(Chunk)> redraw{};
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
  void add_risers(bool at_borders);
  void add_shaped_quads(const Columns& faces, Face face, bool translucent, const MeshRequest& request, ChunkMesh& mesh);
  void add_all_quads(const MeshRequest& request, ChunkMesh& mesh);
  void swap_face_values(Face face, bool back);
  void add_paints(std::span<Quad> quads, ChunkMesh& mesh) const;

  Columns spare_;
  Columns shaped_;
  FaceColumns faces_;
  PartialCells partial_;
  Occlusion occlusion_;
  CellScratch cells_;
  MergeScratch scratch_;
  std::vector<FluidSheet> sheets_;                       ///< The faces of fluids that are not whole.
  std::vector<std::pair<int, std::uint32_t>> replaced_;  ///< The cells' own values, while they hold those of a face.
  Neighborhood around_;
  std::optional<Drops> drops_;  ///< This is set if the chunk's cells are lowered.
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
