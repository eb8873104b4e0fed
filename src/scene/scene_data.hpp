#pragma once

#include <optional>

#include "cairn/scene.hpp"

namespace cairn {

/// An id has its slot in the low 32 bits, and above them a generation: how many objects the slot has held.
constexpr std::uint32_t slot_of(ObjectId id) { return static_cast<std::uint32_t>(id); }

struct LodGroup {
  ObjectId id{};
  std::vector<double> thresholds;
  std::vector<ObjectId> levels;  ///< Finest first.
};

struct SceneObject {
  ObjectId id{};
  bool alive = false;
  std::uint64_t revision = 0;  ///< The scene's revision when it, its group or one of its levels last changed.
  Transform transform;
  std::optional<Snapshot> model;     ///< None for a group.
  std::optional<ObjectId> group_id;  ///< Set only for a level of a group.
  std::string name;
};

struct SceneData {
  /// A token that identifies this scene, even against a later one at the same address, while a copy of it is held.
  std::shared_ptr<const void> identity = std::make_shared<char>();
  std::uint64_t revision = 0;  ///< Counts changes to objects.

  Snapshot world;
  std::vector<SceneObject> objects;  ///< Indexed by slot.
  std::vector<std::uint32_t> free_slots;
  std::size_t top_level_count = 0;

  /// These are stored apart from the objects, so that extraction walks nothing else.
  std::vector<LodGroup> groups;
  std::vector<std::uint32_t> group_of_slot;  ///< Maps the slot of a group to its index in `groups`.
};

const SceneData& data_of(const Scene& scene);

}  // namespace cairn
