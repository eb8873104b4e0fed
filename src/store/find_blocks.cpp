#include "base/error.hpp"
#include "base/parallel.hpp"
#include "blocks/block_pattern.hpp"
#include "cairn/find.hpp"
#include "store/new_world.hpp"

namespace cairn {
namespace {

/// A position takes 12 bytes, and the rest is room for the caller to print it.
constexpr std::uint64_t kCapPerPosition = 256;

constexpr auto kByXyz = [](Vec3i a, Vec3i b) { return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z); };

/// The materials of one tier that fit a pattern.
struct WantedBlocks {
  std::vector<bool> ids;
  StateHashes states;
  std::optional<std::uint64_t> cells;  ///< How many cells hold one, if the tier has counts.

  bool has(Voxel voxel) const {
    return voxel.is_material() && voxel.material_id() < ids.size() && ids[voxel.material_id()];
  }
};

WantedBlocks wanted_blocks(const BlockPattern& pattern, std::span<const Material> materials, const TierCounts* counts) {
  WantedBlocks wanted{.ids = std::vector<bool>(materials.size())};
  for (std::uint32_t id = 0; id < materials.size(); ++id) {
    if (materials[id].block.empty() || (counts != nullptr && !counts->materials.contains(id))) continue;
    const Result<BlockState> state = BlockState::parse(materials[id].block);
    if (!state || !pattern.fits(*state)) continue;
    wanted.ids[id] = true;
    wanted.states.push_back(hash_of_state(materials[id].block));
  }
  std::ranges::sort(wanted.states);
  if (counts == nullptr) return wanted;
  std::uint64_t cells = 0;
  for (const auto& [id, count] : counts->materials) cells += id < wanted.ids.size() && wanted.ids[id] ? count : 0;
  wanted.cells = cells;
  return wanted;
}

/// Keeps the lowest `limit` of the positions that it is given in any order, in amortised constant time for each.
class FirstPositions {
 public:
  explicit FirstPositions(std::uint64_t limit) : limit_(limit) {}

  /// False only if neither this position nor any later one can be among the first.
  bool may_take(Vec3i position) const { return limit_ != 0 && (!last_ || kByXyz(position, *last_)); }

  void add(Vec3i position) {
    if (!may_take(position)) return;
    kept_.push_back(position);
    if (kept_.size() >= (last_ ? 2 * limit_ : limit_)) trim();
  }

  std::vector<Vec3i> finish() && {
    if (kept_.size() > limit_) trim();
    std::ranges::sort(kept_, kByXyz);
    return std::move(kept_);
  }

 private:
  void trim() {
    std::ranges::nth_element(kept_, kept_.begin() + static_cast<std::ptrdiff_t>(limit_ - 1), kByXyz);
    kept_.resize(limit_);
    last_ = kept_.back();
  }

  std::uint64_t limit_;
  std::vector<Vec3i> kept_;
  std::optional<Vec3i> last_;
};

class BlockSearch {
 public:
  BlockSearch(const Index& index, WantedBlocks wanted, const Box& region, std::uint64_t limit)
      : index_(index),
        wanted_(std::move(wanted)),
        region_(region),
        knows_count_(wanted_.cells && region.contains(index.bounds())),
        first_(limit) {}

  Result<FoundBlocks> run(const ProgressRange& progress_range) && {
    if (wanted_.states.empty()) return FoundBlocks{};
    std::vector<Part> parts;
    CAIRN_TRY(gather(*index_.root().node, index_.root().origin, index_.root().level, parts));
    std::ranges::sort(parts, kByXyz, [](const Part& part) { return part.cells.min; });
    double done = 0;
    for (const Part& part : parts) {
      if (count_ == wanted_.cells || (knows_count_ && !first_.may_take(part.cells.min))) break;
      CAIRN_TRY(search(part));
      if (waiting_.size() >= kChildren) CAIRN_TRY(search_waiting());
      CAIRN_TRY(progress_range.report(++done, static_cast<double>(parts.size())));
    }
    CAIRN_TRY(search_waiting());
    return FoundBlocks{knows_count_ ? wanted_.cells.value_or(0) : count_, std::move(first_).finish()};
  }

 private:
  /// A cell of the index that is uniform, or of level 0 or 1.
  struct Part {
    Vec3i cell;
    int level;
    Slot slot;
    Box cells;  ///< Its bounds within the region.
  };

  Part part_at(Vec3i cell, int level, const Slot& slot) const {
    return {cell, level, slot, moved(slot.bounds, cell_box(cell, level).min).clipped(region_)};
  }

