// Each lamp's light spreads by a breadth-first flood fill through the open sides of cells, so it cannot cross a wall.
//
// A flood counts steps along the axes, which alone would light a diamond. So a cell's distance is the straight one,
// plus the *detour*: how many more steps the flood took than it would have in open air. A cell also inherits the
// visibility of its neighbours toward the lamp, weighted by direction, which gives soft shadows.

#include "light/light_flood.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "light/packed_radiance.hpp"

namespace cairn {
namespace {

/// Light fades to nothing over a detour of this many cells.
constexpr int kLongestDetour = 12;
constexpr Box kVolumeCells{Vec3i(-glsl::kVolumeBorder), Vec3i(glsl::kVolumeSize - glsl::kVolumeBorder - 1)};
constexpr Box kCellsAroundChunk{Vec3i(-kChunkSize), Vec3i(2 * kChunkSize - 1)};

Box widened(const Box& box, int margin) { return {box.min - margin, box.max + margin}; }

/// The distance between the centres of two cells is half a cell more than that from one's centre to the other's side.
float reach_in_cells(const Lamp& lamp, int tier) { return (lamp.reach - 0.5f) / static_cast<float>(1 << tier) + 0.5f; }

/// Holds what blocks light in a box of cells, inside a closed border.
class BlockerGrid {
 public:
  explicit BlockerGrid(const FloodInput& input)
      : table_(*input.table), corner_(input.cells.min - 1), size_(input.cells.max - input.cells.min + 3) {
    strides_ = {size_.y, 1, size_.y * size_.x};
    blockers_.assign(static_cast<std::size_t>(strides_.z) * size_.z, kClosedCell);
    Box cells = input.cells;
    cells.min.y = std::max(cells.min.y, input.floor);
    if (!cells.empty()) {
      for_each_cell(cells.at_tier(kBrickShift), [&](Vec3i brick) { read_brick(input, brick, cells); });
    }
    find_open_sides();
  }

  std::size_t cell_count() const { return blockers_.size(); }
  Vec3i corner() const { return corner_; }
  Vec3i size() const { return size_; }
  int stride(int axis) const { return strides_[axis]; }
  int step(int side) const { return side % 2 == 0 ? -strides_[side / 2] : strides_[side / 2]; }
  int index(Vec3i cell) const {
    const Vec3i terms = (cell - corner_) * strides_;
    return terms.x + terms.y + terms.z;
  }

  Blocker blocker(int index) const { return blockers_[index]; }

  /// Returns a bit for each `Face` through which light leaves a cell.
  unsigned open_sides(int index) const { return open_sides_[index]; }

  /// Works like `open_sides` for a cell that glows, and so does not block its own light.
  unsigned sides_lit_by(int index) const { return sides_from(kOpenCell, index); }

 private:
  void read_brick(const FloodInput& input, Vec3i position, const Box& wanted) {
    const Vec3i chunk = (position >> 2) + 1;
    const Brick brick = input.chunks[chunk.x + 3 * chunk.y + 9 * chunk.z].brick(child_number(position));
    const Vec3i first = position * kBrickSize;
    const Box cells = wanted.clipped({first, first + (kBrickSize - 1)});
    const BrickMask opaque = brick.mask(Layer::opaque);
    for (int z = cells.min.z; z <= cells.max.z; ++z) {
      for (int x = cells.min.x; x <= cells.max.x; ++x) {
        auto column = static_cast<unsigned>(opaque.words[z & 7] >> (8 * (x & 7) + (cells.min.y & 7)));
        Blocker* next = &blockers_[index({x, cells.min.y, z})];
        for (int y = cells.min.y; y <= cells.max.y; ++y, column >>= 1) *next++ = static_cast<Blocker>(column & 1);
      }
    }
    const auto differs_from_layer = [&](Voxel voxel) {
      return table_.blocker(voxel, input.tier) != (voxel.in(Layer::opaque) ? kClosedCell : kOpenCell);
    };
    brick.cells_where(differs_from_layer).for_each([&](int number) {
      const Vec3i cell = first + cell_position(number);
      if (!cells.contains(cell)) return;
      const Blocker own = blockers_[index(cell)] = table_.blocker(brick.at(number), input.tier);
      if (own > kClosedCell) partly_open_.push_back(index(cell));
    });
  }

