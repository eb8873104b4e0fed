#include "site/pack_source.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "site/chunk_pack.hpp"

namespace cairn::published {
namespace {

template <typename T>
std::optional<Result<T>> unless_busy(Result<T> loaded) {
  if (!loaded && loaded.error().code == ErrorCode::busy) return std::nullopt;
  return loaded;
}

template <typename T>
Result<T> record_at(const std::vector<T>& records, StoredKey key) {
  if (Address::of(key).record < records.size()) return records[Address::of(key).record];
  return fail(ErrorCode::damaged, "its pack has no such record");
}

}  // namespace

void PackSource::use_materials(MaterialNames::Table table) { names_ = MaterialNames(std::move(table), names_); }

std::uint32_t PackSource::number_of(const PackName& name) {
  std::string path = name.path();
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = numbers_.try_emplace(std::move(path), static_cast<std::uint32_t>(packs_.size()));
  if (is_new) packs_.push_back({name});
  return entry->second;
}

PackName PackSource::pack_name(std::uint32_t number) const {
  const std::scoped_lock lock(mutex_);
  return packs_[number].name;
}

Result<Node> PackSource::resolved(Node node, std::span<const PackName> links) {
  std::unordered_map<std::uint32_t, std::uint32_t> numbers;
  for (Slot& slot : node.children) {
    StoredKey* key = std::get_if<StoredKey>(&slot.content);
    if (key == nullptr) continue;
    Address address = Address::of(*key);
    const int level = level_of(*key);
    if (slot.is_estimate() || address.pack >= links.size()) return malformed_pack();
    const PackName& link = links[address.pack];
    if (link.level != level || link.kind != (level == 0 ? PackKind::chunks : PackKind::nodes)) return malformed_pack();
    const auto [entry, is_new] = numbers.try_emplace(address.pack);
    if (is_new) entry->second = number_of(link);
    address.pack = entry->second;
    *key = address.key(level);
  }
  return node;
}

void PackSource::mark_wanted(std::uint32_t number) {
  if (!std::exchange(packs_[number].is_wanted, true)) wanted_.push_back(number);
}

void PackSource::want(const PackName& name) {
  const std::uint32_t number = number_of(name);
  const std::scoped_lock lock(mutex_);
  if (packs_[number].bytes == 0) mark_wanted(number);
}

std::vector<std::string> PackSource::take_wanted() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> paths;
  for (const std::uint32_t number : std::exchange(wanted_, {})) {
    packs_[number].is_wanted = false;
    if (packs_[number].bytes == 0) paths.push_back(packs_[number].name.path());
  }
  return paths;
}

Result<void> PackSource::supply(const std::string& path, Blob file) {
  const std::scoped_lock lock(mutex_);
  const auto known = numbers_.find(path);
  if (known == numbers_.end()) return fail(ErrorCode::invalid_argument, "this world has no such pack");
  Pack& pack = packs_[known->second];
  CAIRN_TRY(pack.name.check(file));
  if (pack.bytes != 0) return {};
  charge(pack, file.size());
  pack.file = std::make_shared<const Blob>(std::move(file));
  return {};
}

void PackSource::charge(Pack& pack, std::uint64_t bytes) {
  if (bytes_ > most_bytes_) {
    std::vector<Pack*> held;
    for (Pack& each : packs_) {
      if (each.bytes != 0) held.push_back(&each);
    }
    std::ranges::sort(held, {}, &Pack::last_used);
    for (auto next = held.begin(); next != held.end() && bytes_ > most_bytes_ / 4 * 3; ++next) {
      bytes_ -= std::exchange((*next)->bytes, 0);
      (*next)->file = nullptr;
      (*next)->records = nullptr;
    }
  }
  bytes_ += bytes - std::exchange(pack.bytes, bytes);
  pack.last_used = ++clock_;
}

