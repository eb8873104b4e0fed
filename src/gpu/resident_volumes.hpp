#pragma once

#include "gpu/backend.hpp"
#include "light/lamplight.hpp"

namespace cairn::gpu {

/// Keeps on the device the light volumes that the current frame may show, and the hash table that finds them.
class ResidentVolumes {
 public:
  explicit ResidentVolumes(Heap& heap) : heap_(heap) {}

  /// Sets the `lamps` of the spaces, and the table's place in `record`. Unless the frame waits for its data, only the
  /// nearest of the new volumes are made.
  Result<void> update(const FramePlan& plan, const RenderOptions& options, std::span<ShownSpace> spaces,
                      glsl::LightRecord& record);

  bool complete() const { return complete_; }

  /// Frees the device's memory. The host's cache stays.
  void release();

 private:
  struct Resident {
    Block block;  ///< This is empty for a dark chunk.
    bool is_current = false;
    bool was_made = false;
    bool is_wanted = false;
  };

  struct Job {
    Lamplight::Field* field;
    TierChunk place;
    Resident* resident;
    double distance;  ///< From the eye. It is 0 for a volume that cannot be put off.
  };

  void want(Lamplight::Field& field, const TierChunk& place, double distance);
  void want_leaves(Lamplight::Field& field, ResidentCut& cut, const CullVolume* view);
  void want_within(const Extent& extent, const FramePlan& plan, const CullVolume& view, const Box& voxels);
  void want_in_frame(const FramePlan& plan, std::span<ShownSpace> spaces);
  void drop_unwanted();
  Result<void> run_jobs(bool wait);
  Result<void> store(const Job& job, const std::optional<Lamplight::VolumePtr>& volume);
  Result<void> write_table(glsl::LightRecord& record);

  Heap& heap_;
  Lamplight cache_;
  std::map<std::uint32_t, std::unordered_map<TierChunk, Resident, TierChunkHash>> by_field_;
  std::vector<Job> jobs_;
  Block table_;
  std::uint32_t table_slots_ = 0;
  bool is_table_current_ = false;
  bool complete_ = true;
};

}  // namespace cairn::gpu
