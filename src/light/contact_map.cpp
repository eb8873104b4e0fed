#include "light/contact_map.hpp"

#include <cmath>

#include "base/error.hpp"

namespace cairn {
namespace {

/// Describes the cells from height `bottom` up to `top` above the ground.
struct ContactSlice {
  int bottom;
  int top;
  int radius;    ///< The radius of each of two box blurs.
  float weight;  ///< The share of the sky that it hides where it is solid all round.
};

constexpr auto kContactSlices =
    std::to_array<ContactSlice>({{0, 2, 1, 0.3f}, {2, 5, 2, 0.22f}, {5, 12, 5, 0.2f}, {12, 32, 11, 0.18f}});
constexpr int kContactMargin = 2 * kContactSlices.back().radius + 1;
constexpr int kWidestContactMap = 384;

/// Applies a box blur along the rows, and transposes the result. Values outside the map count as 0.
std::vector<float> blurred_and_transposed(const std::vector<float>& values, glm::ivec2 size, int radius) {
  std::vector<float> result(values.size());
  for (int y = 0; y < size.y; ++y) {
    const auto at = [&](int x) { return x >= 0 && x < size.x ? static_cast<double>(values[y * size.x + x]) : 0; };
    double sum = 0;
    for (int x = -radius; x < size.x; ++x) {
      sum += at(x + radius) - at(x - radius - 1);
      if (x >= 0) result[x * size.y + y] = static_cast<float>(sum / (2 * radius + 1));
    }
  }
  return result;
}

}  // namespace

Result<void> ContactMap::make(const ShownWorld& world, double ground) {
  const WorldState& state = Internals::state(world.snapshot);
  if (state.endless || state.tiers[0].bounds().empty()) return {};
  const auto extent_at = [&](int tier) {
    const Box cells = state.tiers[0].bounds().at_tier(tier);
    return Vec3l(cells.max) - Vec3l(cells.min) + Vec3l(1);
  };
  for (tier_ = 0; std::max(extent_at(tier_).x, extent_at(tier_).z) > kWidestContactMap;) {
    if (++tier_ == std::ssize(state.tiers)) return {};
  }
  Box cells = state.tiers[0].bounds().at_tier(tier_);
  const auto floor = static_cast<std::int64_t>(std::floor(std::ldexp(ground, -tier_)));
  if (floor > cells.max.y || floor + kChunkSize <= cells.min.y) return {};
  cells.min.y = static_cast<int>(std::max<std::int64_t>(cells.min.y, floor));
  cells.max.y = static_cast<int>(std::min<std::int64_t>(cells.max.y, floor + kChunkSize - 1));
  first_ = Vec3l(cells.min) - Vec3l(kContactMargin);
  const glm::ivec2 size = glm::ivec2(extent_at(tier_).x, extent_at(tier_).z) + 2 * kContactMargin;

  // Each column has a bit for each of the 32 cells above the ground.
  std::vector<std::uint32_t> columns(static_cast<std::size_t>(size.x) * size.y);
  CAIRN_ASSIGN(const std::vector<Vec3i> indices, state.tiers[tier_].chunks_in(cells));
  for (const Vec3i index : indices) {
    CAIRN_ASSIGN(const Chunk chunk, world.chunk({tier_, index}));
    const ChunkMask solid = chunk.cells_where([](Voxel voxel) { return voxel.in(Layer::opaque) || voxel.is_shaped(); });
    const std::int64_t rise = std::int64_t{index.y} * kChunkSize - floor;
    Box feet = chunk_box(index).clipped(cells);
    feet.max.y = feet.min.y;
    for_each_cell(feet, [&](Vec3i foot) {
      const std::uint32_t column = solid.words[column_number(foot.x, foot.z)];
      columns[(foot.z - first_.z) * size.x + (foot.x - first_.x)] |= rise >= 0 ? column << rise : column >> -rise;
    });
  }

  std::vector<float> visibility(columns.size(), 1);
  for (const ContactSlice& slice : kContactSlices) {
    std::vector<float> cover(columns.size());
    const std::uint32_t heights = bit_range(slice.bottom, slice.top - 1);
    for (std::size_t i = 0; i < cover.size(); ++i) cover[i] = (columns[i] & heights) != 0 ? slice.weight : 0;
    for (int pass = 0; pass < 2; ++pass) {
      cover = blurred_and_transposed(blurred_and_transposed(cover, size, slice.radius), {size.y, size.x}, slice.radius);
    }
    for (std::size_t i = 0; i < cover.size(); ++i) visibility[i] -= cover[i];
  }
  for (const float value : visibility) texels_.push_back(std::bit_cast<std::uint32_t>(value));
  size_ = size;
  return {};
}

Result<bool> ContactMap::update(const ShownWorld& world, std::optional<double> ground) {
  const bool is_same_world =
      world_ && &Internals::state(world_->snapshot) == &Internals::state(world.snapshot) && world_->top == world.top;
  if (ground == ground_ && (is_same_world || !ground)) return false;
  *this = {};
  if (!ground) return true;
  CAIRN_TRY(make(world, *ground));
  world_ = world;
  ground_ = ground;
  return true;
}

glsl::ContactMapView ContactMap::view(Vec3l anchor) const {
  const double cell = std::ldexp(1.0, tier_);
  const Vec3d corner = (Vec3d(first_) + 0.5) * cell - Vec3d(anchor);
  return {size_, glm::vec2(corner.x, corner.z), static_cast<float>(1 / cell)};
}

}  // namespace cairn
