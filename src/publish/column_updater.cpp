#include "publish/column_updater.hpp"

#include <cmath>
#include <deque>

#include "base/parallel.hpp"
#include "site/chunk_materials.hpp"

namespace cairn::published {
namespace {

/// Roughly the share of the time that full detail takes.
constexpr double kColumnsShare = 0.75;

/// Sweeps the world in strips, by rows of packs.
struct StripOrder {
  bool operator()(Vec3i a, Vec3i b) const { return key(a) < key(b); }
  std::array<int, 5> key(Vec3i place) const {
    return {place.x >> strip_shift, place.z >> 1, place.x >> 1, place.z, place.x};
  }

  int strip_shift = 0;
};

/// Columns are read in batches, and then *held* for a few more, during which their neighbours' lines of sight cost no
/// further reading. One that a line reaches later is simply read again.
class ColumnRun {
 public:
  explicit ColumnRun(const ColumnUpdate& update)
      : update_(update),
        finder_([&source = update.source](std::uint32_t id) { return source.material(id); }),
        order_{strip_shift_for(update.memory_cap)},
        pending_(order_) {}

  Result<void> run(std::span<const Vec3i> changed, const ProgressRange& progress) {
    pending_.insert(changed.begin(), changed.end());
    double most = 0;
    while (!pending_.empty() || !batches_.empty()) {
      if (!pending_.empty()) CAIRN_TRY(read_batch());
      CAIRN_TRY(settle());
      if (pending_.empty() || batches_.size() >= kHeldBatches) CAIRN_TRY(release_batch());
      CAIRN_TRY(update_.cache.trim());
      most = std::max(most, released_ / (released_ + static_cast<double>(pending_.size() + held_.size()) + 1));
      CAIRN_TRY(progress.report(most, 1));
    }
    return {};
  }

  std::uint64_t chunks_read() const { return chunks_read_; }

 private:
  static constexpr std::size_t kHeldBatches = 3;

  static int strip_shift_for(std::uint64_t memory_cap) {
    constexpr std::uint64_t kGenerousColumnBytes = 1 << 20;
    return std::clamp(static_cast<int>(std::bit_width(memory_cap / 4 / kGenerousColumnBytes / (2 * kHeldBatches))) - 1,
                      1, 6);
  }

  Result<void> read_batch() {
    std::vector<Vec3i> places;
    while (!pending_.empty() && places.size() < std::size_t{2} << order_.strip_shift)
      places.push_back(pending_.extract(pending_.begin()).value());
    std::vector<std::unique_ptr<ShownColumn>> columns(places.size());
    CAIRN_TRY(parallel_for(places.size(), [&](std::size_t i) -> Result<void> {
      if (!update_.source.has(places[i])) return {};
      columns[i] = std::make_unique<ShownColumn>(places[i], update_.source, finder_, update_.disclosure);
      return columns[i]->read();
    }));
    std::vector<Vec3i>& batch = batches_.emplace_back();
    for (std::size_t i = 0; i < places.size(); ++i) {
      CAIRN_ASSIGN(const bool is_put_off, put_off_if_torn(places[i], columns[i].get()));
      if (is_put_off) continue;
      batch.push_back(places[i]);
      unsettled_.insert(places[i]);
      held_[places[i]] = std::move(columns[i]);
    }
    return {};
  }

  Result<bool> put_off_if_torn(Vec3i place, const ShownColumn* column) {
    if (column == nullptr) return false;
    const BlockColumn& blocks = column->blocks();
    chunks_read_ += blocks.chunks_read;
    CAIRN_ASSIGN(const ColumnRecord* known, update_.cache.find(place));
    if (known == nullptr || blocks.damage_stamp == 0 || blocks.damage_stamp == known->damage_stamp) return false;
    CAIRN_ASSIGN(ColumnRecord * record, update_.cache.change(place));
    record->stamp = 0;
    record->damage_stamp = blocks.damage_stamp;
    record->counts.damaged = blocks.counts.damaged;
    update_.cache.set_signature(ColumnCache::area_of(place), 0);
    put_off_.insert(place);
    CAIRN_TRY(report(place, blocks));
    return true;
  }

  Result<void> report(Vec3i place, const BlockColumn& blocks) {
    if (!update_.report) return {};
    const bool is_news = !blocks.damage.empty() && reported_.insert(place).second;
    return update_.report(
        {.damage = is_news ? blocks.damage : std::vector<std::string>(), .newest_version = blocks.newest_version});
  }

  Result<std::vector<ShownColumn::Facing>> facing(std::span<const Vec3i> places) const {
    static const Border missing;
    std::vector<ShownColumn::Facing> all(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
      for (std::size_t side = 0; side < kSides.size(); ++side) {
        CAIRN_ASSIGN(const ColumnRecord* neighbor, update_.cache.find(places[i] + normal(kSides[side])));
        all[i][side] = neighbor != nullptr ? &neighbor->borders[side ^ 1] : &missing;
      }
    }
    return all;
  }

