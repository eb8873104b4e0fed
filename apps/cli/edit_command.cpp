#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "common/command.hpp"
#include "common/script.hpp"
#include "common/store_options.hpp"
#include "common/text.hpp"
#include "input.hpp"

namespace cairn::cli {
namespace {

class EditCommand : public Command {
 public:
  Help help() const override {
    return {"edit",
            "Sculpt or paint a .cairn world, in steps that can be undone",
            {"cairn edit harbor.cairn remove --sphere 256,20,256,12",
             "cairn edit harbor.cairn add --line 100,40,100,180,55,140,1.5 --color 8b5a2b",
             "cairn edit harbor.cairn paint --flood 64,29,356 --within 0,0,300,127,63,400 --color ff0000",
             "cairn edit harbor.cairn replace --from 336699 --color 2a9d8f",
             "cairn edit home.cairn replace --from-block 'oak_*' --block 'spruce_*'",
             "cairn edit harbor.cairn stamp --model well.vox --at 40,30,12 --turn 1 --mirror x",
             "cairn edit harbor.cairn --script steps.txt"}};
  }

  void declare(Options& options) override {
    options.add("WORLD", world_.path, path_value(), "A .cairn file");
    step_.declare(options);
    options.add("--script", script_, path_value(), "Steps, one a line from the verb on; - reads standard input");
    declare_max_memory(options, world_.open_options.max_memory);
  }

  Result<Report> run() override {
    if (script_ && !step_.empty()) return usage_error("--script holds the steps; give no other step beside it");
    auto world = open(world_.path, world_.open_options);
    if (!world) return world.error();
    if (!world->is_stored()) {
      return world_.named({ErrorCode::unsupported,
                           fmt::format("only a .cairn world can be edited; convert it first: cairn convert {} {}",
                                       world_.path.string(), world_.path.stem().string() + ".cairn")});
    }
    StepContext context{world->snapshot(), ModelLibrary(world_.open_options)};
    if (script_) {
      const auto steps = read_script(*script_, context);
      context = {};  // A snapshot would keep the world's first state from being freed.
      return steps.and_then([&](const auto& all) { return run_script(*world, all, script_->string()); });
    }
    const auto edit = step_.edit(context);
    if (!edit) return world_.named(edit.error());
    const auto changed = apply(*world, *edit);
    if (!changed) return named_once(changed.error());
    return Report{with_losses({{"changed", *changed}}), fmt::format("Changed {}\n", count_text(*changed, "voxel"))};
  }

 private:
  /// This also counts what a stamp loses.
  Result<std::uint64_t> apply(World& world, const Edit& edit) {
    if (const Stamp* stamp = std::get_if<Stamp>(&edit)) {
      const auto unturned = count_unturned_blocks(*stamp);
      if (!unturned) return unturned;
      if (*unturned != 0) lost_["block_directions"] += *unturned;
      for (const auto& [kind, count] : lost_in_reading(stamp->model)) lost_[kind] += count;
    }
    return world.apply(edit);
  }

  /// Adds the losses to `fields`, and warns of them.
  Json with_losses(std::vector<std::pair<std::string, Json>> fields) const {
    warn_of_losses(world_.path.string() + ": stamping left out", lost_);
    if (!lost_.empty()) fields.emplace_back("lost", lost_);
    return Json::object(fields);
  }

  /// Adds the file's name to a brush's error. The file's own errors already have it.
  Error named_once(Error error) const {
    if (error.code == ErrorCode::damaged) error.message += "; see 'cairn verify'";
    return error.message.starts_with(world_.path.string() + ": ") ? error : world_.named(error);
  }

  Result<Report> run_script(World& world, const std::vector<ScriptStep>& steps, const std::string& name) {
    std::FILE* out = json_only ? stderr : stdout;
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      auto changed = apply(world, steps[i].edit);
      if (!changed) {
        changed.error().message += fmt::format("; stopped at line {} of {}", steps[i].line, name);
        return named_once(changed.error());
      }
      total += *changed;
      if (std::fprintf(out, "ok %zu\n", i + 1) < 0 || std::fflush(out) != 0) {
        return Error{ErrorCode::io, fmt::format("standard output: {}; stopped after step {}",
                                                std::generic_category().message(errno), i + 1)};
      }
    }
    return Report{with_losses({{"steps", steps.size()}, {"changed", total}}), ""};
  }

  Input world_;
  Step step_;
  Losses lost_;
  std::optional<std::filesystem::path> script_;
};

}  // namespace

std::unique_ptr<Command> edit_command() { return std::make_unique<EditCommand>(); }

}  // namespace cairn::cli
