#include "store/tables.hpp"

#include <map>
#include <set>

#include "base/error.hpp"
#include "store/node_codec.hpp"
#include "store/packer.hpp"

namespace cairn {
namespace {

/// The top byte of the identity in a checksum. A record's identity is its key, which is always smaller.
enum class Part : std::uint8_t { header = 0x81, state, changes, retired, note };

std::uint64_t identity(Part part, std::uint64_t number = 0) {
  return std::uint64_t{static_cast<std::uint8_t>(part)} << 56 | number;
}

/// Each table's name and columns.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kSchema{
    {{"header", "id INTEGER PRIMARY KEY, data BLOB NOT NULL"},
     {"materials", "name INTEGER PRIMARY KEY, definition BLOB NOT NULL"},
     {"steps", "step INTEGER PRIMARY KEY, state BLOB NOT NULL, changes BLOB NOT NULL"},
     {"retired", "generation INTEGER PRIMARY KEY, keys BLOB NOT NULL"},
     {"records", "key INTEGER PRIMARY KEY, data BLOB NOT NULL"}}};

std::string create_statement(std::string_view table, std::string_view columns) {
  return fmt::format("CREATE TABLE {} ({})", table, columns);
}

/// Returns nothing if the row is damaged.
std::optional<Material> material_in(Database::Row row) {
  return name_of(row.bytes(1)) == MaterialName{row.number(0)} ? decode_material(row.bytes(1)) : std::nullopt;
}

std::uint64_t number_of(StoredKey key) { return static_cast<std::uint64_t>(key); }

Result<Blob> content_of(const Result<Blob>& row, std::uint64_t identity) {
  if (!row) return row;
  if (row->empty()) return fail(ErrorCode::damaged, "it is missing from the file");
  CAIRN_ASSIGN(const Bytes content, unsealed(identity, *row));
  return Blob(content.begin(), content.end());
}

/// Unseals a row. If it is damaged, the error calls it `what`.
Result<Blob> part_of(const Result<Blob>& row, std::uint64_t identity, std::string_view what) {
  Result<Blob> content = content_of(row, identity);
  if (row && !content) return fail(ErrorCode::damaged, "{} is damaged: {}", what, content.error().message);
  return content;
}

auto fields_of(Header& h) {
  return std::array{&h.generation,    &h.oldest_step,  &h.current_step, &h.newest_step,
                    &h.history_bytes, &h.loose_serial, &h.next_serial};
}

void put_keys(Blob& out, Keys keys) {
  std::ranges::sort(keys);
  put_varint(out, keys.size());
  std::uint64_t before = 0;
  for (const StoredKey key : keys) put_varint(out, number_of(key) - std::exchange(before, number_of(key)));
}

Keys read_keys(Cursor& input) {
  Keys keys;
  std::uint64_t key = 0;
  for (std::uint64_t left = read_varint(input); left != 0 && !input.overran(); --left) {
    key += read_varint(input);
    keys.push_back(StoredKey{key});
  }
  return keys;
}

}  // namespace

Result<void> Tables::create() {
  std::string script = fmt::format(
      "PRAGMA page_size = 4096; PRAGMA auto_vacuum = NONE; PRAGMA application_id = {}; PRAGMA user_version = {};",
      kApplicationId, kFormatVersion);
  for (const auto& [table, columns] : kSchema) script += create_statement(table, columns) + ';';
  return database_.run_script(script.c_str());
}

Result<void> Tables::check_version() {
  CAIRN_ASSIGN(const std::uint64_t application, database_.number("PRAGMA application_id"));
  if (application != kApplicationId) {
    return fail(ErrorCode::unsupported, "this is another program's SQLite database, not a .cairn world");
  }
  CAIRN_ASSIGN(const std::uint64_t version, database_.number("PRAGMA user_version"));
  if (version >= 1 && version <= kFormatVersion) return check_columns();
  return fail(ErrorCode::unsupported, "this is a .cairn world of version {}, and this Cairn reads versions 1 to {}{}",
              version, kFormatVersion, version > kFormatVersion ? "; open it with a newer Cairn" : "");
}

Result<void> Tables::upgrade() {
  CAIRN_ASSIGN(const std::uint64_t version, database_.number("PRAGMA user_version"));
  if (version == kFormatVersion) return {};
  return database_.run_script(fmt::format("PRAGMA user_version = {}", kFormatVersion).c_str());
}

