#pragma once

#include <cstdint>
#include <memory>

#include "cairn/camera.hpp"
#include "cairn/generator.hpp"

namespace cairn {

struct TerrainOptions {
  int size = 1024;  ///< Columns along X and along Z, from (0, 0, 0): from 1 to `Generator::kMaxWidth`.
  std::uint64_t seed = 1;
};

/// A landscape of mountains, cliffs, rivers, lakes, beaches, caves and woods, for `create_world`. A seed gives the same
/// voxels on every machine, and a smaller size is a corner of a larger one.
class Terrain final : public Generator {
 public:
  /// The y of the top voxel of all water.
  static constexpr int kSeaLevel = 39;

  static Result<Terrain> create(const TerrainOptions& options = {});

  /// Returns a camera that gives a good first view.
  Camera camera() const;

  Box bounds() const override;
  std::vector<Material> materials() const override;
  Result<void> generate(ColumnWriter& column) const override;

 private:
  struct State;
  explicit Terrain(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace cairn
