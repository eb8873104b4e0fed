#pragma once

#include <mutex>
#include <unordered_map>

#include "publish/pack.hpp"
#include "store/packer.hpp"
#include "world/world_state.hpp"

namespace cairn::published {

/// A published world, whose packs the caller fetches. It never waits: a load from a missing pack marks that pack as
/// wanted, and fails with `ErrorCode::busy`.
class PackSource final : public ChunkSource {
 public:
  struct Opened {
    std::shared_ptr<PackSource> source;
    Snapshot world;
  };

  /// Packs and nodes take up to a quarter of `memory_cap`. Beyond that, the least recently used (LRU) are evicted.
  static Result<Opened> open(Blob first_pack, std::uint64_t memory_cap);

  Result<void> supply(std::uint32_t number, Blob file);

  /// Returns the packs that were missed since the last call, in the order of their first miss.
  std::vector<std::uint32_t> take_wanted();

  /// Limits how many more chunks `try_chunk` decodes, which keeps a frame short. With no value there is no limit.
  void ration(std::optional<int> chunks);

  Result<Chunk> load_chunk(StoredKey key) override;
  Result<NodePtr> load_node(StoredKey key) override;
  std::optional<Result<Chunk>> try_chunk(StoredKey key) override;
  std::optional<Result<NodePtr>> try_node(StoredKey key) override;

 private:
  struct Pack {
    Blob file;
    std::vector<Bytes> records;
    std::vector<NodePtr> nodes;  ///< The node records that have been decoded. A renderer caches its own chunks.
    std::uint64_t bytes = 0;
    std::uint64_t last_used = 0;
  };

  /// Returns the pack that holds `key`. If that is missing, it marks it as wanted and returns null.
  Pack* pack_of(StoredKey key);
  Result<Buffer> plain_record(const Pack& pack, StoredKey key);
  std::optional<Result<Chunk>> chunk(StoredKey key, bool rationed);
  Result<NodePtr> node_in(Pack& pack, StoredKey key);
  void evict();

  MaterialNames names_;
  Packer packer_;
  std::uint64_t most_bytes_ = 0;

  std::mutex mutex_;  // Guards the members below.
  std::unordered_map<std::uint32_t, Pack> packs_;
  std::vector<std::uint32_t> wanted_;
  std::optional<int> ration_;
  std::uint64_t bytes_ = 0;
  std::uint64_t clock_ = 0;
};

}  // namespace cairn::published
