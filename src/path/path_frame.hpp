#pragma once

#include "path/workers.hpp"
#include "view/frame_plan.hpp"

namespace cairn::paths {

/// What a renderer keeps from one path-traced frame to the next.
struct PathCache {
  QueryScene scene;
  RecordCache records;
};

/// Everything that the CPU and the GPU need to trace one frame's paths.
class PathFrame {
 public:
  /// Writes the tables, and learns the lamps. `plan` and `cache` must outlive the frame.
  static Result<std::unique_ptr<PathFrame>> prepare(const Scene& scene, const FramePlan& plan,
                                                    const RenderOptions& options, PathCache& cache);

  PathFrame() = default;
  PathFrame(const PathFrame&) = delete;
  PathFrame& operator=(const PathFrame&) = delete;

  const PathScene& scene() const { return scene_; }
  void set_guides_only(bool only) { scene_.guides_only = only ? 1 : 0; }
  std::span<const uint> tables() const { return tables_.words(); }
  const TracedScene& traced() const { return traced_; }
  bool has_finishes() const { return materials_.has_finishes(); }
  Workers& workers() { return workers_; }

  /// Returns the address of the table of a world's materials, or 0 if the frame shows nothing of that world.
  uint materials_of(const Snapshot& world) const;

 private:
  Result<void> add_lamps(std::span<const Light> lights, const RenderOptions& options);

  Tables tables_;
  PathMaterials materials_{tables_};
  std::map<const MaterialList*, uint> material_addresses_;
  PathScene scene_{};
  TracedScene traced_;
  Workers workers_{scene_, traced_};
};

}  // namespace cairn::paths
