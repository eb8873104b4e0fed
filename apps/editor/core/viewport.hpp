#pragma once

#include "cairn/render.hpp"
#include "core/navigator.hpp"
#include "core/pacer.hpp"
#include "work/workbench.hpp"

namespace cairn::editor {

/// What the view shows: the world, its objects and the ghost of the next edit. It tells the pacer what changes.
class Viewport {
 public:
  using Draw = std::function<Result<void>(const Scene&, const RenderOptions&, Frame&)>;

  struct Figures {
    Size size;  ///< The size of the last image that was drawn whole.
    double milliseconds = 0;
    LodReport lod;
  };

  void show(const Status& status, bool is_new);
  void show_ghost(Snapshot ghost);

  /// Calls `draw` for the next pass, if one is due. Returns whether it did.
  Result<bool> draw(double now, const Draw& draw);

  /// When a pass is due, if nothing else changes.
  double due() const;

  /// Returns the scene without the ghost.
  Scene scene() const;

  /// Returns the options for a still image of the current view, at the window's size.
  RenderOptions options() const;

  const Figures& figures() const { return figures_; }
  const std::vector<ObjectInfo>& objects() const { return objects_; }
  const Snapshot& ghost() const { return ghost_; }

  Navigator navigator;
  Pacer pacer;
  DebugView debug = DebugView::none;
  std::optional<int> slice;
  BlockModels blocks;

 private:
  using View = std::tuple<Camera, Size, DebugView, std::optional<int>>;
  View view() const { return {navigator.camera(), navigator.size, debug, slice}; }

  /// `margin` widens the box by that many voxels.
  void redraw(const Box& voxels, bool lasting, int margin = 0);

  Scene scene_;
  std::shared_ptr<const Scene> source_;
  std::vector<ObjectInfo> objects_;
  Snapshot ghost_;
  std::optional<ObjectId> ghost_id_;
  std::optional<View> drawn_;
  Frame frame_;
  Figures figures_;
  int stalled_passes_ = 0;  // Counts consecutive passes that lacked data while none was being loaded.
};

}  // namespace cairn::editor
