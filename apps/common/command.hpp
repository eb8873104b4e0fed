#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "common/json.hpp"
#include "common/options.hpp"

namespace cairn::cli {

/// A command's result for standard output. Either the JSON or the text is printed.
struct Report {
  Json json;
  std::string text;       ///< Whole lines.
  bool negative = false;  ///< The answer is no, for which the exit status is 1.
};

struct Help {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;  ///< Whole command lines.
};

/// One verb of the program. Each has a file of its own, and a row in the table in main.cpp. All of them take `--json`
/// and `--threads` without declaring them.
class Command {
 public:
  virtual ~Command() = default;

  virtual Help help() const = 0;

  /// Binds the command line to members, which are filled in before `run`.
  virtual void declare(Options& options) = 0;

  virtual Result<Report> run() = 0;

  bool json_only = false;  ///< Set before `run`: standard output must hold the report's JSON and nothing else.
  std::span<const char* const> words;  ///< Set before `run`: the whole command line.
};

std::unique_ptr<Command> compact_command();
std::unique_ptr<Command> convert_command();
std::unique_ptr<Command> diff_command();
std::unique_ptr<Command> edit_command();
std::unique_ptr<Command> faces_command();
std::unique_ptr<Command> find_command();
std::unique_ptr<Command> generate_command();
std::unique_ptr<Command> get_command();
std::unique_ptr<Command> info_command();
std::unique_ptr<Command> merge_command();
std::unique_ptr<Command> publish_command();
std::unique_ptr<Command> redo_command();
std::unique_ptr<Command> render_command();
std::unique_ptr<Command> undo_command();
std::unique_ptr<Command> verify_command();
std::unique_ptr<Command> view_command();

}  // namespace cairn::cli
