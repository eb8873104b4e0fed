#pragma once

#include "cairn/io.hpp"
#include "formats/bedrock/chunk_data.hpp"
#include "world/world_state.hpp"

namespace cairn::bedrock {

/// Counts damage and warns of it. With strict options it is an error instead.
class DamageReport {
 public:
  /// `path` starts each warning that does not name a file within it.
  DamageReport(std::string path, const OpenOptions& options) : path_(std::move(path)), options_(options) {}

  Result<void> add(const std::string& kind, std::string_view message, std::uint64_t count = 1);

  const Losses& counts() const { return counts_; }
  const std::string& first_message() const { return first_message_; }

 private:
  std::string path_;
  const OpenOptions& options_;
  Losses counts_;
  std::string first_message_;
};

struct ImportedChunks {
  WorldState state;  ///< Its source has what was skipped, and the extent.
  std::uint64_t count = 0;
};

/// Converts the chunks at `places` in parallel, under the memory cap. It leaves out those that touch none of the
/// options' regions. `make_loader` is called for each thread.
Result<ImportedChunks> import_chunks(std::vector<Vec3i> places, const std::function<ChunkLoader()>& make_loader,
                                     const OpenOptions& options, DamageReport& damage);

/// Returns the data version of the release of Java that has the blocks of this release of Bedrock, as in 1, 20, 80.
int matching_data_version(std::array<std::int64_t, 3> release);

}  // namespace cairn::bedrock
