#pragma once

#include <memory>
#include <optional>

#include "cairn/framing.hpp"
#include "world/node.hpp"

namespace cairn {

/// Remembers the last `default_camera`, so that further frames of an unchanged world read no voxels for it.
class DefaultCameraCache {
 public:
  Result<Camera> get(const Scene& scene, Size size, std::optional<int> slice);

 private:
  /// What the camera depends on, besides the voxels.
  struct Key {
    Box bounds{};
    int tiers = 0;
    std::string format{};
    std::string dimension{};
    std::optional<Camera> stored{};
    Size size{};
    std::optional<int> slice{};

    friend bool operator==(const Key&, const Key&) = default;
  };

  std::weak_ptr<const Node> root_;
  Key key_;
  Camera camera_;
};

}  // namespace cairn
