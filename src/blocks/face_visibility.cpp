#include <algorithm>
#include <mutex>
#include <optional>
#include <set>

#include "base/error.hpp"
#include "blocks/block_list.hpp"
#include "blocks/block_table.hpp"
#include "blocks/direction_words.hpp"
#include "cairn/blocks.hpp"

namespace cairn {

/// The cross-sections of an occlusion shape just inside the walls of its cell.
struct ShapeFaces {
  /// For each `Face`, 16 x 16 bits. Opposite faces have the same axes.
  std::array<std::array<std::uint64_t, 4>, 6> covered{};
  std::uint8_t touched = 0;
  std::uint8_t full = 0;

  friend auto operator<=>(const ShapeFaces&, const ShapeFaces&) = default;
};

namespace {

ShapeFaces faces_of_shape(const BlockBoxes& shape) {
  ShapeFaces faces;
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    const int layer = side % 2 * 15;
    // The game sees a full face only if no box at all divides the shape across it.
    bool undivided = true;
    for (const BlockBox& box : shape) {
      undivided = undivided && box.min[u] <= 0 && box.min[v] <= 0 && box.max[u] >= 16 && box.max[v] >= 16;
      if (box.min[axis] > layer || box.max[axis] <= layer) continue;
      faces.touched |= static_cast<std::uint8_t>(1 << side);
      const std::uint64_t row = ((1u << std::clamp(box.max[u], 0, 16)) - 1) & (~0u << std::clamp(box.min[u], 0, 16));
      for (int at = std::max(box.min[v], 0); at < std::min(box.max[v], 16); ++at) {
        faces.covered[side][at / 4] |= row << (at % 4 * 16);
      }
    }
    if (undivided) faces.full |= static_cast<std::uint8_t>(faces.touched & 1 << side);
  }
  return faces;
}

constexpr bool has_side(std::uint8_t sides, int side) { return (sides >> side & 1) != 0; }

}  // namespace

struct FaceStore {
  std::set<std::string> bars;
  std::optional<BlockTable> table;
  std::vector<BlockFaces> states;  ///< The table's states, by id.

  // The built-in rules make a few hundred shapes at most, whatever the names, so this is bounded.
  std::set<ShapeFaces> shapes;
  std::mutex mutex;

  const ShapeFaces& share(const BlockBoxes& shape) {
    const ShapeFaces faces = faces_of_shape(shape);
    const std::scoped_lock lock(mutex);
    return *shapes.insert(faces).first;
  }

  BlockFaces handle(const BlockState& state, const ShapeFaces& shape, FaceFamily family, Fluid fluid,
                    bool bars_tag) const {
    BlockFaces made;
    made.shape_ = &shape;
    made.block_ = std::hash<std::string>{}(state.name);
    made.touched_ = shape.touched;
    made.full_ = shape.full;
    for (int side = 0; side < 6; ++side) {
      const std::string_view value = state.get(kDirectionWords[side]);
      if (value == "true") made.connected_ |= static_cast<std::uint8_t>(1 << side);
      if (value == "true" || value == "false") made.connectable_ |= static_cast<std::uint8_t>(1 << side);
    }
    made.family_ = static_cast<std::uint8_t>(family);
    made.fluid_ = static_cast<std::uint8_t>(fluid);
    made.bars_tag_ = bars_tag || bars.contains(state.name);
    return made;
  }

  void use(BlockTable read) {
    std::vector<const ShapeFaces*> shared(read.shapes.size());
    std::ranges::transform(read.shapes, shared.begin(), [&](const BlockBoxes& shape) { return &share(shape); });
    states.reserve(read.states.size());
    for (std::uint32_t id = 0; id < read.states.size(); ++id) {
      const BlockTable::State& state = read.states[id];
      const TableBlock& block = read.blocks[state.block];
      states.push_back(handle(read.state_of(id), *shared[state.shape], block.family, state.fluid, block.bars_tag));
    }
    table = std::move(read);
  }
};

FaceVisibility::FaceVisibility() : store_(std::make_shared<FaceStore>()) {}

Result<FaceVisibility> FaceVisibility::create(const FaceOptions& options) {
  FaceVisibility made;
  for (const std::string& name : options.bars) {
    CAIRN_ASSIGN(const BlockState block, BlockState::parse(name));
    made.store_->bars.insert(block.name);
  }
  if (!options.blocks.empty()) {
    CAIRN_ASSIGN(BlockTable table, BlockTable::read(options.blocks));
    made.store_->use(std::move(table));
  }
  return made;
}

Result<BlockFaces> FaceVisibility::prepare(std::string_view state) const {
  CAIRN_ASSIGN(BlockState block, BlockState::parse(state));
  if (const auto& table = store_->table) {
    if (!table->blocks_by_name.contains(block.name)) modernize(block);
    return table->id_of(block).and_then([&](std::uint32_t id) { return prepare(id); });
  }
  modernize(block);
  const BlockTraits traits = traits_of(block);
  const bool bars_tag = block.is_vanilla() && block.path().ends_with("_bars");
  return store_->handle(block, store_->share(traits.occlusion), traits.family, traits.fluid, bars_tag);
}

Result<BlockFaces> FaceVisibility::prepare(std::uint32_t state_id) const {
  if (!store_->table) return fail(ErrorCode::invalid_argument, "state id {} needs a table of blocks", state_id);
  if (state_id >= store_->states.size()) {
    return fail(ErrorCode::invalid_argument, "there is no state id {}: the table has {}", state_id,
                store_->states.size());
  }
  return store_->states[state_id];
}

bool FaceVisibility::suppressed(const BlockFaces& block, const BlockFaces& neighbor, Face side, bool cutout_leaves) {
  const int mine = static_cast<int>(side);
  const bool same = block.block_ == neighbor.block_;
  const bool vertical = mine / 2 == 1;
  switch (static_cast<FaceFamily>(block.family_)) {
    case FaceFamily::never: return false;
    case FaceFamily::same_block: return same;
    case FaceFamily::leaves: return !cutout_leaves && neighbor.family_ == block.family_;
    case FaceFamily::liquid: return neighbor.fluid_ == block.fluid_;
    case FaceFamily::mangrove_roots: return same && vertical;
    case FaceFamily::bars: break;
  }
  const bool related = same || (block.bars_tag_ && neighbor.bars_tag_ && has_side(neighbor.connectable_, mine ^ 1));
  return related && (vertical || (has_side(block.connected_, mine) && has_side(neighbor.connected_, mine ^ 1)));
}

bool FaceVisibility::overhangs(const BlockFaces& block, const BlockFaces& neighbor, Face side) {
  const auto& a = block.shape_->covered[static_cast<int>(side)];
  const auto& b = neighbor.shape_->covered[static_cast<int>(side) ^ 1];
  return ((a[0] & ~b[0]) | (a[1] & ~b[1]) | (a[2] & ~b[2]) | (a[3] & ~b[3])) != 0;
}

}  // namespace cairn
