#pragma once

#include "common/pack_options.hpp"
#include "core/block_icons.hpp"
#include "core/controls.hpp"
#include "core/document.hpp"
#include "core/files.hpp"
#include "core/finder.hpp"
#include "core/memory.hpp"
#include "core/player.hpp"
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
  RendererMaker make_renderer = [] { return std::make_unique<Renderer>(); };
};

/// Which of the optional panels are open.
struct Shown {
  /// The panels on the left, of which one is open at a time.
  enum class Side : std::uint8_t { none, model, palette, places, light };

  /// The fields that a key can put the caret in.
  enum class Field : std::uint8_t { block, place, search, replace };

  Side side = Side::none;
  std::optional<Field> focus;  ///< It is cleared once the panels have been drawn.
  bool help = false;
  bool inks = false;
  bool cameras = false;
  bool figures = false;

  friend bool operator==(const Shown&, const Shown&) = default;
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
  bool busy() const { return is_editing() || files.busy() || controls.busy() || finder.busy(); }
  bool is_editing() const { return document_ != nullptr && document_->busy(); }

  void perform(std::string_view action_id);

  /// Makes `input` the open document.
  void adopt(Input input, bool keep_view = false);

  /// Until a world is open, this is the status of an empty world with no name.
  const Status& status() const { return document_ != nullptr ? document_->status() : no_status_; }

  /// Increases with each change to the world.
  std::uint64_t version() const { return version_; }

  /// These run work on the workbench, if there is one. The first then saves what it changed.
  void change(std::function<void(Workbench&)> work);
  void run(std::function<void(Workbench&)> work);

  /// Returns null unless a recovery world is being made.
  Meter* saving() { return document_ != nullptr && document_->saving.running ? &document_->saving : nullptr; }

  Ink& ink() { return session.slots.at(slot); }

  /// Puts a block in the slot, and takes up the tool that places it.
  void choose_block(const Material& block);

  const std::vector<Material>& palette() const { return session.palette ? *session.palette : first_palette_; }

  /// Changes the slot's ink, and the palette's entry for it if there is one. The world's voxels stay as they are.
  void change_ink(const Material& entry);

  /// Returns what the slot held before such changes, unless the world's voxels have been brought up to date since.
  std::optional<Ink> former_ink() const;
  void update_former_ink();

  /// Takes other packs for the open world.
  void use_textures(const cli::TextureChoice& choice, const cli::BlockTextures& textures);

  const Setup setup;
  Reading reading;                      ///< That of the open input.
  std::vector<std::string> dimensions;  ///< Those of the open save.
  std::optional<InstalledGame> game;    ///< Set if the view has the installed game's textures.
  Notices notices;
  Settings settings;
  std::vector<Path> recent;
  Session session;
  Brush brush;
  std::size_t slot = 0;
  bool starts_at_stored_view = false;  ///< For the next input that is opened.
  Shown shown;
  std::optional<Vec3i> marked;  ///< The cell that the camera last went to.
  Player player;
  Viewport viewport;
  BlockIcons icons;
  Controls controls;
  Finder finder;
  Files files;

 private:
  void take(const Status& status);
  void note_input(const Path& input);
  void write_later(std::function<Result<void>()> write);
  void start_session();
  void load_player();
  void keep_reading();
  void read_settings();

  /// Checks for changed files, and saves the state that persists between runs.
  void poll_and_save();
  void remember();

  Status no_status_;
  std::unique_ptr<Document> document_;
  std::uint64_t version_ = 0;
  std::shared_ptr<const Scene> animated_source_;  // What the player was loaded from.
  std::vector<Material> first_palette_;
  std::optional<std::pair<Ink, Ink>> ink_change_;  // From the former ink to the slot's.
  Path session_file_;
  Session remembered_;
  std::filesystem::file_time_type settings_time_;
  double next_poll_ = 0;
  double next_blink_ = 0;
  Worker save_worker_;
};

}  // namespace cairn::editor
