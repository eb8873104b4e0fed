#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "formats/bedrock/leveldb.hpp"

namespace cairn::bedrock {
namespace {

constexpr std::size_t kTableFooterBytes = 48;
constexpr std::uint64_t kTableMagic = 0xDB4775248B80FB57;
constexpr std::uint64_t kMaxLookupBytes = 128 << 20;

/// Whether `key` sorts after every key that starts with `prefix`.
bool is_past_prefix(std::string_view key, std::string_view prefix) { return key.substr(0, prefix.size()) > prefix; }

BlockHandle handle_in(const TableBlock::Entry& index_entry) {
  Cursor input(index_entry.value);
  return BlockHandle::read(input);
}

/// An index whose blocks overlap could make a small table take any time to read.
bool has_disjoint_blocks(const TableBlock& index) {
  std::uint64_t end = 0;
  return std::ranges::all_of(index.from(""), [&](const TableBlock::Entry& entry) {
    const BlockHandle handle = handle_in(entry);
    return handle.offset >= std::exchange(end, handle.offset + handle.size + BlockHandle::kTrailerBytes);
  });
}

}  // namespace

/// Keeps the entry with the highest sequence number for each key.
class LevelDbReader::NewestValues {
 public:
  Result<void> offer(std::string_view key, std::uint64_t sequence, bool is_deletion, Bytes value) {
    const auto [known, is_new] = sequences_.try_emplace(std::string(key), sequence);
    if (!is_new && known->second > sequence) return {};
    known->second = sequence;
    if (const auto older = records_.find(key); older != records_.end()) {
      bytes_ -= older->second.size();
      records_.erase(older);
    }
    if (!is_deletion) records_.emplace(key, Blob(value.begin(), value.end()));
    bytes_ += (is_deletion ? 0 : value.size()) + (is_new ? key.size() + 2 * sizeof(Records::value_type) : 0);
    if (bytes_ <= kMaxLookupBytes) return {};
    return fail(ErrorCode::damaged, "its records pass the limit of {} MiB", kMaxLookupBytes >> 20);
  }

  Records take() { return std::move(records_); }

 private:
  std::map<std::string, std::uint64_t> sequences_;
  Records records_;
  std::uint64_t bytes_ = 0;
};

Result<LevelDbReader::BlockPtr> LevelDbReader::read_block(const Manifest::Table& table, BlockHandle handle) {
  const std::string name = database_->name_of(table);
  const auto damaged = [&](std::string_view cause) {
    return fail(ErrorCode::damaged, "{}: at byte {}, {}", database_->files_.path_of(name), handle.offset, cause);
  };
  if (handle.size > std::min<std::uint64_t>(kMaxTableBlockBytes, table.size)) return damaged("a block is too long");
  Buffer stored(handle.size + BlockHandle::kTrailerBytes);
  CAIRN_TRY(database_->files_.read_at(name, handle.offset, stored));
  Result<BlockPtr> block = inflater_.inflate(stored).and_then(TableBlock::parse);
  if (!block) return damaged(block.error().message);
  return block;
}

Result<LevelDbReader::BlockPtr> LevelDbReader::read_index(const Manifest::Table& table) {
  const std::string name = database_->name_of(table);
  std::array<std::uint8_t, kTableFooterBytes> footer{};
  CAIRN_TRY(database_->files_.read_at(name, table.size - footer.size(), footer));
  if (Cursor(Bytes(footer).last(8)).read<std::uint64_t>() == kTableMagic) {
    Cursor input(footer);
    BlockHandle::read(input);  // It locates the filters.
    CAIRN_ASSIGN(BlockPtr index, read_block(table, BlockHandle::read(input)));
    if (has_disjoint_blocks(*index)) return index;
  }
  return fail(ErrorCode::damaged, "{}: the table's index is malformed", database_->files_.path_of(name));
}

/// Returns the block that an entry of the index points to, or the index itself for null.
Result<LevelDbReader::BlockPtr> LevelDbReader::cached(const Manifest::Table& table,
                                                      const TableBlock::Entry* index_entry) {
  const CacheKey key{&table, index_entry != nullptr ? handle_in(*index_entry).offset : table.size};
  if (const auto found = cache_.find(key); found != cache_.end()) return found->second;
  CAIRN_ASSIGN(BlockPtr block, index_entry != nullptr ? read_block(table, handle_in(*index_entry)) : read_index(table));
  for (; held_bytes_ > cache_bytes_; oldest_first_.pop_front())
    held_bytes_ -= cache_.extract(oldest_first_.front()).mapped()->memory_bytes();
  held_bytes_ += block->memory_bytes();
  oldest_first_.push_back(key);
  return cache_[key] = std::move(block);
}

Result<void> LevelDbReader::search_table(const Manifest::Table& table, std::string_view prefix, NewestValues& found) {
  CAIRN_ASSIGN(const BlockPtr index, cached(table, nullptr));
  // A key of the index is at least the last of its block, and at most the first of the next.
  for (const TableBlock::Entry& separator : index->from(prefix)) {
    CAIRN_ASSIGN(const BlockPtr block, cached(table, &separator));
    for (const TableBlock::Entry& entry : block->from(prefix)) {
      if (!block->key(entry).starts_with(prefix)) return {};
      CAIRN_TRY(found.offer(block->key(entry), entry.sequence, entry.is_deletion, entry.value));
    }
    if (is_past_prefix(index->key(separator), prefix)) break;
  }
  return {};
}

Result<LevelDbReader::Records> LevelDbReader::with_prefix(std::string_view prefix) {
  NewestValues found;
  const std::span logged = database_->log_entries();
  auto entry = std::ranges::lower_bound(logged, prefix, std::less(), &LevelDb::LogEntry::key);
  for (; entry != logged.end() && entry->key.starts_with(prefix); ++entry) {
    const Bytes value = database_->log_values_.bytes().subspan(entry->offset, entry->size);
    CAIRN_TRY(found.offer(entry->key, entry->sequence, entry->is_deletion, value));
    database_->log_values_.drop_pages();
  }
  for (std::span rest = database_->tables(); !rest.empty();) {
    const auto end = std::ranges::upper_bound(rest, rest.front().level, {}, &Manifest::Table::level);
    auto table = std::ranges::lower_bound(rest.begin(), end, prefix, std::less(), &Manifest::Table::largest);
    for (; table != end; ++table) {
      const bool is_past = is_past_prefix(table->smallest, prefix);
      if (is_past && table->level != 0) break;
      if (!is_past) CAIRN_TRY(search_table(*table, prefix, found));
    }
    rest = {end, rest.end()};
  }
  return found.take();
}

Result<std::vector<Error>> LevelDbReader::for_each_key(const Manifest::Table& table,
                                                       const std::function<void(std::string_view)>& visit) {
  std::vector<Error> damage;
  const auto unless_damaged = [&](Result<BlockPtr> block) -> Result<BlockPtr> {
    if (block || block.error().code != ErrorCode::damaged) return block;
    damage.push_back(block.error());
    return nullptr;
  };
  CAIRN_ASSIGN(const BlockPtr index, unless_damaged(read_index(table)));
  if (index == nullptr) return damage;
  for (const TableBlock::Entry& separator : index->from("")) {
    CAIRN_ASSIGN(const BlockPtr block, unless_damaged(read_block(table, handle_in(separator))));
    if (block == nullptr) continue;
    for (const TableBlock::Entry& entry : block->from("")) visit(block->key(entry));
  }
  return damage;
}

}  // namespace cairn::bedrock