  /// Exchanges lines of sight among the held columns until none changes.
  Result<void> settle() {
    while (!unsettled_.empty()) {
      const std::vector places(unsettled_.begin(), unsettled_.end());
      unsettled_.clear();
      CAIRN_ASSIGN(const auto around, facing(places));
      std::vector<Borders> borders(places.size());
      CAIRN_TRY(parallel_for(places.size(), [&](std::size_t i) -> Result<void> {
        ShownColumn* column = held_.at(places[i]).get();
        if (column == nullptr) return {};
        CAIRN_ASSIGN(borders[i], column->look(around[i]));
        return {};
      }));
      for (std::size_t i = 0; i < places.size(); ++i) CAIRN_TRY(pass_on(places[i], std::move(borders[i])));
    }
    return {};
  }

  Result<void> pass_on(Vec3i place, Borders borders) {
    CAIRN_ASSIGN(ColumnRecord * record, update_.cache.change(place));
    for (std::size_t side = 0; side < kSides.size(); ++side) {
      if (record->borders[side] == borders[side]) continue;
      record->borders[side] = std::move(borders[side]);
      const Vec3i neighbor = place + normal(kSides[side]);
      if (held_.contains(neighbor)) {
        unsettled_.insert(neighbor);
      } else if (!put_off_.contains(neighbor) && update_.source.has(neighbor)) {
        pending_.insert(neighbor);
      }
    }
    return {};
  }

  Result<void> release_batch() {
    const std::vector<Vec3i> places = std::move(batches_.front());
    batches_.pop_front();
    CAIRN_ASSIGN(const auto around, facing(places));
    std::vector<PackedTiers::Column> columns(places.size());
    std::vector<std::set<std::uint32_t>> used(places.size());
    CAIRN_TRY(parallel_for(places.size(), [&](std::size_t i) -> Result<void> {
      columns[i].place = places[i];
      ShownColumn* column = held_.at(places[i]).get();
      if (column == nullptr) return {};
      CAIRN_ASSIGN(columns[i].chunks, column->chunks(around[i]));
      for (const PlacedChunk& placed : columns[i].chunks) add_materials_of(placed.chunk, used[i]);
      return {};
    }));
    CAIRN_ASSIGN(const MaterialNames::Table table, update_.source.materials());
    if (table != update_.writer.source()->names().table()) update_.writer.source()->use_materials(table);

    std::vector<std::unique_ptr<ShownColumn>> released;
    for (std::size_t i = 0; i < places.size(); ++i) {
      released.push_back(std::move(held_.extract(places[i]).mapped()));
      CAIRN_TRY(released.back() != nullptr ? remember(places[i], released.back()->blocks(), used[i])
                                           : update_.cache.erase(places[i]));
    }
    released_ += static_cast<double>(places.size());
    CAIRN_TRY(parallel_for(released.size(), [&](std::size_t i) {
      released[i].reset();
      return Result<void>();
    }));
    return update_.tiers.replace(columns);
  }

  Result<void> remember(Vec3i place, const BlockColumn& blocks, const std::set<std::uint32_t>& materials) {
    CAIRN_ASSIGN(ColumnRecord * record, update_.cache.change(place));
    record->stamp = blocks.stamp;
    record->damage_stamp = blocks.damage_stamp;
    record->counts = blocks.counts;
    record->materials.clear();
    for (const std::uint32_t id : materials) record->materials.push_back(update_.writer.source()->names().name(id));
    return report(place, blocks);
  }

  const ColumnUpdate& update_;
  OpeningFinder finder_;
  StripOrder order_;
  std::set<Vec3i, StripOrder> pending_;
  std::map<Vec3i, std::unique_ptr<ShownColumn>, CellOrder> held_;  // It is null for a column that is gone.
  std::deque<std::vector<Vec3i>> batches_;
  std::set<Vec3i, CellOrder> unsettled_;
  std::set<Vec3i, CellOrder> put_off_;
  std::set<Vec3i, CellOrder> reported_;
  double released_ = 0;
  std::uint64_t chunks_read_ = 0;
};

}  // namespace

Result<ColumnUpdate::Outcome> ColumnUpdate::run(std::span<const Vec3i> changed, const ProgressRange& progress) const {
  const double middle = std::lerp(progress.first, progress.last, kColumnsShare);
  ColumnRun columns(*this);
  CAIRN_TRY(columns.run(changed, {progress.callback, progress.stage, progress.first, middle}));
  CAIRN_ASSIGN(const ColumnCache::Totals totals, cache.totals());
  Outcome outcome{columns.chunks_read(), totals.counts};
  const MaterialNames& names = writer.source()->names();
  for (const MaterialName name : totals.materials) {
    const std::optional<Voxel> voxel = names.voxel(name);
    if (!voxel) return malformed_pack();
    outcome.materials.push_back((*names.table())[voxel->material_id()]);
  }
  CAIRN_ASSIGN(outcome.tiers, tiers.finish({progress.callback, "", middle, progress.last}));
  return outcome;
}

}  // namespace cairn::published
