#pragma once

// What publishing remembers of a Minecraft world between runs. It tells of hidden blocks, so it is never in the site.

#include <filesystem>
#include <map>
#include <set>

#include "publish/block_column.hpp"
#include "publish/border.hpp"
#include "site/pack.hpp"

namespace cairn::published {

struct ColumnRecord {
  std::uint64_t stamp = 0;  ///< These are as in `BlockColumn`.
  std::uint64_t damage_stamp = 0;
  ChunkCounts counts{};
  std::vector<MaterialName> materials{};  ///< Those that are published.
  Borders borders{};
};

/// Keeps the records of columns in a file for each *area*, which is the 16 x 16 columns of one region of the game. It
/// is for one thread.
class ColumnCache {
 public:
  using Records = std::map<Vec3i, ColumnRecord, CellOrder>;

  static constexpr Vec3i area_of(Vec3i column) { return column >> 4; }

  /// Creates an empty cache, whose files will be in `folder`.
  explicit ColumnCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Reads what `save` left with the same settings, and returns the head that it was given, if there is any such.
  std::optional<PackName> load(std::uint64_t settings);

  /// Also removes the files of earlier runs.
  Result<void> save(std::uint64_t settings, const PackName& head);

  std::vector<Vec3i> areas() const;

  /// An area's *signature* stands for its files as they were when it was last read whole. It is 0 if that is unknown.
  std::uint64_t signature(Vec3i area) const;
  void set_signature(Vec3i area, std::uint64_t signature) { areas_[area].signature = signature; }

  /// What these three return is valid until `trim`. `find` returns null for a column that has no record.
  Result<const Records*> records_of(Vec3i area);
  Result<const ColumnRecord*> find(Vec3i column);
  Result<ColumnRecord*> change(Vec3i column);
  Result<void> erase(Vec3i column);

  /// Writes out the areas that were used longest ago, if there are many in memory.
  Result<void> trim();

  struct Totals {
    ChunkCounts counts{};
    std::set<MaterialName> materials{};
  };
  Result<Totals> totals();

 private:
  struct Area {
    std::uint64_t signature = 0;
    std::uint64_t hash = 0;  ///< That of its file, or 0 if it has none.
    Totals totals{};
    bool is_loaded = false;
    bool is_changed = false;
    std::uint64_t last_used = 0;
    Records records{};
  };

  std::filesystem::path path_of(Vec3i place, const Area& area) const;
  Result<Area*> loaded(Vec3i place);
  Result<void> flush(Vec3i place, Area& area);
  Result<void> flush_all();

  std::filesystem::path folder_;
  std::map<Vec3i, Area, CellOrder> areas_;
  std::set<Vec3i, CellOrder> in_memory_;
  std::uint64_t clock_ = 0;
  Packer packer_;
};

}  // namespace cairn::published
