#pragma once

#include "kit/worker.hpp"
#include "work/export.hpp"
#include "work/input.hpp"
#include "work/new_world.hpp"
#include "work/picture.hpp"

namespace cairn::editor {

class Editor;

/// A question that the user must answer before going on. The first answer is the default, and the last cancels.
struct Question {
  struct Answer {
    std::string label;
    std::function<void()> take;  ///< May be null.
  };

  std::string title;
  std::string text;
  std::vector<Answer> answers;
};

/// A path that the user is to choose.
struct PathRequest {
  std::string title;
  std::string verb;
  std::string hint;
  Path start;  ///< A folder, with a slash after it, or a file.
  std::function<void(const Path&)> take;
  bool is_export = false;  ///< Whether the user also sets `Files::exporting`.
};

/// The File menu. Long work runs one job at a time, on a thread of its own. files.cpp has the jobs and the questions,
/// and opening.cpp, exporting.cpp and side_files.cpp have the commands.
class Files {
 public:
  explicit Files(Editor& editor);
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;
  ~Files() { meter.cancelled = true; }

  /// Opens `input`, or without one the most recent input that still exists, or else new terrain.
  void start(const Path& input);

  /// Opens an input with the options of the command line, and with the packs that it had unless those name some.
  void open(const Path& path);

  /// Works like `open`, but also takes the dimension or the voxel size that the input last had.
  void reopen(const Path& path);

  /// Reads the open input again, with the same choices.
  void read_again();
  void switch_dimension(const std::string& dimension);

  void create(const NewWorld& wanted);

  /// Makes a world in the user's folder of worlds, with no questions.
  void create_at_once(NewWorld::Kind kind);
  void quit();

  /// Each of these asks for a path.
  void ask_to_open();
  void ask_to_save_as();
  void ask_to_export(bool selection_only);
  void ask_to_place();
  void ask_for_new_world();
  void ask_to_render(bool is_turntable);
  void ask_to_load_palette();
  void ask_to_save_palette();
  void ask_for_sky();
  void ask_for_pack();

  /// Draws the open world with these packs from now on.
  void use_packs(const std::vector<Path>& packs);

  /// Returns the path that the Export dialog proposes for `exporting.kind`.
  Path proposed_export() const;

  /// Writes an image of the view to the folder for screenshots.
  void screenshot();

  void answer(std::size_t number);

  /// Returns whether anything happened.
  bool update();
  bool busy() const { return worker_.busy() || !waiting_.empty(); }
  bool asking() const { return question || request || new_world; }

  std::optional<Question> question;
  std::optional<PathRequest> request;
  std::optional<NewWorld> new_world;
  ExportChoices exporting;  ///< They last from one export to the next.
  std::string job;          ///< As in "Opening harbor.vxl".
  Meter meter;
  bool quitting = false;

 private:
  using Obstacle = std::function<void(const std::string& message)>;

  /// Runs a job. `done` receives its value unless it failed or was cancelled. `in_the_way` receives the error if it
  /// would have replaced a file.
  template <typename Work, typename Done>
  void run(const std::string& title, Work work, Done done, const Obstacle& in_the_way = {}) {
    job = title;
    meter.start();
    worker_.run(std::move(work), [this, done = std::move(done), in_the_way](auto result) {
      meter.running = false;
      result ? done(std::move(result)) : report(result.error(), in_the_way);
    });
  }

  void report(const Error& error, const Obstacle& in_the_way);

  /// Shows the first of a job's warnings, and how many more there are.
  void warn_of(const std::vector<std::string>& warnings);

  /// Runs `next` once every requested edit is made, and no other job runs.
  void when_settled(std::function<void()> next) { waiting_.push_back(std::move(next)); }

  /// Works like `when_settled`, for an action that would lose changes that could not be saved.
  void when_safe(const std::function<void()>& next);

  /// With `resumes`, a recovery world is taken with no question if its original has not changed.
  void load(const Path& path, const Reading& reading, Reading::Recall recall, bool resumes = false);
  void offer(const std::shared_ptr<Input>& input, bool resumes);
  void render(const Picture& picture);

  /// Asks before a file is replaced, and refuses one that is open.
  void write_to(const Path& path, const std::function<void(bool replace)>& write);
  void ask_to_replace(const std::string& text, const std::function<void()>& replace);
  void save_as(const Path& path, bool replace);
  void start_export(const Path& typed, bool selection_only);
  void export_to(const Path& path, const ExportChoices& choices, bool selection_only, bool replace);
  Path beside_input(const std::string& name) const;

  Editor& editor_;
  std::deque<std::function<void()>> waiting_;
  std::optional<std::uint64_t> given_up_;  // The version whose unsaved edits the user has agreed to lose.
  Path last_export_;                       // These three are proposed again.
  Path last_picture_;
  Path last_palette_;
  Worker worker_;
};

}  // namespace cairn::editor