  unsigned sides_from(Blocker own, int index) const {
    unsigned sides = 0;
    for (int side = 0; side < 6; ++side) {
      sides |= (table_.passes(own, blockers_[index + step(side)], side) ? 1u : 0u) << side;
    }
    return sides;
  }

  void find_open_sides() {
    open_sides_.resize(blockers_.size());
    const Blocker* const own = blockers_.data();
    std::uint8_t* const sides = open_sides_.data();
    const std::ptrdiff_t x = strides_.x;
    const std::ptrdiff_t z = strides_.z;
    const std::ptrdiff_t end = std::ssize(blockers_) - z;
    for (std::ptrdiff_t i = z; i < end; ++i) {
      const auto open = [&](std::ptrdiff_t offset, int bit) { return own[i + offset] != kClosedCell ? bit : 0; };
      sides[i] = static_cast<std::uint8_t>(
          open(0, 63) & (open(-x, 1) | open(x, 2) | open(-1, 4) | open(1, 8) | open(-z, 16) | open(z, 32)));
    }
    for (const int index : partly_open_) {
      const unsigned open = sides_from(own[index], index);
      sides[index] = static_cast<std::uint8_t>(open);
      for_each_bit(~open & 63,
                   [&](int side) { sides[index + step(side)] &= static_cast<std::uint8_t>(~(1 << (side ^ 1))); });
    }
  }

  const LampTable& table_;
  Vec3i corner_;
  Vec3i size_;
  Vec3i strides_{};
  std::vector<Blocker> blockers_;
  std::vector<std::uint8_t> open_sides_;
  std::vector<int> partly_open_;
};

class LightFlood {
 public:
  explicit LightFlood(const FloodInput& input)
      : input_(input),
        grid_(input),
        cell_size_(static_cast<float>(1 << input.tier)),
        marks_(grid_.cell_count()),
        sums_(std::size_t{glsl::kVolumeSize} * glsl::kVolumeSize * glsl::kVolumeSize) {
    for (int side = 0; side < 6; ++side) {
      const int along = 1 << (8 * (side / 2));
      moves_[side] = {grid_.step(side), side % 2 == 0 ? -along : along};
    }
  }

  void add(const PlacedLamp& placed) {
    const Box source = seed(placed);
    if (source.empty()) return;
    measure_from(source);
    reach_ = reach_in_cells(*placed.lamp, input_.tier);
    // The queue grows as the flood spreads.
    for (std::size_t next = 0; next < queued_; ++next) {
      if (queued_ + 6 > queue_.size()) queue_.resize(2 * queue_.size());
      visit(*placed.lamp, queue_[next]);
    }
    for (const Queued& cell : std::span(queue_).first(queued_)) marks_[cell.index] = {};
    queued_ = 0;
  }

  LightVolume pack() const {
    constexpr std::uint32_t kTableWords = glsl::kVolumeBlocks * glsl::kVolumeBlocks * glsl::kVolumeBlocks;
    constexpr std::uint32_t kBlockWords = 64;
    LightVolume words(kTableWords + kBlockWords);
    std::fill_n(words.begin(), kTableWords, kTableWords);
    for_each_cell({Vec3i(0), Vec3i(glsl::kVolumeBlocks - 1)}, [&](Vec3i block) {
      const std::uint32_t number = glsl::volume_block(4 * block);
      if (!is_lit_[number]) return;
      const auto first = static_cast<std::uint32_t>(words.size());
      words[number] = first;
      words.resize(first + kBlockWords);
      for_each_cell({4 * block, 4 * block + 3},
                    [&](Vec3i cell) { words[first + glsl::cell_in_block(cell)] = word_at(cell); });
    });
    if (words.size() == kTableWords + kBlockWords) return {};
    words.shrink_to_fit();
    return words;
  }

 private:
  struct Queued {
    int index;
    int position;  ///< A byte for each axis, from the grid's corner.
  };

  struct Mark {
    std::uint16_t steps = 0;  ///< It is 1 in the lamp's own cells, and 0 where the flood has not been.
    std::uint16_t visibility = 0;
  };
  static constexpr float kFullVisibility = 65535;

