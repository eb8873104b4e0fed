#include "store/world_file.hpp"

#include <cerrno>

#include "base/error.hpp"
#include "cairn/terrain.hpp"
#include "platform/names.hpp"
#include "store/chunk_codec.hpp"
#include "store/node_codec.hpp"
#include "store/payload_codec.hpp"
#include "store/state_codec.hpp"
#include "store/version1.hpp"
#include "world/tier_counts.hpp"

namespace cairn {
namespace {

constexpr std::string_view kSqliteSignature{"SQLite format 3\0", 16};

constexpr std::size_t kSqliteWriteVersionByte = 18;

/// A connection is held only while copying bytes, which is a small part of a load, so a few serve many threads.
constexpr int kConnections = 4;

// Cairn's own locks are on bytes far past the end of any file.
constexpr std::int64_t kWriterByte = std::int64_t{1} << 62;
constexpr std::int64_t kFirstPinByte = kWriterByte + 1;

tl::unexpected<Error> cannot(std::string_view action) {
  const std::string cause = std::generic_category().message(errno);
  return fail(ErrorCode::io, "cannot {}: {}", action, cause);
}

tl::unexpected<Error> replaced() { return fail(ErrorCode::busy, "the file was moved or replaced; open it again"); }

}  // namespace

bool WorldFile::is_database(Bytes bytes) { return as_text(bytes).starts_with(kSqliteSignature); }

bool WorldFile::is_database_file(const std::filesystem::path& path) {
  return is_database(peek_file(path, kSqliteSignature.size()));
}

Result<std::shared_ptr<WorldFile>> WorldFile::open(const std::filesystem::path& path) {
  auto file = std::make_shared<WorldFile>();
  std::error_code error;
  file->path_ = resolved(path, error);
  if (error) return fail(ErrorCode::io, "cannot open it: {}", error.message());
  const LockFile& pins = file->pins_.emplace(file->path_, false);
  if (!pins.is_open()) return cannot("open it");
  const Buffer start = peek_file(file->path_, kSqliteWriteVersionByte + 1);
  if (!is_database(start)) return fail(ErrorCode::unsupported, "this is not a .cairn world; make one with cairn::save");
  if (start.size() > kSqliteWriteVersionByte && start.back() == 2) {
    return fail(ErrorCode::unsupported,
                "this SQLite database keeps a write-ahead log, as no .cairn world does; if it was one, run "
                "'PRAGMA journal_mode = DELETE' on it");
  }
  // Open them all now, because the name may later refer to another file.
  for (int i = 0; i < kConnections; ++i) {
    CAIRN_ASSIGN(auto connection, Database::open(file->path_));
    file->connections_.add(std::move(connection));
  }
  if (!pins.is_at(file->path_)) return replaced();
  return file;
}

Result<std::shared_ptr<WorldFile>> WorldFile::open_with_read_lock(const std::filesystem::path& path) {
  CAIRN_ASSIGN(auto file, open(path));
  std::array<Pool<Database>::Loan, kConnections> connections;
  for (auto& connection : connections) {
    connection = file->connections_.borrow();
    CAIRN_TRY(connection->run_script("PRAGMA locking_mode = EXCLUSIVE"));
  }
  return file;
}

std::shared_ptr<WorldFile> WorldFile::over(std::unique_ptr<Database> database) {
  auto file = std::make_shared<WorldFile>();
  file->connections_.add(std::move(database));
  return file;
}

Result<Blob> WorldFile::frame(StoredKey key) { return Tables(*connections_.borrow()).frame(key); }

Result<Buffer> WorldFile::plain(StoredKey key) {
  CAIRN_ASSIGN(const Blob packed, frame(key));
  return packer_.unpack(packed, level_of(key) == kPayloadLevel ? kMaxPayloadRecord : kMaxPlainRecord);
}

Result<Chunk> WorldFile::load_chunk(StoredKey key) { return load_chunk(key, *names()); }

Result<Chunk> WorldFile::load_chunk(StoredKey key, const MaterialNames& names) {
  CAIRN_ASSIGN(const Buffer bytes, plain(key));
  return level_of(key) == kPayloadLevel ? decode_payload_chunk(bytes) : decode_chunk(bytes, names);
}

Result<NodePtr> WorldFile::load_node(StoredKey key) {
  CAIRN_ASSIGN(const Buffer bytes, plain(key));
  return decode_node_record(bytes, key, *names());
}

Result<void> WorldFile::read(const Work& work) {
  const auto connection = connections_.borrow();
  Tables tables(*connection);
  return connection->read([&] { return work(tables); });
}

Result<void> WorldFile::write(const Work& work) {
  const auto connection = connections_.borrow();
  Tables tables(*connection);
  return connection->write([&] { return work(tables); });
}

Result<LockFile> WorldFile::lock_for_writing(const std::filesystem::path& path) {
  LockFile lock(path, true);
  if (!lock.is_open()) return cannot("write it");
  if (!lock.set(LockMode::exclusive, kWriterByte)) {
    if (!LockFile::was_contended()) return cannot("lock it");
    return fail(ErrorCode::busy, "another writer has this world open; close that first");
  }
  if (!lock.is_at(path)) return replaced();
  return lock;
}

Result<LockFile> WorldFile::lock_for_writing() const {
  Result<LockFile> lock = lock_for_writing(path_);
  if (!pins_ || !pins_->is_at(path_)) return replaced();
  return lock;
}

Result<std::shared_ptr<void>> WorldFile::pin(std::uint64_t generation) {
  {
    const std::scoped_lock lock(mutex_);
    if (pins_ && !pins_->set(LockMode::shared, kFirstPinByte + static_cast<std::int64_t>(generation))) {
      return cannot("lock it");
    }
    ++pin_counts_[generation];
  }
  return std::shared_ptr<void>(nullptr, [self = shared_from_this(), generation](void*) { self->unpin(generation); });
}

void WorldFile::unpin(std::uint64_t generation) {
  const std::scoped_lock lock(mutex_);
  if (--pin_counts_[generation] != 0) return;
  pin_counts_.erase(generation);
  if (pins_) pins_->set(LockMode::none, kFirstPinByte + static_cast<std::int64_t>(generation));
}

bool WorldFile::is_pinned_before(const LockFile& writer, std::uint64_t generation) {
  return generation != 0 && writer.is_held(kFirstPinByte, static_cast<std::int64_t>(generation));
}

std::shared_ptr<const MaterialNames> WorldFile::names() const {
  const std::scoped_lock lock(mutex_);
  return names_;
}

void WorldFile::add_names(const MaterialNames& more) {
  const std::scoped_lock lock(mutex_);
  if (!names_->extends(more)) names_ = std::make_shared<const MaterialNames>(names_->joined(more));
}

Result<void> Store::check_cap(std::uint64_t memory_cap) {
  if (memory_cap >= kLeastMaxMemory) return {};
  return fail(ErrorCode::invalid_argument, "the memory cap must be at least {} MiB", kLeastMaxMemory >> 20);
}

Store::Store(std::shared_ptr<WorldFile> opened, std::uint64_t cap)
    : file(std::move(opened)), cache(std::make_shared<CachedSource>(file, cap / 3)), memory_cap(cap) {}

WorldFile* Store::file_of(const Index& index) {
  const auto* cached = dynamic_cast<CachedSource*>(index.source().get());
  return cached != nullptr ? dynamic_cast<WorldFile*>(cached->slow()) : nullptr;
}

Result<WorldState> Store::state(Bytes encoded, std::uint64_t step, std::shared_ptr<void> pin) const {
  // Every state points at the same cache, through an aliasing pointer that also owns the state's pin.
  const std::shared_ptr<ChunkSource> source(
      std::make_shared<std::pair<decltype(cache), decltype(pin)>>(cache, std::move(pin)), cache.get());
  Result<WorldState> decoded = decode_state(encoded, *file->names(), source);
  if (!decoded) return fail(decoded.error().code, "step {} is damaged: {}", step, decoded.error().message);
  decoded->memory_cap = memory_cap;
  if (const auto& endless = decoded->endless; endless && cache->endless() == nullptr)
    cache->set_generation(Generation(*endless));
  return decoded;
}

Result<void> Store::attach(const WorldState& state, std::shared_ptr<const TieredGenerator> generator) const {
  if (!state.endless) return {};
  if (generator == nullptr) {
    std::optional<Terrain> terrain = Terrain::named(state.endless->generator);
    if (!terrain) return {};
    generator = std::make_shared<const Terrain>(std::move(*terrain));
  }
  CAIRN_ASSIGN(Generation generation, Generation::of(*state.endless, std::move(generator), state.material_table));
  cache->set_generation(std::move(generation));
  return {};
}

Result<WorldState> Store::with_counts_from(const WorldState& known, WorldState state) {
  for (std::size_t tier = 0; tier < state.tiers.size() && !state.endless; ++tier) {
    Index& index = state.tiers[tier];
    const Index before = tier < known.tiers.size() ? known.tiers[tier] : Index{};
    if (index.counts() != nullptr || (before.counts() == nullptr && before.voxel_count() != 0)) continue;
    Result<TierCounts> counts = recount(before, index);
    if (!counts && counts.error().code != ErrorCode::damaged) return tl::unexpected(counts.error());
    if (counts) index = index.with_counts(std::move(*counts));
  }
  return state;
}

Result<Store::Current> Store::current() const {
  Current found;
  std::optional<WorldState> counted;  // The last step before the current one that has counts.
  std::optional<WorldState> oldest;
  const auto has_counts = [](const WorldState& step) { return step.tiers[0].counts() != nullptr; };
  const auto work = [&](Tables& tables) -> Result<void> {
    CAIRN_TRY(tables.check_version());
    CAIRN_ASSIGN(found.header, tables.header());
    CAIRN_ASSIGN(auto pin, file->pin(found.header.generation));
    CAIRN_ASSIGN(const MaterialNames names, tables.materials());
    file->add_names(names);
    const auto read_step = [&](std::uint64_t step) {
      return tables.state(step).and_then([&](const Blob& encoded) { return state(encoded, step, pin); });
    };
    CAIRN_ASSIGN(found.state, read_step(found.header.current_step));
    if (is_version1_save(found.state)) {
      if (Result<WorldState> first = read_step(found.header.oldest_step)) oldest = std::move(*first);
    }
    const std::uint64_t reach = std::min(found.header.current_step - found.header.oldest_step, kStepsBetweenCounts);
    for (std::uint64_t back = 1; back <= reach && !has_counts(found.state) && !counted; ++back) {
      Result<WorldState> earlier = read_step(found.header.current_step - back);
      if (earlier && has_counts(*earlier)) counted = std::move(*earlier);
    }
    return {};
  };
  CAIRN_TRY(file->read(work));
  if (oldest) recall_import(*oldest, *this, found.state);
  if (counted) {
    CAIRN_ASSIGN(found.state, with_counts_from(*counted, std::move(found.state)));
  }
  return found;
}

}  // namespace cairn
