#include "world/index.hpp"

#include <cassert>
#include <map>

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace cairn {
namespace {

using ChunkVisitor = std::function<Result<void>(Vec3i, const Slot&)>;

Box slot_bounds(const Slot& slot, Vec3i cell, int level) { return moved(slot.bounds, cell << level_shift(level)); }

/// `node` has children of `level`, and the first of them is the cell `origin`.
Result<void> visit_chunks(const Index& index, const Node& node, Vec3i origin, int level, const Box& region,
                          const ChunkVisitor& visit) {
  for (int number = 0; number < kChildren; ++number) {
    const Slot* slot = node.child(number);
    const Vec3i cell = origin + child_position(number);
    if (slot == nullptr || slot_bounds(*slot, cell, level).clipped(region).empty()) continue;
    if (level == 0) {
      CAIRN_TRY(visit(cell, *slot));
      continue;
    }
    CAIRN_ASSIGN(const NodePtr below, index.children(*slot, level, cell));
    CAIRN_TRY(visit_chunks(index, *below, cell * 4, level - 1, region, visit));
  }
  return {};
}

/// Returns a root over the same voxels that also covers the chunks in `wanted`.
Index::Root grown(const Index::Root& root, const Box& wanted) {
  std::map<Vec3i, Slot, CellOrder> slots;
  Box cells = wanted.at_tier(2 * root.level);
  root.node->for_each_child([&](int number, const Slot& slot) {
    const Vec3i cell = root.origin + child_position(number);
    slots.emplace(cell, slot);
    cells = cells.joined({cell, cell});
  });

  const auto node_at = [&](Vec3i origin) {
    Node node;
    for (int number = 0; number < kChildren; ++number) {
      if (const auto found = slots.find(origin + child_position(number)); found != slots.end()) {
        node.add(number, found->second);
      }
    }
    return node;
  };

  int level = root.level;
  while (!Box{cells.min, cells.min + 3}.contains(cells)) {
    ++level;
    std::map<Vec3i, Slot, CellOrder> parents;
    for (const auto& [cell, slot] : slots) {
      if (!parents.contains(cell >> 2)) parents.emplace(cell >> 2, Slot::of(node_at(cell & ~3), level));
    }
    slots = std::move(parents);
    cells = cells.at_tier(2);
  }
  return {std::make_shared<const Node>(node_at(cells.min)), level, cells.min};
}

/// Returns `node` with `changes` applied. Its first child is the cell `origin` of `level`.
Result<Node> changed(const Index& index, const Node& node, Vec3i origin, int level, std::span<PlacedChunk> changes) {
  const auto number_of = [&](const PlacedChunk& change) { return child_number((change.index >> 2 * level) - origin); };
  if (!std::ranges::is_sorted(changes, {}, number_of)) std::ranges::stable_sort(changes, {}, number_of);

  Node result;
  std::uint64_t numbers = node.occupied;
  for (const PlacedChunk& change : changes) numbers |= std::uint64_t{1} << number_of(change);
  result.children.reserve(count_bits(numbers));
  for (; numbers != 0; numbers &= numbers - 1) {
    const int number = std::countr_zero(numbers);
    std::size_t count = 0;
    while (count < changes.size() && number_of(changes[count]) == number) ++count;
    const auto own = changes.first(count);
    changes = changes.subspan(count);
    if (own.empty()) {
      result.occupied |= std::uint64_t{1} << number;
      result.children.push_back(node.at(number));
    } else if (level == 0) {
      result.add(number, Slot::of(std::move(own.back().chunk)));
    } else {
      CAIRN_ASSIGN(const NodePtr before, index.children(node.at(number), level, origin + child_position(number)));
      CAIRN_ASSIGN(Node after, changed(index, *before, (origin + child_position(number)) * 4, level - 1, own));
      result.add(number, Slot::of(std::move(after), level));
    }
  }
  return result;
}

std::uint64_t bytes_under(const Node& node) {
  std::uint64_t bytes = sizeof(Node) + node.children.capacity() * sizeof(Slot);
  for (const Slot& slot : node.children) {
    if (const Chunk* chunk = std::get_if<Chunk>(&slot.content)) bytes += chunk->memory_bytes();
    if (const NodePtr* below = std::get_if<NodePtr>(&slot.content)) bytes += bytes_under(**below);
  }
  return bytes;
}

}  // namespace

Index::Index(Root root, std::shared_ptr<ChunkSource> source, int tier)
    : root_(std::move(root)), source_(std::move(source)), tier_(tier) {
  root_.node->for_each_child([&](int number, const Slot& slot) {
    bounds_ = bounds_.joined(slot_bounds(slot, root_.origin + child_position(number), root_.level));
    voxels_ = sum_of_counts(voxels_, slot.voxels);
  });
}

template <typename Arrive>
auto Index::descend(Vec3i cell, int level, Arrive&& arrive) const -> decltype(arrive(Slot{}, 0)) {
  assert(level <= root_.level);
  int at = root_.level;
  const Vec3i top = cell >> 2 * (at - level);
  const bool under_root = Box{root_.origin, root_.origin + 3}.contains(top);
  const Slot* slot = under_root ? root_.node->child(child_number(top - root_.origin)) : nullptr;
  NodePtr loaded;
  while (slot != nullptr && at > level && !std::holds_alternative<Chunk>(slot->content)) {
    const NodePtr* node = std::get_if<NodePtr>(&slot->content);
    if (node == nullptr) {
      CAIRN_ASSIGN(loaded, children(*slot, at, cell >> 2 * (at - level)));
      node = &loaded;
    }
    --at;
    slot = (*node)->child(child_number(cell >> 2 * (at - level)));
  }
  return slot != nullptr ? arrive(*slot, at) : arrive(Slot{}, at);
}

Result<Slot> Index::slot(Vec3i cell, int level) const {
  return descend(cell, level, [&](const Slot& found, int at) -> Result<Slot> {
    return at == level ? found : Slot::of(std::get<Chunk>(found.content), level);
  });
}

Result<Index::Leaf> Index::leaf(Vec3i index) const {
  return descend(index, 0, [&](const Slot& found, int at) -> Result<Leaf> {
    CAIRN_ASSIGN(Chunk content, load(found, index));
    return Leaf{std::move(content), at};
  });
}

Result<Chunk> Index::chunk(Vec3i index) const {
  return descend(index, 0, [&](const Slot& found, int /*at*/) { return load(found, index); });
}

Result<Chunk> Index::load(const Slot& slot, std::optional<Vec3i> cell) const {
  const StoredKey* key = std::get_if<StoredKey>(&slot.content);
  if (key == nullptr) return std::get<Chunk>(slot.content);
  Result<Chunk> chunk = source_->load_chunk(*key);
  if (chunk && !is_generated(*key) &&
      (std::cmp_not_equal(chunk->voxel_count(), slot.voxels) || chunk->bounds() != slot.bounds)) {
    chunk = fail(ErrorCode::damaged, "it does not hold what the index says");
  }
  if (!chunk && cell) return tl::unexpected(located(chunk.error(), *cell, 0));
  return chunk;
}

Error Index::located(Error error, Vec3i cell, int level) const {
  const Box cells = cell_box(cell, level);
  error.message =
      fmt::format("the {} at {},{},{},{},{},{} in {} {}: {}", level == 0 ? "chunk" : "index node", cells.min.x,
                  cells.min.y, cells.min.z, cells.max.x, cells.max.y, cells.max.z,
                  tier_ == kMetadataTier ? "the block entities, entities or biomes" : fmt::format("tier {}", tier_),
                  error.code == ErrorCode::damaged ? "is damaged" : "cannot be read", error.message);
  return error;
}

Result<NodePtr> Index::children(const Slot& slot, int level, std::optional<Vec3i> cell) const {
  if (const NodePtr* node = std::get_if<NodePtr>(&slot.content)) return *node;
  if (const StoredKey* key = std::get_if<StoredKey>(&slot.content)) {
    Result<NodePtr> loaded = source_->load_node(*key);
    if (!loaded && cell) return tl::unexpected(located(loaded.error(), *cell, level));
    return loaded;
  }
  Node node;
  const Slot child = Slot::of(std::get<Chunk>(slot.content), level - 1);
  for (int number = 0; number < kChildren && !child.is_air(); ++number) node.add(number, child);
  return std::make_shared<const Node>(std::move(node));
}

Result<void> Index::check_finite(const Box& region) const {
  constexpr double kMostColumns = 8192.0 * 8192;
  const Box cells = bounds_.clipped(region);
  if (!is_endless() || cells.empty()) return {};
  const Vec3d size = Vec3d(cells.max) - Vec3d(cells.min) + 1.0;
  if (std::max<double>(size.x, kChunkSize) * std::max<double>(size.z, kChunkSize) <= kMostColumns) return {};
  return fail(ErrorCode::too_large, "this world is endless; give a region of at most 8192 x 8192 columns");
}

Result<void> Index::for_each_chunk(const Box& region, const ChunkVisitor& visit) const {
  CAIRN_TRY(check_finite(region));
  return visit_chunks(*this, *root_.node, root_.origin, root_.level, region, visit);
}

Result<std::vector<Vec3i>> Index::chunks_in(const Box& region) const {
  std::vector<Vec3i> indices;
  CAIRN_TRY(for_each_chunk(region, [&](Vec3i index, const Slot& /*slot*/) -> Result<void> {
    indices.push_back(index);
    return {};
  }));
  return indices;
}

Result<Index> Index::with(std::vector<PlacedChunk> changes) const {
  if (changes.empty()) return *this;
  Box wanted;
  for (const PlacedChunk& change : changes) wanted = wanted.joined({change.index, change.index});
  assert(kAllChunks.contains(wanted));

  const bool fits = Box{root_.origin, root_.origin + 3}.contains(wanted.at_tier(2 * root_.level));
  Root top = fits ? root_ : grown(root_, wanted);
  CAIRN_ASSIGN(Node node, changed(*this, *top.node, top.origin, top.level, changes));
  top.node = std::make_shared<const Node>(std::move(node));
  return with_root(std::move(top));
}

Index Index::with_counts(TierCounts counts) const {
  Index counted = *this;
  counted.counts_ = std::make_shared<const TierCounts>(std::move(counts));
  return counted;
}

std::uint64_t Index::memory_bytes() const { return bytes_under(*root_.node); }

Node node_over(const Box& cells, Vec3i origin, int level, const KeyOfCell& key_of) {
  const Box touched = cells.at_tier(level_shift(level));
  Node node;
  for (int number = 0; number < kChildren; ++number) {
    const Vec3i cell = origin + child_position(number);
    if (!touched.contains(cell)) continue;
    const Box whole = cell_box(cell, level);
    const Box own = cells.clipped(whole);
    node.occupied |= std::uint64_t{1} << number;
    Slot& slot = node.children.emplace_back();
    slot.content = key_of(cell, level);
    slot.bounds = {own.min - whole.min, own.max - whole.min};
    slot.voxels = kUncounted;
  }
  node.children.shrink_to_fit();
  return node;
}

Index::Root root_over(const Box& cells, const KeyOfCell& key_of) {
  if (cells.empty()) return {};
  int level = 0;
  Box top = cells.at_tier(kChunkShift);
  for (; !Box{top.min, top.min + 3}.contains(top); ++level) top = top.at_tier(2);
  return {std::make_shared<const Node>(node_over(cells, top.min, level, key_of)), level, top.min};
}

Result<Index> with_each(const Index& index, std::span<const Vec3i> indices,
                        const std::function<Result<std::optional<Chunk>>(Vec3i)>& make) {
  std::vector<std::optional<Chunk>> made(indices.size());
  CAIRN_TRY(parallel_for(indices.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(made[i], make(indices[i]));
    return {};
  }));
  std::vector<PlacedChunk> changes;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (std::optional<Chunk>& chunk = made[i]) changes.push_back({indices[i], std::move(*chunk)});
  }
  return index.with(std::move(changes));
}

}  // namespace cairn
