#include "world/index_pair.hpp"

#include <set>

#include "base/error.hpp"

namespace cairn {
namespace {

struct PairWalk {
  const Index& before;
  const Index& after;
  const DifferenceVisitor& visit;

  Result<void> walk(Vec3i cell, int level, const Slot& a, const Slot& b) const {
    if (is_same(a, b, before.source() == after.source())) return {};
    CAIRN_ASSIGN(const bool deeper, visit(cell, level, a, b));
    if (!deeper || level == 0 || (a.is_uniform() && b.is_uniform())) return {};
    CAIRN_ASSIGN(const NodePtr from, before.children(a, level, cell));
    CAIRN_ASSIGN(const NodePtr to, after.children(b, level, cell));
    for (int number = 0; number < kChildren; ++number) {
      CAIRN_TRY(walk(cell * 4 + child_position(number), level - 1, from->at(number), to->at(number)));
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
  std::set<Vec3i, CellOrder> cells;
  for (const Index::Root* root : {&a.root(), &b.root()}) {
    for_each_bit(root->node->occupied, [&](int number) { cells.insert(root->origin + child_position(number)); });
  }
  return {cells.begin(), cells.end()};
}

Result<void> for_each_difference(const Index& before, const Index& after, const DifferenceVisitor& visit) {
  const int level = std::max(before.root().level, after.root().level);
  const Index from = raised(before, level);
  const Index to = raised(after, level);
  const PairWalk pair{from, to, visit};
  for (const Vec3i cell : top_cells(from, to))
    CAIRN_TRY(pair.walk(cell, level, from.root().at(cell), to.root().at(cell)));
  return {};
}

}  // namespace cairn
