#include "shading_options.hpp"

#include <fmt/core.h>

namespace cairn::cli {
namespace {

Value<std::uint32_t> path_seed_value() {
  return {"N", [](std::string_view text) -> Result<std::uint32_t> {
            constexpr std::uint32_t kMost = std::numeric_limits<std::uint32_t>::max();
            if (const auto seed = seed_value().parse(text); seed && *seed <= kMost)
              return static_cast<std::uint32_t>(*seed);
            return usage_error(fmt::format("expected a whole number from 0 to {}", kMost));
          }};
}

}  // namespace

void ShadingOptions::declare(Options& options) {
  options.add("--shading", shading_,
              choice_value<Shading>({{"lit", Shading::lit}, {"flat", Shading::flat}, {"path", Shading::path}}),
              "Real-time light by default; each voxel's own colour; or path tracing");
  options.add("--samples", samples_, int_value(1, kMaxPathSamples),
              fmt::format("Rays for each pixel, to smooth edges; or paths, {} by default", kDefaultPathSamples));
  options.add("--bounces", bounces_, int_value(0, kMaxBounces),
              fmt::format("The most scattering events on a path; {} by default", PathOptions{}.bounces));
  options.add("--time-limit", seconds_, real_value("SECONDS", 0.001),
              "Trace paths for this long for each frame, or until there are --samples");
  options.add_flag("--no-denoise", no_denoise_, "Keep the path tracer's raw, unclamped estimate");
  options.add("--seed", seed_, path_seed_value(), "Chooses the path tracer's random sequence");
  options.add_flag("--no-lamp-sampling", no_lamp_sampling_, "Let paths find emissive voxels only by chance");
  options.add("--aperture", aperture_, real_value("VOXELS", 0), "The lens's diameter, for path-traced depth of field");
  options.add("--focus", focus_, real_value("VOXELS", 0.001), "The depth that is sharp; by default the target's");
  options.add("--bloom", bloom_, real_value("AMOUNT", 0, 16), "How much bright path-traced light glows; 1 by default");
  options.add("--show-tiers", debug_, Value<DebugView>{"", [](std::string_view) { return DebugView::tiers; }},
              "Tint each tier with a colour of its own");
  options.add("--debug", debug_,
              choice_value<DebugView>({{"tiers", DebugView::tiers},
                                       {"chunks", DebugView::chunks},
                                       {"normals", DebugView::normals},
                                       {"uv", DebugView::uv_checker},
                                       {"cost", DebugView::cost}}),
              "Colour the picture to show how it is made");
}

Result<void> ShadingOptions::check() const {
  if (shading_ == Shading::path) {
    if (debug_ != DebugView::none) return usage_error("--debug and --show-tiers need --shading lit or flat");
    if (focus_ && !aperture_) return usage_error("--focus needs --aperture; without it, every depth is sharp");
    return {};
  }
  for (const auto& [name, given] : {std::pair("--bounces", bounces_.has_value()),
                                    {"--time-limit", seconds_.has_value()},
                                    {"--no-denoise", no_denoise_},
                                    {"--seed", seed_.has_value()},
                                    {"--no-lamp-sampling", no_lamp_sampling_},
                                    {"--aperture", aperture_.has_value()},
                                    {"--focus", focus_.has_value()},
                                    {"--bloom", bloom_.has_value()}}) {
    if (given) return usage_error(fmt::format("{} needs --shading path", name));
  }
  if (const int samples = samples_.value_or(1); samples > kMaxSamples) {
    return usage_error(fmt::format("--samples '{}': expected a whole number from 1 to {}, or more with --shading path",
                                   samples, kMaxSamples));
  }
  return {};
}

void ShadingOptions::apply(RenderOptions& settings) const {
  settings.shading = shading_;
  settings.debug = debug_;
  settings.samples = samples_.value_or(seconds_ ? kMaxPathSamples : 0);
  PathOptions& path = settings.path;
  path.bounces = bounces_.value_or(path.bounces);
  path.denoise = !no_denoise_;
  path.seed = seed_.value_or(path.seed);
  path.seconds = seconds_;
  path.aperture = aperture_.value_or(path.aperture);
  path.focus = focus_;
  path.bloom = bloom_.value_or(path.bloom);
  path.sample_lamps = !no_lamp_sampling_;
}

}  // namespace cairn::cli
