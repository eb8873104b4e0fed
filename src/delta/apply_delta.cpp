#include <algorithm>
#include <atomic>

#include "base/parallel.hpp"
#include "cairn/delta.hpp"
#include "delta/cell_runs.hpp"
#include "delta/delta_format.hpp"
#include "delta/world_hasher.hpp"
#include "edit/editor.hpp"
#include "edit/ink.hpp"
#include "store/chunk_codec.hpp"
#include "store/packer.hpp"
#include "store/payload_codec.hpp"
#include "world/metadata.hpp"

namespace cairn {
namespace {

constexpr std::size_t kMaxWorldMaterials = std::size_t{1} << 24;

template <typename T>
Result<T> about_delta(Result<T> result) {
  if (!result) result.error().message.insert(0, "the delta is damaged: ");
  return result;
}

/// A delta whose checksum is right. It borrows the bytes.
struct DeltaParts {
  static Result<DeltaParts> of(Bytes delta) {
    Cursor head(delta);
    const bool is_delta = as_text(head.take(kDeltaSignature.size())) == kDeltaSignature;
    const auto version = head.read<std::uint8_t>();
    if (!is_delta || head.overran()) return fail(ErrorCode::damaged, "these bytes do not start as a delta does");
    if (version != kDeltaVersion) {
      return fail(ErrorCode::unsupported, "the delta is of format version {}, and this Cairn reads version {}", version,
                  kDeltaVersion);
    }
    CAIRN_ASSIGN(const Bytes content, about_delta(unsealed(kDeltaVersion, head.rest())));
    Cursor input(content);
    DeltaParts parts{.base_hash = input.read<std::uint64_t>(), .result_hash = input.read<std::uint32_t>()};
    const std::uint64_t length = read_varint(input);
    parts.is_packed = length % 2 == 1;
    parts.directory = input.take(length / 2);
    parts.frames = input.rest();
    if (input.overran()) return malformed_delta();
    return parts;
  }

  std::uint64_t base_hash = 0;
  std::uint32_t result_hash = 0;
  bool is_packed = false;
  Bytes directory{};
  Bytes frames{};
};

struct IncomingRecord {
  /// It is 0 for voxels, and otherwise 1 plus the `Metadata`.
  int tree() const { return std::max(static_cast<int>(form) - static_cast<int>(RecordForm::chunk), 0); }

  RecordForm form = RecordForm::runs;
  Vec3i place{0, 0, 0};
  std::vector<Voxel> materials{};
  Bytes body{};
};

class DeltaDirectory {
 public:
  DeltaDirectory(Bytes directory, Bytes frames) : input_(directory), frames_(frames) {}

  /// Adds the delta's materials to `world`. Call it first.
  Result<void> read_materials(WorldState& world) {
    for (std::uint64_t left = read_varint(input_); left != 0; --left) {
      if (left > kMaxWorldMaterials || world.materials().size() >= kMaxWorldMaterials)
        return fail(ErrorCode::too_large, "the delta passes a world's limit of {} materials", kMaxWorldMaterials);
      const std::optional<Material> material = decode_material(input_.take(read_varint(input_)));
      if (!material) return malformed_delta();
      materials_.push_back(adopt_material(*material, world));
    }
    return {};
  }

  bool has_records() const { return input_.remaining() != 0; }
  bool is_used_up() const { return used_up(input_) && used_up(frames_); }

  Result<IncomingRecord> next() {
    if (++count_ > kMaxDeltaRecords)
      return fail(ErrorCode::too_large, "the delta passes the limit of {} chunks", kMaxDeltaRecords);
    const std::uint64_t head = read_varint(input_);
    IncomingRecord record{.form = static_cast<RecordForm>(head % (1 << kRecordFormBits))};
    for (int axis = 0; axis < 3; ++axis) {
      const std::uint64_t step = read_varint(input_);
      if (step >> 29 != 0) return malformed_delta();
      const auto half = static_cast<int>(step / 2);
      record.place[axis] = last_place_[axis] + (step % 2 == 0 ? half : -1 - half);
    }
    for (std::uint64_t left = head >> kRecordFormBits; left != 0; --left) {
      const std::uint64_t number = read_varint(input_);
      if (input_.overran() || number >= materials_.size()) return malformed_delta();
      record.materials.push_back(materials_[number]);
    }
    const std::uint64_t length = read_varint(input_);
    record.body = (record.form == RecordForm::runs ? input_ : frames_).take(length);
    const bool is_in_order =
        record.tree() > last_tree_ || (record.tree() == last_tree_ && CellOrder{}(last_place_, record.place));
    if (input_.overran() || frames_.overran() || record.form > RecordForm::biomes || !is_in_order ||
        !kAllChunks.contains(record.place)) {
      return malformed_delta();
    }
    last_tree_ = record.tree();
    last_place_ = record.place;
    return record;
  }

