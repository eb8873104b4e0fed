#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <span>

#include "backend_options.hpp"
#include "camera_options.hpp"
#include "common/command.hpp"
#include "common/pack_options.hpp"
#include "common/text.hpp"
#include "input.hpp"
#include "platform/interrupt.hpp"
#include "sequence.hpp"

namespace cairn::cli {
namespace {

/// A path whose extension, in any letter case, is `extension`.
Value<std::filesystem::path> image_path_value(const std::string& extension) {
  return {"OUT" + extension, [=](std::string_view text) -> Result<std::filesystem::path> {
            std::filesystem::path path(text);
            if (word_value({extension}).parse(path.extension().string())) return path;
            return usage_error(fmt::format("expected a file name that ends in {}, not '{}'", extension, text));
          }};
}

/// Returns the options that reproduce this camera.
std::string camera_text(const Camera& camera) {
  const bool parallel = camera.projection == Projection::orthographic;
  return fmt::format("--eye {} --target {} {} {:.6g}", point_text(camera.eye), point_text(camera.target),
                     parallel ? "--ortho-height" : "--fov", parallel ? camera.height : camera.fov_degrees);
}

class RenderCommand : public Command {
 public:
  Help help() const override {
    return {
        "render",
        "Draw a picture",
        {"cairn render harbor.vxl -o harbor.png", "cairn render castle.vox -o castle.png --view isometric --samples 16",
         "cairn render harbor.vxl -o street.png --eye 100,62,120 --target 300,10,300 --depth street.pfm",
         "cairn render village.json -o frames/turn_####.png --orbit 120 --fade 0.5",
         "cairn render deer.vox -o frames/walk_##.png --animate"}};
  }

  void declare(Options& options) override {
    input_.declare(options);
    options.add("-o,--output", output_, image_path_value(".png"), "The picture to write");
    options.add("--depth", depth_, image_path_value(".pfm"), "Write each pixel's distance along the view axis");
    options.add("--size", size_, size_value(kMaxImageSide), "In pixels; 1920x1080 by default");
    camera_.declare(options);
    backend_.declare(options);
    options.add("--shading", settings_.shading, choice_value<Shading>({{"lit", Shading::lit}, {"flat", Shading::flat}}),
                "Sun, sky and haze by default; or each voxel's own colour");
    options.add("--samples", settings_.samples, int_value(1, kMaxSamples), "Rays for each pixel, to smooth edges");
    options.add("--background", settings_.background, color_value(), "A colour in place of the sky");
    options.add("--sun", settings_.sun, point_value(), "The direction to the sun");
    options.add("--haze", settings_.haze, real_value("AMOUNT", 0), "0 for clear air; 1 by default");
    options.add("--lod-pixels", lod_pixels_, real_value("PIXELS", 0),
                fmt::format("The most that a coarse cell may span; {} by default", RenderOptions{}.lod_pixels));
    options.add("--show-tiers", settings_.debug,
                Value<DebugView>{"", [](std::string_view) { return DebugView::tiers; }},
                "Tint each tier with a colour of its own");
    options.add("--debug", settings_.debug,
                choice_value<DebugView>({{"tiers", DebugView::tiers},
                                         {"chunks", DebugView::chunks},
                                         {"normals", DebugView::normals},
                                         {"uv", DebugView::uv_checker},
                                         {"cost", DebugView::cost}}),
                "Colour the picture to show how it is made");
    packs_.declare_for_pictures(options);
    sequence_.declare(options);
    options.add("--fade", settings_.fade_seconds, real_value("SECONDS", 0), "Dither between a LOD group's levels");
    options.add("--frames", repeats_, int_value(1, 1'000'000), "Draw this many times, and report the median time");
  }

