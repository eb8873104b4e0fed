#pragma once

// Builds the tiers while they stream into a new file, in blocks of 4x4x4 chunks. A block is made soon after the last
// block that it depends on was written, while their chunks are still in the cache, so few are decoded again. Blocks are
// made in parallel and written in a fixed order, so the file is the same at any thread count and memory cap.

#include "store/new_world.hpp"

namespace cairn {

/// Slots of one level, with their cells.
using Blocks = std::vector<std::pair<Vec3i, Slot>>;

/// Builds an index from blocks of level 1.
Index tree_over(Blocks blocks, std::shared_ptr<ChunkSource> source, int tier);

/// Lists all the blocks of `index`, in order. It is the reverse of `tree_over`.
Result<Blocks> blocks_of(const Index& index);

/// A block whose chunks are compressed, and ready to write.
struct PackedBlock {
  Vec3i cell{};
  Node node;                          ///< The chunks that it holds in memory are cached once they are written.
  std::vector<EncodedChunk> records;  ///< One for each child. That of a uniform chunk is empty.
};

/// Compresses the chunks of `node`, which are all in memory. It is thread-safe.
Result<PackedBlock> pack_block(NewWorld& world, Vec3i cell, Node node);

/// Writes blocks that are not empty, and moves their records away.
Result<Blocks> write_packed_blocks(NewWorld& world, std::span<PackedBlock> blocks);

/// Orders cells of level 1 in narrow strips, so that a column's neighbours follow it closely. The cells of one column
/// are adjacent.
struct StripOrder {
  bool operator()(Vec3i a, Vec3i b) const;
};

/// The input to `write_with_ladder`: full detail in *pieces*, each of which is some blocks of one column.
struct FullDetail {
  /// Writes a piece, and returns its blocks from the lowest up. It runs on the calling thread, for one piece after
  /// another.
  using Write = std::function<Result<Blocks>()>;

  std::vector<Vec3i> pieces;  ///< A cell in the column of each piece, in `StripOrder`.

  /// Does the costly work for the piece with this number. It is called from many threads at once.
  std::function<Result<Write>(std::size_t)> prepare;

  /// The most memory that a prepared piece or a coarser block takes. The default is for a block of noise.
  std::uint64_t job_bytes = 10 << 20;

  /// If pieces may be larger than that, this returns an estimate of the largest.
  std::function<std::uint64_t()> largest_piece{};

  Index counted{};                ///< If this tree has counts, they are those of full detail.
  bool has_coarser_tiers = true;  ///< Without them, full detail is not counted either.
};

/// Roughly the share of the time of `write_with_ladder` that has passed when the last piece is written.
inline constexpr double kPiecesShare = 0.95;

/// Writes full detail and the tiers that `build_ladder` would make of it, counts them all, and returns `state` with
/// them. The pieces report their own progress, and that of the rest goes on from the end of `progress_range`.
Result<WorldState> write_with_ladder(NewWorld& world, WorldState state, const FullDetail& full_detail,
                                     const ProgressRange& progress_range);

/// Works like `write_with_ladder` for a `state` with one tier, which is stored already.
Result<WorldState> with_ladder(NewWorld& world, WorldState state, const ProgressRange& progress_range);

}  // namespace cairn
