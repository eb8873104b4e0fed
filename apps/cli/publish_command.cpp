#include <fmt/core.h>

#include "cairn/publish.hpp"
#include "common/command.hpp"
#include "common/progress_bar.hpp"
#include "common/text.hpp"
#include "input.hpp"
#include "platform/interrupt.hpp"
#include "platform/process.hpp"

namespace cairn::cli {
namespace {

/// The viewer is beside the program in a build, and under its prefix in an installation.
Result<std::filesystem::path> find_viewer() {
  const std::filesystem::path home = program_folder();
  for (const std::filesystem::path& folder : {home / "viewer", home.parent_path() / "share/cairn/viewer"}) {
    if (exists(folder / "index.html")) return folder;
  }
  return Error{ErrorCode::unsupported, "this build has no web viewer; run scripts/web, in Cairn's source, to make it"};
}

class PublishCommand : public Command {
 public:
  Help help() const override {
    return {"publish",
            "Write a web page that shows a world, for any static host",
            {"cairn publish harbor.vxl site", "cairn publish ~/.minecraft/saves/Home site --title 'Our town' --force",
             "cairn publish continent.cairn site --tier 1"}};
  }

  void declare(Options& options) override {
    input_.declare(options);
    options.add("FOLDER", folder_, path_value(), "Where to write the page and the world");
    options.add("--title", title_, text_value("TEXT"), "The page's; by default the input's name");
    options.add_flag("--force", force_, "Replace the page in FOLDER, and its world");
  }

  Result<Report> run() override {
    const auto viewer = find_viewer();
    if (!viewer) return viewer.error();
    const auto scene = input_.load_scene();
    if (!scene) return scene.error();
    const InterruptGuard guard;
    ProgressBar bar;
    const auto done = publish(*scene, folder_,
                              {.viewer = *viewer,
                               .title = title_.value_or(weakly_canonical(input_.path).filename().string()),
                               .tier = input_.tier.value_or(0),
                               .overwrite = force_,
                               .progress = bar.callback(),
                               .strict = input_.open_options.minecraft.strict});
    if (!done) return input_.named_if_damaged(done.error());
    bar.wipe();
    input_.warn_if_missed(*scene);
    input_.warn_of(done->lost, lost_in_reading(scene->world()), folder_);
    return Report{
        Json::object(
            {{"output", folder_.string()}, {"files", done->files}, {"bytes", done->bytes}, {"lost", done->lost}}),
        fmt::format("Wrote {}: {} files, {}. Copy it to any web host.\n", folder_.string(), count_text(done->files),
                    bytes_text(done->bytes))};
  }

 private:
  Input input_;
  std::filesystem::path folder_;
  std::optional<std::string> title_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> publish_command() { return std::make_unique<PublishCommand>(); }

}  // namespace cairn::cli
