#pragma once

#include <map>

#include "platform/lock_file.hpp"
#include "store/cached_source.hpp"
#include "store/packer.hpp"
#include "store/tables.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// An open .cairn file, as a source with no cache. It is thread-safe. Its errors do not name the file.
class WorldFile final : public ChunkSource, public std::enable_shared_from_this<WorldFile> {
 public:
  using Work = std::function<Result<void>(Tables&)>;

  /// Whether the bytes, or the file, start with SQLite's signature.
  static bool is_database(Bytes bytes);
  static bool is_database_file(const std::filesystem::path& path);

  static Result<std::shared_ptr<WorldFile>> open(const std::filesystem::path& path);

  /// Opens a file for reading many records quickly. It holds one lock from the first read on, so writers wait until it
  /// is closed.
  static Result<std::shared_ptr<WorldFile>> open_with_read_lock(const std::filesystem::path& path);

  /// Wraps a database that only this connection uses.
  static std::shared_ptr<WorldFile> over(std::unique_ptr<Database> database);

  Result<Chunk> load_chunk(StoredKey key) override;
  Result<NodePtr> load_node(StoredKey key) override;

  /// Loads a chunk with the material ids of another table.
  Result<Chunk> load_chunk(StoredKey key, const MaterialNames& names);

  /// Returns a record's compressed frame, after verifying its checksum.
  Result<Blob> frame(StoredKey key);

  /// Returns a record, decompressed.
  Result<Buffer> plain(StoredKey key);

  /// Each is one transaction. `work` must load nothing from this source.
  Result<void> read(const Work& work);
  Result<void> write(const Work& work);

  /// Makes the caller the one writer until the lock is destroyed. Never waits.
  Result<LockFile> lock_for_writing() const;
  static Result<LockFile> lock_for_writing(const std::filesystem::path& path);

  /// While the result lives, no writer in any program frees what this generation's states use. To be sure that nothing
  /// was freed already, call it within the transaction that read the generation.
  Result<std::shared_ptr<void>> pin(std::uint64_t generation);

  /// Whether any program has pinned a generation before this one.
  static bool is_pinned_before(const LockFile& writer, std::uint64_t generation);

  /// The materials that loaded chunks refer to. The table only grows, so an id keeps its meaning.
  std::shared_ptr<const MaterialNames> names() const;
  void add_names(const MaterialNames& more);

  Packer& packer() { return packer_; }

 private:
  void unpin(std::uint64_t generation);

  std::filesystem::path path_;
  Pool<Database> connections_;
  Packer packer_;

  mutable std::mutex mutex_;  // Guards the members below.
  std::shared_ptr<const MaterialNames> names_ = std::make_shared<const MaterialNames>();
  std::optional<LockFile> pins_;
  std::map<std::uint64_t, int> pin_counts_;
};

/// Listing thousands of materials would be most of the cost of a small step, so a step may leave its counts out. Fewer
/// than this many consecutive steps may do so.
inline constexpr std::uint64_t kStepsBetweenCounts = 64;

/// A file behind a cache that takes a third of the memory cap.
struct Store {
  /// Fails if the cap is too low.
  static Result<void> check_cap(std::uint64_t memory_cap);

  Store(std::shared_ptr<WorldFile> opened, std::uint64_t cap);

  /// Returns the file that backs an index, or null.
  static WorldFile* file_of(const Index& index);

  /// Decodes one step's state. `pin` keeps its records from being freed while any of its tiers lives.
  Result<WorldState> state(Bytes encoded, std::uint64_t step, std::shared_ptr<void> pin) const;

  struct Current {
    Header header;
    WorldState state;
  };

  /// Reads the materials and the current step.
  Result<Current> current() const;

  /// If `state` is endless, gives the cache its generator: this one, or else the built-in one of its name, if any.
  Result<void> attach(const WorldState& state, std::shared_ptr<const TieredGenerator> generator) const;

  /// Returns `state` with counts that are updated from those of `known`. A tier gets none if damage prevents counting.
  static Result<WorldState> with_counts_from(const WorldState& known, WorldState state);

  std::shared_ptr<WorldFile> file;
  std::shared_ptr<CachedSource> cache;
  std::uint64_t memory_cap;
};

/// Prefixes the message of an error with the file's name, unless it already starts with that.
template <typename T>
Result<T> named(const std::filesystem::path& path, Result<T> result) {
  const std::string prefix = path.string() + ": ";
  if (!result && !result.error().message.starts_with(prefix)) result.error().message.insert(0, prefix);
  return result;
}

}  // namespace cairn