Result<void> Tables::check_columns() {
  for (const char* question :
       {"PRAGMA table_xinfo(header)", "PRAGMA table_xinfo(materials)", "PRAGMA table_xinfo(steps)",
        "PRAGMA table_xinfo(retired)", "PRAGMA table_xinfo(records)"}) {
    bool plain = true;
    CAIRN_TRY(database_.run(question, {}, [&](Database::Row column) {
      constexpr int kPlaceInKey = 5;
      constexpr int kHidden = 6;
      const std::uint64_t place_in_key = column.number(0) == 0 ? 1 : 0;
      plain = plain && column.number(kPlaceInKey) == place_in_key && column.number(kHidden) == 0;
    }));
    if (!plain) return fail(ErrorCode::damaged, "the database is damaged: its tables are not those of a world");
  }
  return {};
}

Result<std::vector<std::string>> Tables::check_pages() {
  std::vector<std::string> faults;
  CAIRN_TRY(database_.run("PRAGMA quick_check(10)", {}, [&](Database::Row row) {
    std::string text(as_text(row.bytes(0)));
    std::ranges::replace(text, '\n', ' ');
    if (text != "ok") faults.push_back(std::move(text));
  }));
  return faults;
}

Result<std::vector<std::string>> Tables::check_unread_rows() {
  std::set<std::string> definitions;
  CAIRN_TRY(database_.run("SELECT type || ' ' || name || ' ' || tbl_name || ' ' || sql FROM sqlite_schema", {},
                          [&](Database::Row row) { definitions.emplace(as_text(row.bytes(0))); }));
  std::vector<std::string> faults;
  for (const auto& [table, columns] : kSchema) {
    if (!definitions.contains(fmt::format("table {0} {0} {1}", table, create_statement(table, columns))))
      faults.push_back(fmt::format("the definition of its table '{}' has changed", table));
  }
  std::uint64_t materials = 0;
  CAIRN_TRY(database_.run("SELECT name, definition FROM materials", {},
                          [&](Database::Row row) { materials += material_in(row) ? 0 : 1; }));
  if (materials != 0) faults.push_back(fmt::format("{} of its materials cannot be read", materials));
  CAIRN_TRY(database_.run("SELECT generation, keys FROM retired", {}, [&](Database::Row row) {
    if (!unsealed(identity(Part::retired, row.number(0)), row.bytes(1)))
      faults.push_back(fmt::format("the list of what generation {} freed cannot be read", row.number(0)));
  }));
  if (const auto note = part_note(); !note) faults.push_back(note.error().message);
  CAIRN_ASSIGN(const Header now, header());
  if (const auto oldest = changes(now.oldest_step); !oldest) faults.push_back(oldest.error().message);
  return faults;
}

Result<std::uint64_t> Tables::file_bytes() {
  CAIRN_ASSIGN(const std::uint64_t pages, database_.number("PRAGMA page_count"));
  CAIRN_ASSIGN(const std::uint64_t page_bytes, database_.number("PRAGMA page_size"));
  return pages * page_bytes;
}

Result<Header> Tables::header() {
  CAIRN_ASSIGN(const Blob bytes, part_of(database_.blob("SELECT data FROM header WHERE id = 0"), identity(Part::header),
                                         "the world's header"));
  Cursor input(bytes);
  Header header;
  bool in_range = true;
  for (std::uint64_t* field : fields_of(header)) {
    *field = read_varint(input);
    in_range = in_range && *field < kCounterLimit;
  }
  if (!used_up(input) || !in_range || header.oldest_step > header.current_step ||
      header.current_step > header.newest_step || header.loose_serial > header.next_serial) {
    return fail(ErrorCode::damaged, "the world's header is damaged: its numbers disagree");
  }
  return header;
}

Result<void> Tables::put_header(const Header& header) {
  Header copy = header;
  Blob out;
  for (const std::uint64_t* field : fields_of(copy)) put_varint(out, *field);
  return database_.run("INSERT OR REPLACE INTO header VALUES (0, ?)", {sealed(identity(Part::header), out)});
}

Result<Blob> Tables::part_note() {
  const Result<Blob> row = database_.blob("SELECT data FROM header WHERE id = 1");
  return row && row->empty() ? row : part_of(row, identity(Part::note), "this part's note");
}

Result<void> Tables::put_part_note(Bytes note) {
  return database_.run("INSERT INTO header VALUES (1, ?)", {sealed(identity(Part::note), note)});
}

Result<MaterialNames> Tables::materials() {
  constexpr std::size_t kMostMaterials = std::size_t{1} << 24;
  std::vector<Material> all;
  // Damaged pages that share their children could yield endless rows.
  CAIRN_ASSIGN(const std::uint64_t bytes, file_bytes());
  const std::uint64_t most = std::min<std::uint64_t>(kMostMaterials, bytes / 16);
  CAIRN_TRY(
      database_.run("SELECT name, definition FROM materials ORDER BY name LIMIT ?", {most}, [&](Database::Row row) {
        if (const auto material = material_in(row)) all.push_back(*material);
      }));
  return MaterialNames(std::make_shared<const MaterialList>(std::move(all)));
}

