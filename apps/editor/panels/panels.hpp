#pragma once

// Each panel reads the editor and acts on it, and keeps no state but unfinished input.

#include "core/editor.hpp"

namespace cairn::editor {

inline constexpr std::array kDebugViewNames{"Picture", "Tiers",      "Chunk borders",
                                            "Normals", "UV checker", "Traversal cost"};

/// The statistics that only the window knows.
struct Display {
  std::string device;
  std::uint64_t device_bytes = 0;
  double frame_milliseconds = 0;
};

/// The part of the window, in pixels, that the menu and the bar leave free.
struct Room {
  float top = 0;
  float bottom = 0;
  float width = 0;
  float left = 0;  ///< Where the open panel on the left ends.
};

/// The colour picker and the list of blocks.
class InkPanel {
 public:
  void draw(Editor& editor, const Room& room);

 private:
  void draw_blocks(Editor& editor);
  void search_blocks(const Snapshot& world);

  std::vector<Material> blocks_;
  std::vector<Material> found_;
  std::string search_;
  std::optional<std::string> searched_;  // What `found_` is for.
};

/// The width of what is in a panel on the left, in points.
inline constexpr float kSideWidth = 272;

/// Each of these draws the content of such a panel.
void draw_model_panel(Editor& editor);
void draw_palette_panel(Editor& editor);
void draw_light_panel(Editor& editor);

class PlacesPanel {
 public:
  void draw(Editor& editor);

 private:
  void draw_search(Editor& editor);

  std::string place_;
  std::string place_problem_;
  std::string search_;
};

/// Draws a field for one line of text, and returns whether Enter was pressed in it. If a key has asked for `field`, it
/// takes the caret, with its text selected.
bool text_field(Editor& editor, Shown::Field field, const char* hint, std::string& words);

/// Draws a field whose text is selected once it has the caret, if `selects_all` is set, and then clears that.
bool selecting_field(const char* id, const char* hint, std::string& words, bool& selects_all, int flags = 0);

/// Answers a `PathRequest`.
class Browser {
 public:
  void draw(Editor& editor);

 private:
  struct Entry {
    bool is_file = false;
    std::string name;
  };

  void go_to(const Path& path);
  void enter(const Path& folder);
  void list(const Path& folder);
  void draw_places(const Editor& editor);

  /// Returns whether a file was double-clicked.
  bool draw_entries();

  std::string typed_;
  Path proposed_;  // The proposed name of a file that is to be written, or empty.
  Path folder_;
  std::vector<Entry> entries_;
  std::string problem_;
  bool is_open_ = false;
  bool wants_focus_ = false;
  bool selects_all_ = false;
};

/// The cards on the right, for the selection, the objects, an animation, the slice and the cameras.
class Inspector {
 public:
  void draw(Editor& editor, const Room& room);

 private:
  void draw_selection(Editor& editor, const Box& selected);
  void draw_replace(Editor& editor);
  void draw_objects(Editor& editor);

  // What the fields hold while they are dragged or typed in.
  Box box_;
  Transform transform_;
  std::string replaced_;
  std::string replacement_;
};

/// These return the height that they take.
float draw_menu(Editor& editor);
float draw_bar(Editor& editor);
float draw_hints(const Editor& editor, float bottom);

/// Returns how a use of the mouse is made, as in "Alt+drag" or "Right button".
std::string gesture_text(const Editor& editor, MouseUse use, MouseChord chord);

void draw_outlines(const Editor& editor);
void draw_help(Editor& editor, const Room& room);
void draw_figures(const Editor& editor, const Display& display, const Room& room);

/// Draws the banner for a failed save, and takes its height out of `room`.
void draw_alarm(Editor& editor, Room& room);

/// Draws the notices and the progress bars.
void draw_messages(Editor& editor, const Room& room);

/// Draws a question, or the form for a new world.
void draw_dialogs(Editor& editor);

/// These draw the Export dialog's rows above and below its path. They return whether the kind or the path changed.
bool draw_export_kinds(ExportChoices& choices);
bool draw_export_form(ExportChoices& choices, std::string& path, const std::string& file_hint, float width);

/// Starts a modal window. If it returns true, `end_dialog` must follow.
bool begin_dialog(const char* title);

/// Draws the buttons, and returns the one that was chosen, if any. Enter or `accepted` chooses the first, and Escape
/// the last.
std::optional<std::size_t> end_dialog(const std::vector<std::string>& answers, bool accepted = false);

class Panels {
 public:
  void draw(Editor& editor, const Display& display);

 private:
  void draw_side(Editor& editor, Room& room);

  InkPanel inks_;
  PlacesPanel places_;
  Browser browser_;
  Inspector inspector_;
};

}  // namespace cairn::editor
