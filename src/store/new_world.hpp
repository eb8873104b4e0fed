#pragma once

#include "cairn/progress.hpp"
#include "store/tree_writer.hpp"

namespace cairn {

/// One stretch of a job's progress.
struct Stretch {
  const ProgressCallback& callback;
  std::string stage;
  double first = 0;
  double last = 1;

  /// Fails if the job is to stop.
  Result<void> report(double done, double total) const;
};

/// A .cairn file that is being made. It has no name until `finish`, so an error or a signal leaves nothing behind.
class NewWorld {
 public:
  struct Options {
    IfExists if_exists = IfExists::refuse;
    std::uint64_t memory_cap = kDefaultMaxMemory;
    bool holds_lock = false;              ///< Whether the caller is already the writer of the file to be replaced.
    bool drops_unused_materials = false;  ///< Those with a palette index stay, as brushes and .vox files use them.
  };

  static Result<std::unique_ptr<NewWorld>> create(const std::filesystem::path& path, MaterialNames::Table materials,
                                                  const Options& options);

  /// For a world that does not fit in memory. It is in the folder for temporary files, and is never finished.
  static Result<std::unique_ptr<NewWorld>> create_temporary(MaterialNames::Table materials, std::uint64_t memory_cap);

  NewWorld(std::filesystem::path path, OutputFile output, std::optional<LockFile> lock, Store store,
           const Options& options);

  WorldFile& file() const { return *store_.file; }
  TreeWriter& writer() { return writer_; }
  std::shared_ptr<ChunkSource> source() const { return store_.cache; }

  std::shared_ptr<const MaterialNames> names() const { return store_.file->names(); }

  /// For a world whose materials are met on the way: `table` starts with all those so far. The file gets only those
  /// that are given to `store_materials`, so the order of their arrival leaves no trace.
  void grow_materials(MaterialNames::Table table);
  Result<void> store_materials(std::span<const Material> materials);

  Result<void> store_part_note(Bytes note);

  /// The same voxels, read from this file, with their counts if `index` has them.
  Result<Index> add_tier(const Index& index, int tier);

  /// Stores a state whose tiers came from `add_tier` and have their counts, and puts the file in place.
  Result<void> finish(const WorldState& state);

 private:
  std::filesystem::path path_;
  bool drops_unused_materials_;
  OutputFile output_;
  std::optional<LockFile> lock_;  // On the file to be replaced.
  Store store_;
  std::uint64_t next_serial_ = 1;
  TreeWriter writer_;
};

/// `state`, whose tiers are in `world`, with tiers that keep that file for as long as any of them lasts.
WorldState keeping_open(const std::shared_ptr<NewWorld>& world, WorldState state);

/// Writes `state` as a new file with no history. Errors start with the file's name.
Result<void> save_world(const WorldState& state, const std::filesystem::path& path, const NewWorld::Options& options,
                        const ProgressCallback& progress);

/// As `named`, for the outcome of writing a new file: damage is the source's, not that file's.
Result<void> named_unless_damaged(const std::filesystem::path& path, Result<void> saved);

}  // namespace cairn
