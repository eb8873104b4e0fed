#pragma once

#include <chrono>

#include "panels/panels.hpp"
#include "window/events.hpp"
#include "window/presenter.hpp"

namespace cairn::editor {

struct WindowOptions {
  bool gpu = true;        ///< Whether to try a GPU.
  bool only_gpu = false;  ///< Makes having no GPU an error. A driver that runs on the CPU is then accepted.
  std::optional<Size> size;
  std::optional<double> scale;
};

/// The editor in a window. There is one at a time.
class Window {
 public:
  /// In milliseconds.
  struct FrameTimes {
    double editor = 0;  ///< Handling input, and collecting the results of other threads.
    double world = 0;   ///< The renderer's pass, if there was one.
    double whole = 0;
  };

  /// Fills in the callbacks of `setup`.
  static Result<std::unique_ptr<Window>> open(Setup setup, const WindowOptions& options);

  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  Editor& editor() { return *editor_; }

  /// Runs until the user quits.
  Result<void> run();

  /// Takes input, and draws if anything has changed.
  Result<FrameTimes> frame();

  std::string device() const { return presenter_->device(); }

 private:
  Window() = default;

  Result<void> start(const WindowOptions& options);
  Result<void> use(std::unique_ptr<Presenter> presenter);

  /// Follows the window's size and its display's density.
  Result<void> fit();
  Result<void> draw_panels();

  /// Draws the next pass, if one is due, and returns whether it did.
  Result<bool> draw_world(double time);

  /// Passes on the path tracer's newest image, if there is one.
  Result<void> show_traced();

  /// Falls back to the CPU if the error is the GPU's, and otherwise shows the error.
  Result<void> recover_from(const Error& error);

  void sleep() const;
  double now() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }
  bool is_visible() const;

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  SDL_Window* window_ = nullptr;
  std::unique_ptr<Presenter> presenter_;
  std::unique_ptr<Editor> editor_;
  std::unique_ptr<Events> events_;
  Panels panels_;
  std::optional<double> fixed_scale_;
  double scale_ = 0;
  double density_ = 1;
  std::string title_;
  int frames_owed_ = 0;  // A panel takes a few frames to find its size and its focus.
  int input_delay_frames_ = 0;
  bool was_asking_ = false;
  double last_frame_ = 0;
  FrameTimes times_;
};

}  // namespace cairn::editor
