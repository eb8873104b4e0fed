#pragma once

#include <gmock/gmock.h>

#include "core/editor.hpp"
#include "support/results.hpp"
#include "support/temp_dir.hpp"

namespace cairn::editor {

inline constexpr Color kGrass{90, 150, 60};
inline constexpr Color kRock{120, 120, 125};

/// Grass from (0, 0, 0) to (95, 9, 95), with a wall of rock from (30, 10, 20) to (65, 39, 59).
Snapshot meadow();

/// Returns the state of a block without its namespace, or "air".
std::string block_at(const Snapshot& world, Vec3i cell);

/// An editor with no window, and a folder for its files. Its clock moves only when it is told to.
class Rig : public testing::Test {
 protected:
  Rig() { restart(); }

  void restart(const cli::TextureChoice& textures = {});

  /// Waits until the other threads have nothing left to do.
  void settle();
  void wait(double seconds);

  /// Saves `world` under the name, and opens that.
  Path open(const std::string& name, const Snapshot& world = meadow());

  void open_input(const Path& path);

  /// Makes a new, empty world.
  void start_model();

  void look(Vec3d eye, Vec3d target);
  void look_down() { look({48, 150, 49}, {48, 0, 48}); }

  void hover(Vec3d position);
  void click(Vec3d position) { drag({position}); }
  void drag(std::initializer_list<Vec3d> way, Button button = Button::left);

  /// Presses keys that are given with spaces between them, as in "T Ctrl+Z".
  void type(const std::string& keys);
  void choose(const Path& path);

  Editor& editor() { return *editor_; }
  Snapshot world() const { return editor_->status().world; }
  bool solid(Vec3i cell) const;
  std::string notices() const;
  Vec3d eye() const { return editor_->viewport.navigator.eye(); }
  std::uint64_t voxel_count() const { return must(world().statistics()).voxels; }

  TempDir folder;
  std::string clipboard;

 private:
  std::unique_ptr<Editor> editor_;
  double now_ = 0;
};

}  // namespace cairn::editor
