#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "cairn/store.hpp"
#include "common/command.hpp"
#include "common/progress_bar.hpp"
#include "common/store_options.hpp"
#include "common/text.hpp"
#include "platform/interrupt.hpp"
#include "platform/shell.hpp"

namespace cairn::cli {
namespace {

class MergeCommand : public Command {
 public:
  Help help() const override {
    return {"merge", "Join the parts that --shard made", {"cairn merge valley.cairn parts/*.cairn"}};
  }

  void declare(Options& options) override {
    options.add("OUTPUT", output_, path_value(), "The .cairn file to write");
    options.add_list("PART", parts_, path_value(), "Every part of one convert or generate, in any order");
    declare_max_memory(options, merge_.max_memory);
    options.add_flag("--force", merge_.overwrite, "Replace OUTPUT if it exists");
  }

  Result<Report> run() override {
    if (!word_value({".cairn"}).parse(output_.extension().string())) {
      return usage_error(output_.string() + ": merge writes a .cairn file; convert that to get another format");
    }
    for (const std::filesystem::path& given : std::exchange(parts_, {}))
      std::ranges::copy(expand_wildcards(given), std::back_inserter(parts_));
    const InterruptGuard guard;
    ProgressBar bar;
    merge_.progress = bar.callback();
    const auto merged = merge(output_, parts_, merge_);
    if (!merged) return merged.error();
    return Report{
        Json::object(
            {{"output", output_.string()}, {"parts", parts_.size()}, {"mended_chunks", merged->mended_chunks}}),
        fmt::format("Wrote {}. Parts joined: {}. Chunks mended: {}\n", output_.string(), count_text(parts_.size()),
                    count_text(merged->mended_chunks))};
  }

 private:
  std::filesystem::path output_;
  std::vector<std::filesystem::path> parts_;
  MergeOptions merge_;
};

}  // namespace

std::unique_ptr<Command> merge_command() { return std::make_unique<MergeCommand>(); }

}  // namespace cairn::cli
