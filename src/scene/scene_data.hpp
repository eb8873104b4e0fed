#pragma once

#include <optional>

#include "cairn/scene.hpp"

namespace cairn {

/// An id is a slot, under the number of objects that the slot has held.
constexpr std::uint32_t slot_of(ObjectId id) { return static_cast<std::uint32_t>(id); }

struct LodGroup {
  ObjectId id{};
  std::vector<double> thresholds;
  std::vector<ObjectId> levels;  ///< Finest first.
};

struct SceneObject {
  ObjectId id{};
  bool alive = false;
  std::uint64_t revision = 0;  ///< That of the scene when it, its group or one of its levels last changed.
  Transform transform;
  std::optional<Snapshot> model;     ///< None for a group.
  std::optional<ObjectId> group_id;  ///< For a level.
  std::string name;
};

struct SceneData {
  /// Tells this scene from any other, even one at the same address, for as long as a copy is held.
  std::shared_ptr<const void> identity = std::make_shared<char>();
  std::uint64_t revision = 0;  ///< Counts changes to objects.

  Snapshot world;
  std::vector<SceneObject> objects;  ///< By slot.
  std::vector<std::uint32_t> free_slots;
  std::size_t top_level_count = 0;

  /// Apart from the objects, so that extraction walks nothing else.
  std::vector<LodGroup> groups;
  std::vector<std::uint32_t> group_of_slot;  ///< For the slot of a group, its place in `groups`.
};

const SceneData& data_of(const Scene& scene);

}  // namespace cairn
