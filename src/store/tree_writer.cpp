#include "store/tree_writer.hpp"

#include "base/error.hpp"
#include "store/chunk_codec.hpp"
#include "store/node_codec.hpp"
#include "store/payload_codec.hpp"

namespace cairn {
namespace {

/// The size of the buffer also bounds how long a writer keeps readers out.
constexpr std::uint64_t kMostWaitingBytes = 2 << 20;

}  // namespace

TreeWriter::TreeWriter(const Store& store, std::shared_ptr<const MaterialNames> names, std::uint64_t& next_serial,
                       FlushSink sink)
    : store_(store),
      names_(std::move(names)),
      same_ids_(store.file->names()->extends(*names_)),
      next_serial_(next_serial),
      sink_(std::move(sink)) {}

bool TreeWriter::is_kept(const Index& index, const Slot& slot) const {
  const StoredKey* key = std::get_if<StoredKey>(&slot.content);
  return slot.is_uniform() || (key != nullptr && index.source() == store_.cache && !stale.contains(*key));
}

Result<Index::Root> TreeWriter::write(const Index& index) {
  Index::Root root = index.root();
  CAIRN_ASSIGN(Node node, write_children(index, *root.node, root.origin, root.level));
  root.node = std::make_shared<const Node>(std::move(node));
  return root;
}

Result<void> TreeWriter::write_metadata(WorldState& state) {
  for (auto& [kind, index] : state.metadata) {
    CAIRN_ASSIGN(Index::Root root, write(index));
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
  std::array<Blob, kChildren> frames;
  CAIRN_TRY(parallel_for(numbers.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(frames[numbers[i]], frame_of(index, node.at(numbers[i]), origin + child_position(numbers[i])));
    return {};
  }));

  Node written;
  written.children.reserve(node.children.size());
  node.for_each_child(
      [&](int number, const Slot& slot) { written.add(number, write_packed(slot, std::move(frames[number]))); });
  return written;
}

Slot TreeWriter::write_packed(const Slot& slot, Blob frame) {
  if (frame.empty()) return slot;
  const Chunk* chunk = std::get_if<Chunk>(&slot.content);
  const bool is_payload =
      chunk != nullptr ? !chunk->payload().empty() : level_of(std::get<StoredKey>(slot.content)) == kPayloadLevel;
  const StoredKey key = add(is_payload ? kPayloadLevel : 0, std::move(frame));
  if (chunk != nullptr && same_ids_) store_.cache->remember(key, *chunk);
  return {key, slot.bounds, slot.voxels};
}

Blob TreeWriter::pack(const Chunk& chunk) const {
  if (!chunk.payload().empty()) {
    const Blob plain = encode_payload_chunk(chunk);
    return store_.file->packer().pack({&plain, 1}, Packer::Effort::low);
  }
  // Materials come in long runs, where a harder search for matches takes twice the time and saves a few percent.
  if (const auto sections = encode_material_chunk(chunk, *names_))
    return store_.file->packer().pack(*sections, Packer::Effort::low);
  return store_.file->packer().pack(encode_chunk(chunk, *names_));
}

Result<Blob> TreeWriter::frame_of(const Index& index, const Slot& slot, Vec3i cell) const {
  const StoredKey* key = std::get_if<StoredKey>(&slot.content);
  if (WorldFile* origin = Store::file_of(index); key != nullptr && origin != nullptr) {
    // A frame does not depend on its file, key or position, so it is copied without being decompressed.
    Result<Blob> frame = origin->frame(*key);
    if (frame && frame->empty()) frame = fail(ErrorCode::damaged, "it is empty");
    return frame ? frame : tl::unexpected(index.located(frame.error(), cell, 0));
  }
  CAIRN_ASSIGN(const Chunk chunk, index.load(slot, cell));
  return pack(chunk);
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
