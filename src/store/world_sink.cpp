#include "store/world_sink.hpp"

#include "base/error.hpp"
#include "lod/ladder.hpp"
#include "store/streamed_ladder.hpp"
#include "world/derive_colors.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t kMaxCoarseChunks = 1 << 21;

/// The size of a chunk whose cells all differ.
constexpr std::uint64_t kLargestChunkBytes = 160 << 10;

/// Reading takes this share of the progress, and the coarser tiers take the rest.
constexpr double kReadingShare = 0.75;

}  // namespace

Result<std::uint64_t> count_coarse_chunks(std::vector<Vec3i> places) {
  Box bounds;
  for (const Vec3i place : places) bounds = bounds.joined(chunk_box(place));
  std::uint64_t count = 0;
  for (int tier = 1; tier < tier_count_for(bounds); ++tier) {
    for (Vec3i& place : places) place >>= 1;
    std::ranges::sort(places, CellOrder{});
    places.erase(std::ranges::unique(places).begin(), places.end());
    if (count += places.size(); count > kMaxCoarseChunks) {
      return fail(ErrorCode::too_large,
                  "its voxels are so scattered that the coarser tiers pass the limit of {} chunks", kMaxCoarseChunks);
    }
  }
  return count;
}

WorldSink::WorldSink(WorldState state, const OpenOptions& options) : state_(std::move(state)), options_(options) {
  state_.lod_rule = options.lod_rule.value_or(LodRule::silhouette);
  state_.memory_cap = options.max_memory;
}

std::size_t WorldSink::batch_size() const {
  return std::clamp<std::uint64_t>(options_.max_memory / 4 / kLargestChunkBytes, 16, 4096);
}

void WorldSink::grow_materials(MaterialNames::Table table) {
  if (table->size() == state_.materials().size()) return;
  state_.material_table = table;
  if (file_ != nullptr) file_->grow_materials(std::move(table));
}

Result<void> WorldSink::put(std::vector<PlacedChunk> chunks) {
  std::uint64_t added = 0;
  for (const PlacedChunk& placed : chunks) added += 4 * sizeof(Slot) + placed.chunk.memory_bytes();
  CAIRN_ASSIGN(Index grown, index().with(std::move(chunks)));
  return replace_index(std::move(grown), added);
}

Result<void> WorldSink::put_metadata(MetadataLeaves leaves) {
  std::uint64_t added = 0;
  for (const auto& [kind, chunks] : leaves) {
    for (const PlacedChunk& placed : chunks) added += 4 * sizeof(Slot) + placed.chunk.memory_bytes();
  }
  CAIRN_TRY(import_metadata(state_, std::move(leaves)));
  return replace_index(index(), added);
}

Result<void> WorldSink::derive_colors() {
  CAIRN_ASSIGN(const std::vector<Vec3i> places, index().chunks_in());
  for (std::size_t first = 0; first < places.size(); first += batch_size()) {
    const auto batch = std::span(places).subspan(first, std::min(batch_size(), places.size() - first));
    CAIRN_ASSIGN(Index colored, cairn::derive_colors(index(), batch, index(), state_.materials()));
    CAIRN_TRY(replace_index(std::move(colored), batch.size() * kLargestChunkBytes / 4));
  }
  return {};
}

Result<void> WorldSink::replace_index(Index index, std::uint64_t added) {
  state_.tiers[0] = std::move(index);
  held_bytes_ += added;
  if (file_ != nullptr) return spill();
  // The running sum counts replaced chunks too, so it only says when to measure.
  if (held_bytes_ <= options_.max_memory / 4) return {};
  held_bytes_ = this->index().memory_bytes();
  for (const auto& [kind, tree] : state_.metadata) held_bytes_ += tree.memory_bytes();
  return held_bytes_ > options_.max_memory / 5 ? spill() : Result<void>();
}

Result<void> WorldSink::spill() {
  if (file_ == nullptr) {
    // The world is often on its way into another file, which has a cache too.
    const std::uint64_t cap = std::max(options_.max_memory / 2, kLeastMaxMemory);
    CAIRN_ASSIGN(file_, NewWorld::create_temporary(state_.material_table, cap));
  }
  CAIRN_ASSIGN(state_.tiers[0], file_->add_tier(index(), 0));
  return file_->add_metadata(state_);
}

Result<void> WorldSink::report(std::string stage, double done, double total) const {
  return ProgressRange{options_.progress, std::move(stage), 0, kReadingShare}.report(done, total);
}

Result<WorldState> WorldSink::finish() {
  constexpr std::uint64_t kLeastChunkBytes = 512;
  CAIRN_ASSIGN(const std::uint64_t coarse_chunks, index().chunks_in().and_then(count_coarse_chunks));
  if (file_ == nullptr && coarse_chunks * kLeastChunkBytes <= options_.max_memory / 8) return std::move(state_);
  CAIRN_TRY(spill());
  if (!options_.full_detail_only) {
    CAIRN_ASSIGN(state_, with_ladder(*file_, std::move(state_), {options_.progress, "", 0, kReadingShare}));
  }
  return keeping_open(file_, std::move(state_));
}

}  // namespace cairn
