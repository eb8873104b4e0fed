#pragma once

#include <deque>
#include <map>
#include <span>

#include "scene/lod_selector.hpp"
#include "view/space.hpp"

namespace cairn {

/// The objects of one frame, in a hierarchy of boxes in frame space. Objects of one model and tier share one tree.
class ObjectBvh {
 public:
  /// Its children are in order of their distance from the eye.
  struct Group {
    BoxSet boxes;
    bool of_objects = false;                        ///< Else of groups.
    std::array<std::uint32_t, kChildren> children;  ///< Places in `spaces()`, or numbers for `group`.
  };

  struct Item {
    const RenderObject* object = nullptr;
    int tier = 0;
    DitherMask pixels = kEveryPixel;
    const ShownWorld* model = nullptr;  ///< The object's, from the residency.
  };

  /// It lasts as long as the objects, and as what `residency` hands out. Their models are always waited for.
  ObjectBvh(std::span<const Item> items, Vec3l anchor, Residency& residency);

  bool empty() const { return spaces_.empty(); }
  const Group& root() const { return groups_.back(); }
  const Group& group(std::uint32_t number) const { return groups_[number]; }
  std::span<const Space> spaces() const { return spaces_; }

  /// Of the object with that place in `spaces()`.
  const Planes<float>& box(std::size_t place) const { return boxes_[place]; }

  /// As `ViewTree::error`.
  std::optional<Error> error() const;

 private:
  struct Child {
    glm::vec3 centre;
    std::uint32_t number;
  };

  /// Adds the group over these objects, after the groups below it, and returns its box.
  Planes<float> add_group(std::span<Child> objects);

  std::map<std::pair<const WorldState*, int>, ViewTree> trees_;
  std::vector<Space> spaces_;
  std::vector<Planes<float>> boxes_;
  std::deque<Group> groups_;
};

/// Where an object's model stands in a frame. A point p of frame space is `to_model * p + offset` from `anchor`.
struct PlacedObject {
  /// None if the tier that it shows is empty.
  static std::optional<PlacedObject> of(const ObjectBvh::Item& item, Vec3l frame_anchor);

  Vec3l anchor{};  ///< A voxel of the model.
  glm::mat3 to_model{1};
  glm::vec3 offset{};
  Planes<float> box{};  ///< In frame space.
};

}  // namespace cairn
