#pragma once

#include "common/pack_options.hpp"
#include "core/controls.hpp"
#include "core/document.hpp"
#include "core/files.hpp"
#include "core/memory.hpp"
#include "core/viewport.hpp"

namespace cairn::editor {

struct Setup {
  Folders folders;
  Path screenshots;  ///< The folder for screenshots.
  OpenOptions options;
  cli::TextureChoice textures;

  /// Called from any thread when `Editor::update` has something to do.
  std::function<void()> wake = [] {};
  std::function<void(const std::string&)> set_clipboard = [](const std::string& /*text*/) {};
};

/// Which of the optional panels are open.
struct Shown {
  bool help = false;
  bool inks = false;
  bool cameras = false;
  bool figures = false;
};

/// The whole state of the editor, with no window. It is used from one thread, on which nothing waits for a save.
class Editor {
 public:
  explicit Editor(Setup given);
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  ~Editor();

  /// Collects the results of other threads, and advances time to `now`, in seconds. Returns whether anything changed.
  bool update(double now);

  /// Returns when to call `update` again, unless there is input or `Setup::wake` is called first.
  double due() const;

  /// Whether another thread is at work.
  bool busy() const { return is_editing() || files.busy() || controls.busy(); }
  bool is_editing() const { return document_ != nullptr && document_->busy(); }

  void perform(std::string_view action_id);

  /// Makes `input` the open document.
  void adopt(Input input, bool keep_view = false);

  /// Until a world is open, this is the status of an empty world with no name.
  const Status& status() const { return document_ != nullptr ? document_->status() : no_status_; }

  /// Increases with each change to the world.
  std::uint64_t version() const { return version_; }

  /// These forward to the `Document`, if there is one.
  void change(std::function<void(Workbench&)> work);
  void run(std::function<void(Workbench&)> work);

  /// Returns null unless a recovery world is being made.
  Meter* saving() { return document_ != nullptr && document_->saving.running ? &document_->saving : nullptr; }

  Ink& ink() { return session.slots.at(slot); }
  void frame_world();

  /// Goes to the camera that the file stores, or to a save's spawn.
  void show_stored_view();

  /// Returns the command line that draws the current view.
  std::string render_command() const;

  const Setup setup;
  std::optional<InstalledGame> game;  ///< Set if the view has the installed game's textures.
  Notices notices;
  Settings settings;
  std::vector<Path> recent;
  Session session;
  Brush brush;
  std::size_t slot = 0;
  bool starts_at_stored_view = false;  ///< For the next input that is opened.
  Shown shown;
  Viewport viewport;
  Controls controls;
  Files files;

 private:
  void take(const Status& status);
  void note_input(const Path& input);
  void read_settings();

  /// Checks for changed files, and saves the state that persists between runs.
  void poll_and_save();
  void remember();

  Status no_status_;
  std::unique_ptr<Document> document_;
  std::uint64_t version_ = 0;
  Path session_file_;
  Session remembered_;
  std::filesystem::file_time_type settings_time_;
  double next_poll_ = 0;
  double next_blink_ = 0;
  Worker save_worker_;
};

}  // namespace cairn::editor