 private:
  Cursor input_;
  Cursor frames_;
  std::vector<Voxel> materials_;
  std::size_t count_ = 0;
  int last_tree_ = -1;
  Vec3i last_place_{0, 0, 0};
};

/// Counts as edits do, to which a derived colour is no change.
std::uint64_t count_changed_voxels(const Comparison& pair, const Chunk& old, const Chunk& now) {
  const auto is_bare = [](Voxel voxel) { return voxel.is_uncolored() || voxel.is_derived(); };
  std::uint64_t count = 0;
  for (int number = 0; number < kChildren; ++number) {
    const Brick from = old.brick(number);
    const Brick to = now.brick(number);
    const BrickMask changed = pair.changed_cells(from, to);
    if (!changed.none()) count += (changed & ~(from.cells_where(is_bare) & to.cells_where(is_bare))).count();
  }
  return count;
}

/// Writes a delta's records to an editor's working copy, a batch at a time.
class DeltaApplier {
 public:
  DeltaApplier(Editor& editor, bool can_spill) : editor_(&editor), can_spill_(can_spill) {}

  /// Returns how many voxels changed. `known` has the names of the world's materials.
  Result<std::uint64_t> apply(const DeltaParts& parts, const MaterialNames& known) {
    Buffer unpacked;
    if (parts.is_packed) {
      CAIRN_ASSIGN(unpacked, about_delta(packer_.unpack(parts.directory, kMaxPackedDirectory)));
    }
    DeltaDirectory directory(parts.is_packed ? Bytes(unpacked) : parts.directory, parts.frames);
    CAIRN_TRY(directory.read_materials(editor_->state()));
    content_.names = MaterialNames(editor_->state().material_table, known);
    std::vector<IncomingRecord> batch;
    while (directory.has_records()) {
      CAIRN_ASSIGN(IncomingRecord record, directory.next());
      if (!batch.empty() && (batch.size() == editor_->batch_size() || record.tree() != batch[0].tree()))
        CAIRN_TRY(put_batch(std::exchange(batch, {})));
      batch.push_back(std::move(record));
    }
    if (!directory.is_used_up()) return malformed_delta();
    if (!batch.empty()) CAIRN_TRY(put_batch(batch));
    return changed_;
  }

 private:
  Result<void> put_batch(const std::vector<IncomingRecord>& batch) {
    return batch[0].tree() == 0 ? put_voxels(batch) : put_leaves(static_cast<Metadata>(batch[0].tree() - 1), batch);
  }

  /// Counts a chunk that must stay in memory against the cap.
  Result<void> hold(const Chunk& chunk) {
    const std::uint64_t cap = editor_->state().memory_cap;
    held_bytes_ += sizeof(Slot) + chunk.memory_bytes();
    if (held_bytes_ <= cap) return {};
    return fail(ErrorCode::too_large, "the delta needs more than the world's memory cap of {} MiB", cap >> 20);
  }

  Result<Chunk> decode_voxels(const IncomingRecord& record, const Chunk& old) {
    if (record.form == RecordForm::runs) return decode_runs(record.body, record.materials, old);
    const bool is_whole = record.form == RecordForm::chunk;
    CAIRN_ASSIGN(const Buffer plain,
                 about_delta(packer_.unpack(record.body, is_whole ? kMaxPlainRecord : kMaxRunBytes)));
    return is_whole ? about_delta(decode_chunk(plain, content_.names)) : decode_runs(plain, record.materials, old);
  }

