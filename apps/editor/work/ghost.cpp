#include "work/ghost.hpp"

namespace cairn::editor {
namespace {

bool only_removes(const Edit& edit) {
  const Extrude* extrude = std::get_if<Extrude>(&edit);
  return std::holds_alternative<Remove>(edit) || (extrude != nullptr && extrude->distance < 0);
}

Result<Snapshot> ghost_of(const Status& status, const Pointer& pointer, const Edits& edits) {
  const Edit& edit = edits.front();
  // A block that is not a cube is shown as itself, so that its facing can be seen.
  if (!status.floating && pointer.places_one_block() && pointer.block()->form != Form::cube) {
    World alone;
    CAIRN_TRY(alone.apply(edits));
    return alone.snapshot();
  }
  if (only_removes(edit)) return preview(status.world, edits, {255, 50, 40}, 150);
  const bool has_ink = std::holds_alternative<Add>(edit) || std::holds_alternative<Paint>(edit);
  return preview(status.world, edits, has_ink ? color_of(pointer.ink) : Color{120, 200, 255}, 190);
}

}  // namespace

Result<Sighting> sight(const Status& status, const Pointer& pointer) {
  CAIRN_ASSIGN(auto target, target_of(status.world, pointer));
  CAIRN_ASSIGN(const Edits edits,
               status.dragging ? Result<Edits>(status.pending) : edits_under(status.world, pointer, status.floating));
  if (edits.empty()) return Sighting{target};
  CAIRN_ASSIGN(auto ghost, ghost_of(status, pointer, edits));
  return Sighting{target, ghost};
}

}  // namespace cairn::editor
