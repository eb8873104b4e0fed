#pragma once

// OpenVDB, as the peer of reading and writing cells. Only openvdb_store.cpp includes its headers.

#include <memory>
#include <span>
#include <vector>

#include "cairn/substance.hpp"

namespace cairn::bench {

/// A grid of the bits of `Substance`s, with air as its background. Every call runs on the calling thread. Arrays are in
/// `ArrayOrder::zyx`, which is OpenVDB's own.
class OpenVdbStore {
 public:
  OpenVdbStore();
  ~OpenVdbStore();

  /// Empties the grid.
  void clear();

  /// These call `copyFromDense` and `copyToDense`.
  void write(const Box& box, std::span<Substance> values);
  void read(const Box& box, std::span<Substance> values) const;

  /// These use one accessor that is not registered with the tree, which is the fastest kind.
  std::uint32_t sum(std::span<const Vec3i> cells) const;
  void set(std::span<const CellValue> cells);

 private:
  struct Grid;
  std::unique_ptr<Grid> grid_;
};

}  // namespace cairn::bench
