#pragma once

#include "gpu/backend.hpp"

namespace cairn::gpu {

/// Keeps a scene on the device: a cut of the world, and a whole tier of each object's model.
class ResidentScene {
 public:
  ResidentScene(Heap& heap, Backend& backend);
  ResidentScene(const ResidentScene&) = delete;
  ResidentScene& operator=(const ResidentScene&) = delete;
  ~ResidentScene() { heap_.make_room = nullptr; }

  /// Call this once for each frame, and then `update` until the frame fits.
  void begin_frame();

  /// Evicts everything.
  void clear();

  /// Returns the world's space, and then each object's. They are valid until the next call.
  Result<std::vector<ShownSpace>> update(const Scene& scene, const FramePlan& plan, const RenderOptions& options);

  /// These describe the last `update`.
  double shortfall() const { return shortfall_; }
  bool complete() const { return complete_; }
  CutTotals shown() const;

 private:
  /// Pairs a list of materials with its material table.
  struct ResidentMaterials {
    std::shared_ptr<const MaterialList> materials;
    std::shared_ptr<const MaterialTable> render_materials;
    Block table;
    std::uint32_t used = 0;
  };

  struct Entry {
    std::unique_ptr<ResidentCut> cut;
    ShownSpace space;
    std::uint32_t used = 0;
  };

  Result<const ResidentMaterials*> resident_materials_for(const Snapshot& world);
  Result<void> show(Entry& entry, const Snapshot& world, std::optional<int> top, const ResidentCut::Request& request);
  void drop_unused(std::uint32_t frames);

  Heap& heap_;
  Backend& backend_;
  BlockModels models_;
  std::map<const void*, ResidentMaterials> resident_materials_;
  Entry world_;
  std::map<std::pair<const WorldState*, int>, Entry> objects_;
  std::uint32_t frame_ = 2;
  double shortfall_ = 1;
  bool shows_looks_ = true;
  bool complete_ = true;
};

}  // namespace cairn::gpu
