#pragma once

#include <cstdint>
#include <memory>

#include "cairn/world.hpp"

namespace cairn {

/// Reads single cells of one tier in any order, and caches the chunks that it meets. It keeps its snapshot alive. It is
/// not thread-safe, so make one for each thread; that takes about a microsecond.
class Accessor {
 public:
  explicit Accessor(Snapshot world, int tier = 0);
  Accessor(Accessor&& other) noexcept;
  Accessor& operator=(Accessor&& other) noexcept;
  ~Accessor();

  /// Fails if the world has no such tier, or if the cell's chunk cannot be loaded.
  Result<Substance> at(Vec3i cell) {
    const Substance value = find(cell.x, cell.y, cell.z);
    if (value == kFailed) [[unlikely]]
      return error();
    return value;
  }

 private:
  struct State;

  static constexpr Substance kFailed = Substance::material(UINT32_MAX);

  Substance find(int x, int y, int z);
  Error error() const;

  std::unique_ptr<State> state_;
};

}  // namespace cairn
