#pragma once

#include <vector>

#include "cairn/render.hpp"
#include "scene/extraction.hpp"
#include "view/default_camera.hpp"
#include "view/object_bvh.hpp"

namespace cairn {

/// Decides which objects each frame of one view shows, and at which tiers.
class ObjectPlanner {
 public:
  /// Assigns handles, extracts the LOD groups and selects their levels. The items are valid until the next call.
  std::vector<ObjectBvh::Item> plan(const SceneData& scene, const Camera& camera, const RenderOptions& options,
                                    LodReport& report);

  /// The camera of the view's frames that are given none.
  DefaultCameraCache& default_camera() { return default_camera_; }

 private:
  int tier_for(const RenderObject& object, RenderHandle handle, const Viewpoint& viewpoint,
               const RenderOptions& options);

  struct LastTier {
    std::uint64_t serial = 0;
    int tier = 0;
  };

  RenderObjects objects_;
  LodSelector selector_;
  DefaultCameraCache default_camera_;
  std::vector<LastTier> last_tiers_;  ///< This is indexed by the slot of each handle.
};

}  // namespace cairn
