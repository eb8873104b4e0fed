#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <span>

#include "backend_options.hpp"
#include "cairn/framing.hpp"
#include "camera_options.hpp"
#include "common/command.hpp"
#include "common/pack_options.hpp"
#include "common/progress_bar.hpp"
#include "common/text.hpp"
#include "input.hpp"
#include "light_options.hpp"
#include "platform/interrupt.hpp"
#include "render_outputs.hpp"
#include "render_report.hpp"
#include "sequence.hpp"
#include "shading_options.hpp"

namespace cairn::cli {
namespace {

class RenderCommand : public Command {
 public:
  Help help() const override {
    return {
        "render",
        "Draw a picture",
        {"cairn render harbor.vxl -o harbor.png", "cairn render castle.vox -o castle.png --shading path --time 17:30",
         "cairn render castle.vox -o castle.png --view isometric --samples 16 --background transparent --ground",
         "cairn render harbor.vxl -o street.png --eye 100,62,120 --target 300,10,300 --depth street.pfm",
         "cairn render village.json -o turn.mp4 --orbit 120 --fade 0.5",
         "cairn render deer.vox -o frames/walk_##.png --animate"}};
  }

  void declare(Options& options) override {
    input_.declare(options);
    outputs_.declare(options);
    options.add("--size", settings_.size, size_value(kMaxImageSide).map([](glm::ivec2 n) { return Size{n.x, n.y}; }),
                "In pixels; 1920x1080 by default");
    camera_.declare(options);
    backend_.declare(options);
    shading_.declare(options);
    light_.declare(options);
    options.add("--lod-pixels", lod_pixels_, real_value("PIXELS", 0),
                fmt::format("The most that a coarse cell may span; {} by default", RenderOptions{}.lod_pixels));
    packs_.declare_for_pictures(options);
    sequence_.declare(options);
    options.add("--fade", settings_.fade_seconds, real_value("SECONDS", 0), "Dither between a LOD group's levels");
    options.add("--frames", repeats_, int_value(1, 1'000'000), "Draw this many times, and report the median time");
  }

  Result<Report> run() override {
    CAIRN_TRY(check_options());
    CAIRN_TRY(backend_.start(shading_.shading()));
    std::vector<std::filesystem::path> sources{input_.path};
    if (const auto map = light_.map_file()) sources.push_back(*map);
    input_.open_options.on_named_file = [&](const std::filesystem::path& file) { sources.push_back(file); };
    CAIRN_ASSIGN(Scene scene, input_.load_scene());
    if (const auto started = sequence_.start(scene); !started) return input_.named(started.error());
    CAIRN_ASSIGN(auto blocks, packs_.open_for_pictures(scene.world(), input_.path));
    settings_.blocks = std::move(blocks.models);
    CAIRN_TRY(choose_settings(scene));
    CAIRN_ASSIGN(const std::vector<Camera> cameras,
                 sequence_.cameras(camera_, scene, settings_.size, input_.region.has_value()));
    CAIRN_TRY(outputs_.check_folders());
    if (settings_.shading == Shading::path && camera_.has_default_direction() && !light_.places_sun() &&
        !sequence_.has_path())
      settings_.sun = default_sun(scene, cameras.front(), settings_.sun);

    const auto [first, end] = sequence_.own_frames(cameras.size());
    if (first == end) return Report{Json::object({{"frames", Json::array({})}}), "This shard has no frames\n"};
    CAIRN_TRY(outputs_.check_names(input_.path, sources, first, end));
    // Shards count all the frames, so that they choose as the whole job does.
    backend_.plan(settings_, static_cast<double>(cameras.size()) * repeats_);
    if (const auto led = lead_in(scene, std::span(cameras).first(first)); !led) return input_.named(led.error());
    {
      // After Ctrl-C, the guard ends the program, but not before there is a picture so far, or no half of an output.
      std::optional<InterruptGuard> guard;
      if (settings_.shading == Shading::path || outputs_.is_video() || outputs_.is_pair()) guard.emplace();
      const Result<void> written = write_frames(scene, std::span(cameras).first(end), first);
      outputs_.close();
      if (!written && InterruptGuard::interrupted() && written.error().code != ErrorCode::cancelled)
        warn(written.error().message);
      if (!written) return written.error();
    }
    input_.warn_if_missed(scene);
    return report_.finish(backend_.status(), blocks.game, outputs_.names(first, end), sequence_.given());
  }

 private:
  Result<void> check_options() const {
    CAIRN_TRY(outputs_.check(settings_.size, light_.transparent()));
    if (input_.tier && lod_pixels_) return usage_error("--tier and --lod-pixels both choose the detail; give one");
    CAIRN_TRY(shading_.check());
    return light_.check(shading_.shading());
  }

