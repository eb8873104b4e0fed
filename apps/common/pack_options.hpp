#pragma once

#include "cairn/block_models.hpp"
#include "common/options.hpp"

namespace cairn::cli {

/// --pack, for the commands that draw or mesh.
class PackOptions {
 public:
  void declare(Options& options);
  bool given() const { return !paths_.empty(); }
  const std::vector<std::filesystem::path>& paths() const { return paths_; }

  /// Warns of the blocks in `world` that the packs do not cover.
  Result<BlockModels> open(const Snapshot& world) const;

 private:
  std::vector<std::filesystem::path> paths_;
};

}  // namespace cairn::cli
