#include "store/stored_history.hpp"

#include "base/error.hpp"
#include "store/node_codec.hpp"
#include "store/state_codec.hpp"
#include "store/tree_writer.hpp"
#include "store/version1.hpp"
#include "world/index_pair.hpp"
#include "world/metadata.hpp"

namespace cairn {
namespace {

/// The records in which a new state differs from the last step.
struct Survey {
  Keys dropped;                         ///< Only the last step uses these.
  std::unordered_set<StoredKey> loose;  ///< The new state got these from a spill.
  std::unordered_set<StoredKey> stale;  ///< The new state got these from another step, which may be dropped.
};

Index tier_or_empty(const WorldState& state, std::size_t tier) {
  return tier < state.tiers.size() ? state.tiers[tier] : Index{};
}

void append(Keys& keys, const Keys& more) { keys.insert(keys.end(), more.begin(), more.end()); }

/// Removes the oldest step, and adds the records that only it used to `unused`.
Result<void> drop_oldest(Tables& tables, Header& header, Keys& unused) {
  CAIRN_ASSIGN(const Changes changes, tables.changes(header.oldest_step + 1));
  append(unused, changes.dropped);
  header.history_bytes -= std::min(header.history_bytes, changes.bytes);
  return tables.remove_step(header.oldest_step++);
}

/// Removes the steps that were undone, and then the oldest, to make room for one of `bytes`. Returns the records that
/// only they used.
Result<Keys> make_room(Tables& tables, Header& header, std::uint64_t bytes, std::uint64_t most_bytes) {
  Keys unused;
  for (; header.newest_step > header.current_step; --header.newest_step) {
    CAIRN_ASSIGN(const Changes changes, tables.changes(header.newest_step));
    append(unused, changes.added);
    header.history_bytes -= std::min(header.history_bytes, changes.bytes);
    CAIRN_TRY(tables.remove_step(header.newest_step));
  }
  while (header.history_bytes + bytes > most_bytes && header.oldest_step < header.current_step)
    CAIRN_TRY(drop_oldest(tables, header, unused));
  return unused;
}

/// Totals over the steps since the last one that was stored with its counts. The default forces the next to store them.
struct Uncounted {
  std::uint64_t steps = kStepsBetweenCounts;
  std::uint64_t records = 0;  ///< How many records were added or dropped.
  std::uint64_t bytes = 0;    ///< How many bytes of history the steps take.
};

class StoredHistory final : public History {
 public:
  StoredHistory(std::filesystem::path path, Store store, std::uint64_t most_bytes)
      : path_(std::move(path)), store_(std::move(store)), most_bytes_(most_bytes) {}

  /// Reloads the current step from the file.
  Result<void> refresh() {
    const bool all_saved = saved_materials_ == store_.file->names()->table()->size();
    CAIRN_ASSIGN(Store::Current current, store_.current());
    if (all_saved) saved_materials_ = current.state.materials().size();
    if (last_.tiers[0].source() == nullptr || current.header.generation != header_.generation)
      settle_step(std::move(current.state));
    header_ = current.header;
    next_serial_ = std::max(next_serial_, header_.next_serial);
    in_doubt_ = false;
    uncounted_ = {};
    return {};
  }

  Result<void> attach(const std::shared_ptr<const TieredGenerator>& generator) const {
    return store_.attach(last_, generator);
  }

  Result<Snapshot> begin() override {
    CAIRN_TRY(named(path_, become_writer()));
    // A stroke that was abandoned may have left materials behind, and their ids are taken.
    const MaterialNames::Table table = store_.file->names()->table();
    WorldState state = Internals::state(snapshot());
    if (state.materials().size() < table->size()) state.material_table = table;
    return Internals::snapshot(std::move(state));
  }

