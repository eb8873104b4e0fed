#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "cairn/image.hpp"
#include "support/temp_dir.hpp"

namespace cairn {

/// An X server of the test's own, with a window manager, and the real editor on it.
class Desktop {
 public:
  static constexpr Size kScreen{1280, 800};

  /// `folder` is the working folder and the home folder of every program that runs.
  explicit Desktop(const TempDir& folder);
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;
  ~Desktop();

  /// Runs `cairn view` with these arguments, under Vulkan's validation layers, and waits for its window.
  void start(const std::string& arguments);
  void kill();

  /// Works like `start` for a shell command that ends by becoming the editor.
  void start_command(const std::string& command);

  /// Waits for the editor to exit, and returns its status and all that it printed.
  std::pair<int, std::string> finish();

  /// Returns the output of a shell command that runs on this desktop. $W is the editor's window. Throws if it fails.
  std::string shell(const std::string& command) const;

  /// Sends real input, given as xdotool's commands.
  void input(const std::string& commands) const { shell("xdotool " + commands); }

  /// Drops a file on the editor's window, as a file manager does.
  void drop(const std::filesystem::path& file) const;

  std::string title() const { return shell("xdotool getwindowname $W"); }
  Image window() const;

  /// Waits until the editor uses almost no processor time for half a second. Returns false if it never does.
  bool comes_to_rest() const;

 private:
  pid_t spawn(const std::string& command, const std::filesystem::path& output) const;

  const TempDir& folder_;
  TempDir own_;
  std::string display_;
  std::string window_;
  std::vector<pid_t> servers_;
  pid_t editor_ = 0;
};

/// Whether the condition becomes true before a generous timeout.
bool eventually(const std::function<bool()>& condition);

}  // namespace cairn
