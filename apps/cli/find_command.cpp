#include <fmt/core.h>

#include "cairn/find.hpp"
#include "common/command.hpp"
#include "common/landmarks.hpp"
#include "common/progress_bar.hpp"
#include "common/text.hpp"
#include "input.hpp"

namespace cairn::cli {
namespace {

std::string found_text(const FoundBlocks& found) {
  std::string text;
  for (const Vec3i cell : found.positions) text += cell_text(cell) + '\n';
  text += fmt::format("Found {}", count_text(found.count, "block"));
  if (found.positions.size() < found.count) text += fmt::format(", and listed {}", count_text(found.positions.size()));
  return text + '\n';
}

class FindCommand : public Command {
 public:
  Help help() const override {
    return {"find",
            "List where Minecraft blocks are",
            {"cairn find home.cairn --block spawner",
             "cairn find ~/.minecraft/saves/Home --block '*diamond_ore' --region=-200,-64,-200,200,16,200",
             "cairn find house.schem --block '*_stairs[half=top]' --limit 20 --json"}};
  }

  void declare(Options& options) override {
    options
        .add("--block", pattern_, text_value("PATTERN"),
             "A block's name, with * for any text, and any of its properties; or a word such as village")
        .required = true;
    options.add("--limit", limit_, int_value(0), "List only the first N positions. The count is still of all");
    input_.declare(options);
  }

  Result<Report> run() override {
    // The search keeps to the region by itself, and cropping would load every chunk along its sides.
    FindOptions options{.tier = input_.tier.value_or(0), .region = std::exchange(input_.region, std::nullopt)};
    if (limit_) options.limit = *limit_;
    if (options.region) input_.need(*options.region, 0);
    input_.open_options.full_detail_only = options.tier == 0;
    CAIRN_ASSIGN(const Snapshot world, input_.load());
    const auto found = [&] {
      ProgressBar bar;
      options.progress = bar.callback();
      return find_blocks(world, landmark_pattern(pattern_), options);
    }();
    if (!found) return input_.named_if_damaged(found.error());
    if (found->positions.size() < std::min(found->count, options.limit)) {
      warn(fmt::format("only the first {} of {} positions fit the memory cap; use --region, or raise --max-memory",
                       count_text(found->positions.size()), count_text(found->count)));
    }
    if (!json_only) return Report{.text = found_text(*found)};
    return Report{.json = Json::object({{"count", found->count}, {"positions", found->positions}})};
  }

 private:
  Input input_;
  std::string pattern_;
  std::optional<int> limit_;
};

}  // namespace

std::unique_ptr<Command> find_command() { return std::make_unique<FindCommand>(); }

}  // namespace cairn::cli
