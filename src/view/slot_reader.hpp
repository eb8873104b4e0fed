#pragma once

#include <optional>

#include "world/index.hpp"

namespace cairn {

/// Whether a read waits for what is not in memory, or asks for it in the background and does without.
enum class Loading : std::uint8_t { wait, background };

/// Reads slots of one level of an index, which must outlive it. It remembers their parent, so siblings cost no descent.
class SlotReader {
 public:
  /// `level` must not be above the root's.
  SlotReader(const Index& index, int level, Loading loading) : index_(&index), level_(level), loading_(loading) {}

  /// Null if a node above it is still on its way. It lasts until the next call.
  Result<const Slot*> at(Vec3i cell);

 private:
  const Index* index_;
  int level_;
  Loading loading_;
  std::optional<Vec3i> parent_;
  bool parent_is_air_ = false;
  NodePtr siblings_;
};

}  // namespace cairn
