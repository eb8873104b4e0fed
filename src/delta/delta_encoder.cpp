#include <cmath>
#include <unordered_map>

#include "base/parallel.hpp"
#include "cairn/delta.hpp"
#include "delta/cell_runs.hpp"
#include "delta/delta_format.hpp"
#include "delta/world_hasher.hpp"
#include "store/chunk_codec.hpp"
#include "store/packer.hpp"
#include "store/payload_codec.hpp"
#include "world/index_pair.hpp"

namespace cairn {
namespace {

/// Fewer bytes than this are not worth a frame of their own.
constexpr std::size_t kLeastPackedBytes = 192;

struct OutgoingRecord {
  RecordForm form = RecordForm::runs;
  Blob body;
  std::vector<MaterialName> materials;
};

/// Returns the shorter of the changed cells and the whole chunk. The body is empty if nothing has changed.
Result<OutgoingRecord> record_of_chunk(const Comparison& pair, Vec3i place, Packer& packer) {
  CAIRN_ASSIGN(const Chunk old, pair.before().voxels().chunk(place));
  CAIRN_ASSIGN(const Chunk now, pair.after().voxels().chunk(place));
  std::optional<CellRuns> runs = encode_runs(pair, old, now);
  if (runs && runs->bytes.size() < kLeastPackedBytes)
    return OutgoingRecord{RecordForm::runs, std::move(runs->bytes), std::move(runs->materials)};

  std::optional<Sections> quick = encode_material_chunk(now, pair.after().names);
  const Sections sections = quick ? std::move(*quick) : encode_chunk(now, pair.after().names);
  Blob whole = packer.pack(sections);
  if (runs) {
    Blob packed = packer.pack({&runs->bytes, 1});
    if (packed.size() + runs->materials.size() < whole.size())
      return OutgoingRecord{RecordForm::packed_runs, std::move(packed), std::move(runs->materials)};
  }
  return OutgoingRecord{RecordForm::chunk, std::move(whole), materials_in_sections(sections)};
}

tl::unexpected<Error> too_many_records() {
  return fail(ErrorCode::too_large, "the changes pass a delta's limit of {} chunks; send the world as a file",
              kMaxDeltaRecords);
}

/// Fails if the counts of voxels alone show that too many chunks have changed. It loads none of them.
Result<void> check_change_count(const Index& before, const Index& after) {
  double changed = 0;
  return for_each_difference(before, after, [&](Vec3i, int level, const Slot& old, const Slot& now) -> Result<bool> {
    const bool is_leaf = level == 0 || (old.is_uniform() && now.is_uniform());
    if (is_leaf && old.voxels != now.voxels && !old.is_estimate() && !now.is_estimate())
      changed += std::ldexp(1.0, 6 * level);
    if (changed > kMaxDeltaRecords) return too_many_records();
    return true;
  });
}

class DeltaWriter {
 public:
  DeltaWriter(const Comparison& pair, Packer& packer) : pair_(&pair), packer_(&packer) {}

  Result<void> add_voxels() {
    constexpr std::size_t kBatchChunks = 256;
    if (pair_->before().state.endless == pair_->after().state.endless)
      CAIRN_TRY(check_change_count(pair_->before().voxels(), pair_->after().voxels()));
    CAIRN_ASSIGN(const std::vector<Vec3i> places, pair_->suspect_chunks());
    for (std::size_t first = 0; first < places.size(); first += kBatchChunks) {
      std::vector<OutgoingRecord> batch(std::min(kBatchChunks, places.size() - first));
      CAIRN_TRY(parallel_for(batch.size(), [&](std::size_t i) -> Result<void> {
        CAIRN_ASSIGN(batch[i], record_of_chunk(*pair_, places[first + i], *packer_));
        return {};
      }));
      for (std::size_t i = 0; i < batch.size(); ++i) {
        if (!batch[i].body.empty()) CAIRN_TRY(add(places[first + i], batch[i]));
      }
    }
    return {};
  }

  Result<void> add_metadata(Metadata kind) {
    CAIRN_ASSIGN(const std::vector<Vec3i> places, pair_->changed_leaves(kind));
    const auto form = static_cast<RecordForm>(static_cast<int>(RecordForm::block_entities) + static_cast<int>(kind));
    for (const Vec3i place : places) {
      CAIRN_ASSIGN(const Chunk leaf, pair_->after().state.tree(kind).chunk(place));
      CAIRN_TRY(add(place, {form, leaf.is_air() ? Blob() : packer_->pack(std::array{encode_payload_chunk(leaf)})}));
    }
    return {};
  }

