#pragma once

// The commands that place the camera.

#include "core/navigator.hpp"

namespace cairn::editor {

class Editor;

/// Returns the point of the world's surface that a pixel shows.
std::optional<Vec3d> surface_at(const Editor& editor, Point pixel);

/// Returns the point on the camera's axis that the view is about: level with the middle of a model, or else on the
/// surface.
Vec3d centre_of_view(const Editor& editor);

/// Frames the selection, or else the world.
void frame_world(Editor& editor);

/// Goes to the camera that the file stores, or to a save's spawn.
void show_stored_view(Editor& editor);

/// Chooses the view of a world that has not been opened before.
void show_first_view(Editor& editor);

/// Looks along an axis, orthographically.
void look_from(Editor& editor, Face side);
bool looks_from(const Editor& editor, Face side);

void toggle_projection(Editor& editor);

/// Keeps an orthographic camera outside a model, and above any other world that it looks down on.
void keep_view_clear(Editor& editor);

/// Goes to where a cell can be seen, and marks it.
void go_to(Editor& editor, Vec3i cell);

}  // namespace cairn::editor
