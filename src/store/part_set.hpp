#pragma once

#include <map>

#include "store/part.hpp"

namespace cairn {

/// All the parts of one job, sorted by shard index. There may be thousands, so only a few are open at a time. Errors
/// start with a part's name.
class PartSet {
 public:
  struct Part {
    std::filesystem::path path;
    Share share;
    int tier_count = 0;
  };

  /// Refuses a part that is missing, repeated, edited or of another job.
  static Result<PartSet> of(std::span<const std::filesystem::path> paths);

  std::span<const Part> parts() const { return parts_; }

  /// The whole world's settings and materials, with no voxels.
  const WorldState& whole() const { return whole_; }

  /// The sum of the parts' settled counts.
  TierCounts settled_counts(int tier) const;

  /// One tier of a part, whose materials have the ids of `whole`. The file stays open at least as long as the result.
  Result<Index> tier(std::size_t part, int tier);

  /// Returns all of a part in the same way. The pointer is valid until the next call.
  Result<const WorldState*> state(std::size_t part);

 private:
  Result<void> add(const std::filesystem::path& path);
  Result<void> check_one_job() const;
  Result<void> check_each_once() const;

  std::vector<Part> parts_;
  WorldState whole_;
  MaterialNames names_;
  std::vector<TierCounts> settled_;
  std::map<std::size_t, WorldState> open_;
};

}  // namespace cairn
