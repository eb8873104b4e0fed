#pragma once

#include <optional>

#include "world/index.hpp"

namespace cairn {

/// Says whether a read waits for data that is not in memory, or requests it in the background and returns without it.
enum class Loading : std::uint8_t { wait, background };

/// Reads the slots of one level of an index, which must outlive it. It caches their parent, so that siblings need no
/// new descent.
class SlotReader {
 public:
  /// `level` must not be above the root's.
  SlotReader(const Index& index, int level, Loading loading) : index_(&index), level_(level), loading_(loading) {}

  /// Returns null if an ancestor node is still loading. The slot is valid until the next call.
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
