#include "formats/bedrock/leveldb_manifest.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "base/error.hpp"
#include "base/wire.hpp"
#include "formats/bedrock/leveldb_log.hpp"

namespace cairn::bedrock {
namespace {

constexpr std::size_t kMaxLiveTables = 1 << 18;

enum class EditTag : std::uint8_t {
  unknown = 0,
  comparator = 1,
  log_number = 2,
  next_file = 3,
  last_sequence = 4,
  compact_pointer = 5,
  deleted_file = 6,
  new_file = 7,
  previous_log = 9,
};

struct ReplayedEdits {
  std::map<std::pair<std::uint64_t, std::uint64_t>, Manifest::Table> tables;  ///< By level and number.
  std::optional<std::uint64_t> log;
  std::uint64_t previous_log = 0;
};

/// Reads an internal key, and drops its sequence number.
std::string read_user_key(Cursor& input) {
  std::string key = read_text(input);
  key.resize(key.size() - std::min<std::size_t>(key.size(), 8));
  return key;
}

Result<void> apply_version_edit(Bytes record, ReplayedEdits& state) {
  std::vector<Manifest::Table> added;
  Cursor input(record);
  while (input.remaining() > 0) {
    switch (input.read<EditTag>()) {
      case EditTag::comparator:
        if (read_text(input) == "leveldb.BytewiseComparator") break;
        return fail(ErrorCode::unsupported, "this database sorts its keys in a way that Minecraft does not");
      case EditTag::log_number: state.log = read_varint(input); break;
      case EditTag::previous_log: state.previous_log = read_varint(input); break;
      case EditTag::next_file:
      case EditTag::last_sequence: read_varint(input); break;
      case EditTag::compact_pointer:
        read_varint(input);
        read_text(input);
        break;
      case EditTag::deleted_file: state.tables.erase({read_varint(input), read_varint(input)}); break;
      case EditTag::new_file:
        added.push_back(
            {read_varint(input), read_varint(input), read_varint(input), read_user_key(input), read_user_key(input)});
        break;
      default: return fail(ErrorCode::damaged, "a record is of an unknown kind");
    }
    if (state.tables.size() + added.size() > kMaxLiveTables)
      return fail(ErrorCode::too_large, "it passes the limit of {} tables", kMaxLiveTables);
  }
  if (input.overran()) return fail(ErrorCode::damaged, "a record is cut short");
  // An edit's deletions come before its additions, whatever their order in the record.
  for (const Manifest::Table& table : added) state.tables[{table.level, table.number}] = table;
  return {};
}

}  // namespace

Result<Manifest> Manifest::read(const FileContent& file) {
  ReplayedEdits state;
  CAIRN_ASSIGN(const std::uint64_t damaged,
               for_each_log_record(file, [&](Bytes record) { return apply_version_edit(record, state); }));
  if (damaged != 0 || !state.log) {
    return fail(ErrorCode::damaged,
                "the manifest is damaged, so the current records cannot be told from deleted ones; let the game repair "
                "a copy of the world");
  }
  Manifest manifest{.log = *state.log, .previous_log = state.previous_log};
  for (auto& [key, table] : state.tables) manifest.tables.push_back(std::move(table));
  std::ranges::sort(manifest.tables, {},
                    [](const Table& table) { return std::tie(table.level, table.largest, table.number); });
  return manifest;
}

}  // namespace cairn::bedrock