  Result<Report> run() override {
    if (!output_ && !depth_) return usage_error("nothing to write: give -o OUT.png, --depth OUT.pfm or both");
    if (input_.tier && lod_pixels_) return usage_error("--tier and --lod-pixels both choose the detail; give one");
    CAIRN_TRY(backend_.start());
    std::vector<std::filesystem::path> sources{input_.path};
    input_.open_options.on_named_file = [&](const std::filesystem::path& file) { sources.push_back(file); };
    auto scene = input_.load_scene();
    if (!scene) return scene.error();
    if (const auto started = sequence_.start(*scene); !started) return input_.named(started.error());

    auto blocks = packs_.open_for_pictures(scene->world(), input_.path);
    if (!blocks) return blocks.error();

    settings_.blocks = std::move(blocks->models);
    game_ = std::move(blocks->game);
    settings_.size = {size_.x, size_.y};
    settings_.color = output_.has_value();
    settings_.depth = depth_.has_value();
    settings_.tier = input_.tier;
    settings_.slice = camera_.slice();
    settings_.lod_pixels = lod_pixels_.value_or(settings_.lod_pixels);
    const auto cameras = sequence_.cameras(camera_, *scene, settings_.size);
    if (!cameras) return cameras.error();

    CAIRN_TRY(check_folders());

    const auto [first, end] = sequence_.own_frames(cameras->size());
    if (first == end) return Report{Json::object({{"frames", Json::array({})}}), "This shard has no frames\n"};
    CAIRN_TRY(check_outputs(sources, first, end));
    if (const auto led = lead_in(*scene, std::span(*cameras).first(first)); !led) return input_.named(led.error());

    std::vector<Json> frames;
    for (const Camera& camera : std::span(*cameras).subspan(first, end - first)) {
      settings_.camera = camera;
      if (const auto drawn = draw(*scene, first + frames.size()); !drawn) return input_.named(drawn.error());
      if (frames.empty()) {
        for (const std::string& warning : frame_.lod.refused) warn(input_.path.string() + ": " + warning);
      }
      CAIRN_TRY(write(first + frames.size()));
      frames.push_back(Json::object(frame_fields(*scene, camera)));
    }
    input_.warn_if_missed(*scene);
    return report(*scene, (*cameras)[end - 1], first, frames);
  }

 private:
  using Fields = std::vector<std::pair<std::string, Json>>;

  /// Warms up the renderer's LOD hysteresis with the frames before a shard's first. LOD groups may depend on any of
  /// them, but only on the camera, so one pixel of each is enough. Tiers depend on what the rays hit.
  Result<void> lead_in(Scene& scene, std::span<const Camera> earlier) {
    constexpr std::size_t kWholeFrames = 8;
    RenderOptions whole = settings_;
    whole.time_step = sequence_.seconds_per_frame();
    RenderOptions glance = whole;
    glance.size = {1, 1};
    glance.samples = 1;
    glance.tier = scene.world().view().tier_count() - 1;
    const bool remembers_tiers = !whole.tier && whole.lod_pixels > 0;
    for (std::size_t frame = 0; frame < earlier.size(); ++frame) {
      const bool is_whole = remembers_tiers && frame + kWholeFrames >= earlier.size();
      if (!is_whole && scene.object_count() == 0) continue;
      if (is_whole) CAIRN_TRY(sequence_.seek(scene, frame));
      RenderOptions& options = is_whole ? whole : glance;
      options.camera = earlier[frame];
      CAIRN_TRY(backend_.draw(scene, options, frame_));
    }
    return {};
  }

