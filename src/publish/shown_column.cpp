#include "publish/shown_column.hpp"

#include "base/error.hpp"
#include "blocks/block_traits.hpp"
#include "formats/common/cursor.hpp"
#include "world/chunk_draft.hpp"

namespace cairn::published {
namespace {

/// The void goes down to the floor of today's overworld, unless a column stands on a floor at or below 0.
constexpr int kVoidLayer = -2;

/// The game's own limit is an eighth of this.
constexpr int kMostLayers = 1024;

}  // namespace

Material filler_of(std::string_view dimension) {
  BlockState state{"minecraft:stone", {}};
  if (dimension == "nether") state.name = "minecraft:netherrack";
  if (dimension == "end") state.name = "minecraft:end_stone";
  return material_of(state, traits_of(state));
}

Result<void> ShownColumn::read() {
  CAIRN_ASSIGN(blocks_, source_.read(place_));
  const Vec3i corner = place_ * kChunkSize;
  const Box& region = disclosure_.region;
  const Box footprint =
      moved(chunk_box(place_).clipped({{region.min.x, 0, region.min.z}, {region.max.x, kChunkSize - 1, region.max.z}}),
            -corner);
  for (std::size_t part = 0; part < blocks_->parts.size(); ++part) {
    const Box cells = cells_of_part(part).clipped(footprint);
    if (!blocks_->parts[part].exists || cells.empty()) continue;
    known_ |= box_mask(cells);
    lowest_layer_ = std::min(lowest_layer_, blocks_->parts[part].floor >> kChunkShift);
  }
  if (disclosure_.keep_hidden || known_.none()) return {};

  // The region's top and bottom play no part, so cropping the ground away uncovers nothing.
  const int lowest = lowest_layer_ <= 0 ? lowest_layer_ : kVoidLayer;
  const int highest = std::max(blocks_->highest_layer, lowest - 1);
  if (highest - lowest >= kMostLayers) {
    return fail(ErrorCode::too_large,
                "the world is over {} blocks high at x = {}, z = {}; only PublishOptions::keep_hidden can publish it",
                with_commas(std::uint64_t{kMostLayers} * kChunkSize), corner.x, corner.z);
  }
  const auto openings = [this](int y) {
    return layer(y).and_then([&](const Chunk& chunk) -> Result<Openings> { return finder_.of(chunk); });
  };
  CAIRN_ASSIGN(const bool is_roofed, has_roof());
  CAIRN_ASSIGN(sight_, Sight::of({openings, lowest, highest, ~known_, is_roofed}));
  return {};
}

Result<Chunk> ShownColumn::layer(int y) {
  if (y < lowest_layer_ || y > blocks_->highest_layer) return Chunk();
  if (const auto known = layers_.find(y); known != layers_.end()) return known->second;
  CAIRN_ASSIGN(Chunk chunk, blocks_->layer(y));
  return layers_[y] = std::move(chunk);
}

/// A dimension of a data pack or a mod has a roof where most stacks end in bedrock.
Result<bool> ShownColumn::has_roof() {
  const std::string& dimension = source_.dimension();
  if (dimension == "overworld" || dimension == "end" || dimension == "nether") return dimension == "nether";
  int lead = 0;
  for (int sample = 0; sample < 16; ++sample) {
    const int x = sample % 4 * 8 + 4;
    const int z = sample / 4 * 8 + 4;
    for (int y = blocks_->highest_layer; y >= lowest_layer_ && known_.words[column_number(x, z)] != 0; --y) {
      CAIRN_ASSIGN(const Chunk chunk, layer(y));
      const std::uint32_t solid = chunk.column(x, z, Layer::opaque);
      if (solid == 0) continue;
      const Voxel top = chunk.at({x, 31 - std::countl_zero(solid), z});
      lead += top.is_material() && source_.material(top.material_id()).block == "minecraft:bedrock" ? 1 : -1;
      break;
    }
  }
  return lead > 0;
}

Result<Borders> ShownColumn::look(const Facing& facing) {
  if (!sight_) return Borders{};
  CAIRN_TRY(sight_->enter(facing));
  return sight_->borders();
}

Result<Chunk> ShownColumn::shown_layer(int y, const Facing& facing) {
  const Box whole = chunk_box({place_.x, y, place_.z});
  const Box cropped = moved(whole.clipped(disclosure_.region), -whole.min);
  const ChunkMask kept = known_ & box_mask(cropped);
  ChunkMask shown = kept;
  if (sight_) {
    CAIRN_ASSIGN(shown, sight_->shown(y, facing));
    shown &= kept;
  }
  ChunkMask filled;
  for (std::size_t part = 0; part < blocks_->parts.size(); ++part) {
    Box cells = cells_of_part(part);
    cells.min.y = static_cast<int>(
        std::clamp<std::int64_t>(std::int64_t{blocks_->parts[part].floor} - whole.min.y, 0, kChunkSize));
    if (!cells.empty()) filled |= box_mask(cells);
  }
  filled &= kept & ~shown;
  if (filled == ChunkMask::all()) return Chunk(source_.filler());

  CAIRN_ASSIGN(Chunk blocks, shown.none() ? Result<Chunk>(Chunk()) : layer(y));
  if (shown == ChunkMask::all()) return blocks;
  ChunkDraft draft(std::move(blocks));
  if (const ChunkMask cleared = ~(shown | filled); !cleared.none()) draft.fill(cleared, Voxel{});
  draft.fill(filled, source_.filler());
  return draft.finish();
}

Result<std::vector<PlacedChunk>> ShownColumn::chunks(const Facing& facing) {
  std::vector<PlacedChunk> placed;
  const Box layers = disclosure_.region.at_tier(kChunkShift);
  for (int y = std::max(lowest_layer_, layers.min.y); y <= std::min(blocks_->highest_layer, layers.max.y); ++y) {
    CAIRN_ASSIGN(Chunk chunk, shown_layer(y, facing));
    if (!chunk.is_air()) placed.push_back({{place_.x, y, place_.z}, std::move(chunk)});
  }
  return placed;
}

}  // namespace cairn::published
