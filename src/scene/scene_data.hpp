#pragma once

#include <optional>

#include "base/file_content.hpp"
#include "cairn/scene.hpp"
#include "scene/playing.hpp"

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
  std::optional<Playing> playing{};
};

/// The file that a world was read from, which holds more than that world does.
struct KeptFile {
  FileContent content;
  std::string extension;
  std::vector<std::string> held_kinds;  ///< The kinds of loss in reading that a copy of it does not have.
};

struct SceneData {
  /// A token that identifies this scene, even against a later one at the same address, while a copy of it is held.
  std::shared_ptr<const void> identity = std::make_shared<char>();
  std::uint64_t revision = 0;  ///< Counts changes to objects.

  Snapshot world;
  std::optional<Playing> world_playing;
  std::optional<Box> world_region;     ///< What each frame of the world is cropped to.
  std::optional<KeptFile> world_file;  ///< Any change to the world but playing it drops this.
  std::optional<double> time;          ///< None until it is first set.

  std::vector<Light> lights;

  std::vector<SceneObject> objects;  ///< Indexed by slot.
  std::vector<std::uint32_t> free_slots;
  std::size_t top_level_count = 0;

  /// These are stored apart from the objects, so that extraction walks nothing else.
  std::vector<LodGroup> groups;
  std::vector<std::uint32_t> group_of_slot;  ///< Maps the slot of a group to its index in `groups`.
};

const SceneData& data_of(const Scene& scene);

/// The scene's world, with its animation, must be what `file` holds.
void keep_world_file(Scene& scene, KeptFile file);

}  // namespace cairn
