#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>
#include <thread>

#include "cairn/publish.hpp"
#include "common/command.hpp"
#include "common/minecraft_options.hpp"
#include "common/pack_options.hpp"
#include "common/text.hpp"
#include "file_watch.hpp"
#include "input.hpp"
#include "marker_file.hpp"
#include "platform/interrupt.hpp"
#include "platform/names.hpp"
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

Report report_of(const Publication& done, const std::filesystem::path& folder) {
  const auto files = [](std::uint64_t count, std::uint64_t bytes) {
    return fmt::format("{} files, {}", count_text(count), bytes_text(bytes));
  };
  std::string text =
      fmt::format("Wrote {}: {}. Copy it to any web host.\n", folder.string(), files(done.files, done.bytes));
  if (done.files_written != done.files)
    text = fmt::format("Updated {}: wrote {}, of {}.\n", folder.string(), files(done.files_written, done.bytes_written),
                       files(done.files, done.bytes));
  if (done.files_written == 0) text = fmt::format("{} is up to date.\n", folder.string());
  return {Json::object({{"output", folder.string()},
                        {"files", done.files},
                        {"bytes", done.bytes},
                        {"files_written", done.files_written},
                        {"bytes_written", done.bytes_written},
                        {"files_removed", done.files_removed},
                        {"chunks_read", done.chunks_read},
                        {"dimensions", done.dimensions},
                        {"lost", done.lost}}),
          text};
}

class PublishCommand : public Command {
 public:
  Help help() const override {
    return {"publish",
            "Write or update a web map of a world, for any static host",
            {"cairn publish harbor.vxl site", "cairn publish ~/.minecraft/saves/Home site --title 'Our town' --force",
             "cairn publish server/world /var/www/map --pack 1.21.1.jar --markers places.csv --force --watch",
             "cairn publish continent.cairn site --tier 1"}};
  }

  void declare(Options& options) override {
    input_.declare(options);
    options.add("FOLDER", folder_, path_value(), "Where to write the page and the world");
    options.add("--title", title_, text_value("TEXT"), "The page's; by default the input's name");
    options.add_flag("--force", options_.overwrite, "Update or replace the page in FOLDER, writing only what changed");
    options.add_flag("--keep-hidden", options_.keep_hidden,
                     "Also publish a save's ores, caves and sealed rooms, for slicing");
    packs_.declare(options);
    options.add("--markers", markers_, path_value(),
                "Places to label, as JSON or CSV with a name, x, y and z for each");
    options.add_flag("--watch", watches_, "Keep running, and publish again whenever the input changes");
    options.add("--interval", interval_, real_value("SECONDS", 0.01, 86400), "How often --watch looks; 5 by default");
    options.add(
        "--grace", options_.grace, int_value(0).map([](int seconds) { return std::chrono::seconds(seconds); }),
        fmt::format("How many seconds replaced files stay for their visitors; {} by default", options_.grace.count()));
    options_.cache = user_folders().cache / "cairn" / "publish";
    options.add("--cache", options_.cache, path_value("FOLDER"),
                "A private folder that makes updates of a save quick; cairn/publish in your cache folder by default");
  }

  Result<Report> run() override {
    CAIRN_ASSIGN(options_.viewer, find_viewer());
    options_.title = title_.value_or(name_of_input());
    options_.tier = input_.tier.value_or(0);
    options_.region = input_.region;
    options_.strict = input_.open_options.minecraft.strict;
    if (watches_) return watch();
    if (interval_) return usage_error("--interval is for --watch");
    CAIRN_ASSIGN(const Publication done, publish_once(input_.open_options));
    warn_of_losses(input_.path.string() + ": left out", done.lost);
    return report_of(done, folder_);
  }

 private:
  std::string name_of_input() const {
    std::error_code ignored;
    const std::filesystem::path path = resolved_so_far(input_.path, ignored);
    return (path.has_filename() ? path : path.parent_path()).filename().string();
  }

  Result<Publication> publish_once(OpenOptions from) {
    CAIRN_ASSIGN(const TextureChoice textures, packs_.choice());
    options_.blocks = textures.models;
    if (markers_) {
      CAIRN_ASSIGN(MarkerFile file, read_markers(*markers_));
      options_.markers = std::move(file.markers);
      if (!file.other_fields.empty()) {
        warn(
            fmt::format("{}: \"{}\" is left out; a marker has a name, a position or x, y and z, a description, a "
                        "dimension and a color",
                        markers_->string(), fmt::join(file.other_fields, "\", \"")));
      }
    }
    const InterruptGuard guard;
    const ImportReporter reporter(from);
    PublishOptions options = options_;
    options.progress = from.progress;
    options.warn = from.warn;
    return publish_file(input_.path, folder_, from, options);
  }

  /// Returns only if the first run fails. A later one may have met a file that was being written, and is tried again.
  Result<Report> watch() {
    using Clock = std::chrono::steady_clock;
    CAIRN_ASSIGN(const TextureChoice textures, packs_.choice());
    std::vector<std::filesystem::path> paths = textures.packs;
    paths.push_back(input_.path);
    if (markers_) paths.push_back(*markers_);
    FileWatch files(paths, folder_);
    OpenOptions from = input_.open_options;
    from.on_named_file = [&](const std::filesystem::path& file) { files.add(file); };
    for (bool is_first = true;; is_first = false) {
      const Result<Publication> done = publish_once(from);
      if (is_first && !done) return done.error();
      if (is_first) warn_of_losses(input_.path.string() + ": left out", done->lost);
      options_.overwrite = true;
      if (!done) warn(done.error().message);
      if (done && (is_first || done->files_written != 0)) print(report_of(*done, folder_));
      // Replaced files must go in time, even if nothing changes. Damage is looked at again.
      const bool is_settled = done && !done->lost.contains("damaged_chunks");
      const auto due =
          Clock::now() + (is_settled ? options_.grace + std::chrono::seconds(1) : std::chrono::seconds(60));
      do {
        std::this_thread::sleep_for(std::chrono::duration<double>(interval_.value_or(5)));
      } while (!files.has_changed() && (Clock::now() < due || (is_settled && options_.grace.count() == 0)));
    }
  }

  void print(const Report& report) const {
    std::fputs((json_only ? report.json.text() + '\n' : report.text).c_str(), stdout);
    std::fflush(stdout);
  }

  Input input_;
  std::filesystem::path folder_;
  std::optional<std::string> title_;
  PublishOptions options_;
  PackOptions packs_;
  std::optional<std::filesystem::path> markers_;
  bool watches_ = false;
  std::optional<double> interval_;
};

}  // namespace

std::unique_ptr<Command> publish_command() { return std::make_unique<PublishCommand>(); }

}  // namespace cairn::cli
