#pragma once

#include <map>

#include "formats/mesh_export/surface.hpp"
#include "scene/render_objects.hpp"

namespace cairn {

/// The world, an object or a LOD group, as a node of the exported file.
struct ExportNode {
  struct Level {
    Subject subject;
    Placement placement;  ///< In the file's units.
  };

  std::string name;
  std::vector<Level> levels;       ///< Finest first. There is at least one.
  std::vector<double> thresholds;  ///< One fewer than the levels, as in a `Scene`.
};

/// What an export of a scene holds, whatever the format.
class ExportPlan {
 public:
  /// The arguments must outlive the plan. The world gets `default_lods` tiers, or all that it has if that is fewer,
  /// unless the options say how many. Errors about the options start with `path`.
  static Result<std::unique_ptr<ExportPlan>> make(const SceneData& scene, const std::filesystem::path& path,
                                                  const SaveOptions& options, int default_lods);

  const SaveOptions& options() const { return *options_; }
  const ExportNode& world() const { return nodes_.front(); }
  std::span<const ExportNode> objects() const { return std::span(nodes_).subspan(1); }
  std::span<const ExportNode> nodes() const { return nodes_; }

  /// Returns the losses that every mesh format has.
  const Losses& losses() const { return losses_; }

  /// Keeps only the finest level of each node, and counts the rest as lost.
  void drop_levels();

  /// Returns a subject's surface, which is built on first use.
  Result<const Surface*> surface(Subject subject);

  /// Returns the distinct subjects of `nodes`.
  static std::vector<Subject> subjects_of(std::span<const ExportNode> nodes);

  /// Returns a progress meter for streaming all of `subjects`.
  Result<Meter> meter_for(std::span<const Subject> subjects) const;

 private:
  explicit ExportPlan(const SaveOptions& options);

  void add_tiers(std::string name, const WorldState& model, const Placement& placement, int count);
  void add_objects(const SceneData& scene);
  Result<void> count_losses(Subject subject);

  const SaveOptions* options_;
  Snapshot world_;  // The world, cropped to the region.
  std::vector<ExportNode> nodes_;
  Losses losses_;
  MesherPool meshers_;
  std::map<const WorldState*, std::shared_ptr<const FaceRules>> rules_;
  std::map<Subject, std::unique_ptr<Surface>> surfaces_;
};

}  // namespace cairn