  /// Describes one coordinate on one axis of the grid, for the current lamp.
  struct Station {
    int distance = 0;           ///< To the lamp's bounds.
    int overshoot = 0;          ///< To the bounds of the lamp and the volume together.
    int side = 0;               ///< The `Face` toward the lamp.
    int in_volume = 0;          ///< The coordinate in the volume, or a negative number outside it.
    int square_on_arrival = 0;  ///< The square of `distance` at the nearest coordinate in the volume.
  };

  static int sum_index(Vec3i cell) { return (cell.z * glsl::kVolumeSize + cell.x) * glsl::kVolumeSize + cell.y; }

  /// A small lamp may lie in a coarse cell that is solid. It then moves to an open cell that it touches, if any.
  std::optional<Vec3i> coarse_cell_for(Vec3i voxel) const {
    const Vec3i cell = voxel >> 1;
    if (!input_.cells.contains(cell)) return std::nullopt;
    if (grid_.blocker(grid_.index(cell)) != kClosedCell) return cell;
    for (const int axis : {1, 0, 2}) {
      Vec3i beside = cell;
      beside[axis] += 2 * (voxel[axis] & 1) - 1;
      if (grid_.blocker(grid_.index(beside)) != kClosedCell) return beside;
    }
    return std::nullopt;
  }

  /// Queues the lamp's own cells, and returns their bounds.
  Box seed(const PlacedLamp& placed) {
    Box bounds;
    placed.lamp->cells.for_each([&](int number) {
      const Vec3i own = placed.corner + cell_position(number);
      const std::optional<Vec3i> cell = lamp_tier_for(input_.tier) == input_.tier ? own : coarse_cell_for(own);
      if (!cell || std::exchange(marks_[grid_.index(*cell)].steps, 1) != 0) return;
      const Vec3i position = *cell - grid_.corner();
      queue_[queued_++] = {grid_.index(*cell), position.x | position.y << 8 | position.z << 16};
      bounds = bounds.joined({*cell, *cell});
    });
    return bounds;
  }

  void measure_from(const Box& source) {
    const Box both = source.joined(kVolumeCells);
    for (int axis = 0; axis < 3; ++axis) {
      for (int i = 0; i < grid_.size()[axis]; ++i) {
        const int at = grid_.corner()[axis] + i;
        const auto distance_to = [&](const Box& box) { return std::max({box.min[axis] - at, at - box.max[axis], 0}); };
        const int arrival = std::clamp(at, kVolumeCells.min[axis], kVolumeCells.max[axis]);
        const int on_arrival = std::max({source.min[axis] - arrival, arrival - source.max[axis], 0});
        stations_[axis][i] = {distance_to(source), distance_to(both), 2 * axis + (at < source.min[axis] ? 1 : 0),
                              distance_to(kVolumeCells) == 0 ? at + glsl::kVolumeBorder : -1, on_arrival * on_arrival};
      }
    }
  }

  void visit(const Lamp& lamp, Queued cell) {
    const Station& x = stations_[0][cell.position & 255];
    const Station& y = stations_[1][cell.position >> 8 & 255];
    const Station& z = stations_[2][cell.position >> 16];
    const int steps = marks_[cell.index].steps;
    const int fewest_steps = x.distance + y.distance + z.distance;
    const int detour = steps - 1 - fewest_steps;
    // Each cell of overshoot adds two steps of detour before the light can reach the volume.
    const int least_detour = detour + 2 * (x.overshoot + y.overshoot + z.overshoot);
    const float left = reach_ - static_cast<float>(least_detour);
    const auto squared = static_cast<float>(x.square_on_arrival + y.square_on_arrival + z.square_on_arrival);
    if (least_detour >= kLongestDetour || left <= 0 || squared >= left * left) return;

    const unsigned open = steps == 1 ? grid_.sides_lit_by(cell.index) : grid_.open_sides(cell.index);
    float visibility = kFullVisibility;
    if (steps > 2 && fewest_steps > 0) {
      const auto inherited = [&](const Station& along) {
        const Mark from = marks_[cell.index + moves_[along.side].index];
        const int taken = static_cast<int>(open >> along.side & 1) & (from.steps < steps ? 1 : 0);
        return taken * along.distance * from.visibility;
      };
      visibility = static_cast<float>(inherited(x) + inherited(y) + inherited(z)) / static_cast<float>(fewest_steps);
    }
    marks_[cell.index].visibility = static_cast<std::uint16_t>(std::min(visibility, kFullVisibility));
    if ((x.in_volume | y.in_volume | z.in_volume) >= 0) {
      const float cells = std::sqrt(squared) + static_cast<float>(detour);
      const float distance = std::max((cells - 0.5f) * cell_size_ + 0.5f, 0.0f);
      const float facing = facing_share(grid_.open_sides(cell.index), {&x, &y, &z}, cells);
      deposit(lamp, {x.in_volume, y.in_volume, z.in_volume}, distance, detour, facing * visibility / kFullVisibility);
    }
    // Which neighbours are new is unpredictable, so this has no branches.
    std::size_t count = queued_;
    for (int side = 0; side < 6; ++side) {
      const int next = cell.index + moves_[side].index;
      std::uint16_t& known = marks_[next].steps;
      const unsigned is_new = open >> side & (known == 0 ? 1u : 0u);
      known = static_cast<std::uint16_t>(known + is_new * (steps + 1));
      queue_[count] = {next, cell.position + moves_[side].position};
      count += is_new;
    }
    queued_ = count;
  }

