#pragma once

#include "formats/quake/coatings.hpp"
#include "formats/quake/lightmaps.hpp"
#include "voxelize/canvas.hpp"
#include "voxelize/chunk_jobs.hpp"

namespace cairn::quake {

struct PaintSettings {
  double voxel_size = 8;
  int wall_thickness = 4;
  bool keep_sky = false;
};

/// Makes a level's chunks. Volumes are filled first, then the solid space behind the walls, and last the surfaces. All
/// its arguments must outlive it.
class LevelPainter {
 public:
  LevelPainter(const BspFile& map, const Level& level, const Coatings& coatings, const Lightmaps& lightmaps,
               const PaintSettings& settings)
      : map_(map), level_(level), coatings_(coatings), lightmaps_(lightmaps), settings_(settings) {}

  /// Returns the blocks to paint. The level must be within the voxelizer's limits.
  Result<std::vector<Vec3i>> prepare();

  /// This is thread-safe.
  Chunk paint(Vec3i chunk) const;

 private:
  struct Triangle {
    voxelizer::Facet facet;
    voxelizer::Corners corners;  // In voxels.
    const Patch* patch;
  };

  using Parts = std::span<const std::uint32_t>;

  Vec3d in_voxels(Vec3d point, std::uint32_t body) const { return level_.in_voxels(point, body, settings_.voxel_size); }
  SurfaceKind surface_kind_of(const Patch& patch) const { return level_.finishes[patch.finish].surface_kind; }
  bool is_open_sky(const Patch& patch) const {
    return surface_kind_of(patch) == SurfaceKind::sky && !settings_.keep_sky;
  }

  /// Returns how many cells behind and beside a patch it can affect.
  int reach_of(const Patch& patch) const;

  void add_triangles(const Patch& patch);
  void add_chunks(const Volume& volume, std::vector<Vec3i>& chunks) const;

  /// Returns the `cells` that are inside the volume.
  ChunkMask part_in(const Volume& volume, Vec3i chunk, const ChunkMask& cells) const;

  void thicken(Vec3i chunk, Parts triangles, const ChunkMask& painted, ChunkDraft& draft) const;
  ChunkMask solid_among(const ChunkMask& cells, Vec3i chunk, std::uint32_t body) const;
  void paint_surface(const Triangle& triangle, Vec3i chunk, std::span<const voxelizer::Column> columns,
                     voxelizer::Canvas& canvas) const;

  const BspFile& map_;
  const Level& level_;
  const Coatings& coatings_;
  const Lightmaps& lightmaps_;
  PaintSettings settings_;
  std::vector<Triangle> triangles_;  // Sorted by body, and then by finish.
  voxelizer::Bins triangle_bins_;
  voxelizer::Bins volume_bins_;
};

}  // namespace cairn::quake
