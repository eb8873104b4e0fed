#include "common/minecraft_options.hpp"

#include "common/text.hpp"

namespace cairn::cli {
namespace {

constexpr std::uint64_t kMostWarnings = 20;

}  // namespace

void declare_minecraft_options(Options& options, MinecraftOptions& minecraft) {
  const Value<std::string> name{"NAME", [](std::string_view text) { return std::string(trimmed(text)); }};
  options.add("--dimension", minecraft.dimension, name,
              "Of a Minecraft save: overworld, nether, end or NAMESPACE:NAME");
  options.add_flag("--unfinished", minecraft.unfinished,
                   "Also read the chunks at the edge of a save, which the game has only begun");
  options.add_flag("--strict", minecraft.strict,
                   "Fail on a damaged chunk of a save; and in convert and publish, if anything would be lost");
}

ImportReporter::ImportReporter(OpenOptions& options) {
  options.progress = bar_.callback();
  options.warn = [this](const std::string& message) {
    bar_.wipe();
    if (++warnings_ <= kMostWarnings) warn(message);
  };
}

ImportReporter::~ImportReporter() {
  bar_.wipe();
  if (warnings_ > kMostWarnings) warn(count_text(warnings_ - kMostWarnings) + " more warnings are not shown");
}

}  // namespace cairn::cli
