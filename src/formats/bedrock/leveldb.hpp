#pragma once

// A read-only reader of LevelDB databases. Stock LevelDB refuses Bedrock's compression, and would lock and rewrite the
// database.

#include <deque>
#include <functional>

#include "formats/bedrock/leveldb_block.hpp"
#include "formats/bedrock/leveldb_files.hpp"
#include "formats/bedrock/leveldb_manifest.hpp"

namespace cairn::bedrock {

/// The live tables of a database, and the records of its logs. It is thread-safe. Errors start with a file's path.
class LevelDb {
 public:
  struct LogEntry {
    std::string key;
    std::uint64_t sequence = 0;
    bool is_deletion = false;
    std::uint64_t offset = 0;  ///< Locates its value.
    std::size_t size = 0;
  };

  /// A damaged log, and how many runs of records it has lost.
  struct DamagedLog {
    std::string path;
    std::uint64_t count = 0;
  };

  LevelDb(minecraft::SaveFolder folder, std::uint64_t most_held)
      : files_(std::move(folder), most_held), most_held_(most_held) {}

  /// Reads the manifest and the logs. Call it once, first.
  Result<void> open();

  std::span<const Manifest::Table> tables() const { return manifest_.tables; }
  std::span<const LogEntry> log_entries() const { return log_entries_; }
  std::span<const DamagedLog> damaged_logs() const { return damaged_logs_; }

 private:
  friend class LevelDbReader;

  Result<void> refuse_encrypted(const std::string& name) const;
  Result<void> read_manifest();
  Result<void> read_log(const std::string& name, Spool& values);
  Result<bool> add_write_batch(Bytes batch, Spool& values);
  std::string name_of(const Manifest::Table& table) const;

  DatabaseFiles files_;
  std::uint64_t most_held_;
  Manifest manifest_;
  std::vector<LogEntry> log_entries_;  // Sorted by key.
  FileContent log_values_;
  std::vector<DamagedLog> damaged_logs_;
};

/// Looks keys up, and caches the blocks that it read last. It is for one thread.
class LevelDbReader {
 public:
  using Records = std::map<std::string, Blob, std::less<>>;

  LevelDbReader(const LevelDb& database, std::uint64_t cache_bytes) : database_(&database), cache_bytes_(cache_bytes) {}

  /// Returns the newest value of each key that starts with `prefix` and is not deleted. It fails if a damaged block may
  /// hold such a key, because an older value would otherwise pass for the current one.
  Result<Records> with_prefix(std::string_view prefix);

  /// Calls `visit` for each key of a table, even if it is overwritten or deleted. Returns an error for each damaged
  /// block, or one for a table whose index is damaged.
  Result<std::vector<Error>> for_each_key(const Manifest::Table& table,
                                          const std::function<void(std::string_view)>& visit);

 private:
  class NewestValues;
  using BlockPtr = std::shared_ptr<const TableBlock>;
  using CacheKey = std::pair<const Manifest::Table*, std::uint64_t>;

  Result<BlockPtr> read_block(const Manifest::Table& table, BlockHandle handle);
  Result<BlockPtr> read_index(const Manifest::Table& table);
  Result<BlockPtr> cached(const Manifest::Table& table, const TableBlock::Entry* index_entry);
  Result<void> search_table(const Manifest::Table& table, std::string_view prefix, NewestValues& found);

  const LevelDb* database_;
  std::uint64_t cache_bytes_;
  BlockInflater inflater_;
  std::map<CacheKey, BlockPtr> cache_;
  std::deque<CacheKey> oldest_first_;
  std::uint64_t held_bytes_ = 0;
};

}  // namespace cairn::bedrock
