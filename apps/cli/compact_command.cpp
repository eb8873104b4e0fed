#include <fmt/core.h>

#include "cairn/store.hpp"
#include "common/command.hpp"
#include "common/progress_bar.hpp"
#include "common/store_options.hpp"
#include "common/text.hpp"
#include "platform/interrupt.hpp"

namespace cairn::cli {
namespace {

class CompactCommand : public Command {
 public:
  Help help() const override {
    return {"compact",
            "Drop a .cairn world's history and free space",
            {"cairn compact valley.cairn", "cairn compact valley.cairn --repair"}};
  }

  void declare(Options& options) override {
    options.add("WORLD", path_, path_value(), "A .cairn world, whose steps can then no longer be undone");
    options.add_flag("--repair", repair_, "Turn damaged chunks to air, for good, and make the coarser tiers anew");
    declare_max_memory(options, max_memory_);
  }

  Result<Report> run() override {
    const InterruptGuard guard;
    ProgressBar bar;
    const MaintenanceOptions options{.max_memory = max_memory_, .progress = bar.callback()};
    const auto done = repair_ ? repair(path_, options) : compact(path_, options);
    if (!done) return done.error();
    std::vector<Json> dropped;
    std::string text;
    for (const Damage& hole : done->dropped) {
      dropped.push_back(Json::object({{"min", hole.cells.min}, {"max", hole.cells.max}, {"message", hole.message}}));
      text += fmt::format("Now air: {}\n", hole.message);
    }
    if (repair_) text += fmt::format("Coarser tiers made anew. Parts turned to air: {}\n", count_text(dropped.size()));
    text += fmt::format("From {} to {}. Steps dropped: {}\n", bytes_text(done->bytes_before),
                        bytes_text(done->bytes_after), count_text(done->steps_dropped));
    return Report{Json::object({{"bytes_before", done->bytes_before},
                                {"bytes_after", done->bytes_after},
                                {"steps_dropped", done->steps_dropped},
                                {"dropped", dropped}}),
                  text};
  }

 private:
  std::filesystem::path path_;
  std::uint64_t max_memory_ = kDefaultMaxMemory;
  bool repair_ = false;
};

}  // namespace

std::unique_ptr<Command> compact_command() { return std::make_unique<CompactCommand>(); }

}  // namespace cairn::cli
