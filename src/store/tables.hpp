#pragma once

// The tables of a .cairn file, and all of its SQL. The caller holds the transaction.

#include "store/database.hpp"
#include "store/material_names.hpp"
#include "world/node.hpp"

namespace cairn {

inline constexpr std::uint64_t kFormatVersion = 2;
inline constexpr std::uint64_t kApplicationId = 0x43616972;  // "Cair"

/// Generations, steps and serial numbers stay below this.
inline constexpr std::uint64_t kCounterLimit = std::uint64_t{1} << 56;

/// The one row that changes in place.
struct Header {
  std::uint64_t generation = 0;  ///< Counts steps, undos and redos.
  std::uint64_t oldest_step = 0;
  std::uint64_t current_step = 0;
  std::uint64_t newest_step = 0;
  std::uint64_t history_bytes = 0;  ///< The sum of the `Changes::bytes` of all steps but the oldest.
  std::uint64_t loose_serial = 1;   ///< Records from this serial on were spilled ahead of a step, and belong to none.
  std::uint64_t next_serial = 1;
};

using Keys = std::vector<StoredKey>;

/// How a step's records differ from those of the step before.
struct Changes {
  Keys added;
  Keys dropped;
  std::uint64_t bytes = 0;  ///< The storage cost of keeping the step before.
};

/// A chunk or a node: one Zstandard frame.
struct Record {
  StoredKey key;
  Blob frame;
};

class Tables {
 public:
  explicit Tables(Database& database) : database_(database) {}

  Result<void> create();

  /// Refuses another program's database, a newer version, and tables of another form.
  Result<void> check_version();

  /// Marks the file as being of this version. The rows of an older version are valid as they are.
  Result<void> upgrade();

  /// Returns the problems that SQLite finds in its own pages.
  Result<std::vector<std::string>> check_pages();

  /// Returns the problems in rows that reading the world and its history does not check: the schema, unused materials,
  /// and the like. The pages must be valid.
  Result<std::vector<std::string>> check_unread_rows();

  Result<std::uint64_t> file_bytes();

  Result<Header> header();
  Result<void> put_header(const Header& header);

  /// Returns no bytes unless the file is a shard's part.
  Result<Blob> part_note();
  Result<void> put_part_note(Bytes note);

  /// Reads the materials, sorted by name. A damaged one is left out, so that records that use it count as damaged.
  Result<MaterialNames> materials();
  Result<void> put_materials(std::span<const Material> materials);

  Result<Blob> state(std::uint64_t step);
  Result<Changes> changes(std::uint64_t step);
  Result<void> put_step(std::uint64_t step, Bytes state, Changes changes);
  Result<void> remove_step(std::uint64_t step);

  Result<Blob> frame(StoredKey key);
  Result<void> put_records(std::span<const Record> records);
  Result<std::uint64_t> bytes_of(const Keys& keys);
  Result<Keys> keys_from(std::uint64_t serial);

  /// Notes that no state of `generation` or later uses these records.
  Result<void> retire(std::uint64_t generation, Keys keys);

  /// Deletes retired records, oldest first, while `is_unread(generation)` says that no reader holds an older
  /// generation.
  Result<void> free_retired(const std::function<bool(std::uint64_t)>& is_unread);

 private:
  /// Checks the schema. A missing key would make each lookup a scan, and a generated column would run the file's SQL.
  Result<void> check_columns();

  Database& database_;
};

}  // namespace cairn
