#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cairn/world.hpp"

namespace cairn {

class Packs;

/// Holds the shapes and textures that Minecraft blocks are drawn and meshed with. Copies share the data, and it is
/// thread-safe.
class BlockModels {
 public:
  /// Uses the built-in shapes, in flat colours.
  BlockModels() = default;

  /// Opens client jars and resource packs, zipped or not. Each file is taken from the last pack that has it, so give
  /// the jar first. Files are read when a world first needs them, and a damaged one is an error then.
  static Result<BlockModels> open(std::span<const std::filesystem::path> packs);

  /// Returns the sorted names of the world's blocks that the packs lack a file for. They keep their built-in shapes.
  Result<std::vector<std::string>> missing_for(const Snapshot& world) const;

  /// Whether one of the packs is a client jar. A resource pack is rarely complete without one.
  bool has_client_jar() const;

  /// Two objects are equal if they share the same opened packs, or if neither has any.
  friend bool operator==(const BlockModels&, const BlockModels&) = default;

 private:
  friend class MaterialTable;
  friend class Packs;

  std::shared_ptr<const Packs> packs_;
};

/// Formats a warning about `blocks`, which are from `BlockModels::missing_for`.
std::string describe_missing_blocks(const BlockModels& models, std::span<const std::string> blocks);

}  // namespace cairn
