#pragma once

#include "path/lamp_search.hpp"

namespace cairn::paths {

/// A binary bounding volume hierarchy over lamps, split along a Morton curve. The tables hold what is needed to go down
/// it by power, and this holds the bounds.
class LampTree {
 public:
  /// A subtree.
  struct Cluster {
    vec3 centre{};  ///< Of its power.
    float radius = 0;
    float power = 0;
    uint child = 0;  ///< Names it in the tables.
  };

  /// There must be a lamp.
  LampTree(std::vector<Lamp> lamps, Tables& tables);

  const Cluster& root() const { return root_; }

  /// `cluster` must not be a leaf.
  std::array<Cluster, 2> children(const Cluster& cluster, const Tables& tables) const;

 private:
  struct Bounds {
    vec3 centre{};
    float radius = 0;
    float power = 0;
  };

  Cluster build(std::span<const std::uint64_t> codes, uint first, Tables& tables);
  Cluster cluster_at(uint child, const Tables& tables) const;

  uint first_lamp_ = 0;
  uint first_node_ = 0;
  std::vector<float> powers_;  ///< For each lamp.
  std::vector<Bounds> nodes_;
  Cluster root_;
};

}  // namespace cairn::paths
