#pragma once

#include "site/chunk_pack.hpp"
#include "site/head.hpp"
#include "store/new_world.hpp"

namespace cairn::published {

/// Receives each pack, on any thread and in no set order.
using PackSink = std::function<Result<void>(const PackName&, Bytes file)>;

/// The slots of one pack of chunks.
using Quarter = std::array<Slot, kQuarterChunks>;

/// The position of a quarter's chunk from its corner. The highest come first.
constexpr Vec3i position_in_quarter(std::size_t number) { return {number & 1, 3 - (number >> 2), number >> 1 & 1}; }
constexpr Vec3i corner_of_quarter(Vec3i chunk) { return {chunk.x & ~1, chunk.y & ~3, chunk.z & ~1}; }

/// Turns a world into packs. The same voxels always give the same packs, however they came about.
class PackWriter {
 public:
  /// `source` gives out the keys, and must have the materials of all that is written. With `Coding::modelled`, full
  /// detail still has the quicker coding, because a moving camera waits for it.
  PackWriter(std::shared_ptr<PackSource> source, PackSink sink, Coding coding)
      : source_(std::move(source)), sink_(std::move(sink)), coding_(coding) {}

  const std::shared_ptr<PackSource>& source() const { return source_; }

  /// These two are thread-safe. The source keeps a quarter's chunks for a while if `is_needed_again`.
  Result<Quarter> write_quarter(int tier, Vec3i corner, std::span<const Chunk, kQuarterChunks> chunks,
                                bool is_needed_again);
  Result<PackName> write(PackName place, const PackContent& content);

  /// Writes a tier's nodes, and its chunks too unless they are from this writer's source. `progress` is told each
  /// count of cells that is done.
  Result<Index> write_tier(const Index& index, int tier,
                           const std::function<Result<void>(std::uint64_t)>& progress = {});

  /// Writes the head of a world whose tiers came from `write_tier`, with the objects and lights of `scene`.
  Result<PackName> write_head(const WorldState& world, std::span<const Material> materials,
                              const Scene& scene = Scene(), const ModelWriter& write_model = {});

 private:
  struct TierJob {
    const Index& index;
    int tier;
    const std::function<Result<void>(std::uint64_t)>& progress;
  };

  Result<Node> write_chunks(const TierJob& job, const Node& node, Vec3i origin);
  Result<Node> write_nodes(const TierJob& job, const Node& node, Vec3i origin, int level);

  std::shared_ptr<PackSource> source_;
  PackSink sink_;
  Coding coding_;
};

/// Writes every tier of `world` as it is, and returns the head.
Result<PackName> write_world(const WorldState& world, const PackSink& sink, const ProgressRange& progress,
                             const Scene& scene = Scene(), const ModelWriter& write_model = {});

/// Returns the pack of an object's model.
Result<PackContent> pack_model(const WorldState& world);

}  // namespace cairn::published
