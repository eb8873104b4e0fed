#pragma once

#include "cairn/render.hpp"
#include "core/lighting.hpp"
#include "core/navigator.hpp"
#include "core/pacer.hpp"
#include "core/refiner.hpp"
#include "work/workbench.hpp"

namespace cairn::editor {

/// Rounds a camera to the three decimals of a command line, so that the command draws exactly the same paths.
Camera as_printed(Camera camera);

/// What the view shows: the world and its objects, the grid, the selected voxels and the ghost of the next edit. It
/// tells the pacer what changes. With the path tracer on, it draws only a moving view, and the refiner a resting one.
class Viewport {
 public:
  using Draw = std::function<Result<void>(const Scene&, const RenderOptions&, Frame&)>;

  struct Figures {
    Size size;  ///< The size of the last image that was drawn whole.
    double milliseconds = 0;
    LodReport lod;
  };

  explicit Viewport(
      std::function<void()> wake = [] {}, RendererMaker make_renderer = [] { return std::make_unique<Renderer>(); })
      : refiner(std::move(wake), std::move(make_renderer)) {}

  void show(const Status& status, bool is_new);
  void show_ghost(Snapshot ghost);

  /// Shows a grid with its top at this height, or none.
  void show_grid(std::optional<int> floor);

  /// Shows an animated scene at a time in place of the world, or with no time the world again.
  Result<void> show_frame(const std::shared_ptr<const Scene>& animated, std::optional<double> time);

  void redraw_all() { drawn_.reset(); }

  /// Calls `draw` for the next pass, if one is due. Returns whether it did.
  Result<bool> draw(double now, const Draw& draw);

  /// When a pass is due, if nothing else changes.
  double due() const;

  /// Returns the world with its objects.
  Scene scene() const;

  /// Works like `scene`, but gives the frame of an animation if one is shown.
  Scene shown_scene() const { return frame_scene_ ? frame_scene_->copy() : scene(); }

  /// Returns the options for a still image of the current view, at the window's size.
  RenderOptions options() const;

  /// Returns `lighting`, but with a ground in place of the grid if the view is path-traced and nothing says otherwise.
  Lighting lighting_in_use() const;

  bool is_traced() const { return traces_paths && debug == DebugView::none; }

  const Figures& figures() const { return figures_; }
  const std::vector<ObjectInfo>& objects() const { return objects_; }
  const Snapshot& ghost() const { return ghost_.model; }
  const Snapshot& grid() const { return grid_.model; }

  Navigator navigator;
  Pacer pacer;
  Refiner refiner;
  Lighting lighting;
  bool traces_paths = false;
  DebugView debug = DebugView::none;
  std::optional<int> slice;
  BlockModels blocks;

 private:
  /// A model that the editor adds to the scene.
  struct Aid {
    Snapshot model;
    std::optional<ObjectId> id;
  };

  using View = std::tuple<Camera, Size, DebugView, std::optional<int>, Lighting, bool, BlockModels>;
  View view() const {
    return {navigator.camera(), navigator.size, debug, slice, lighting_in_use(), is_traced(), blocks};
  }

  /// Starts `scene_` afresh, with no aids in it.
  void reset_scene();
  void replace(Aid& aid, Snapshot model);

  /// Puts the aids that suit the view into the scene, and takes the others out.
  Result<void> arrange_aids();

  /// `margin` widens the box by that many voxels.
  void redraw(const Box& voxels, bool lasting, int margin = 0);

  Snapshot world_;
  std::shared_ptr<const Scene> source_;
  std::optional<Scene> frame_scene_;
  std::optional<double> time_;
  Scene scene_;  // The one that is drawn.
  std::vector<ObjectInfo> objects_;
  Aid ghost_;
  Aid mask_;
  std::shared_ptr<const Snapshot> mask_source_;
  Aid grid_;
  std::pair<Box, bool> grid_form_;  // Its cells, and whether it is translucent.
  std::optional<View> drawn_;
  Frame frame_;
  Figures figures_;
  int stalled_passes_ = 0;  // Counts consecutive passes that lacked data while none was being loaded.
};

}  // namespace cairn::editor
