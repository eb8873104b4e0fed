#pragma once

#include "light/lamplight.hpp"
#include "view/object_bvh.hpp"

namespace cairn {

/// Holds the lamplight of one chunk, placed relative to the anchor of its tree.
struct LitChunk {
  const ViewTree* tree = nullptr;
  glm::vec3 corner{};
  float size = 0;  ///< Its width in voxels.
  Lamplight::VolumePtr volume{};
};

/// Finds the light volumes that one frame's tiles ask for, from any thread. A volume that cannot be made is dark, and
/// `error` then fails the frame.
class FrameLamps {
 public:
  /// `items` must have their models.
  FrameLamps(Lamplight& cache, std::span<const ObjectBvh::Item> items, Loading loading);

  bool empty() const { return world() == nullptr && models_.empty(); }
  bool has_models() const { return !models_.empty(); }

  /// These return null if there are no lamps.
  Lamplight::Field* world() const { return cache_.world(); }
  Lamplight::Field* model(const ViewTree& tree) const;

  /// Returns the chunk that `tree` shows at `point`, which is relative to its anchor.
  LitChunk chunk_at(ViewTree& tree, Lamplight::Field& field, glm::vec3 point);

  /// Call these after drawing.
  const std::optional<Error>& error() const { return error_; }
  bool is_complete() const { return is_complete_; }

 private:
  Lamplight& cache_;
  Loading loading_;
  std::map<const WorldState*, Lamplight::Field*> models_;
  std::mutex mutex_;
  std::optional<Error> error_;
  std::atomic<bool> is_complete_ = true;
};

}  // namespace cairn
