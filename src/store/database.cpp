#include "store/database.hpp"

#include <chrono>
#include <system_error>

#include "base/error.hpp"
#include "platform/sqlite_files.hpp"
#include "store/vfs.hpp"

namespace cairn {
namespace {

constexpr int kBusyMilliseconds = 30'000;
constexpr int kLongestRow = 272 << 20;

/// A busy writer leaves only short gaps between its steps. SQLite's own handler backs off to 100 ms, and misses them.
int retry_each_millisecond(void* /*context*/, int tries) {
  // A sleep may take much longer than was asked, so the tries do not tell the time.
  thread_local std::chrono::steady_clock::time_point start;
  const auto now = std::chrono::steady_clock::now();
  if (tries == 0) start = now;
  if (now - start > std::chrono::milliseconds(kBusyMilliseconds)) return 0;
  sqlite3_sleep(1);
  return 1;
}

}  // namespace

std::uint64_t Database::Row::number(int column) const { return sqlite3_column_int64(statement_, column); }

Bytes Database::Row::bytes(int column) const {
  const auto* data = static_cast<const std::uint8_t*>(sqlite3_column_blob(statement_, column));
  return {data, data != nullptr ? static_cast<std::size_t>(sqlite3_column_bytes(statement_, column)) : 0};
}

Database::Database() = default;

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(connection_);
}

Result<void> Database::connect(const char* name) {
  // SQLite falls back to read-only if it may not write. A reader asks to write so that it can recover from a crash.
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_PRIVATECACHE;
  if (sqlite3_open_v2(name, &connection_, flags, vfs_ ? vfs_->name() : nullptr) != SQLITE_OK) return failure();
  sqlite3_busy_handler(connection_, retry_each_millisecond, nullptr);
  sqlite3_limit(connection_, SQLITE_LIMIT_LENGTH, kLongestRow);
  // Stop the file's schema from running any SQL. SQLite has no switch for generated columns, which `Tables` refuses.
  for (const int feature :
       {SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_TRUSTED_SCHEMA}) {
    sqlite3_db_config(connection_, feature, 0, nullptr);
  }
  sqlite3_drop_modules(connection_, nullptr);
  // Zeros in the unused parts of pages make a new file's bytes the same with any build of SQLite.
  return run_script("PRAGMA ignore_check_constraints = ON; PRAGMA cell_size_check = ON; PRAGMA secure_delete = ON");
}

Result<std::unique_ptr<Database>> Database::open(const std::filesystem::path& path) {
  auto database = std::make_unique<Database>();
  database->vfs_ = std::make_unique<Vfs>();
  // A relative name that starts with "file:" would be taken for a URI.
  CAIRN_TRY(database->connect((std::filesystem::path(".") / path).string().c_str()));
  // Deleting the journal is the commit, and only EXTRA syncs the folder after that.
  CAIRN_TRY(database->run_script("PRAGMA synchronous = EXTRA; PRAGMA secure_delete = OFF; PRAGMA cache_size = -1024"));
  return database;
}

Result<std::unique_ptr<Database>> Database::open_copy(Bytes bytes) {
  auto database = std::make_unique<Database>();
  CAIRN_TRY(database->connect(":memory:"));
  auto* copy = static_cast<std::uint8_t*>(sqlite3_malloc64(bytes.size()));
  if (copy == nullptr) throw std::bad_alloc();
  std::ranges::copy(bytes, copy);
  if (sqlite3_deserialize(database->connection_, "main", copy, std::ssize(bytes), std::ssize(bytes),
                          SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_READONLY) != SQLITE_OK) {
    return database->failure();
  }
  return database;
}

Result<std::unique_ptr<Database>> Database::create(const Descriptor& file) {
  auto database = std::make_unique<Database>();
  Descriptor own = file.duplicate();
  if (!own.is_open()) return fail(ErrorCode::io, "cannot write it: {}", std::generic_category().message(errno));
  database->vfs_ = std::make_unique<Vfs>(std::move(own));
  CAIRN_TRY(database->connect("/unnamed"));
  CAIRN_TRY(database->run_script("PRAGMA journal_mode = OFF; PRAGMA locking_mode = EXCLUSIVE"));
  return database;
}

Result<std::unique_ptr<Database>> Database::create_in_memory() {
  auto database = std::make_unique<Database>();
  CAIRN_TRY(database->connect(":memory:"));
  CAIRN_TRY(database->run_script("PRAGMA journal_mode = OFF"));
  return database;
}