Result<std::shared_ptr<const Blob>> PackSource::file_of(std::uint32_t number) {
  if (loader_) {
    CAIRN_ASSIGN(Blob file, loader_(pack_name(number)));
    return std::make_shared<const Blob>(std::move(file));
  }
  const std::scoped_lock lock(mutex_);
  if (packs_[number].file != nullptr) return packs_[number].file;
  mark_wanted(number);
  return fail(ErrorCode::busy, "it has not been fetched yet");
}

Result<PackContent> PackSource::content(const PackName& name) {
  CAIRN_ASSIGN(const auto file, file_of(number_of(name)));
  return decode_pack(*file, packer_);
}

Result<PackSource::Records> PackSource::decode(const PackName& name, Bytes file) {
  Records records;
  if (name.kind == PackKind::chunks) {
    CAIRN_ASSIGN(records.chunks, decode_chunk_pack(file, names_, packer_));
    return records;
  }
  CAIRN_ASSIGN(const PackContent content, decode_pack(file, packer_));
  if (content.records.size() > kChildren) return malformed_pack();
  for (const Blob& record : content.records) {
    CAIRN_ASSIGN(const NodePtr stored, decode_node_record(record, make_key(0, name.level), names_));
    CAIRN_ASSIGN(Node node, resolved(*stored, content.links));
    records.nodes.push_back(std::make_shared<const Node>(std::move(node)));
  }
  return records;
}

std::shared_ptr<const PackSource::Records> PackSource::keep(std::uint32_t number, Records records) {
  std::uint64_t bytes = sizeof records;
  for (const Chunk& chunk : records.chunks) bytes += sizeof chunk + chunk.memory_bytes();
  for (const NodePtr& node : records.nodes) bytes += sizeof(Node) + node->children.capacity() * sizeof(Slot);
  const std::scoped_lock lock(mutex_);
  Pack& pack = packs_[number];
  charge(pack, bytes);
  pack.file = nullptr;
  return pack.records = std::make_shared<const Records>(std::move(records));
}

void PackSource::remember(const PackName& name, std::vector<Chunk> chunks) {
  keep(number_of(name), {std::move(chunks)});
}

Result<std::shared_ptr<const PackSource::Records>> PackSource::records_of(std::uint32_t number) {
  {
    const std::scoped_lock lock(mutex_);
    packs_[number].last_used = ++clock_;
    if (packs_[number].records != nullptr) return packs_[number].records;
  }
  CAIRN_ASSIGN(const auto file, file_of(number));
  CAIRN_ASSIGN(Records records, decode(pack_name(number), *file));
  return keep(number, std::move(records));
}

void PackSource::ration(std::chrono::milliseconds time) {
  const std::scoped_lock lock(mutex_);
  ration_ = time;
  ration_end_.reset();
  has_rationed_ = false;
}

bool PackSource::has_rationed() const {
  const std::scoped_lock lock(mutex_);
  return has_rationed_;
}

Result<Chunk> PackSource::load_chunk(StoredKey key) {
  CAIRN_ASSIGN(const auto records, records_of(Address::of(key).pack));
  return record_at(records->chunks, key);
}

Result<NodePtr> PackSource::load_node(StoredKey key) {
  CAIRN_ASSIGN(const auto records, records_of(Address::of(key).pack));
  return record_at(records->nodes, key);
}

std::optional<Result<Chunk>> PackSource::try_chunk(StoredKey key) {
  {
    const std::scoped_lock lock(mutex_);
    if (ration_ && packs_[Address::of(key).pack].bytes != 0) {
      const auto now = std::chrono::steady_clock::now();
      has_rationed_ = has_rationed_ || (ration_end_ && now >= *ration_end_);
      if (has_rationed_) return std::nullopt;
      if (!ration_end_) ration_end_ = now + *ration_;
    }
  }
  return unless_busy(load_chunk(key));
}

std::optional<Result<NodePtr>> PackSource::try_node(StoredKey key) { return unless_busy(load_node(key)); }

}  // namespace cairn::published
