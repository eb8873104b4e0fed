#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "site/pack.hpp"
#include "world/chunk_source.hpp"

namespace cairn::published {

/// Loads a published world's chunks and nodes from its packs, and keeps the packs that were used last.
///
/// Without a `Loader` it never waits: a load from a missing pack marks that pack as wanted and fails with
/// `ErrorCode::busy`, until the caller has fetched and supplied it.
class PackSource final : public ChunkSource {
 public:
  /// Returns a pack's file, which it has checked. It must be thread-safe.
  using Loader = std::function<Result<Blob>(const PackName&)>;

  explicit PackSource(std::uint64_t most_bytes, Loader loader = {})
      : most_bytes_(most_bytes), loader_(std::move(loader)) {}

  /// The table must start with the one before. No load may be under way.
  void use_materials(MaterialNames::Table table);
  const MaterialNames& names() const { return names_; }
  Packer& packer() { return packer_; }

  /// Keys in memory hold a number for each pack that has been mentioned.
  std::uint32_t number_of(const PackName& name);
  PackName pack_name(std::uint32_t number) const;

  /// Converts the keys of a node as it was stored, whose pack has these links.
  Result<Node> resolved(Node node, std::span<const PackName> links);

  /// Reads a pack that is no part of a tier.
  Result<PackContent> content(const PackName& name);

  /// Keeps the chunks of a pack that was just written, which saves decoding it.
  void remember(const PackName& name, std::vector<Chunk> chunks);

  /// Marks a pack as wanted, if it is missing.
  void want(const PackName& name);

  /// Returns the paths of the packs that were missed since the last call, in the order of their first miss.
  std::vector<std::string> take_wanted();
  Result<void> supply(const std::string& path, Blob file);

  /// Makes `try_chunk` give chunks only for this long from its next one, which keeps a frame short.
  void ration(std::chrono::milliseconds time);

  /// Whether a chunk has been held back since then.
  bool has_rationed() const;

  Result<Chunk> load_chunk(StoredKey key) override;
  Result<NodePtr> load_node(StoredKey key) override;
  std::optional<Result<Chunk>> try_chunk(StoredKey key) override;
  std::optional<Result<NodePtr>> try_node(StoredKey key) override;

 private:
  struct Records {
    std::vector<Chunk> chunks{};
    std::vector<NodePtr> nodes{};
  };

  struct Pack {
    PackName name;
    std::shared_ptr<const Blob> file{};  ///< It is dropped once `records` is set.
    std::shared_ptr<const Records> records{};
    std::uint64_t bytes = 0;
    std::uint64_t last_used = 0;
    bool is_wanted = false;
  };

  Result<std::shared_ptr<const Blob>> file_of(std::uint32_t number);
  Result<std::shared_ptr<const Records>> records_of(std::uint32_t number);
  Result<Records> decode(const PackName& name, Bytes file);
  std::shared_ptr<const Records> keep(std::uint32_t number, Records records);

  /// These need the lock.
  void mark_wanted(std::uint32_t number);
  void charge(Pack& pack, std::uint64_t bytes);

  std::uint64_t most_bytes_;
  Loader loader_;
  MaterialNames names_;
  Packer packer_;

  mutable std::mutex mutex_;  // Guards the members below.
  std::deque<Pack> packs_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::vector<std::uint32_t> wanted_;
  std::optional<std::chrono::milliseconds> ration_;
  std::optional<std::chrono::steady_clock::time_point> ration_end_;
  bool has_rationed_ = false;
  std::uint64_t bytes_ = 0;
  std::uint64_t clock_ = 0;
};

}  // namespace cairn::published
