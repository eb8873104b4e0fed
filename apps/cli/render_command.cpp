#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "cairn/render.hpp"
#include "camera_options.hpp"
#include "command.hpp"
#include "input.hpp"
#include "text.hpp"

namespace cairn::cli {
namespace {

/// A path whose extension, in any letter case, is `extension`.
Value<std::filesystem::path> picture_value(const std::string& extension) {
  return {"OUT" + extension, [=](std::string_view text) -> Result<std::filesystem::path> {
            const std::filesystem::path path(text);
            if (word_value({extension}).parse(path.extension().string())) return path;
            return usage_error(fmt::format("expected a file name that ends in {}, not '{}'", extension, text));
          }};
}

class RenderCommand : public Command {
 public:
  Help help() const override {
    return {
        "render",
        "Draw a picture",
        {"cairn render harbor.vxl -o harbor.png", "cairn render castle.vox -o castle.png --view isometric --samples 16",
         "cairn render harbor.vxl -o street.png --eye 100,62,120 --target 300,10,300 --depth street.pfm"}};
  }

  void declare(Options& options) override {
    input_.declare(options);
    options.add("-o,--output", output_, picture_value(".png"), "The picture to write");
    options.add("--depth", depth_, picture_value(".pfm"), "Write each pixel's distance along the view axis");
    options.add("--size", size_, size_value(kMaxImageSide), "In pixels; 1920x1080 by default");
    camera_.declare(options);
    options.add("--backend", backend_, word_value({"auto", "cpu", "gpu", "raster"}), "This version draws on the CPU");
    options.add("--shading", settings_.shading, choice_value<Shading>({{"lit", Shading::lit}, {"flat", Shading::flat}}),
                "Sun, sky and haze by default; or each voxel's own colour");
    options.add("--samples", settings_.samples, int_value(1, kMaxSamples), "Rays for each pixel, to smooth edges");
    options.add("--background", settings_.background, color_value(), "A colour in place of the sky");
    options.add("--sun", settings_.sun, point_value(), "The direction to the sun");
    options.add("--haze", settings_.haze, real_value("AMOUNT", 0), "0 for clear air; 1 by default");
    options.add("--lod-pixels", lod_pixels_, real_value("PIXELS", 0),
                fmt::format("The most that a coarse cell may span; {} by default", RenderOptions{}.lod_pixels));
    options.add_flag("--show-tiers", settings_.show_tiers, "Tint each tier with a colour of its own");
    options.add("--frames", frames_, int_value(1, 1'000'000), "Draw this many times, and report the median time");
  }

  Result<Report> run() override {
    if (!output_ && !depth_) return usage_error("nothing to write: give -o OUT.png, --depth OUT.pfm or both");
    if (backend_ > 1) return usage_error("this version has no GPU back end; use --backend cpu");
    if (input_.tier && lod_pixels_) return usage_error("--tier and --lod-pixels both choose the detail; give one");
    const auto world = input_.load();
    if (!world) return tl::unexpected(world.error());

    settings_.size = {size_.x, size_.y};
    settings_.color = output_.has_value();
    settings_.depth = depth_.has_value();
    settings_.tier = input_.tier;
    settings_.lod_pixels = lod_pixels_.value_or(settings_.lod_pixels);
    const auto camera = world->view().bounds().and_then(
        [&](const Box& bounds) { return camera_.camera(bounds, world->source().camera, settings_.size); });
    if (!camera) return input_.named(camera.error());
    settings_.camera = *camera;

    Frame frame;
    const auto median_ms = draw_timed(*world, frame);
    if (!median_ms) return input_.named(median_ms.error());
    return write(frame).and_then([&]() -> Result<Report> { return report(frame, *camera, *median_ms); });
  }

 private:
  Result<double> draw_timed(const Snapshot& world, Frame& frame) const {
    Renderer renderer;
    std::vector<double> times;
    for (int i = 0; i < frames_; ++i) {
      const auto start = std::chrono::steady_clock::now();
      if (const auto drawn = renderer.draw(world, settings_, frame); !drawn) return tl::unexpected(drawn.error());
      times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::ranges::sort(times);
    return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  }

  Result<void> write(const Frame& frame) const {
    const Result<void> picture = output_ ? write_png(frame.image, *output_) : Result<void>();
    return picture.and_then([&] { return depth_ ? write_pfm(frame.depth, *depth_) : Result<void>(); });
  }

  Report report(const Frame& frame, const Camera& camera, double median_ms) const {
    std::string text;
    for (const auto& path : {output_, depth_}) {
      if (path) text += fmt::format("Wrote {}\n", path->string());
    }
    text += fmt::format("Drawn in {:.1f} ms on the CPU ({}), with --eye {} --target {}\n", median_ms,
                        Renderer::device(), point_text(camera.eye), point_text(camera.target));
    return {Json::object({{"backend", "cpu"},
                          {"device", Renderer::device()},
                          {"median_ms", median_ms},
                          {"eye", camera.eye},
                          {"target", camera.target},
                          {"pixels_by_tier", frame.pixels_by_tier}}),
            text};
  }

  Input input_;
  CameraOptions camera_;
  RenderOptions settings_;
  std::optional<std::filesystem::path> output_;
  std::optional<std::filesystem::path> depth_;
  std::optional<double> lod_pixels_;
  glm::ivec2 size_{RenderOptions{}.size.width, RenderOptions{}.size.height};
  std::size_t backend_ = 0;
  int frames_ = 1;
};

}  // namespace

std::unique_ptr<Command> render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace cairn::cli
