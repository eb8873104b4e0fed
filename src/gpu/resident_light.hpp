#pragma once

#include "gpu/resident_volumes.hpp"
#include "light/contact_map.hpp"
#include "light/sky_map.hpp"

namespace cairn::gpu {

/// Keeps on the device what real-time shading reads besides the voxels.
class ResidentLight {
 public:
  explicit ResidentLight(Heap& heap) : heap_(heap), volumes_(heap), sky_map_(heap.words() / 16) {}

  /// Completes the plan's lighting, as `SkyMap::apply` does. Call it before `update`.
  void light_by_sky(const RenderOptions& options, FramePlan& plan);

  /// Uploads what has changed, and sets the `lamps` of the spaces.
  Result<glsl::LightRecord> update(std::span<const Light> lights, const FramePlan& plan, const RenderOptions& options,
                                   std::span<ShownSpace> spaces);

  /// Returns whether the last `update` made all the light that its frame shows.
  bool complete() const { return volumes_.complete(); }

  /// Frees what a coarser frame may do without.
  void release_volumes() { volumes_.release(); }

 private:
  /// Uploads `texels` unless `block` has them already.
  Result<std::uint32_t> address_of(Block& block, std::span<const std::uint32_t> texels);

  Heap& heap_;
  ResidentVolumes volumes_;
  SkyMap sky_map_;
  ContactMap contact_map_;
  Block sky_texels_;
  Block contact_texels_;
  Block lights_;
  Block light_nodes_;
};

}  // namespace cairn::gpu
