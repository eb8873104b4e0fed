#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

#include "cairn/render.hpp"
#include "path/film.hpp"

namespace cairn::paths {

/// Some samples of every pixel.
struct Pass {
  uint first_sample = 0;
  uint samples = 0;
  bool guides_only = false;

  void add_to(Film& film, Area area, std::span<const vec4> sums) const {
    if (guides_only) {
      film.refine(area, sums, samples);
    } else {
      film.add(area, sums, samples);
    }
  }
};

/// Takes a frame through passes of more and more samples, until it has them all, its time is up or it is cancelled.
class Passes {
 public:
  using Clock = std::chrono::steady_clock;

  /// The time limit counts from now. `options` must outlive it.
  explicit Passes(const RenderOptions& options);

  /// Calls `trace` for each pass, and then develops the film into `frame`. `trace` adds to the film, calls `count` as
  /// it goes, and returns early once `stopped`.
  Result<void> run(const PathScene& scene, const std::function<Result<void>(Pass, Film&)>& trace, Frame& frame);

  /// Counts paths that are done. Any thread may call it, but only the frame's own reports progress.
  void count(std::uint64_t paths);

  bool stopped() const { return cancelled_ || out_of_time_; }

 private:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  uint next_samples(uint done, double seconds_per_sample) const;

  const RenderOptions& options_;
  uint total_;
  uint guides_;
  bool guiding_ = false;
  double pixels_;
  Clock::time_point start_ = Clock::now();
  std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<std::uint64_t> paths_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> out_of_time_ = false;
};

}  // namespace cairn::paths