Result<void> Tables::put_materials(std::span<const Material> materials) {
  std::map<MaterialName, Blob> named;  // Sorted by name, so that the order does not depend on ids.
  for (const Material& material : materials) {
    Blob definition = encode_material(material);
    if (!decode_material(definition))
      return fail(ErrorCode::invalid_argument, "a material has a number that is not finite");
    const MaterialName name = name_of(definition);
    named.emplace(name, std::move(definition));
  }
  for (const auto& [name, definition] : named) {
    CAIRN_TRY(database_.run("INSERT OR REPLACE INTO materials VALUES (?, ?)",
                            {static_cast<std::uint64_t>(name), definition}));
  }
  return {};
}

Result<Blob> Tables::state(std::uint64_t step) {
  return part_of(database_.blob("SELECT state FROM steps WHERE step = ?", {step}), identity(Part::state, step),
                 fmt::format("step {}", step));
}

Result<Changes> Tables::changes(std::uint64_t step) {
  const std::string what = fmt::format("the list of step {}'s changes", step);
  CAIRN_ASSIGN(const Blob bytes, part_of(database_.blob("SELECT changes FROM steps WHERE step = ?", {step}),
                                         identity(Part::changes, step), what));
  Cursor input(bytes);
  Changes changes{.added = read_keys(input), .dropped = read_keys(input), .bytes = read_varint(input)};
  if (!used_up(input)) return fail(ErrorCode::damaged, "{} is damaged: it breaks the format's rules", what);
  return changes;
}

Result<void> Tables::put_step(std::uint64_t step, Bytes state, Changes changes) {
  Blob out;
  put_keys(out, std::move(changes.added));
  put_keys(out, std::move(changes.dropped));
  put_varint(out, changes.bytes);
  return database_.run("INSERT INTO steps VALUES (?, ?, ?)",
                       {step, sealed(identity(Part::state, step), state), sealed(identity(Part::changes, step), out)});
}

Result<void> Tables::remove_step(std::uint64_t step) {
  return database_.run("DELETE FROM steps WHERE step = ?", {step});
}

Result<Blob> Tables::frame(StoredKey key) {
  return content_of(database_.blob("SELECT data FROM records WHERE key = ?", {number_of(key)}), number_of(key));
}

Result<void> Tables::put_records(std::span<const Record> records) {
  for (const auto& [key, frame] : records) {
    CAIRN_TRY(database_.run("INSERT INTO records VALUES (?, ?)", {number_of(key), sealed(number_of(key), frame)}));
  }
  return {};
}

Result<std::uint64_t> Tables::bytes_of(const Keys& keys) {
  std::uint64_t total = 0;
  for (const StoredKey key : keys) {
    CAIRN_ASSIGN(const std::uint64_t bytes,
                 database_.number("SELECT length(data) FROM records WHERE key = ?", {number_of(key)}));
    total += bytes;
  }
  return total;
}

Result<Keys> Tables::keys_from(std::uint64_t serial) {
  Keys keys;
  CAIRN_TRY(database_.run("SELECT key FROM records WHERE key >= ? ORDER BY key", {number_of(make_key(serial, 0))},
                          [&](Database::Row row) { keys.push_back(StoredKey{row.number(0)}); }));
  return keys;
}

Result<void> Tables::retire(std::uint64_t generation, Keys keys) {
  if (keys.empty()) return {};
  Blob out;
  put_keys(out, std::move(keys));
  return database_.run("INSERT INTO retired VALUES (?, ?)",
                       {generation, sealed(identity(Part::retired, generation), out)});
}

Result<void> Tables::free_retired(const std::function<bool(std::uint64_t)>& is_unread) {
  // Free only a few lists in each step, so that no single step pays for all that a long-lived reader held back.
  constexpr int kMostLists = 4;
  for (int lists = 0; lists < kMostLists; ++lists) {
    CAIRN_ASSIGN(const std::uint64_t generation, database_.number("SELECT min(generation) FROM retired"));
    if (generation == 0 || generation >= kCounterLimit || !is_unread(generation)) break;
    CAIRN_ASSIGN(const Blob row, database_.blob("SELECT keys FROM retired WHERE generation = ?", {generation}));
    // A damaged list frees nothing: wasted space is better than a guess.
    Cursor input(unsealed(identity(Part::retired, generation), row).value_or(Bytes{}));
    for (const StoredKey key : read_keys(input))
      CAIRN_TRY(database_.run("DELETE FROM records WHERE key = ?", {number_of(key)}));
    CAIRN_TRY(database_.run("DELETE FROM retired WHERE generation = ?", {generation}));
  }
  return {};
}

}  // namespace cairn
