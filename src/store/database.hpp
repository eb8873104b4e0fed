#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <unordered_map>
#include <variant>

#include "base/file.hpp"
#include "base/wire.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace cairn {

class Vfs;

/// One SQLite connection, for one thread at a time. Its errors give the cause alone, without the file's name.
class Database {
 public:
  using Argument = std::variant<std::uint64_t, Bytes>;
  using Arguments = std::initializer_list<Argument>;

  /// One row of a query's result. Its bytes are valid until the next row.
  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    std::uint64_t number(int column) const;
    Bytes bytes(int column) const;

   private:
    sqlite3_stmt* statement_;
  };

  /// Opens an existing file, which is not trusted. Each transaction is fully synced.
  static Result<std::unique_ptr<Database>> open(const std::filesystem::path& path);

  /// Opens a copy of a file's bytes, for reading.
  static Result<std::unique_ptr<Database>> open_copy(Bytes bytes);

  /// Creates a database with no journal in an empty, private file. After a failure the file must be discarded.
  static Result<std::unique_ptr<Database>> create(const Descriptor& file);

  /// Creates an empty database in memory, whose file `bytes` returns.
  static Result<std::unique_ptr<Database>> create_in_memory();
  Result<Blob> bytes();

  Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  /// Runs any number of statements that have no parameters and no result.
  Result<void> run_script(const char* sql);

  /// `sql` must be a literal, because its prepared statement is cached by its address.
  Result<void> run(const char* sql, Arguments arguments = {}, const std::function<void(Row)>& visit = {});

  /// These return the first column of the last row, or 0 or no bytes if there is no row.
  Result<std::uint64_t> number(const char* sql, Arguments arguments = {});
  Result<Blob> blob(const char* sql, Arguments arguments = {});

  /// Runs `work` in a read transaction.
  Result<void> read(const std::function<Result<void>()>& work) { return transact("BEGIN", work); }

  /// Runs `work` in an exclusive transaction, which keeps readers out.
  Result<void> write(const std::function<Result<void>()>& work) { return transact("BEGIN EXCLUSIVE", work); }

 private:
  Result<void> connect(const char* name);
  Result<void> transact(const char* begin, const std::function<Result<void>()>& work);
  tl::unexpected<Error> failure() const;

  std::unique_ptr<Vfs> vfs_;
  sqlite3* connection_ = nullptr;
  std::unordered_map<const char*, sqlite3_stmt*> statements_;
};

}  // namespace cairn
