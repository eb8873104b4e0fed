#include "store/tree_writer.hpp"

#include "base/error.hpp"
#include "store/chunk_codec.hpp"
#include "store/node_codec.hpp"
#include "store/payload_codec.hpp"

namespace cairn {
namespace {

/// The size of the buffer also bounds how long a writer keeps readers out.
constexpr std::uint64_t kMostWaitingBytes = 2 << 20;

/// Returns null unless the slot refers to the record of a chunk of voxels.
const StoredKey* voxel_record_in(const Slot& slot) {
  const StoredKey* key = std::get_if<StoredKey>(&slot.content);
  return key != nullptr && level_of(*key) == 0 && !is_generated(*key) ? key : nullptr;
}

/// Copies into `summary` what `old` says of those `children` of `node` that it shares, and returns them.
std::uint64_t carry_over(const SummarizedNode& old, const Node& node, std::uint64_t children, BlockSummary& summary) {
  std::uint64_t shared = 0;
  for_each_bit(children, [&](int number) {
    const StoredKey* before = voxel_record_in(old.node.at(number));
    const StoredKey* now = voxel_record_in(node.at(number));
    if (before != nullptr && now != nullptr && *before == *now) shared |= std::uint64_t{1} << number;
  });
  for (const auto& [state, chunks] : old.summary) {
    if ((chunks & shared) != 0) summary[state] |= chunks & shared;
  }
  return shared;
}

}  // namespace

EncodedChunk pack_chunk(const Chunk& chunk, const MaterialNames& names, Packer& packer) {
  if (!chunk.payload().empty()) {
    const Blob plain = encode_payload_chunk(chunk);
    return {packer.pack({&plain, 1}, Packer::Effort::low)};
  }
  // Materials come in long runs, where a harder search for matches takes twice the time and saves a few percent.
  std::optional<Sections> quick = encode_material_chunk(chunk, names);
  const Packer::Effort effort = quick ? Packer::Effort::low : Packer::Effort::usual;
  const Sections sections = quick ? std::move(*quick) : encode_chunk(chunk, names);
  EncodedChunk record{packer.pack(sections, effort)};
  if (auto states = states_of(materials_in_sections(sections), names)) record.states = std::move(*states);
  return record;
}

TreeWriter::TreeWriter(const Store& store, std::shared_ptr<const MaterialNames> names, std::uint64_t& next_serial,
                       FlushSink sink)
    : store_(store), next_serial_(next_serial), sink_(std::move(sink)) {
  use_names(std::move(names));
}

void TreeWriter::use_names(std::shared_ptr<const MaterialNames> names) {
  names_ = std::move(names);
  same_ids_ = store_.file->names()->extends(*names_);
  has_blocks_ = std::ranges::any_of(*names_->table(), [](const Material& each) { return !each.block.empty(); });
}

bool TreeWriter::is_kept(const Index& index, const Slot& slot) const {
  const StoredKey* key = std::get_if<StoredKey>(&slot.content);
  if (slot.is_uniform() || slot.is_unmade()) return true;
  return key != nullptr && !is_generated(*key) && index.source() == store_.cache && !stale.contains(*key);
}

Result<Index::Root> TreeWriter::write(const Index& index, const Index& earlier) {
  Index::Root root = index.root();
  earlier_ = earlier;
  Result<Node> node = write_children(index, *root.node, root.origin, root.level);
  earlier_ = {};
  fresh_states_.clear();
  if (!node) return node.error();
  root.node = std::make_shared<const Node>(std::move(*node));
  return root;
}

Result<void> TreeWriter::write_metadata(WorldState& state, const WorldState& earlier) {
  for (auto& [kind, index] : state.metadata) {
    CAIRN_ASSIGN(Index::Root root, write(index, earlier.tree(kind)));
    index = Index(std::move(root), store_.cache, kMetadataTier);
  }
  return {};
}

Result<Slot> TreeWriter::write(const Index& index, const Slot& slot, Vec3i cell, int level) {
  if (is_kept(index, slot)) return slot;
  CAIRN_ASSIGN(const NodePtr children, index.children(slot, level, cell));
  CAIRN_ASSIGN(Node node, write_children(index, *children, cell * 4, level - 1));
  Blob plain;
  encode_node(node, *names_, plain);
  if (level == 1 && has_blocks_) {
    // A damaged chunk must not stop an edit beside it. With no summary, a search reads the chunks and reports it.
    const Result<BlockSummary> summary = summarize(index, slot, cell, *children, node);
    if (!summary && summary.error().code != ErrorCode::damaged) return summary.error();
    if (summary) encode_summary(*summary, plain);
  }
  const StoredKey key = add(level, store_.file->packer().pack({&plain, 1}));
  if (same_ids_) store_.cache->remember(key, std::make_shared<const Node>(std::move(node)));
  if (waiting_bytes_ > kMostWaitingBytes) CAIRN_TRY(flush());
  if (level == 1 && on_block) CAIRN_TRY(on_block(slot));
  return Slot{key, slot.bounds, slot.voxels};
}

Result<Node> TreeWriter::write_children(const Index& index, const Node& node, Vec3i origin, int level) {
  if (level == 0) return write_chunks(index, node, origin);
  Node written;
  for (int number = 0; number < kChildren; ++number) {
    CAIRN_ASSIGN(Slot slot, write(index, node.at(number), origin + child_position(number), level));
    written.add(number, std::move(slot));
  }
  return written;
}

Result<Node> TreeWriter::write_chunks(const Index& index, const Node& node, Vec3i origin) {
  std::vector<int> numbers;
  node.for_each_child([&](int number, const Slot& slot) {
    if (!is_kept(index, slot)) numbers.push_back(number);
  });
  std::array<EncodedChunk, kChildren> records;
  CAIRN_TRY(parallel_for(numbers.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(records[numbers[i]], record_of(index, node.at(numbers[i]), origin + child_position(numbers[i])));
    return {};
  }));

