#include <fmt/core.h>

#include "cairn/edit.hpp"
#include "common/command.hpp"
#include "common/text.hpp"
#include "input.hpp"

namespace cairn::cli {
namespace {

class DiffCommand : public Command {
 public:
  Help help() const override {
    return {"diff",
            "Compare two worlds voxel by voxel; the status is 1 if they differ",
            {"cairn diff harbor.vxl harbor.cairn", "cairn diff old.cairn new.cairn --region 0,0,0,127,63,127 --json"}};
  }

  void declare(Options& options) override {
    first_.declare(options);
    options.add("OTHER", other_, path_value(), "The file to compare it with: `added` is what only this one has");
  }

  Result<Report> run() override {
    // Each file has a cache of its own.
    first_.open_options.max_memory = std::max(first_.open_options.max_memory / 2, kLeastMaxMemory);
    Input second = first_;
    second.path = other_;
    const auto before = first_.load();
    if (!before) return before.error();
    const auto after = second.load();
    if (!after) return after.error();
    auto found = diff(*before, *after, first_.tier.value_or(0));
    if (!found) {
      found.error().message =
          fmt::format("comparing {} with {}: {}", first_.path.string(), other_.string(), found.error().message);
      return found.error();
    }
    const bool differ = *found != Difference{};
    return Report{Json::object({{"added", found->added}, {"removed", found->removed}, {"changed", found->changed}}),
                  differ ? fmt::format("{} added, {} removed, {} changed\n", count_text(found->added),
                                       count_text(found->removed), count_text(found->changed))
                         : "No difference\n",
                  differ};
  }

 private:
  Input first_;
  std::filesystem::path other_;
};

}  // namespace

std::unique_ptr<Command> diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace cairn::cli
