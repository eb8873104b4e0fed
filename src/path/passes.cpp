#include "path/passes.hpp"

#include <algorithm>

#include "path/develop.hpp"
#include "view/frame_progress.hpp"

namespace cairn::paths {
namespace {

/// Few passes suit a streamed world, which each of them reads again. Short ones keep a stopped image even.
constexpr uint kLongestPass = 256;

/// For progress: a path takes about as long as this many guides, since most pixels need none.
constexpr uint kGuidesPerPath = 8;

/// Of the progress, the rest is for developing.
constexpr double kTracingShare = 0.97;

uint total_samples(const RenderOptions& options) {
  if (options.samples != 0) return options.samples;
  return options.path.seconds ? kMaxPathSamples : kDefaultPathSamples;
}

/// The denoiser leaves the albedo and the sun's light as they are. So where those change from pixel to pixel, a frame
/// of few samples gets more that end at the first rough surface.
uint guide_samples(const RenderOptions& options, uint total) {
  constexpr uint kGuidesPerSample = 8;
  constexpr uint kMostGuides = 128;
  return options.path.denoise && !options.path.seconds && total < kMostGuides
             ? std::min(kGuidesPerSample * total, kMostGuides)
             : 0;
}

}  // namespace

Passes::Passes(const RenderOptions& options)
    : options_(options),
      total_(total_samples(options)),
      guides_(guide_samples(options, total_)),
      pixels_(static_cast<double>(options.size.width) * options.size.height) {}

uint Passes::next_samples(uint done, double seconds_per_sample) const {
  if (done == 0) return 1;
  const uint end =
      std::min({done < 8 ? 8 : 4 * std::bit_floor(done), (done / kLongestPass + 1) * kLongestPass, total_});
  if (!options_.path.seconds) return end - done;
  // Denoising takes about as long as two samples.
  const double affordable = (*options_.path.seconds - seconds()) / seconds_per_sample - (options_.path.denoise ? 2 : 0);
  return static_cast<uint>(std::clamp<double>(affordable > 16 ? 0.8 * affordable : affordable, 0, end - done));
}

Result<void> Passes::run(const PathScene& scene, const std::function<Result<void>(Pass, Film&)>& trace, Frame& frame) {
  static_assert(Film::kMostLayeredSamples % kLongestPass == 0);
  Film film(options_.size, scene.layers, options_.path.denoise);
  frame.samples = 0;
  double seconds_per_sample = 0;
  for (Pass pass{0, 1}; pass.samples > 0; pass.samples = next_samples(pass.first_sample, seconds_per_sample)) {
    const double before = seconds();
    CAIRN_TRY(trace(pass, film));
    if (static_cast<double>(paths_) == pixels_ * (pass.first_sample + pass.samples)) pass.first_sample += pass.samples;
    frame.samples = static_cast<int>(pass.first_sample);
    if (stopped()) break;
    seconds_per_sample = (seconds() - before) / pass.samples;
  }
  if (guides_ != 0 && !stopped()) {
    film.find_edges();
    guiding_ = true;
    CAIRN_TRY(trace({0, guides_, true}, film));
  }
  if (frame.samples > 0) CAIRN_TRY(develop_film(std::move(film), scene.camera, options_, frame));
  if (cancelled_) return fail(ErrorCode::cancelled, "drawing was cancelled");
  return report_drawn(options_, 1);
}

void Passes::count(std::uint64_t paths) {
  const double samples = static_cast<double>(paths_ += guiding_ ? paths / kGuidesPerPath : paths) / pixels_;
  const double time = options_.path.seconds ? seconds() / *options_.path.seconds : 0;
  // The first pass is always finished, so that there is an image.
  if (time >= 1 && samples >= 1) out_of_time_ = true;
  if (std::this_thread::get_id() != caller_ || cancelled_) return;
  if (!report_drawn(
          options_,
          kTracingShare *
              std::min(std::max(samples / (total_ + static_cast<double>(guides_) / kGuidesPerPath), time), 1.0)))
    cancelled_ = true;
}

}  // namespace cairn::paths
