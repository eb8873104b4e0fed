#pragma once

#include "mesh/face_rules.hpp"
#include "mesh/kernels.hpp"

namespace cairn {

/// Unpacked voxels, and which of them equal their neighbours.
struct CellScratch {
  BrickCells wanted;
  CellValues values;
  AxisColumns equal;
};

/// Finds one chunk's faces. Bit operations on the opaque layer decide nearly all of them. This class decides the rest,
/// which involve *partial* cells: those that are visible, and not certain to be solid cubes.
class PartialCells {
 public:
  /// Sets `faces` to every side of a drawn cell that no solid cube of the opaque layer touches. The arguments must last
  /// until `finish` returns, and `scratch` must not change before then. `reshaped` says whether
  /// `FaceRules::reshapes_cubes` holds for the chunk or one of its six neighbours.
  void start(const Neighborhood& around, const FaceRules& rules, const TierChunk& chunk, bool reshaped,
             CellScratch& scratch, FaceColumns& faces);

  /// Adds the quads of block models to `mesh`, and leaves in `faces` those of cubes that no partial cell hides.
  void finish(FaceColumns& faces, ChunkMesh& mesh);

  /// The cells whose models `finish` draws.
  Columns& models() { return models_; }

  /// Returns the transparent cubes, or null if there are none.
  const Columns* clear_cubes() const { return medium_ != 0 ? &clear_ : nullptr; }

 private:
  const Chunk& own() const { return around_->at({0, 0, 0}); }
  const CellRule& rule(Voxel voxel) const { return rules_->of(voxel, chunk_.tier); }

  void classify_run(int column, std::uint32_t run, const CellRule& kind);
  void classify_cells();
  Voxel partial_beside(Vec3i cell, Face face) const;
  void add_model(Vec3i cell, FaceColumns& faces, ChunkMesh& mesh) const;
  void hide_within(Columns& faces, Face face);
  void hide_across(Columns& faces, Face face) const;

  Columns opaque_;
  Columns partial_;
  Columns drawn_;
  Columns clear_;
  Columns models_;
  Columns closing_;  ///< Partial cells that cover some side completely.
  Columns undecided_;
  const Neighborhood* around_ = nullptr;
  const FaceRules* rules_ = nullptr;
  CellScratch* scratch_ = nullptr;
  /// Each neighbour's bricks with partial cells that touch this chunk.
  std::array<std::uint64_t, 6> partial_bricks_{};
  TierChunk chunk_;
  std::uint32_t medium_ = 0;  ///< The medium of one of the transparent cubes.
  bool mixed_media_ = false;
  bool any_partial_ = false;
  bool any_models_ = false;
};

}  // namespace cairn
