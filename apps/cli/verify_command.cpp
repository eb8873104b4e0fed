#include <fmt/core.h>

#include <algorithm>

#include "cairn/store.hpp"
#include "common/command.hpp"
#include "common/progress_bar.hpp"
#include "common/store_options.hpp"
#include "common/text.hpp"

namespace cairn::cli {
namespace {

class VerifyCommand : public Command {
 public:
  Help help() const override {
    return {"verify", "Check every chunk and tier of a .cairn world", {"cairn verify valley.cairn"}};
  }

  void declare(Options& options) override {
    options.add("WORLD", path_, path_value(), "A .cairn world");
    declare_max_memory(options, max_memory_);
  }

  Result<Report> run() override {
    ProgressBar bar;
    const auto found = verify(path_, {.max_memory = max_memory_, .progress = bar.callback()});
    if (!found) return found.error();
    std::vector<Json> places;
    std::string text;
    for (const auto& [tier, cells, message] : found->damage) {
      places.push_back(Json::object({{"tier", tier},
                                     {"min", cells.empty() ? Json() : cells.min},
                                     {"max", cells.empty() ? Json() : cells.max},
                                     {"message", message}}));
      text += fmt::format("{}: {}\n", path_.string(), message);
    }
    text +=
        fmt::format("Chunks checked: {}. Damaged parts: {}\n", count_text(found->chunks), count_text(places.size()));
    if (std::ranges::any_of(found->damage, [](const Damage& each) { return each.tier.has_value(); })) {
      text += "With no sound copy to go back to, 'cairn compact --repair' drops what is damaged, and the history\n";
    }
    return Report{.json = Json::object({{"chunks", found->chunks}, {"damaged", places.size()}, {"damage", places}}),
                  .text = text,
                  .negative = !places.empty()};
  }

 private:
  std::filesystem::path path_;
  std::uint64_t max_memory_ = kDefaultMaxMemory;
};

}  // namespace

std::unique_ptr<Command> verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace cairn::cli