  Blob finish(std::uint64_t base_hash, std::uint64_t result_hash) {
    Blob directory;
    put_varint(directory, numbers_.size());
    put_bytes(directory, materials_);
    put_bytes(directory, records_);
    const bool may_pack = directory.size() >= kLeastPackedBytes && directory.size() <= kMaxPackedDirectory;
    const Blob packed = may_pack ? packer_->pack({&directory, 1}) : Blob();
    const bool is_packed = may_pack && packed.size() < directory.size();
    const Blob& stored = is_packed ? packed : directory;

    Blob head;
    put(head, base_hash);
    put(head, static_cast<std::uint32_t>(result_hash));
    put_varint(head, 2 * stored.size() + (is_packed ? 1 : 0));
    put_bytes(head, stored);
    frames_.insert(frames_.begin(), head.begin(), head.end());
    Blob delta(kDeltaSignature.begin(), kDeltaSignature.end());
    delta.push_back(kDeltaVersion);
    const Blob rest = sealed(kDeltaVersion, std::exchange(frames_, {}));
    put_bytes(delta, rest);
    return delta;
  }

 private:
  Result<void> add(Vec3i place, const OutgoingRecord& record) {
    if (++count_ > kMaxDeltaRecords) return too_many_records();
    // A whole chunk names its materials itself.
    const bool is_listed = record.form != RecordForm::chunk;
    put_varint(records_,
               (is_listed ? record.materials.size() : 0) << kRecordFormBits | static_cast<std::size_t>(record.form));
    for (int axis = 0; axis < 3; ++axis) {
      const int step = place[axis] - last_place_[axis];
      put_varint(records_, step >= 0 ? 2 * step : -2 * step - 1);
    }
    last_place_ = place;
    for (const MaterialName name : record.materials) {
      const std::size_t number = number_of(name);
      if (is_listed) put_varint(records_, number);
    }
    put_varint(records_, record.body.size());
    put_bytes(record.form == RecordForm::runs ? records_ : frames_, record.body);
    return {};
  }

  std::size_t number_of(MaterialName name) {
    const auto [entry, is_new] = numbers_.try_emplace(name, numbers_.size());
    if (is_new) {
      const MaterialNames& names = pair_->after().names;
      const Material& material = (*names.table())[names.voxel(name).value_or(Voxel{}).material_id()];
      put_text(materials_, as_text(encode_material(material)));
    }
    return entry->second;
  }

  const Comparison* pair_;
  Packer* packer_;
  std::unordered_map<MaterialName, std::size_t> numbers_;
  Blob materials_;
  Blob records_;
  Blob frames_;
  Vec3i last_place_{0, 0, 0};
  std::size_t count_ = 0;
};

}  // namespace

struct DeltaEncoder::State {
  Snapshot base;
  WorldHasher hasher;
  Packer packer;
};

DeltaEncoder::DeltaEncoder(Snapshot base) : state_(std::make_unique<State>()) { set_base(std::move(base)); }
DeltaEncoder::DeltaEncoder(DeltaEncoder&& other) noexcept = default;
DeltaEncoder& DeltaEncoder::operator=(DeltaEncoder&& other) noexcept = default;
DeltaEncoder::~DeltaEncoder() = default;

const Snapshot& DeltaEncoder::base() const { return state_->base; }
void DeltaEncoder::set_base(Snapshot base) { state_->base = std::move(base); }

Result<Blob> DeltaEncoder::encode(const Snapshot& now) {
  WorldHasher& hasher = state_->hasher;
  CAIRN_ASSIGN(const std::uint64_t base_hash, hasher.hash(Internals::full_detail(state_->base)));
  const WorldContent before = hasher.last();
  const WorldContent after = WorldContent::of(Internals::full_detail(now), before.names);
  const Comparison pair(before, after);
  DeltaWriter writer(pair, state_->packer);
  CAIRN_TRY(writer.add_voxels());
  for (const Metadata kind : kContentTrees) CAIRN_TRY(writer.add_metadata(kind));
  CAIRN_ASSIGN(const std::uint64_t result_hash, hasher.hash(after.state));
  state_->base = now;
  return writer.finish(base_hash, result_hash);
}

}  // namespace cairn
