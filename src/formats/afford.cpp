#include "formats/afford.hpp"

#include "base/error.hpp"
#include "lod/ladder.hpp"
#include "world/world_builder.hpp"

namespace cairn {

Result<void> afford_chunk(const Chunk& chunk, Allowance& allowance) {
  if (chunk.is_air()) return {};
  const std::uint64_t bytes = chunk.memory_bytes();
  allowance.spend(1000 + 3 * bytes);
  return allowance.hold(256 + 2 * bytes);
}

Result<void> afford_scatter(std::span<const PlacedChunk> chunks, Allowance& allowance) {
  std::vector<Vec3i> places;
  Box bounds;
  for (const auto& [place, chunk] : chunks) {
    if (chunk.is_air()) continue;
    places.push_back(place);
    bounds = bounds.joined(chunk_box(place));
  }
  // A chunk that stands alone may have a parent of its own in every tier.
  for (int tier = 1; tier < tier_count_for(bounds); ++tier) {
    for (Vec3i& place : places) place >>= 1;
    std::ranges::sort(places, CellOrder{});
    places.erase(std::ranges::unique(places).begin(), places.end());
    CAIRN_TRY(allowance.work(places.size(), 2500));
    CAIRN_TRY(allowance.hold(places.size(), 1024));
  }
  return {};
}

Result<WorldState> afford_world(std::vector<PlacedChunk> chunks, std::vector<Material> materials,
                                Allowance& allowance) {
  CAIRN_TRY(afford_scatter(chunks, allowance));
  return build_world(std::move(chunks), std::move(materials));
}

}  // namespace cairn
