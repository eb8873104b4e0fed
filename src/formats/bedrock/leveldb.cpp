#include "formats/bedrock/leveldb.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "formats/bedrock/leveldb_log.hpp"
#include "platform/numbers.hpp"

namespace cairn::bedrock {
namespace {

/// The game turns a log into a table after some thousands of entries.
constexpr std::size_t kMaxLogEntries = 1 << 22;

template <typename T>
Result<T> in_database_file(const std::string& path, Result<T> result) {
  if (result) return result;
  return tl::unexpected(Error{result.error().code, minecraft::about_file(path, result.error().message)});
}

}  // namespace

Result<void> LevelDb::open() {
  CAIRN_TRY(read_manifest());
  if (!tables().empty()) CAIRN_TRY(refuse_encrypted(name_of(tables().front())));
  Spool values(most_held_);
  for (const std::string& name : files_.names()) {
    std::uint64_t number = 0;
    if (read_number(name, number).rest == ".log" && manifest_.needs_log(number))
      CAIRN_TRY(in_database_file(files_.path_of(name), read_log(name, values)));
  }
  std::ranges::stable_sort(log_entries_, {}, &LogEntry::key);
  CAIRN_ASSIGN(log_values_, values.finish());
  return {};
}

Result<void> LevelDb::refuse_encrypted(const std::string& name) const {
  if (!files_.is_encrypted(name)) return {};
  return fail(ErrorCode::unsupported,
              "{}: this world is encrypted, as those from the Marketplace are, so only the game can read it",
              files_.path_of(name));
}

Result<void> LevelDb::read_manifest() {
  constexpr std::size_t kLongestName = 64;
  CAIRN_TRY(refuse_encrypted("CURRENT"));
  CAIRN_ASSIGN(const FileContent current, files_.whole("CURRENT"));
  const std::string_view text = as_text(current.bytes()).substr(0, kLongestName);
  const std::string name(text.substr(0, text.find_first_of("\r\n")));
  if (!name.starts_with("MANIFEST-") || name.find_first_not_of("0123456789", name.find('-') + 1) != std::string::npos)
    return fail(ErrorCode::damaged, "{}: it does not name a manifest", files_.path_of("CURRENT"));
  CAIRN_TRY(refuse_encrypted(name));
  CAIRN_ASSIGN(const FileContent file, files_.whole(name));
  CAIRN_ASSIGN(manifest_, in_database_file(files_.path_of(name), Manifest::read(file)));
  return {};
}

Result<void> LevelDb::read_log(const std::string& name, Spool& values) {
  CAIRN_TRY(refuse_encrypted(name));
  CAIRN_ASSIGN(const FileContent log, files_.whole(name));
  std::uint64_t malformed = 0;
  CAIRN_ASSIGN(const std::uint64_t damaged, for_each_log_record(log, [&](Bytes batch) -> Result<void> {
                 CAIRN_ASSIGN(const bool is_valid, add_write_batch(batch, values));
                 malformed += is_valid ? 0 : 1;
                 return {};
               }));
  if (damaged + malformed != 0) damaged_logs_.push_back({files_.path_of(name), damaged + malformed});
  return {};
}

/// A batch is atomic, so it adds nothing and returns false if any of it is malformed.
Result<bool> LevelDb::add_write_batch(Bytes batch, Spool& values) {
  const std::size_t before = log_entries_.size();
  Cursor input(batch);
  auto sequence = input.read<std::uint64_t>();
  const auto count = input.read<std::uint32_t>();
  while (input.remaining() > 0) {
    const auto type = input.read<std::uint8_t>();
    if (type > 1) break;
    std::string key = read_text(input);
    const Bytes value = type == 0 ? Bytes() : input.take(read_varint(input));
    if (log_entries_.size() == kMaxLogEntries)
      return fail(ErrorCode::too_large, "the logs pass the limit of {} entries", kMaxLogEntries);
    log_entries_.push_back({std::move(key), sequence++, type == 0, values.size(), value.size()});
    CAIRN_TRY(values.append(value));
  }
  if (used_up(input) && log_entries_.size() - before == count) return true;
  log_entries_.resize(before);
  return false;
}

std::string LevelDb::name_of(const Manifest::Table& table) const {
  const std::string older = fmt::format("{:06}.sst", table.number);
  const std::string newer = fmt::format("{:06}.ldb", table.number);
  return files_.has(older) && !files_.has(newer) ? older : newer;
}

}  // namespace cairn::bedrock
