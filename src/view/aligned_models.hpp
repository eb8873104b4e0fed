#pragma once

#include <functional>
#include <map>

#include "view/object_bvh.hpp"

namespace cairn {

/// Keeps a copy of each small model that has many instances, moved so that its corner is that of a chunk. A model that
/// is centred on its origin straddles four chunks or eight, and each would cost every ray that meets an instance.
class AlignedModels {
 public:
  /// Points the items that gain by it to such a copy. A model must stay where it is if `is_fixed`, or if it has blocks
  /// whose looks depend on their position.
  Result<void> apply(std::span<ObjectBvh::Item> items, Residency& residency,
                     const std::function<bool(const ShownWorld&)>& is_fixed);

 private:
  struct Copy {
    Snapshot original;  ///< This keeps the address in the key from being reused.
    Snapshot moved;
  };

  std::map<std::pair<const WorldState*, int>, Copy> copies_;
};

}  // namespace cairn
