#include <fmt/core.h>

#include "cairn/store.hpp"
#include "command.hpp"
#include "progress_bar.hpp"
#include "store_options.hpp"
#include "text.hpp"

namespace cairn::cli {
namespace {

class CompactCommand : public Command {
 public:
  Help help() const override {
    return {"compact", "Drop a .cairn world's history and free space", {"cairn compact valley.cairn"}};
  }

  void declare(Options& options) override {
    options.add("WORLD", path_, path_value(), "A .cairn world, whose steps can then no longer be undone");
    declare_max_memory(options, max_memory_);
  }

  Result<Report> run() override {
    ProgressBar bar;
    const auto done = compact(path_, {.max_memory = max_memory_, .progress = bar.callback()});
    if (!done) return tl::unexpected(done.error());
    return Report{Json::object({{"bytes_before", done->bytes_before},
                                {"bytes_after", done->bytes_after},
                                {"steps_dropped", done->steps_dropped}}),
                  fmt::format("From {} to {}. Steps dropped: {}\n", bytes_text(done->bytes_before),
                              bytes_text(done->bytes_after), count_text(done->steps_dropped))};
  }

 private:
  std::filesystem::path path_;
  std::uint64_t max_memory_ = kDefaultMaxMemory;
};

}  // namespace

std::unique_ptr<Command> compact_command() { return std::make_unique<CompactCommand>(); }

}  // namespace cairn::cli