  Node written;
  written.children.reserve(node.children.size());
  node.for_each_child(
      [&](int number, const Slot& slot) { written.add(number, write_packed(slot, std::move(records[number]))); });
  return written;
}

/// Returns the record that a node of level 1 is a copy or an edit of, if that is known and has a summary.
std::optional<SummarizedNode> TreeWriter::stored_block(const Index& index, const Slot& slot, Vec3i cell) const {
  WorldFile* file = Store::file_of(index);
  if (file == nullptr) return std::nullopt;
  const bool is_edit = !std::holds_alternative<StoredKey>(slot.content) && earlier_.source() == index.source() &&
                       earlier_.root().level > 0;
  const Slot stored = is_edit ? earlier_.slot(cell, 1).value_or(slot) : slot;
  const StoredKey* key = std::get_if<StoredKey>(&stored.content);
  if (key == nullptr || is_generated(*key)) return std::nullopt;
  Result<SummarizedNode> loaded = load_summarized(*file, *key);
  return loaded && !loaded->summary.empty() ? std::optional(std::move(*loaded)) : std::nullopt;
}

/// `given` is the children of `slot`, and `written` is the same with keys of this store. A chunk's states come from its
/// encoder, or else from the summary that it was in before, or else from its record.
Result<BlockSummary> TreeWriter::summarize(const Index& index, const Slot& slot, Vec3i cell, const Node& given,
                                           const Node& written) {
  const auto fresh = std::exchange(fresh_states_, {});
  BlockSummary summary;
  std::uint64_t unknown = 0;
  written.for_each_child([&](int number, const Slot& child) {
    const StoredKey* key = voxel_record_in(child);
    if (key == nullptr) return;
    if (const auto found = fresh.find(*key); found != fresh.end()) {
      add_states(summary, number, found->second);
    } else {
      unknown |= std::uint64_t{1} << number;
    }
  });
  if (unknown == 0) return summary;
  if (const auto old = stored_block(index, slot, cell)) unknown &= ~carry_over(*old, given, unknown, summary);

  std::vector<int> numbers;
  for_each_bit(unknown, [&](int number) { numbers.push_back(number); });
  std::vector<StateHashes> states(numbers.size());
  CAIRN_TRY(parallel_for(numbers.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(states[i], read_states(std::get<StoredKey>(written.at(numbers[i]).content)));
    return {};
  }));
  for (std::size_t i = 0; i < numbers.size(); ++i) add_states(summary, numbers[i], states[i]);
  return summary;
}

Result<StateHashes> TreeWriter::read_states(StoredKey key) const {
  const auto found = std::ranges::lower_bound(waiting_, key, {}, &Record::key);
  const bool is_waiting = found != waiting_.end() && found->key == key;
  CAIRN_ASSIGN(const Blob frame, is_waiting ? Result<Blob>(found->frame) : store_.file->frame(key));
  return states_in_frame(frame, store_.file->packer(), *names_);
}

Slot TreeWriter::write_packed(const Slot& slot, EncodedChunk record) {
  if (record.frame.empty()) return slot;
  const Chunk* chunk = std::get_if<Chunk>(&slot.content);
  const bool is_payload =
      chunk != nullptr ? !chunk->payload().empty() : level_of(std::get<StoredKey>(slot.content)) == kPayloadLevel;
  const StoredKey key = add(is_payload ? kPayloadLevel : 0, std::move(record.frame));
  if (record.states && has_blocks_) fresh_states_.emplace(key, std::move(*record.states));
  if (chunk != nullptr && same_ids_) store_.cache->remember(key, *chunk);
  return {key, slot.bounds, slot.voxels};
}

Result<EncodedChunk> TreeWriter::record_of(const Index& index, const Slot& slot, Vec3i cell) const {
  const StoredKey* key = std::get_if<StoredKey>(&slot.content);
  if (WorldFile* origin = Store::file_of(index); key != nullptr && !is_generated(*key) && origin != nullptr) {
    // A frame does not depend on its file, key or position, so it is copied without being decompressed.
    Result<Blob> frame = origin->frame(*key);
    if (frame && frame->empty()) frame = fail(ErrorCode::damaged, "it is empty");
    if (!frame) return index.located(frame.error(), cell, 0);
    return EncodedChunk{std::move(*frame)};
  }
  CAIRN_ASSIGN(const Chunk chunk, index.load(slot, cell));
  return pack_chunk(chunk, *names_, store_.file->packer());
}

StoredKey TreeWriter::add(int level, Blob frame) {
  waiting_bytes_ += sizeof(Record) + frame.size();
  return waiting_.emplace_back(Record{make_key(next_serial_++, level), std::move(frame)}).key;
}

Result<void> TreeWriter::flush() {
  if (!waiting_.empty()) CAIRN_TRY(sink_(waiting_));
  waiting_.clear();
  waiting_bytes_ = 0;
  return {};
}

}  // namespace cairn