  Result<void> commit(WorldState state) override {
    return named(path_,
                 with_all_tiers(std::move(state)).and_then([&](const WorldState& whole) { return add_step(whole); }));
  }
  Result<WorldState> spill(WorldState state) override {
    return named(
        path_, with_all_tiers(std::move(state)).and_then([&](const WorldState& whole) { return write_ahead(whole); }));
  }
  Result<bool> undo() override { return named(path_, walk(false)); }
  Result<bool> redo() override { return named(path_, walk(true)); }
  bool is_stored() const override { return true; }

 private:
  void settle_step(WorldState step) {
    last_ = step;
    settle(Internals::snapshot(with_current_tiers(std::move(step))));
  }

  Result<void> become_writer() {
    if (!lock_) {
      CAIRN_ASSIGN(lock_, store_.file->lock_for_writing());
      in_doubt_ = true;
    }
    return in_doubt_ ? refresh() : Result<void>();
  }

  /// Takes the writer's lock for a state that was made from the last step. Fails if another writer has moved on since.
  Result<void> stay_writer() {
    const std::uint64_t generation = header_.generation;
    CAIRN_TRY(become_writer());
    if (header_.generation == generation) return {};
    return fail(ErrorCode::busy, "the world changed while this edit was being made; make it again");
  }

  /// Runs `work` in one transaction, which also stores the updated header and any new materials.
  Result<void> transact(const std::function<Result<void>(Tables&, Header&)>& work) {
    const auto names = store_.file->names();
    Header header = header_;
    in_doubt_ = true;  // An error can come after the commit, so the file is read again after any error.
    const auto whole = [&](Tables& tables) -> Result<void> {
      CAIRN_TRY(tables.put_materials(std::span(*names->table()).subspan(saved_materials_)));
      CAIRN_TRY(work(tables, header));
      header.next_serial = next_serial_;
      return tables.put_header(header);
    };
    CAIRN_TRY(store_.file->write(whole));
    in_doubt_ = false;
    header_ = header;
    saved_materials_ = names->table()->size();
    return {};
  }

  /// Ends a generation. `unused` are the records that no step has any more.
  Result<void> close_generation(Tables& tables, Header& header, Keys unused) {
    CAIRN_TRY(tables.free_retired(
        [&](std::uint64_t generation) { return !WorldFile::is_pinned_before(*lock_, generation); }));
    header.loose_serial = next_serial_;
    return tables.retire(++header.generation, std::move(unused));
  }

  /// Compares `state` with the last step. A spill needs only the stale keys, and there are none under a loose key, so
  /// it passes `into_loose` as false.
  Result<Survey> survey(const WorldState& state, bool into_loose) const {
    Survey found;
    const auto compare = [&](const Index& before, const Index& after) {
      return for_each_difference(before, after, [&](Vec3i /*cell*/, int /*level*/, const Slot& old, const Slot& now) {
        const StoredKey* key = std::get_if<StoredKey>(&old.content);
        if (key != nullptr && !is_generated(*key) && before.source() == store_.cache) found.dropped.push_back(*key);
        key = std::get_if<StoredKey>(&now.content);
        if (key == nullptr || is_generated(*key) || after.source() != store_.cache) return Result<bool>(true);
        const bool is_loose = *key >= make_key(header_.loose_serial, 0);
        (is_loose ? found.loose : found.stale).insert(*key);
        return Result<bool>(into_loose || !is_loose);
      });
    };
    for (std::size_t tier = 0; tier < std::max(last_.tiers.size(), state.tiers.size()); ++tier)
      CAIRN_TRY(compare(tier_or_empty(last_, tier), tier_or_empty(state, tier)));
    CAIRN_TRY(for_each_metadata_pair(last_, state, [&](Metadata /*kind*/, const Index& before, const Index& after) {
      return compare(before, after);
    }));
    return found;
  }

  /// Registers a state's materials with the store, and returns their names.
  std::shared_ptr<const MaterialNames> adopt_materials(const WorldState& state) const {
    auto names = store_.file->names();
    if (names->table() != state.material_table)
      names = std::make_shared<const MaterialNames>(state.material_table, *names);
    store_.file->add_names(*names);
    return names;
  }

