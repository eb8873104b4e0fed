#pragma once

#include <variant>

#include "cairn/progress.hpp"
#include "store/tree_writer.hpp"

namespace cairn {

/// Maps the progress of one stage to the range from `first` to `last` of the whole job's progress.
struct ProgressRange {
  const ProgressCallback& callback;
  std::string stage;
  double first = 0;
  double last = 1;

  /// Fails if the callback cancels the job.
  Result<void> report(double done, double total) const;
};

/// A .cairn file that is being made. It has no name until `finish`, so an error or a signal leaves nothing behind.
class NewWorld {
 public:
  struct Options {
    IfExists if_exists = IfExists::refuse;
    std::uint64_t memory_cap = kDefaultMaxMemory;
    bool holds_lock = false;              ///< Whether the caller is already the writer of the file to be replaced.
    bool drops_unused_materials = false;  ///< Materials with a palette index stay, for brushes and .vox files.
    bool was_coarse = false;              ///< Whether full detail was a coarser tier, and so may have looks.
    Blob* bytes = nullptr;                ///< If this is set, the file is made in memory, and `finish` puts it here.
  };

  static Result<std::unique_ptr<NewWorld>> create(const std::filesystem::path& path, MaterialNames::Table materials,
                                                  const Options& options);

  /// Creates a temporary file for a world that does not fit in memory. It is never finished.
  static Result<std::unique_ptr<NewWorld>> create_temporary(MaterialNames::Table materials, std::uint64_t memory_cap);

  /// A file on disk, or the database in memory that stands for one.
  using Output = std::variant<OutputFile, Database*>;

  NewWorld(std::filesystem::path path, Output output, std::optional<LockFile> lock, Store store,
           const Options& options);

  WorldFile& file() const { return *store_.file; }
  TreeWriter& writer() { return writer_; }
  std::shared_ptr<ChunkSource> source() const { return store_.cache; }
  CachedSource& cache() const { return *store_.cache; }
  std::uint64_t memory_cap() const { return store_.memory_cap; }

  std::shared_ptr<const MaterialNames> names() const { return store_.file->names(); }

  /// Extends the table of a world whose materials are found while it is written. `table` must start with the current
  /// one. The file gets only the materials that are given to `store_materials`, so their order of discovery does not
  /// matter.
  void grow_materials(MaterialNames::Table table);
  Result<void> store_materials(std::span<const Material> materials);

  Result<void> store_part_note(Bytes note);

  /// Writes `index`, and returns the same voxels backed by this file, with their counts if `index` has them.
  Result<Index> add_tier(const Index& index, int tier);

  /// Moves the metadata of `state` into this file. `finish` does that too.
  Result<void> add_metadata(WorldState& state);

  /// Stores a state whose tiers came from `add_tier` and have their counts, and puts the file in place.
  Result<void> finish(WorldState state);

 private:
  std::filesystem::path path_;
  bool drops_unused_materials_;
  Output output_;
  Blob* bytes_;
  std::optional<LockFile> lock_;  // The writer's lock on the file to be replaced.
  Store store_;
  std::uint64_t next_serial_ = 1;
  TreeWriter writer_;
  Index last_tier_;  // An import adds its growing tree again and again.
};

/// Returns `state`, whose tiers are stored in `world`, with tiers that keep that file open while any of them lives.
WorldState keeping_open(const std::shared_ptr<NewWorld>& world, WorldState state);

/// Writes `state` as a new file with no history. Errors start with the file's name.
Result<void> save_world(const WorldState& state, const std::filesystem::path& path, const NewWorld::Options& options,
                        const ProgressCallback& progress);

/// Works like `named` on the result of writing a new file, but skips errors about damage, which lies in the source.
Result<void> named_unless_damaged(const std::filesystem::path& path, Result<void> saved);

}  // namespace cairn
