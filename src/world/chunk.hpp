#pragma once

#include <memory>

#include "base/bytes.hpp"
#include "world/brick.hpp"

namespace cairn {

/// An immutable block of 32x32x32 voxels. Copies share them. A uniform chunk, air included, owns no memory.
///
/// Any other chunk is one block of 64-bit words with no pointers in it: a table of the 64 bricks, a `Summary`, the
/// bricks' records, and a spare word. Positions may be in world coordinates, because only their low bits are used.
class Chunk {
 public:
  /// Creates a chunk of air.
  Chunk() = default;
  explicit Chunk(Voxel uniform) : uniform_(uniform) {}

  static constexpr std::size_t kMaxPayloadBytes = std::size_t{256} << 20;

  /// Makes a *payload chunk*, which carries bytes in place of voxels, so that an `Index` and a file can hold other data
  /// by position. It reports the given bounds and count, which must not be empty or 0, though every cell reads as air.
  static Chunk of_payload(Bytes payload, const Box& bounds, int count);

  /// Empty unless this is a payload chunk.
  Bytes payload() const;

  bool is_uniform() const { return words_ == nullptr; }
  bool is_air() const { return is_uniform() && uniform_.is_air(); }

  /// Returns the voxel that fills a uniform chunk.
  Voxel uniform() const { return uniform_; }

  /// The brick with this `child_number`.
  Brick brick(int number) const {
    if (is_uniform()) return Brick(uniform_);
    const std::uint64_t entry = words_[number];
    const Voxel fill = Voxel::from_bits(static_cast<std::uint32_t>(entry));
    return entry >> 32 == 0 ? Brick(fill) : Brick(&words_[static_cast<std::ptrdiff_t>(entry >> 32)], fill);
  }

  Voxel at(Vec3i cell) const {
    if (is_uniform()) return uniform_;
    const std::uint64_t entry = words_[brick_number(cell)];
    const Voxel fill = Voxel::from_bits(static_cast<std::uint32_t>(entry));
    if (entry >> 32 == 0) return fill;
    return Brick(&words_[static_cast<std::ptrdiff_t>(entry >> 32)], fill).at(cell_number(cell));
  }

  /// Returns the column at (x, z) as a mask with a bit for each y.
  std::uint32_t column(int x, int z, Layer layer = Layer::present) const;

  ChunkMask mask(Layer layer = Layer::present) const;

  /// The cells whose voxel passes `test`.
  template <typename Test>
  ChunkMask cells_where(Test&& test) const {
    if (is_uniform()) return test(uniform_) ? ChunkMask::all() : ChunkMask{};
    ChunkMask cells;
    for (int number = 0; number < kChildren; ++number) add_brick_part(cells, number, brick(number).cells_where(test));
    return cells;
  }

  /// Returns the tight bounds of the solid cells, in the chunk's own coordinates.
  Box bounds() const;
  int voxel_count() const;
  std::size_t memory_bytes() const;

  /// Whether it may have an uncoloured voxel with no derived colour.
  bool has_uncolored() const { return is_uniform() ? uniform_.is_uncolored() : summary().has_uncolored; }

  /// A chunk of a coarser tier may carry more chunks in its block, as channels that say how its cells look: see
  /// world/looks.hpp. Such a chunk is never uniform. A `ChunkDraft` leaves them out.
  bool has_looks() const { return looks_ != 0; }

  /// Returns air if the chunk has no such channel.
  Chunk look(int channel) const;

  /// Returns the same voxels with these channels in place of any others.
  Chunk with_looks(std::span<const Chunk> channels) const;

  /// One cell to write. `number` is `kBrickCells` times its `brick_number`, plus its `cell_number`.
  struct Write {
    std::uint32_t number = 0;
    Voxel voxel;
  };

  /// Returns the chunk with `writes` made in order, which must be sorted by brick. Each write's voxel becomes the one
  /// that it replaced. An uncoloured voxel leaves a derived colour as it is. This is the cheap way to change few cells.
  Chunk patched(std::span<Write> writes) const;

  /// Returns an address that is equal for copies of one chunk, and null for a uniform chunk.
  const void* identity() const { return words_.get(); }

  /// Whether the two are copies of one chunk. Chunks that were built separately differ here even if their voxels match.
  bool is_same(const Chunk& other) const { return words_ == other.words_ && uniform_ == other.uniform_; }

 private:
  friend class ChunkDraft;

  struct Summary {
    std::uint32_t words;
    std::uint16_t voxels;
    bool has_payload;  // Its length and its bytes then take the place of the records.
    bool has_uncolored;
    std::array<std::uint8_t, 4> min;
    std::array<std::uint8_t, 4> max;
  };
  static constexpr int kFirstRecord = kChildren + sizeof(Summary) / sizeof(std::uint64_t);

  /// Takes a table and records, with room left for the summary.
  static Chunk of_words(std::span<const std::uint64_t> words);

  /// Works like `of_words`, for a caller that knows all of the summary but its size.
  static Chunk of_words(std::span<const std::uint64_t> words, Summary totals);

  /// Returns all of the summary but its size, for a table and records.
  static Summary summarize(std::span<const std::uint64_t> words);

  Summary summary() const;

  // A table entry has the brick's fill in its low 32 bits, and its record's offset, or 0, in the high 32.
  std::shared_ptr<const std::uint64_t[]> words_;  // NOLINT(modernize-avoid-c-arrays): sized at run time.
  Voxel uniform_;
  // The offset of the channels' directory, or 0. It has their count, and then an entry for each, like a brick's.
  std::uint32_t looks_ = 0;
};

}  // namespace cairn
