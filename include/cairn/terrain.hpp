#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "cairn/camera.hpp"
#include "cairn/generator.hpp"

namespace cairn {

struct TerrainOptions {
  int size = 1024;  ///< Columns along X and along Z, from (0, 0, 0): from 1 to `Generator::kMaxWidth`.
  std::uint64_t seed = 1;
};

/// A landscape of mountains, cliffs, rivers, lakes, beaches, caves and woods, for `create_world` and `endless_world`. A
/// seed gives the same voxels on every machine, and a smaller size is a corner of a larger one.
class Terrain final : public TieredGenerator {
 public:
  /// The y of the top voxel of all water.
  static constexpr int kSeaLevel = 39;

  /// Farther out, the floats of its noise would be too coarse.
  static constexpr int kEndlessReach = 1 << 21;

  static Result<Terrain> create(const TerrainOptions& options = {});

  /// Returns the same landscape, reaching `kEndlessReach` from the origin in every direction.
  static Terrain endless(std::uint64_t seed = 1);

  /// Returns the terrain whose `name` this is, if there is one.
  static std::optional<Terrain> named(const std::string& name);

  /// Returns a camera that gives a good first view.
  Camera camera() const;

  std::string name() const override;
  Box bounds() const override;
  std::vector<Material> materials() const override;
  Result<void> generate(ColumnWriter& column) const override;

 private:
  struct State;
  Terrain(int size, std::uint64_t seed);

  std::shared_ptr<const State> state_;
};

}  // namespace cairn
