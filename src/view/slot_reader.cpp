#include "view/slot_reader.hpp"

#include "base/error.hpp"

namespace cairn {

Result<const Slot*> SlotReader::at(Vec3i cell) {
  if (level_ == index_->root().level) return &index_->root().at(cell);
  if (const Vec3i parent = cell >> 2; parent_ != parent) {
    parent_.reset();
    siblings_ = nullptr;
    SlotReader above(*index_, level_ + 1, loading_);
    CAIRN_ASSIGN(const Slot* slot, above.at(parent));
    parent_is_air_ = slot != nullptr && slot->is_air();
    const StoredKey* key = slot != nullptr ? std::get_if<StoredKey>(&slot->content) : nullptr;
    if (key != nullptr && loading_ == Loading::background) {
      const auto node = index_->source()->try_node(*key).value_or(Result<NodePtr>());
      if (!node) return tl::unexpected(index_->located(node.error(), parent, level_ + 1));
      siblings_ = *node;
    } else if (slot != nullptr && !parent_is_air_) {
      CAIRN_ASSIGN(siblings_, index_->children(*slot, level_ + 1, parent));
    }
    parent_ = parent;
  }
  if (parent_is_air_) return &kAirSlot;
  return siblings_ != nullptr ? &siblings_->at(child_number(cell)) : nullptr;
}

}  // namespace cairn