  /// A volume has no directions, so the cosine law is applied here, as a mean over the surfaces that bound the cell.
  static float facing_share(unsigned open, const std::array<const Station*, 3>& stations, float distance) {
    if (open == 63) return 1;
    float heights = 0;
    for_each_bit(~open & 63, [&](int side) {
      const Station& along = *stations[side / 2];
      if (along.distance == 0 || along.side != side) heights += static_cast<float>(along.distance) + 0.5f;
    });
    return std::min(heights / (static_cast<float>(6 - count_bits(open)) * (distance + 0.25f)), 1.0f);
  }

  void deposit(const Lamp& lamp, Vec3i cell, float distance, int detour, float directness) {
    const float squared = distance * distance;
    const float used = squared / (lamp.reach * lamp.reach);
    const float window = 1 - used * used;
    const float bent = 1 - static_cast<float>(detour) / kLongestDetour;
    const float share = lamp.weight * lamp.spread / (lamp.spread + squared) * window * window * bent *
                        (lamp.spill + (1 - lamp.spill) * directness);
    sums_[sum_index(cell)] += glm::vec4(lamp.radiance, 1) * share;
    is_lit_[glsl::volume_block(cell)] = true;
  }

  std::uint32_t word_at(Vec3i cell) const {
    const glm::vec4 sum = sums_[sum_index(cell)];
    // The lamps cannot together fill more than a surface's whole view.
    return sum.a > 0 ? pack_radiance(glm::vec3(sum) / std::max(sum.a, 1.0f)) |
                           grid_.open_sides(grid_.index(cell - glsl::kVolumeBorder)) << glsl::kOpenSidesShift
                     : 0;
  }

  const FloodInput& input_;
  BlockerGrid grid_;
  float cell_size_;
  std::array<Queued, 6> moves_{};
  std::array<std::array<Station, 3 * kChunkSize + 2>, 3> stations_{};
  std::vector<Mark> marks_;
  std::vector<Queued> queue_ = std::vector<Queued>(kBrickCells);
  std::size_t queued_ = 0;
  float reach_ = 0;              // That of the current lamp, in cells.
  std::vector<glm::vec4> sums_;  // Each cell has its light, and the share of its view that lamps fill.
  std::array<bool, std::size_t{glsl::kVolumeBlocks} * glsl::kVolumeBlocks * glsl::kVolumeBlocks> is_lit_{};
};

}  // namespace

Box cells_crossed(const PlacedLamp& lamp, int tier) {
  const int shift = tier - lamp_tier_for(tier);
  const Box source = widened(moved(bounds_of(lamp.lamp->cells), lamp.corner).at_tier(shift), shift);
  const float reach = reach_in_cells(*lamp.lamp, tier);
  const Vec3i gap = glm::max(glm::max(source.min - kVolumeCells.max, kVolumeCells.min - source.max), 0);
  if (glm::length(glm::vec3(gap)) >= reach) return {};
  return widened(source, static_cast<int>(reach) + 1)
      .clipped(widened(source.joined(kVolumeCells), kLongestDetour / 2))
      .clipped(kCellsAroundChunk);
}

LightVolume flood_light(const FloodInput& input) {
  LightFlood flood(input);
  for (const PlacedLamp& lamp : input.lamps) flood.add(lamp);
  return flood.pack();
}

}  // namespace cairn