  Result<void> put_voxels(std::span<const IncomingRecord> batch) {
    const Comparison pair(content_, content_);
    std::vector<PlacedChunk> chunks(batch.size());
    CAIRN_TRY(parallel_for(batch.size(), [&](std::size_t i) -> Result<void> {
      CAIRN_ASSIGN(const Chunk old, editor_->state().tiers[0].chunk(batch[i].place));
      CAIRN_ASSIGN(Chunk now, decode_voxels(batch[i], old));
      changed_ += count_changed_voxels(pair, old, now);
      chunks[i] = {batch[i].place, std::move(now)};
      return can_spill_ ? Result<void>() : hold(chunks[i].chunk);
    }));
    // The editor drops the data of replaced blocks, but only the delta's own records may change that.
    CAIRN_ASSIGN(std::vector<PlacedChunk> data, block_data_of(batch));
    CAIRN_TRY(editor_->replace(std::move(chunks), batch.size()));
    std::vector<PlacedChunk> dropped;
    for (PlacedChunk& old : data) {
      CAIRN_ASSIGN(const Chunk now, editor_->state().tree(Metadata::block_entities).chunk(old.index));
      if (!std::ranges::equal(old.chunk.payload(), now.payload())) dropped.push_back(std::move(old));
    }
    return edit_metadata(editor_->state(), {{Metadata::block_entities, std::move(dropped)}});
  }

  Result<std::vector<PlacedChunk>> block_data_of(std::span<const IncomingRecord> batch) const {
    std::vector<PlacedChunk> leaves;
    for (const IncomingRecord& record : batch) {
      CAIRN_ASSIGN(Chunk leaf, editor_->state().tree(Metadata::block_entities).chunk(record.place));
      if (!leaf.is_air()) leaves.push_back({record.place, std::move(leaf)});
    }
    return leaves;
  }

  Result<Chunk> decode_leaf(Metadata kind, const IncomingRecord& record) {
    if (record.body.empty()) return Chunk();
    const std::size_t most = std::min<std::uint64_t>(kMaxPayloadRecord, editor_->state().memory_cap);
    CAIRN_ASSIGN(const Buffer plain, packer_.unpack(record.body, most));
    CAIRN_ASSIGN(Chunk leaf, decode_payload_chunk(plain));
    CAIRN_TRY(check_leaf(Index{}, Slot::of(leaf), record.place, kind));
    return leaf;
  }

  Result<void> put_leaves(Metadata kind, std::span<const IncomingRecord> batch) {
    MetadataLeaves leaves;
    for (const IncomingRecord& record : batch) {
      CAIRN_ASSIGN(Chunk leaf, about_delta(decode_leaf(kind, record)));
      CAIRN_TRY(hold(leaf));
      leaves[kind].push_back({record.place, std::move(leaf)});
    }
    CAIRN_TRY(edit_metadata(editor_->state(), std::move(leaves)));
    return editor_->replace({}, batch.size());  // This makes it a step, even if no voxel changes.
  }

  Editor* editor_;
  bool can_spill_;
  Packer packer_;
  WorldContent content_{{}, MaterialNames()};  // Only its names are used.
  std::atomic<std::uint64_t> changed_ = 0;
  std::atomic<std::uint64_t> held_bytes_ = 0;
};

}  // namespace

Result<std::uint64_t> apply_delta(World& world, Bytes delta) {
  CAIRN_ASSIGN(const DeltaParts parts, DeltaParts::of(delta));
  History& history = Internals::history(world);
  CAIRN_ASSIGN(Editor editor, Editor::begin(history));

  WorldHasher hasher = history.hasher() != nullptr ? *history.hasher() : WorldHasher();
  CAIRN_ASSIGN(const std::uint64_t base_hash, hasher.hash(editor.state()));
  history.keep_hasher(std::make_shared<const WorldHasher>(hasher));
  if (base_hash != parts.base_hash) {
    const bool is_done = static_cast<std::uint32_t>(base_hash) == parts.result_hash;
    return fail(ErrorCode::invalid_argument, "the delta was made for another base: {}",
                is_done ? "this world has its changes already" : "an earlier delta is missing, or this world differs");
  }

  CAIRN_ASSIGN(const std::uint64_t changed, DeltaApplier(editor, world.is_stored()).apply(parts, hasher.last().names));
  CAIRN_ASSIGN(const std::uint64_t result_hash, hasher.hash(editor.state()));
  if (static_cast<std::uint32_t>(result_hash) != parts.result_hash) {
    if (!editor.state().endless) return fail(ErrorCode::damaged, "the delta does not lead to the world that it names");
    return fail(ErrorCode::invalid_argument,
                "the delta was made for another base: the generators have one name, but make different voxels");
  }
  CAIRN_TRY(std::move(editor).commit());
  const Snapshot committed = world.snapshot();
  hasher.replace_with_equal(Internals::full_detail(committed));
  history.keep_hasher(std::make_shared<const WorldHasher>(std::move(hasher)));
  return changed;
}

}  // namespace cairn
