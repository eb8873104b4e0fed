#include "publish/published_world.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "store/chunk_codec.hpp"
#include "store/state_codec.hpp"

namespace cairn::published {
namespace {

constexpr std::size_t kMaxHeadBytes = 256 << 20;

tl::unexpected<Error> malformed() { return fail(ErrorCode::damaged, "its content breaks the format's rules"); }

template <typename T>
Result<T> unless_missing(std::optional<Result<T>> loaded) {
  return loaded ? std::move(*loaded) : fail(ErrorCode::busy, "it has not been fetched yet");
}

Result<MaterialNames> read_materials(Cursor& input) {
  std::vector<Material> materials;
  for (std::uint64_t left = read_varint(input); left != 0; --left) {
    std::optional<Material> material = decode_material(input.take(read_varint(input)));
    if (!material) return malformed();
    materials.push_back(std::move(*material));
  }
  return MaterialNames(std::make_shared<const MaterialList>(std::move(materials)));
}

}  // namespace

Result<PackSource::Opened> PackSource::open(Blob first_pack, std::uint64_t memory_cap) {
  auto source = std::make_shared<PackSource>();
  source->most_bytes_ = memory_cap / 4;
  CAIRN_TRY(source->supply(kFirstPack, std::move(first_pack)));
  const std::vector<Bytes>& records = source->packs_[kFirstPack].records;
  if (records.empty()) return malformed();
  CAIRN_ASSIGN(const Buffer head, source->packer_.unpack(records.back(), kMaxHeadBytes));
  Cursor input(head);
  CAIRN_ASSIGN(source->names_, read_materials(input));
  CAIRN_ASSIGN(WorldState state, decode_state(input.rest(), source->names_, source));
  state.memory_cap = memory_cap;
  return Opened{std::move(source), Internals::snapshot(std::move(state))};
}

Result<void> PackSource::supply(std::uint32_t number, Blob file) {
  Pack pack{.file = std::move(file)};
  CAIRN_ASSIGN(pack.records, decode_pack(number, pack.file));
  pack.nodes.resize(pack.records.size());
  pack.bytes = pack.file.size() + pack.records.size() * (sizeof(Bytes) + sizeof(NodePtr));

  const std::scoped_lock lock(mutex_);
  if (packs_.contains(number)) return {};
  evict();
  pack.last_used = ++clock_;
  bytes_ += pack.bytes;
  packs_.emplace(number, std::move(pack));
  std::erase(wanted_, number);
  return {};
}

void PackSource::evict() {
  const auto age = [](const auto& entry) { return std::pair(entry.first == kFirstPack, entry.second.last_used); };
  while (bytes_ > most_bytes_ && packs_.size() > 1) {
    const auto oldest = std::ranges::min_element(packs_, {}, age);
    bytes_ -= oldest->second.bytes;
    packs_.erase(oldest);
  }
}

std::vector<std::uint32_t> PackSource::take_wanted() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(wanted_, {});
}

void PackSource::ration(std::optional<int> chunks) {
  const std::scoped_lock lock(mutex_);
  ration_ = chunks;
}

PackSource::Pack* PackSource::pack_of(StoredKey key) {
  const std::uint32_t number = Address::of(key).pack;
  const auto found = packs_.find(number);
  if (found == packs_.end()) {
    if (std::ranges::find(wanted_, number) == wanted_.end()) wanted_.push_back(number);
    return nullptr;
  }
  found->second.last_used = ++clock_;
  return &found->second;
}

Result<Buffer> PackSource::plain_record(const Pack& pack, StoredKey key) {
  const std::uint32_t record = Address::of(key).record;
  if (record >= pack.records.size()) return fail(ErrorCode::damaged, "its pack has no such record");
  return packer_.unpack(pack.records[record], kMaxPlainRecord);
}

Result<NodePtr> PackSource::node_in(Pack& pack, StoredKey key) {
  const std::uint32_t record = Address::of(key).record;
  if (record < pack.nodes.size() && pack.nodes[record] != nullptr) return pack.nodes[record];
  CAIRN_ASSIGN(const Buffer plain, plain_record(pack, key));
  CAIRN_ASSIGN(NodePtr node, decode_node_record(plain, key, names_));
  const std::uint64_t bytes = sizeof(Node) + node->children.capacity() * sizeof(Slot);
  pack.bytes += bytes;
  bytes_ += bytes;
  return pack.nodes[record] = std::move(node);
}

std::optional<Result<Chunk>> PackSource::chunk(StoredKey key, bool rationed) {
  std::unique_lock lock(mutex_);
  const Pack* pack = pack_of(key);
  if (pack == nullptr || (rationed && ration_ && --*ration_ < 0)) return std::nullopt;
  const Result<Buffer> plain = plain_record(*pack, key);
  lock.unlock();
  return plain.and_then([&](Bytes bytes) { return decode_chunk(bytes, names_); });
}

std::optional<Result<NodePtr>> PackSource::try_node(StoredKey key) {
  const std::scoped_lock lock(mutex_);
  Pack* pack = pack_of(key);
  if (pack == nullptr) return std::nullopt;
  return node_in(*pack, key);
}

std::optional<Result<Chunk>> PackSource::try_chunk(StoredKey key) { return chunk(key, true); }
Result<Chunk> PackSource::load_chunk(StoredKey key) { return unless_missing(chunk(key, false)); }
Result<NodePtr> PackSource::load_node(StoredKey key) { return unless_missing(try_node(key)); }

}  // namespace cairn::published
