#pragma once

#include <deque>
#include <map>
#include <span>

#include "scene/lod_selector.hpp"
#include "view/space.hpp"

namespace cairn {

/// A wide bounding volume hierarchy (BVH) over the objects of one frame, in frame space. It is the top level of a
/// two-level structure: all instances of one model and tier share one `ViewTree`.
class ObjectBvh {
 public:
  /// A node of the BVH. Its children are sorted by their distance from the eye.
  struct Group {
    BoxSet boxes;
    bool of_objects = false;  ///< Whether this is a leaf, whose children are objects.
    /// Indices into `spaces()` for a leaf, or else arguments for `group`.
    std::array<std::uint32_t, kChildren> children;
  };

  struct Item {
    const RenderObject* object = nullptr;
    int tier = 0;
    DitherMask pixels = kEveryPixel;
    const ShownWorld* model = nullptr;  ///< The object's model from `Residency::use`, or a copy from `AlignedModels`.
  };

  /// The BVH is valid for as long as the objects and the residency's chunks are. It always waits for models to load.
  ObjectBvh(std::span<const Item> items, Vec3l anchor, Residency& residency);

  bool empty() const { return spaces_.empty(); }
  const Group& root() const { return groups_.back(); }
  const Group& group(std::uint32_t number) const { return groups_[number]; }
  std::span<const Space> spaces() const { return spaces_; }

  /// Returns the bounds of the object at this index of `spaces()`.
  const Planes<float>& box(std::size_t place) const { return boxes_[place]; }

  /// Returns the first `ViewTree::error` of the models' trees.
  std::optional<Error> error() const;

 private:
  struct Child {
    glm::vec3 centre;
    std::uint32_t number;
  };

  /// Builds the subtree over these objects, with its root last, and returns its bounds.
  Planes<float> add_group(std::span<Child> objects);

  std::map<std::pair<const ShownWorld*, int>, ViewTree> trees_;
  std::vector<Space> spaces_;
  std::vector<Planes<float>> boxes_;
  std::deque<Group> groups_;
};

/// Holds the transform of an instance. A point p of frame space lies at `to_model * p + offset`, relative to `anchor`.
struct PlacedObject {
  /// Returns nothing if the tier that the object shows is empty.
  static std::optional<PlacedObject> of(const ObjectBvh::Item& item, Vec3l frame_anchor);

  Vec3l anchor{};  ///< A voxel of the model.
  glm::mat3 to_model{1};
  glm::vec3 offset{};
  Planes<float> box{};  ///< The bounds of the object in frame space.
};

}  // namespace cairn
