#pragma once

#include <mutex>

#include "path/wavefront.hpp"

namespace cairn::paths {

/// Lends each thread a `Wavefront`.
class Workers {
 public:
  /// Both scenes must outlive it.
  Workers(const PathScene& scene, const TracedScene& traced) : scene_(scene), traced_(traced) {}

  /// Returns `work(Wavefront&)`. Any thread may call it.
  template <typename Work>
  Result<void> run(const Work& work) {
    std::unique_ptr<Wavefront> own;
    {
      const std::scoped_lock lock(mutex_);
      if (!idle_.empty()) {
        own = std::move(idle_.back());
        idle_.pop_back();
      }
    }
    if (own == nullptr) own = Wavefront::make(scene_, traced_);
    Result<void> done = work(*own);
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(own));
    return done;
  }

 private:
  const PathScene& scene_;
  const TracedScene& traced_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Wavefront>> idle_;
};

}  // namespace cairn::paths
