#include <fmt/core.h>

#include "cairn/io.hpp"
#include "common/command.hpp"
#include "common/store_options.hpp"

namespace cairn::cli {
namespace {

/// `undo` and `redo`.
class HistoryCommand : public Command {
 public:
  explicit HistoryCommand(bool forward) : forward_(forward), verb_(forward ? "redo" : "undo") {}

  Help help() const override {
    return {verb_,
            forward_ ? "Make the last undone step again" : "Take back a world's last step",
            {fmt::format("cairn {} valley.cairn", verb_)}};
  }

  void declare(Options& options) override {
    options.add("WORLD", path_, path_value(), "A .cairn world");
    declare_max_memory(options, open_options_.max_memory);
  }

  Result<Report> run() override {
    auto world = open(path_, open_options_);
    if (!world) return world.error();
    if (!world->is_stored()) {
      return usage_error(path_.string() + ": only a .cairn file has a history; make one with 'cairn convert'");
    }
    const auto moved = forward_ ? world->redo() : world->undo();
    if (!moved) return moved.error();
    const std::string done = forward_ ? "Redid one step\n" : "Undid one step\n";
    return Report{.json = Json::object({{"steps", *moved ? 1 : 0}}),
                  .text = *moved ? done : fmt::format("There is nothing to {}\n", verb_),
                  .negative = !*moved};
  }

 private:
  bool forward_;
  std::string verb_;
  std::filesystem::path path_;
  OpenOptions open_options_;
};

}  // namespace

std::unique_ptr<Command> undo_command() { return std::make_unique<HistoryCommand>(false); }
std::unique_ptr<Command> redo_command() { return std::make_unique<HistoryCommand>(true); }

}  // namespace cairn::cli
