#include "mesh/outside.hpp"

#include "base/error.hpp"
#include "world/flood_fill.hpp"

namespace cairn {
namespace {

constexpr std::array kLevelFaces{Face::negative_x, Face::positive_x, Face::negative_z, Face::positive_z};
constexpr int kFarBelow = kAllChunks.min.y - 1;
constexpr int kFarAbove = kAllChunks.max.y + 1;

constexpr auto kWholeSide = [] {
  std::array<std::uint32_t, kChunkSize> side{};
  side.fill(~0u);
  return side;
}();

/// Calls `visit(word, shift, column, bits)` to map between the `SideCells` of one side and a chunk's mask: the `bits`
/// of its `column` go in `word`, rotated left by `shift`.
template <typename Visit>
void for_each_side_part(Face side, const Visit& visit) {
  const int axis = static_cast<int>(side) / 2;
  const int edge = static_cast<int>(side) % 2 * (kChunkSize - 1);
  for (int i = 0; i < kChunkSize; ++i) {
    if (axis != 1) visit(i, 0, axis == 0 ? column_number(edge, i) : column_number(i, edge), ~0u);
    for (int x = 0; x < kChunkSize && axis == 1; ++x) visit(i, x - edge, column_number(x, i), 1u << edge);
  }
}

}  // namespace

void Outside::open_gap(Vec3i foot, Stack& stack, std::size_t gap) {
  const int low = gap > 0 ? stack.heights[gap - 1] + 1 : kFarBelow;
  const int high = gap < stack.heights.size() ? stack.heights[gap] - 1 : kFarAbove;
  if (stack.gap_reached[gap] || low > high) return;
  stack.gap_reached[gap] = true;
  if (low != kFarBelow) pending_.push_back({{foot.x, low - 1, foot.z}, low - 1, Face::negative_y, kWholeSide});
  if (high != kFarAbove) pending_.push_back({{foot.x, high + 1, foot.z}, high + 1, Face::positive_y, kWholeSide});
  for (const Face face : kLevelFaces)
    pending_.push_back({Vec3i(foot.x, low, foot.z) + normal(face), high, face, kWholeSide});
}

Result<void> Outside::flow(const Inflow& inflow) {
  const Vec3i foot(inflow.place.x, 0, inflow.place.z);
  const auto found = stacks_.find(foot);
  if (found == stacks_.end()) return {};
  Stack& stack = found->second;
  int y = inflow.place.y;
  for (std::size_t next = stack.place_of(y); y <= inflow.top; ++next) {
    const int height = next < stack.heights.size() ? stack.heights[next] : kFarAbove + 1;
    if (height > y) open_gap(foot, stack, next);
    if (height <= inflow.top) CAIRN_TRY(fill_chunk({foot.x, height, foot.z}, inflow.heading, inflow.cells));
    y = height + 1;
  }
  return {};
}

Result<void> Outside::fill_chunk(Vec3i place, Face heading, const SideCells& cells) {
  if (const auto known = unreached_.find(place); known != unreached_.end() && known->second.empty()) return {};
  CAIRN_ASSIGN(const ChunkMask before, sealed(place));
  ChunkMask open = before;
  std::vector<std::pair<int, std::uint32_t>> seeds;
  for_each_side_part(opposite_of(heading), [&](int word, int shift, int column, std::uint32_t bits) {
    const std::uint32_t entering = std::rotr(cells[word], shift) & bits & open.words[column];
    if (entering != 0) seeds.emplace_back(column, entering);
  });
  flood_fill(open, seeds);
  SparseCells left;
  for (int column = 0; column < kChunkColumns; ++column) {
    if (open.words[column] != 0) left.emplace_back(column, open.words[column]);
  }
  unreached_[place] = std::move(left);
  for (const Face face : kEveryFace) {
    Inflow onward{place + normal(face), place.y + normal(face).y, face, {}};
    for_each_side_part(face, [&](int word, int shift, int column, std::uint32_t bits) {
      onward.cells[word] |= std::rotl((before.words[column] ^ open.words[column]) & bits, shift);
    });
    if (onward.cells != SideCells{}) pending_.push_back(onward);
  }
  return {};
}

Result<ChunkMask> Outside::sealed(Vec3i place) const {
  ChunkMask cells;
  if (const auto known = unreached_.find(place); known != unreached_.end()) {
    for (const auto& [column, bits] : known->second) cells.words[column] = bits;
    return cells;
  }
  const auto stack = stacks_.find({place.x, 0, place.z});
  if (stack == stacks_.end()) return cells;
  CAIRN_ASSIGN(const Chunk chunk, index_->chunk(place));
  if (chunk.is_air() && stack->second.gap_reached[stack->second.place_of(place.y)]) return cells;
  return ~chunk.mask(Layer::opaque);
}

Result<Outside> Outside::of(const Index& index) {
  Outside outside(index);
  std::vector<Vec3i> feet;
  CAIRN_TRY(index.for_each_chunk(Box::everywhere(), [&](Vec3i place, const Slot& /*slot*/) -> Result<void> {
    std::vector<int>& heights = outside.stacks_[{place.x, 0, place.z}].heights;
    if (heights.empty()) feet.emplace_back(place.x, 0, place.z);
    heights.push_back(place.y);
    return {};
  }));
  for (auto& [foot, stack] : outside.stacks_) {
    std::ranges::sort(stack.heights);
    stack.gap_reached.resize(stack.heights.size() + 1);
  }
  for (const Vec3i foot : feet) {
    Stack& stack = outside.stacks_.at(foot);
    outside.open_gap(foot, stack, 0);
    outside.open_gap(foot, stack, stack.heights.size());
    for (const Face face : kLevelFaces) {
      if (outside.stacks_.contains(foot - normal(face))) continue;
      outside.pending_.push_back({{foot.x, kFarBelow, foot.z}, kFarAbove, face, kWholeSide});
    }
    for (; !outside.pending_.empty(); outside.pending_.pop_front()) CAIRN_TRY(outside.flow(outside.pending_.front()));
  }
  return outside;
}

Result<void> Outside::trim(Vec3i place, FaceColumns& faces, Columns& models) const {
  CAIRN_ASSIGN(const ChunkMask own, sealed(place));
  const bool any = !own.none();
  for (int column = 0; column < kChunkColumns; ++column) models[column] &= ~own.words[column];
  for (const Face face : kEveryFace) {
    Columns& kept = faces[static_cast<int>(face)];
    const Vec3i step = normal(face);
    for (int column = 0; column < kChunkColumns && any; ++column) {
      const int x = column % kChunkSize + step.x;
      const int z = column / kChunkSize + step.z;
      const std::uint32_t ahead = ((x | z) & -kChunkSize) == 0 ? own.words[column_number(x, z)] : 0;
      kept[column] &= ~(own.words[column] | ahead >> std::max(step.y, 0) << std::max(-step.y, 0));
    }
    CAIRN_ASSIGN(const ChunkMask beyond, sealed(place + step));
    SideCells cells{};
    for_each_side_part(opposite_of(face), [&](int word, int shift, int column, std::uint32_t bits) {
      cells[word] |= std::rotl(beyond.words[column] & bits, shift);
    });
    for_each_side_part(face, [&](int word, int shift, int column, std::uint32_t bits) {
      kept[column] &= ~(std::rotr(cells[word], shift) & bits);
    });
  }
  return {};
}

}  // namespace cairn
