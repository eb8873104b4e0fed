#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "cairn/pick.hpp"

namespace cairn {

/// Works like a `RayCaster` at the full detail of one world, but any number of threads may cast at once, and they share
/// its acceleration data. It is faster than an `Intersector`, because it finds only the cell, the face and the
/// distance.
class SharedRayCaster {
 public:
  SharedRayCaster();
  SharedRayCaster(SharedRayCaster&&) noexcept;
  SharedRayCaster& operator=(SharedRayCaster&&) noexcept;
  ~SharedRayCaster();

  /// Takes a world, and keeps what was prepared for the chunks that are the same. No other call may run meanwhile.
  Result<void> update(const Snapshot& world);

  /// `hits` must have the same size as `rays`. Before the first `update`, every ray misses.
  Result<void> cast(std::span<const Ray> rays, std::span<std::optional<Hit>> hits,
                    double max_distance = std::numeric_limits<double>::infinity(), RayFilter passes = {}) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cairn