  TreeWriter writer_for(std::shared_ptr<const MaterialNames> names, const Survey& found) {
    TreeWriter writer(store_, std::move(names), next_serial_, [this](std::span<const Record> records) {
      return transact([&](Tables& tables, Header& /*header*/) { return tables.put_records(records); });
    });
    writer.stale = found.stale;
    return writer;
  }

  Result<WorldState> write_ahead(const WorldState& state) {
    CAIRN_TRY(stay_writer());
    CAIRN_ASSIGN(const Survey found, survey(state, false));
    const auto names = adopt_materials(state);
    TreeWriter writer = writer_for(names, found);
    WorldState stored = state;
    for (std::size_t tier = 0; tier < state.tiers.size(); ++tier) {
      CAIRN_ASSIGN(Index::Root root, writer.write(state.tiers[tier], tier_or_empty(last_, tier)));
      stored.tiers[tier] = Index(std::move(root), store_.cache);
    }
    CAIRN_TRY(writer.write_metadata(stored, last_));
    CAIRN_TRY(writer.flush());
    CAIRN_ASSIGN(auto pin, store_.file->pin(header_.generation));
    return store_.state(encode_state(stored, *names), header_.current_step + 1, std::move(pin));
  }

  /// Whether the next step may leave out its counts, for readers to recompute from an earlier step's. That step must be
  /// recent, and must stay in the history.
  bool may_leave_out_counts(const WorldState& state, const Uncounted& run) const {
    constexpr std::size_t kFewMaterials = 1024;
    constexpr std::size_t kMostRecordsToRecount = 2048;
    std::size_t materials = 0;
    for (const Index& index : state.tiers)
      materials += index.counts() != nullptr ? index.counts()->materials.size() : 0;
    return keeps_steps() && materials > kFewMaterials && run.steps < kStepsBetweenCounts &&
           run.records <= kMostRecordsToRecount && run.bytes <= most_bytes_ / 2;
  }

  Result<void> add_step(const WorldState& state) {
    CAIRN_TRY(stay_writer());
    CAIRN_ASSIGN(Survey found, survey(state, true));
    const auto names = adopt_materials(state);
    const std::uint64_t first_serial = next_serial_;
    TreeWriter writer = writer_for(names, found);
    // Damage may prevent counting, but that need not stop an edit elsewhere.
    const bool same_ids = store_.file->names()->extends(*names);
    CAIRN_ASSIGN(WorldState counted,
                 Store::with_counts_from(same_ids ? Internals::state(settled()) : WorldState{}, state));
    WorldState stored = state;
    for (std::size_t tier = 0; tier < state.tiers.size(); ++tier) {
      CAIRN_ASSIGN(Index::Root root, writer.write(state.tiers[tier], tier_or_empty(last_, tier)));
      stored.tiers[tier] = Index(std::move(root), store_.cache);
      counted.tiers[tier] = stored.tiers[tier].with_counts_of(counted.tiers[tier]);
    }
    CAIRN_TRY(writer.write_metadata(stored, last_));
    counted.metadata = stored.metadata;
    Blob encoded = encode_state(same_ids ? stored : counted, *names);
    CAIRN_ASSIGN(auto pin, store_.file->pin(header_.generation + 1));
    CAIRN_ASSIGN(stored, store_.state(encoded, header_.current_step + 1, std::move(pin)));
    for (std::size_t tier = 0; tier < stored.tiers.size() && same_ids; ++tier)
      stored.tiers[tier] = stored.tiers[tier].with_counts_of(counted.tiers[tier]);

    Uncounted run = uncounted_;
    const auto work = [&](Tables& tables, Header& header) -> Result<void> {
      CAIRN_TRY(tables.upgrade());
      CAIRN_TRY(tables.put_records(writer.waiting()));
      Changes changes{.dropped = std::move(found.dropped)};
      CAIRN_ASSIGN(changes.bytes, tables.bytes_of(changes.dropped));
      run = {run.steps + 1, run.records + changes.dropped.size() + found.loose.size() + next_serial_ - first_serial,
             run.bytes + changes.bytes + encoded.size()};
      if (!same_ids || !may_leave_out_counts(counted, run)) {
        encoded = encode_state(counted, *names);
        run = {.steps = 0};
      }
      changes.bytes += encoded.size();
      CAIRN_ASSIGN(Keys unused, make_room(tables, header, changes.bytes, most_bytes_));
      CAIRN_ASSIGN(const Keys recent, tables.keys_from(header.loose_serial));
      for (const StoredKey key : recent) {
        (key >= make_key(first_serial, 0) || found.loose.contains(key) ? changes.added : unused).push_back(key);
      }
      header.newest_step = ++header.current_step;
      header.history_bytes += changes.bytes;
      CAIRN_TRY(tables.put_step(header.current_step, encoded, std::move(changes)));
      while (!keeps_steps() && header.oldest_step < header.current_step) CAIRN_TRY(drop_oldest(tables, header, unused));
      return close_generation(tables, header, std::move(unused));
    };
    CAIRN_TRY(transact(work));
    uncounted_ = run;
    count_change();
    settle_step(std::move(stored));
    return {};
  }