Result<Blob> Database::bytes() {
  sqlite3_int64 size = 0;
  const std::unique_ptr<std::uint8_t, decltype(&sqlite3_free)> file(sqlite3_serialize(connection_, "main", &size, 0),
                                                                    sqlite3_free);
  if (file != nullptr) return Blob(file.get(), file.get() + size);
  return fail(ErrorCode::too_large, "its {} bytes do not fit in memory, where the limit is 2 GiB; save a file", size);
}

Result<void> Database::run_script(const char* sql) {
  if (sqlite3_exec(connection_, sql, nullptr, nullptr, nullptr) != SQLITE_OK) return failure();
  return {};
}

Result<void> Database::run(const char* sql, Arguments arguments, const std::function<void(Row)>& visit) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr && sqlite3_prepare_v2(connection_, sql, -1, &statement, nullptr) != SQLITE_OK)
    return failure();
  // Bytes must last for as long as they are bound, and a reset leaves them bound.
  const auto finish = [](sqlite3_stmt* done) {
    sqlite3_reset(done);
    sqlite3_clear_bindings(done);
  };
  const std::unique_ptr<sqlite3_stmt, decltype(finish)> running(statement);
  int place = 0;
  for (const Argument& argument : arguments) {
    const Bytes* bytes = std::get_if<Bytes>(&argument);
    const int status = bytes != nullptr
                           ? sqlite3_bind_blob64(statement, ++place, bytes->data(), bytes->size(), SQLITE_STATIC)
                           : sqlite3_bind_int64(statement, ++place, static_cast<sqlite3_int64>(std::get<0>(argument)));
    if (status != SQLITE_OK) return failure();
  }
  for (int status = sqlite3_step(statement); status != SQLITE_DONE; status = sqlite3_step(statement)) {
    if (status != SQLITE_ROW) return failure();
    if (visit) visit(Row(statement));
  }
  return {};
}

Result<std::uint64_t> Database::number(const char* sql, Arguments arguments) {
  std::uint64_t found = 0;
  CAIRN_TRY(run(sql, arguments, [&](Row row) { found = row.number(0); }));
  return found;
}

Result<Blob> Database::blob(const char* sql, Arguments arguments) {
  Blob found;
  CAIRN_TRY(run(sql, arguments, [&](Row row) {
    const Bytes bytes = row.bytes(0);
    found.assign(bytes.begin(), bytes.end());
  }));
  return found;
}

Result<void> Database::transact(const char* begin, const std::function<Result<void>()>& work) {
  // Some errors end the transaction themselves. Any other way out, an exception included, ends it here.
  const auto roll_back = [](sqlite3* connection) {
    if (sqlite3_get_autocommit(connection) == 0) sqlite3_exec(connection, "ROLLBACK", nullptr, nullptr, nullptr);
  };
  const std::unique_ptr<sqlite3, decltype(roll_back)> guard(connection_);
  CAIRN_TRY(run(begin));
  CAIRN_TRY(work());
  return run("COMMIT");
}

tl::unexpected<Error> Database::failure() const {
  const int code = sqlite3_extended_errcode(connection_);
  const char* message = sqlite3_errmsg(connection_);
  if (code == SQLITE_READONLY_ROLLBACK) {
    return fail(ErrorCode::io, "a step was cut short; open it once with the right to write it and its folder");
  }
  if (code == SQLITE_READONLY_DIRECTORY) return fail(ErrorCode::io, "cannot write it: its folder is read-only");
  if (code == SQLITE_READONLY_DBMOVED) return fail(ErrorCode::io, "it was moved or replaced; open it again");
  switch (code & 0xFF) {
    case SQLITE_NOMEM: throw std::bad_alloc();
    case SQLITE_BUSY:
      return fail(ErrorCode::busy, "another program has kept it locked for {} s", kBusyMilliseconds / 1000);
    case SQLITE_FULL: return fail(ErrorCode::io, "cannot write it: the disk is full");
    case SQLITE_READONLY: return fail(ErrorCode::io, "cannot write it: it is read-only");
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
    case SQLITE_PERM: {
      const int cause = vfs_ && vfs_->system_error() != 0 ? vfs_->system_error()
                                                          : errno_of_system_vfs(sqlite3_system_errno(connection_));
      return fail(ErrorCode::io, "{}{}{}", message, cause != 0 ? ": " : "",
                  cause != 0 ? std::generic_category().message(cause) : "");
    }
    default: return fail(ErrorCode::damaged, "the database is damaged or cut short ({})", message);
  }
}

}  // namespace cairn