  Result<void> gather(const Node& node, Vec3i origin, int level, std::vector<Part>& parts) const {
    for (int number = 0; number < kChildren; ++number) {
      if (node.at(number).is_air()) continue;
      Part part = part_at(origin + child_position(number), level, node.at(number));
      if (part.cells.empty()) continue;
      if (level <= 1 || part.slot.is_uniform()) {
        parts.push_back(std::move(part));
        continue;
      }
      CAIRN_ASSIGN(const NodePtr children, index_.children(part.slot, level, part.cell));
      CAIRN_TRY(gather(*children, part.cell * 4, level - 1, parts));
    }
    return {};
  }

  Result<SummarizedNode> open_block(const Part& part) const {
    const StoredKey* key = std::get_if<StoredKey>(&part.slot.content);
    if (WorldFile* file = Store::file_of(index_); key != nullptr && file != nullptr) {
      Result<SummarizedNode> loaded = load_summarized(*file, *key);
      if (!loaded) return index_.located(loaded.error(), part.cell, 1);
      return loaded;
    }
    CAIRN_ASSIGN(const NodePtr children, index_.children(part.slot, 1, part.cell));
    return SummarizedNode{*children, {}};
  }

  Result<void> search(const Part& part) {
    if (part.slot.is_uniform()) {
      if (wanted_.has(std::get<Chunk>(part.slot.content).uniform())) add_box(part.cells);
      return {};
    }
    if (part.level == 0) {
      waiting_.push_back(part);
      return {};
    }
    CAIRN_ASSIGN(const SummarizedNode block, open_block(part));
    std::uint64_t candidates = block.summary.empty() ? ~std::uint64_t{0} : 0;
    for (const auto& [state, chunks] : block.summary) {
      if (std::ranges::binary_search(wanted_.states, state)) candidates |= chunks;
    }
    for (int number = 0; number < kChildren; ++number) {
      const Slot& slot = block.node.at(number);
      if (slot.is_air() || (!slot.is_uniform() && (candidates >> number & 1) == 0)) continue;
      const Part child = part_at(part.cell * 4 + child_position(number), 0, slot);
      if (!child.cells.empty()) CAIRN_TRY(search(child));
    }
    return {};
  }

  Result<void> search_waiting() {
    std::vector<ChunkMask> found(waiting_.size());
    CAIRN_TRY(parallel_for(waiting_.size(), [&](std::size_t i) -> Result<void> {
      const Part& part = waiting_[i];
      CAIRN_ASSIGN(const Chunk chunk, index_.load(part.slot, part.cell));
      const Vec3i corner = chunk_box(part.cell).min;
      found[i] = chunk.cells_where([&](Voxel voxel) { return wanted_.has(voxel); }) &
                 box_mask({part.cells.min - corner, part.cells.max - corner});
      return {};
    }));
    for (std::size_t i = 0; i < waiting_.size(); ++i) {
      const Vec3i corner = chunk_box(waiting_[i].cell).min;
      count_ += found[i].count();
      if (!first_.may_take(corner)) continue;
      found[i].for_each([&](int bit) { first_.add(corner + Vec3i(bit >> 5 & 31, bit & 31, bit >> 10)); });
    }
    waiting_.clear();
    return {};
  }

  void add_box(const Box& box) {
    using Wide = glm::vec<3, std::int64_t>;
    const glm::vec<3, std::uint64_t> size = Wide(box.max) - Wide(box.min) + std::int64_t{1};
    const std::uint64_t volume = size.x * size.y * size.z;
    count_ += volume;
    for (std::uint64_t i = 0; i < volume; ++i) {
      const Vec3i position = Wide(box.min) + Wide(i / size.z / size.y, i / size.z % size.y, i % size.z);
      if (!first_.may_take(position)) break;
      first_.add(position);
    }
  }

  const Index& index_;
  WantedBlocks wanted_;
  Box region_;
  bool knows_count_;
  FirstPositions first_;
  std::uint64_t count_ = 0;
  std::vector<Part> waiting_;  // Chunks, which are searched in parallel.
};

}  // namespace

Result<FoundBlocks> find_blocks(const Snapshot& world, std::string_view pattern, const FindOptions& options) {
  const Box region = options.region.value_or(Box::everywhere());
  CAIRN_ASSIGN(const Snapshot finite, world.is_endless() ? world.cropped(region) : world);
  const WorldState& state = Internals::state_for(finite, options.tier);
  CAIRN_ASSIGN(const Index* index, state.tier(options.tier));
  CAIRN_ASSIGN(const BlockPattern parsed, BlockPattern::parse(pattern, state.materials()));
  if (parsed.is_air())
    return fail(ErrorCode::invalid_argument, "air is not stored and has no end, so it cannot be listed");
  return BlockSearch(*index, wanted_blocks(parsed, state.materials(), index->counts()),
                     options.region ? region.at_tier(options.tier) : region,
                     std::min(options.limit, state.memory_cap / kCapPerPosition))
      .run({options.progress, "searching"});
}

}  // namespace cairn
