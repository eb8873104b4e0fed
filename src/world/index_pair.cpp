#include "world/index_pair.hpp"

#include "base/error.hpp"

namespace cairn {
namespace {

/// Whether `slot` is far more generated ground than edits can have replaced with `other`, which is then no version of
/// it.
bool is_past_any_edit(const Slot& slot, const Slot& other) {
  constexpr double kMostColumns = 16384.0 * 16384;
  if (!slot.is_unmade() || !(other.is_uniform() || other.is_unmade())) return false;
  const Vec3d size = Vec3d(slot.bounds.max - slot.bounds.min) + 1.0;
  return size.x * size.z > kMostColumns;
}

struct PairWalk {
  const Index& before;
  const Index& after;
  const DifferenceVisitor& visit;
  bool one_source = before.source() == after.source();
  bool one_generator = have_one_generator(before, after);

  bool are_same(const Slot& a, const Slot& b) const {
    return is_same(a, b, one_source || (one_generator && a.is_unmade()));
  }

  Result<void> walk(Vec3i cell, int level, const Slot& a, const Slot& b) const {
    CAIRN_ASSIGN(const bool deeper, visit(cell, level, a, b));
    if (!deeper || level == 0 || (a.is_uniform() && b.is_uniform())) return {};
    if (one_generator ? is_past_any_edit(a, b) || is_past_any_edit(b, a) : a.is_unmade() || b.is_unmade()) {
      return fail(ErrorCode::too_large,
                  "an endless world can be compared only with one from the same generator; crop both to a region");
    }
    CAIRN_ASSIGN(const NodePtr from, before.children(a, level, cell));
    CAIRN_ASSIGN(const NodePtr to, after.children(b, level, cell));
    return walk_children(cell * 4, level - 1, *from, *to);
  }

  Result<void> walk_children(Vec3i origin, int level, const Node& from, const Node& to) const {
    auto old = from.children.begin();
    auto now = to.children.begin();
    for (std::uint64_t left = from.occupied | to.occupied; left != 0; left &= left - 1) {
      const int number = std::countr_zero(left);
      const Slot& a = (from.occupied >> number & 1) != 0 ? *old++ : kAirSlot;
      const Slot& b = (to.occupied >> number & 1) != 0 ? *now++ : kAirSlot;
      if (!are_same(a, b)) CAIRN_TRY(walk(origin + child_position(number), level, a, b));
    }
    return {};
  }
};

}  // namespace

bool is_same(const Slot& a, const Slot& b, bool one_source) {
  if (a.content.index() != b.content.index()) return false;
  if (const Chunk* chunk = std::get_if<Chunk>(&a.content)) return chunk->is_same(std::get<Chunk>(b.content));
  if (const NodePtr* node = std::get_if<NodePtr>(&a.content)) return *node == std::get<NodePtr>(b.content);
  return one_source && std::get<StoredKey>(a.content) == std::get<StoredKey>(b.content);
}

bool have_one_generator(const Index& a, const Index& b) {
  const auto endless = [](const Index& index) {
    return index.source() != nullptr ? index.source()->endless() : nullptr;
  };
  return endless(a) != nullptr && endless(b) != nullptr && *endless(a) == *endless(b);
}

Index raised(const Index& index, int level) {
  Index::Root root = index.root();
  while (root.level < level) {
    const Box cells{root.origin, root.origin + 3};
    Node top;
    for (int number = 0; number < kChildren; ++number) {
      const Vec3i parent = (root.origin >> 2) + child_position(number);
      if (!cells.at_tier(2).contains(parent)) continue;
      Node node;
      for (int child = 0; child < kChildren; ++child) {
        const Vec3i cell = parent * 4 + child_position(child);
        if (cells.contains(cell)) node.add(child, root.node->at(child_number(cell - root.origin)));
      }
      top.add(number, Slot::of(std::move(node), root.level + 1));
    }
    root = {std::make_shared<const Node>(std::move(top)), root.level + 1, root.origin >> 2};
  }
  return index.with_root(std::move(root));
}

std::vector<Vec3i> top_cells(const Index& a, const Index& b) {
  std::vector<Vec3i> cells;
  for_each_bit(a.root().node->occupied, [&](int number) { cells.push_back(a.root().origin + child_position(number)); });
  for_each_bit(b.root().node->occupied, [&](int number) {
    const Vec3i cell = b.root().origin + child_position(number);
    if (a.root().at(cell).is_air()) cells.push_back(cell);
  });
  std::ranges::sort(cells, CellOrder{});
  return cells;
}

Result<void> for_each_difference(const Index& before, const Index& after, const DifferenceVisitor& visit) {
  if (const Index::Root& root = before.root(); root.level == after.root().level && root.origin == after.root().origin)
    return PairWalk{before, after, visit}.walk_children(root.origin, root.level, *root.node, *after.root().node);
  const int level = std::max(before.root().level, after.root().level);
  const Index from = raised(before, level);
  const Index to = raised(after, level);
  const PairWalk pair{from, to, visit};
  for (const Vec3i cell : top_cells(from, to)) {
    const Slot& old = from.root().at(cell);
    const Slot& now = to.root().at(cell);
    if (!pair.are_same(old, now)) CAIRN_TRY(pair.walk(cell, level, old, now));
  }
  return {};
}

Result<std::vector<Vec3i>> changed_chunks(const Index& before, const Index& after) {
  std::vector<Vec3i> places;
  CAIRN_TRY(for_each_difference(before, after, [&](Vec3i cell, int level, const Slot& old, const Slot& now) {
    if (level == 0 || (old.is_uniform() && now.is_uniform()))
      for_each_cell(cell_box(cell, level).at_tier(kChunkShift), [&](Vec3i place) { places.push_back(place); });
    return Result<bool>(true);
  }));
  return places;
}

}  // namespace cairn