  Result<void> draw(Scene& scene, std::size_t frame) {
    CAIRN_TRY(sequence_.seek(scene, frame));
    for (int repeat = 0; repeat < repeats_; ++repeat) {
      settings_.time_step = repeat == 0 ? sequence_.seconds_per_frame() : 0;
      const auto start = std::chrono::steady_clock::now();
      CAIRN_TRY(backend_.draw(scene, settings_, frame_));
      times_.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    return {};
  }

  /// Checks the folders before any work, so that one file is not written when the other cannot be. It creates a
  /// sequence's folder.
  Result<void> check_folders() const {
    for (const auto& path : {output_, depth_}) {
      if (!path || !path->has_parent_path()) continue;
      std::error_code error;
      if (sequence_.given()) create_directories(path->parent_path(), error);
      if (!is_directory(path->parent_path(), error)) return usage_error(path->string() + ": there is no such folder");
    }
    return {};
  }

  /// An image replaces an older one without asking, but never a texture that it was drawn from.
  Result<void> check_outputs(std::span<const std::filesystem::path> sources, std::size_t first, std::size_t end) const {
    for (std::size_t frame = first; frame < end; ++frame) {
      for (const auto& output : {output_, depth_}) {
        std::error_code error;
        const std::filesystem::path path = output ? sequence_.numbered(*output, frame) : "";
        if (exists(path, error) &&
            std::ranges::any_of(sources, [&](const auto& source) { return equivalent(path, source, error); }))
          return usage_error(
              fmt::format("{}: {} is read from this file; choose another name", path.string(), input_.path.string()));
      }
    }
    return {};
  }

  Result<void> write(std::size_t number) const {
    // An image and its depth map must be written together.
    std::optional<InterruptGuard> guard;
    if (output_ && depth_) guard.emplace();
    const auto written = output_ ? write_png(frame_.image, sequence_.numbered(*output_, number)) : Result<void>();
    return written.and_then(
        [&] { return depth_ ? write_pfm(frame_.depth, sequence_.numbered(*depth_, number)) : Result<void>(); });
  }

  /// Describes the frame that was drawn last.
  Fields frame_fields(const Scene& scene, const Camera& camera) const {
    std::vector<Json> groups;
    groups.reserve(frame_.lod.groups.size());
    for (const auto& group : frame_.lod.groups)
      groups.push_back(Json::object({{"name", scene.name(group.id)}, {"level", group.level}}));
    return {{"eye", camera.eye},
            {"target", camera.target},
            {"pixels_by_tier", frame_.pixels_by_tier},
            {"groups", Json::array(groups)}};
  }

  Report report(const Scene& scene, const Camera& camera, std::size_t first, const std::vector<Json>& frames) {
    std::ranges::sort(times_);
    const double median_ms = (times_[(times_.size() - 1) / 2] + times_[times_.size() / 2]) / 2;
    const RendererStatus status = backend_.status();
    Fields fields{{"backend", status.backend}, {"device", status.device}, {"median_ms", median_ms}};
    if (const auto& gpu = status.gpu) {
      fields.emplace_back("gpu", Json::object({{"ms", gpu->milliseconds},
                                               {"resident_bytes", gpu->resident_bytes},
                                               {"chunks", gpu->chunks},
                                               {"faces", gpu->faces},
                                               {"coarsening", gpu->coarsening}}));
    }
    std::ranges::move(frame_fields(scene, camera), std::back_inserter(fields));
    fields.emplace_back("assigned_levels", frame_.lod.assigned_levels);
    fields.emplace_back("malformed_groups", frame_.lod.refused.size());
    fields.emplace_back("game_jar", game_ ? Json::object({{"path", game_->jar.string()},
                                                          {"version", game_->version},
                                                          {"data_version", game_->data_version}})
                                          : Json());
    if (sequence_.given()) fields.emplace_back("frames", Json::array(frames));

    std::string text;
    for (const auto& path : {output_, depth_}) {
      if (!path) continue;
      const std::string last =
          frames.size() > 1 ? " to " + sequence_.numbered(*path, first + frames.size() - 1).string() : "";
      text += fmt::format("Wrote {}{}\n", sequence_.numbered(*path, first).string(), last);
    }
    text += fmt::format("Drawn in {:.1f} ms on the {} ({})\n", median_ms, status.gpu ? "GPU" : "CPU", status.device);
    if (game_) text += fmt::format("{}\n", textures_text(*game_));
    if (!sequence_.given()) text += fmt::format("Camera: {}\n", camera_text(camera));
    return {Json::object(fields), text};
  }

  Input input_;
  CameraOptions camera_;
  PackOptions packs_;
  SequenceOptions sequence_;
  RenderOptions settings_;
  std::optional<std::filesystem::path> output_;
  std::optional<std::filesystem::path> depth_;
  std::optional<double> lod_pixels_;
  glm::ivec2 size_{RenderOptions{}.size.width, RenderOptions{}.size.height};
  int repeats_ = 1;

  std::optional<InstalledGame> game_;
  Backend backend_;
  Frame frame_;
  std::vector<double> times_;
};

}  // namespace

std::unique_ptr<Command> render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace cairn::cli