  Result<void> choose_settings(const Scene& scene) {
    if (shading_.shading() == Shading::path && !light_.replaces_stored())
      apply_stored_lighting(scene.world(), settings_);
    // Another hour is no reason for a model to float.
    const std::optional<StoredLighting>& stored = scene.world().source().lighting;
    if (shading_.shading() == Shading::path && !light_.gives_sky() && stored) settings_.ground = stored->ground;
    shading_.apply(settings_);
    outputs_.request(settings_);
    settings_.tier = input_.tier;
    settings_.slice = camera_.slice();
    settings_.lod_pixels = lod_pixels_.value_or(settings_.lod_pixels);
    return light_.apply(settings_);
  }

  /// Warms up the renderer's LOD hysteresis with the frames before a shard's first. LOD groups may depend on any of
  /// them, but only on the camera, so one pixel of each is enough. Tiers depend on what the rays hit.
  Result<void> lead_in(Scene& scene, std::span<const Camera> earlier) {
    constexpr std::size_t kWholeFrames = 8;
    RenderOptions whole = settings_;
    whole.time_step = sequence_.seconds_per_frame();
    if (whole.shading == Shading::path) {
      whole.shading = Shading::flat;
      whole.samples = 1;
    }
    RenderOptions glance = whole;
    glance.size = {1, 1};
    glance.samples = 1;
    glance.tier = scene.world().view().tier_count() - 1;
    const bool remembers_tiers = !whole.tier && whole.lod_pixels > 0;
    ProgressBar bar;
    for (std::size_t frame = 0; frame < earlier.size(); ++frame) {
      const bool is_whole = remembers_tiers && frame + kWholeFrames >= earlier.size();
      if (!is_whole && scene.object_count() == 0) continue;
      if (is_whole) CAIRN_TRY(sequence_.seek(scene, frame));
      RenderOptions& options = is_whole ? whole : glance;
      options.camera = earlier[frame];
      CAIRN_TRY(backend_.draw(scene, options, frame_, bar));
    }
    return {};
  }

  /// Draws and writes the frames from `first` on.
  Result<void> write_frames(Scene& scene, std::span<const Camera> cameras, std::size_t first) {
    const std::size_t count = cameras.size() - first;
    CAIRN_TRY(outputs_.start(settings_.size, count));
    ProgressBar bar;
    for (std::size_t number = first; number < cameras.size(); ++number) {
      settings_.camera = cameras[number];
      const Result<void> drawn = draw(scene, number, bar, number - first, count);
      if (!drawn && drawn.error().code == ErrorCode::cancelled) {
        bar.wipe();
        CAIRN_TRY(keep_work_so_far(number, number - first));
      }
      if (!drawn) return input_.named(drawn.error());
      if (number == first && !frame_.lod.refused.empty()) {
        bar.wipe();
        for (const std::string& warning : frame_.lod.refused) warn(input_.path.string() + ": " + warning);
      }
      CAIRN_TRY(outputs_.write(frame_, number));
      report_.add_frame(scene, settings_, frame_);
    }
    return outputs_.finish();
  }

  /// Draws frame `number`, when `done` of this run's `count` frames are done.
  Result<void> draw(Scene& scene, std::size_t number, ProgressBar& bar, std::size_t done, std::size_t count) {
    CAIRN_TRY(sequence_.seek(scene, number));
    const std::string label = count > 1 ? fmt::format("frame {} of {}", done + 1, count) : "";
    for (int repeat = 0; repeat < repeats_; ++repeat) {
      settings_.time_step = repeat == 0 ? sequence_.seconds_per_frame() : 0;
      RenderOptions options = settings_;
      options.progress = [&, show = bar.callback()](const Progress& own) {
        const double frames = static_cast<double>(done) + (repeat + own.fraction) / repeats_;
        return show({label.empty() ? own.stage : label, frames / static_cast<double>(count)});
      };
      frame_.samples = 0;
      const auto start = std::chrono::steady_clock::now();
      CAIRN_TRY(backend_.draw(scene, options, frame_, bar));
      report_.add_time(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    return {};
  }

  /// Saves the path tracer's work after Ctrl-C in frame `number`: the image so far, or the `done` frames of a video.
  Result<void> keep_work_so_far(std::size_t number, std::size_t done) {
    if (settings_.shading != Shading::path) return {};
    const std::string name = outputs_.names(number, number + 1).front();
    if (outputs_.is_video() && done > 0) {
      CAIRN_TRY(outputs_.finish());
      warn(fmt::format("interrupted; wrote {} with {}", name, count_text(done, "frame")));
    } else if (!outputs_.is_video() && frame_.samples > 0) {
      CAIRN_TRY(outputs_.write(frame_, number));
      warn(fmt::format("interrupted; wrote {} with {} a pixel", name, count_text(frame_.samples, "sample")));
    } else {
      warn(fmt::format("interrupted before there was anything to write to {}", name));
    }
    return {};
  }

  Input input_;
  CameraOptions camera_;
  ShadingOptions shading_;
  LightOptions light_;
  PackOptions packs_;
  SequenceOptions sequence_;
  RenderOutputs outputs_{sequence_};
  RenderOptions settings_;
  std::optional<double> lod_pixels_;
  int repeats_ = 1;

  Backend backend_;
  Frame frame_;
  RenderReport report_;
};

}  // namespace

std::unique_ptr<Command> render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace cairn::cli
