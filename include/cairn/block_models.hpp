#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cairn/world.hpp"

namespace cairn {

class Packs;

/// The shapes and textures that Minecraft blocks are drawn and meshed with. A copy shares them, and any number of
/// threads may use one.
class BlockModels {
 public:
  /// The built-in shapes, in flat colour.
  BlockModels() = default;

  /// Opens client jars and resource packs, zipped or not. Each file is taken from the last pack that has it, so give
  /// the jar first. Files are read when a world first needs them, and a damaged one is an error then.
  static Result<BlockModels> open(std::span<const std::filesystem::path> packs);

  /// The names, in order, of the world's blocks that the packs lack a file for. Those keep their built-in shapes.
  Result<std::vector<std::string>> missing_for(const Snapshot& world) const;

  /// Whether one of the packs is a client jar. A resource pack is rarely complete without one.
  bool has_client_jar() const;

  /// Whether the two are copies of one.
  friend bool operator==(const BlockModels&, const BlockModels&) = default;

 private:
  friend class MaterialTable;

  std::shared_ptr<const Packs> packs_;
};

}  // namespace cairn
