#pragma once

// Numeric block ids before 1.13, when mods and the files themselves could give any block any id.

#include <map>
#include <optional>
#include <unordered_map>

#include "blocks/block_state.hpp"

namespace cairn::minecraft {

/// For the game's own blocks, this is 16 times the game's id plus the data value. Other blocks are numbered from
/// `kFirstModdedBlock`, and are meaningful only to the `LegacyBlocks` that assigned them.
using LegacyBlock = std::uint32_t;
inline constexpr LegacyBlock kFirstModdedBlock = 16 * 256;

/// Returns the id of a block of 1.12, given its name in that version without the namespace.
std::optional<int> legacy_id_of(std::string_view path);

/// A file's own names for its ids. An id that it lacks is the game's own.
using IdTable = std::map<std::uint32_t, std::string>;

/// Maps a file's ids to `LegacyBlock`s. It is not thread-safe.
class LegacyBlocks {
 public:
  /// `ids` must outlive it.
  explicit LegacyBlocks(const IdTable& ids) : ids_(&ids) {}

  LegacyBlock block(std::uint32_t id, std::uint32_t data) {
    if (id >= kUsualIds || data >= 16) return rare_block(id, data);
    if (usual_.empty()) usual_.resize(std::size_t{16} * kUsualIds, kUnassigned);
    LegacyBlock& known = usual_[16 * id + data];
    if (known == kUnassigned) known = assign_block(id, data);
    return known;
  }

  /// Whether the ids below 256 are the game's own, so that the caller can skip `block` for them.
  bool has_games_ids() const { return ids_->empty(); }

  /// Returns an exclusive upper bound on the blocks so far.
  std::size_t limit() const { return kFirstModdedBlock + modded_.size(); }

  /// `block` must be at least `kFirstModdedBlock`. A data value other than 0 becomes the property `data`.
  BlockState modded_state(LegacyBlock block) const;

 private:
  static constexpr std::uint32_t kUsualIds = 4096;
  static constexpr LegacyBlock kUnassigned = ~LegacyBlock{0};

  LegacyBlock rare_block(std::uint32_t id, std::uint32_t data);
  LegacyBlock assign_block(std::uint32_t id, std::uint32_t data);

  const IdTable* ids_;
  std::vector<LegacyBlock> usual_;
  std::unordered_map<std::uint64_t, LegacyBlock> rare_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> modded_;  // Ids with their data values.
};

}  // namespace cairn::minecraft
