#include "common/view_command.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

#include "common/minecraft_options.hpp"
#include "common/store_options.hpp"
#include "common/voxelize_options.hpp"
#include "platform/process.hpp"

namespace cairn::cli {

Help ViewCommand::help() const {
  return {"view", "Open the editor", {"cairn view harbor.vxl", "cairn view", "cairn view Home --pack client.jar"}};
}

void ViewCommand::declare(Options& options) {
  options.add("INPUT", input, path_value(), "Anything that Cairn reads; by default the last world, or new terrain")
      .may_be_absent = true;
  options.add("--backend", drawing,
              choice_value<Drawing>({{"auto", Drawing::automatic}, {"cpu", Drawing::cpu}, {"gpu", Drawing::gpu}}),
              "auto takes a real GPU if there is one");
  options.add("--size", size, size_value(16384), "Of the window; 1280x720 at a scale of 1 by default");
  options.add("--scale", scale, real_value("FACTOR", 0.5, 4), "Of the interface; by default that of the display");
  options.add("--view", stored_view, choice_value<bool>({{"stored", true}}),
              "Start at the camera that the file stores, or at a save's spawn");
  declare_max_memory(options, open_options.max_memory);
  packs.declare_for_pictures(options);
  declare_minecraft_options(options, open_options.minecraft);
  declare_voxelize_options(options, open_options.voxelize);
}

Result<Report> ViewCommand::run() {
  const auto editor = program_folder() / "cairn-editor";
  replace_program(editor, {words.begin() + 2, words.end()});  // Pass on everything after the verb.
  return Error{ErrorCode::io, fmt::format("{}: {}; the editor is the build's target cairn_editor", editor.string(),
                                          std::generic_category().message(errno))};
}

std::unique_ptr<Command> view_command() { return std::make_unique<ViewCommand>(); }

}  // namespace cairn::cli