  Result<bool> walk(bool forward) {
    CAIRN_TRY(become_writer());
    if (!keeps_steps() || header_.current_step == (forward ? header_.newest_step : header_.oldest_step)) {
      abandon();
      return false;
    }
    WorldState state;
    std::optional<WorldState> oldest;
    const auto work = [&](Tables& tables, Header& header) -> Result<void> {
      header.current_step = forward ? header.current_step + 1 : header.current_step - 1;
      CAIRN_ASSIGN(const Blob encoded, tables.state(header.current_step));
      CAIRN_ASSIGN(auto pin, store_.file->pin(header.generation + 1));
      CAIRN_ASSIGN(state, store_.state(encoded, header.current_step, std::move(pin)));
      if (const Result<Blob> first = is_version1_save(state) ? tables.state(header.oldest_step) : Blob();
          first && !first->empty()) {
        if (Result<WorldState> read = store_.state(*first, header.oldest_step, nullptr)) oldest = std::move(*read);
      }
      CAIRN_ASSIGN(Keys loose, tables.keys_from(header.loose_serial));
      return close_generation(tables, header, std::move(loose));
    };
    CAIRN_TRY(transact(work));
    uncounted_ = {};
    count_change();
    if (oldest) recall_import(*oldest, store_, state);
    // The step has already been taken, so counts that fail now are left to be computed on demand.
    settle_step(Store::with_counts_from(last_, state).value_or(state));
    return true;
  }

  std::filesystem::path path_;
  Store store_;
  std::uint64_t most_bytes_;
  std::optional<LockFile> lock_;
  Header header_;
  WorldState last_;       // The current step as the file has it. Readers get other tiers if its own are outdated.
  bool in_doubt_ = true;  // Whether the file may differ from `header_`.
  std::uint64_t next_serial_ = 0;  // It never decreases, even after a failure: the cache may hold those keys.
  std::size_t saved_materials_ = 0;
  Uncounted uncounted_;
};

}  // namespace

Result<std::unique_ptr<History>> stored_history(const std::filesystem::path& path, std::uint64_t memory_cap,
                                                std::uint64_t history_bytes,
                                                const std::shared_ptr<const TieredGenerator>& generator) {
  CAIRN_ASSIGN(auto file, named(path, WorldFile::open(path)));
  auto history = std::make_unique<StoredHistory>(path, Store(std::move(file), memory_cap), history_bytes);
  CAIRN_TRY(named(path, history->refresh()));
  CAIRN_TRY(named(path, history->attach(generator)));
  return history;
}

}  // namespace cairn
